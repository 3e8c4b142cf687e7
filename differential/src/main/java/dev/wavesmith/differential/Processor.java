package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.List;
import java.util.stream.Stream;

/** What llc's {@code -mcpu} and {@code -mattr} give. */
record Processor(String name, String attributes) {
    /** One of each generation up to gfx12, and both wave sizes. */
    private static final List<String> FOR_FILES = List.of(
            "gfx600",
            "gfx700",
            "gfx803",
            "gfx900",
            "gfx90a",
            "gfx942",
            "gfx950",
            "gfx1010",
            "gfx1030",
            "gfx1100",
            "gfx1100:+wavefrontsize64",
            "gfx1200");

    private static final PassObserver VERIFYING = new PassObserver() {
        @Override
        public boolean wantsVerification() {
            return true;
        }
    };

    /** Reads {@code gfx1100} or {@code gfx1100:+wavefrontsize64}. */
    static Processor parse(String text) {
        int colon = text.indexOf(':');
        return colon < 0 ? new Processor(text, "") : new Processor(text.substring(0, colon), text.substring(colon + 1));
    }

    /** With no names, one of each generation. */
    static List<Processor> parseOrAll(List<String> names) {
        return parse(
                names.isEmpty()
                        ? Stream.concat(FOR_FILES.stream(), Stream.of("gfx1250"))
                                .toList()
                        : names);
    }

    /** With no names, those among which files are shared out. Adding one would move every file to another. */
    static List<Processor> parse(List<String> names) {
        return (names.isEmpty() ? FOR_FILES : names)
                .stream().map(Processor::parse).toList();
    }

    Target target() {
        return Target.of(name, attributes);
    }

    /** Our object, with every pass verified. Any failure is an {@link InputException}. */
    byte[] compile(Source source, boolean optimizes) {
        CompileOptions options =
                CompileOptions.of(new TargetRequest(Program.TRIPLE, name, attributes), OutputKind.OBJECT);
        try {
            return IrCompiler.compile(
                    source, options.withOptimization(optimizes).withObserver(VERIFYING));
        } catch (InputException refusal) {
            throw refusal;
        } catch (RuntimeException fault) {
            StackTraceElement[] trace = fault.getStackTrace();
            throw source.error(
                    -1, "internal error outside the passes: " + fault + (trace.length > 0 ? " at " + trace[0] : ""));
        }
    }

    int lastVgpr() {
        return Operands.number(Operands.vgprLimit(target()) - 1);
    }

    /** The last SGPR that a function may use beside VCC and FLAT_SCRATCH, as far as it decides a kernel's allocation. */
    int lastSgpr() {
        return name.startsWith("gfx6") || name.startsWith("gfx7") ? 99 : 101;
    }

    @Override
    public String toString() {
        return attributes.isEmpty() ? name : name + ":" + attributes;
    }
}
