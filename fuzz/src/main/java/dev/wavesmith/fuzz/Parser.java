package dev.wavesmith.fuzz;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.commands.run.NumPyTarget;
import java.util.Locale;
import java.util.function.Consumer;

/** What can be fuzzed. Each calls the library itself, since the command line would turn a crash into a message. */
enum Parser {
    IR(IrTargets::text),
    BITCODE(IrTargets::bitcode),
    ASSEMBLY(CodeTargets::assembly),
    MACHINE_CODE(CodeTargets::machineCode),
    ELF(ObjectTargets::elf),
    BUNDLE(ObjectTargets::bundle),
    CHECKS(CheckTarget::checks),
    NPY(NumPyTarget::read);

    @SuppressWarnings("ImmutableEnumChecker") // References to static methods have no state.
    private final Consumer<byte[]> target;

    Parser(Consumer<byte[]> target) {
        this.target = target;
    }

    /** The parser with a name such as {@code machine-code}. */
    static Parser named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** Whether the input was accepted. Anything that this throws is a finding. */
    boolean accepts(byte[] input) {
        return attempt(() -> target.accept(input));
    }

    /** Runs one step, and tells whether it went through without a refusal. */
    static boolean attempt(Runnable step) {
        try {
            step.run();
            return true;
        } catch (InputException refusal) {
            refusal.diagnostics().forEach(Diagnostic::render);
            return false;
        }
    }
}
