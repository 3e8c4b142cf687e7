package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Scalar;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.WaveView;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names of registers, without their {@code $}. */
final class Registers {
    static final List<String> SPECIAL = List.of("pc", "exec", "vcc", "scc", "m0", "mode");

    private static final Pattern NUMBERED = Pattern.compile("(s|v|a|ttmp)(?:(\\d{1,4})|\\[(\\d{1,4}):(\\d{1,4})])");
    private static final int VECTOR_REGISTERS = Operands.AGPR0 - Operands.VGPR0;

    private Registers() {}

    static boolean variesByLane(String name) {
        return name.equals("lane") || name.matches("[va][\\d\\[].*");
    }

    static Function<Scope, Value> named(String name) {
        return switch (name) {
            case "pc" -> scope -> new Scalar(ElementType.U64, scope.wave().pc());
            case "exec" -> scope -> mask(Operands.EXEC, scope);
            case "vcc" -> scope -> mask(Operands.VCC, scope);
            case "exec_lo" -> register(Operands.EXEC, ElementType.U32);
            case "exec_hi" -> register(Operands.EXEC_HI, ElementType.U32);
            case "vcc_lo" -> register(Operands.VCC, ElementType.U32);
            case "vcc_hi" -> register(Operands.VCC_HI, ElementType.U32);
            case "flat_scratch" -> register(Operands.FLAT_SCRATCH, ElementType.U64);
            case "scc" -> register(Operands.SCC, ElementType.I32);
            case "m0" -> register(Operands.M0, ElementType.I32);
            case "mode" -> scope -> new Scalar(ElementType.U32, scope.wave().mode());
            case "lane" -> scope -> Scalar.of(scope.lane());
            case "wave" -> scope -> Scalar.of(scope.wave().id().wave());
            default -> numbered(name);
        };
    }

    private static Value mask(int code, Scope scope) {
        return new Value.Register(code, 0, scope.wave().lanes() == 64 ? ElementType.U64 : ElementType.U32);
    }

    private static Function<Scope, Value> register(int code, ElementType type) {
        return scope -> new Value.Register(code, scope.lane(), type);
    }

    private static Function<Scope, Value> numbered(String name) {
        Matcher parts = NUMBERED.matcher(name);
        if (!parts.matches()) {
            throw new CommandException("there is no register $" + name);
        }
        boolean isPair = parts.group(2) == null;
        int first = Integer.parseInt(parts.group(isPair ? 3 : 2));
        if (isPair && Integer.parseInt(parts.group(4)) != first + 1) {
            throw new CommandException("$" + name + " is no pair; a value has at most 64 bits");
        }
        String file = parts.group(1);
        int count =
                file.equals("s") ? Operands.VCC : file.equals("ttmp") ? Operands.M0 - Operands.TTMP0 : VECTOR_REGISTERS;
        if (first + (isPair ? 1 : 0) >= count) {
            throw new CommandException("there is no register $" + name);
        }
        int code = switch (file) {
            case "s" -> Operands.sgpr(first);
            case "v" -> Operands.vgpr(first);
            case "a" -> Operands.agpr(first);
            default -> Operands.ttmp(first);
        };
        return register(code, isPair ? ElementType.U64 : ElementType.I32);
    }

    /** The SGPRs that the kernel says it uses, or all if it does not say. */
    static List<String> scalar(Debugger debugger) {
        KernelMetadata metadata = debugger.timeline.kernel().metadata();
        long declared = metadata == null ? 0 : metadata.tree().integer(".sgpr_count", 0);
        return IntStream.range(0, (int) (declared > 0 ? Math.min(declared, Operands.VCC) : Operands.VCC))
                .mapToObj(number -> "s" + number)
                .toList();
    }

    /** The VGPRs and AGPRs that a wave has. */
    static List<String> vector(WaveView wave) {
        List<String> names = new ArrayList<>();
        for (int code = Operands.VGPR0; code < Operands.LIMIT; code++) {
            if (wave.hasRegister(code)) {
                names.add((Operands.isAgpr(code) ? "a" : "v") + Operands.number(code));
            }
        }
        return names;
    }
}
