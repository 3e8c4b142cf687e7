package dev.wavesmith.compiler.machine;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.MachineBlock.Condition;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text that {@link ProcedurePrinter} writes. {@code %v4..7} stands for four registers. */
public final class ProcedureText {
    private static final Pattern RANGE = Pattern.compile("%([sva])(\\d+)\\.\\.(\\d+)");

    private final Procedure procedure = new Procedure();
    private final Target target;

    private ProcedureText(Target target) {
        this.target = target;
    }

    public static Procedure read(String processor, String text) {
        ProcedureText reader = new ProcedureText(Target.of(processor));
        List<String[]> lines = RANGE.matcher(text)
                .replaceAll(range -> {
                    List<String> names = new ArrayList<>();
                    for (int i = Integer.parseInt(range.group(2)); i <= Integer.parseInt(range.group(3)); i++) {
                        names.add("%" + range.group(1) + i);
                    }
                    return Matcher.quoteReplacement(String.join(" ", names));
                })
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().split(" +", -1))
                .toList();
        for (String[] words : lines) {
            if (words[0].endsWith(":")) {
                boolean inLoop = words.length > 1 && words[1].startsWith("depth=");
                reader.procedure.append(new MachineBlock(inLoop ? Integer.parseInt(words[1].substring(6)) : 0));
            }
        }
        reader.readBlocks(lines);
        return reader.procedure;
    }

    /** The keys of a block's instructions, in order. */
    public static List<String> keys(MachineBlock block) {
        return block.code.stream()
                .map(each -> each.hasHardware()
                        ? each.hardware().opcode().key().text()
                        : each.kind.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    private MachineBlock block(String name) {
        return procedure.blocks.get(Integer.parseInt(name.replaceAll("\\D", "")));
    }

    private void readBlocks(List<String[]> lines) {
        MachineBlock block = procedure.blocks.get(0);
        String[] branch = null;
        for (String[] words : lines) {
            if (words[0].endsWith(":")) {
                block = block(words[0]);
                branch = null;
                for (String word : words) {
                    if (word.startsWith("lanes=")) {
                        block.lanePredecessors.add(block(word));
                    }
                }
            } else if (words[0].equals("if")) {
                branch = words;
            } else if (!words[0].equals("next")) {
                block.code.add(instruction(List.of(words)));
            } else if (branch == null) {
                block.jump(block(words[1]));
            } else {
                block.branch(constant(Condition.class, branch[1]), block(branch[2]), block(words[1]));
            }
        }
    }

    private MachineInstruction instruction(List<String> words) {
        int at = words.indexOf("=") + 1;
        List<String> defs = words.subList(0, Math.max(0, at - 1));
        Kind kind = isConstantOf(Kind.class, words.get(at)) ? constant(Kind.class, words.get(at++)) : Kind.PLAIN;
        Instruction hardware = at < words.size() && words.get(at).matches("[a-z]+_[\\w.]+")
                ? new Instruction(opcode(words.get(at++)))
                : null;
        MachineInstruction instruction =
                new MachineInstruction(kind, hardware, MachineInstruction.NONE, MachineInstruction.NONE);
        List<String> rest = words.subList(at, words.size());
        IntList operands = new IntList();
        instruction.defs = registers(defs, true, operands);
        List<String> uses = rest.stream()
                .filter(word -> !word.contains("=") && !word.startsWith("!"))
                .toList();
        instruction.uses = registers(uses, false, operands);
        instruction.operands = operands.toArray();
        instruction.constants = uses.stream()
                .mapToInt(word -> word.matches("-?\\d+") ? Integer.parseInt(word) : 0)
                .toArray();
        instruction.isBarrier = kind == Kind.HINT;
        for (String word : rest) {
            if (word.startsWith("!")) {
                mark(instruction, word.substring(1).split(",", -1));
            } else if (word.contains("=")) {
                set(instruction.hardware(), word.split("=", -1));
            }
        }
        procedure.hasSchedulingHints |= kind == Kind.HINT;
        procedure.hasMatrixInstructions |= instruction.isMatrix();
        procedure.needsAccumulators |= instruction.isMatrix()
                && !instruction.hardware().opcode().operand(Role.DST).accepts(Operands.VGPR0);
        return instruction;
    }

    private Opcode opcode(String word) {
        String[] parts = word.split("\\.", -1);
        Opcode shortest = Objects.requireNonNull(target.instructions().find(parts[0]), word);
        return Objects.requireNonNullElse(
                shortest.in(parts.length > 1 ? constant(Encoding.class, parts[1]) : Encoding.VOP3), shortest);
    }

    private int[] registers(List<String> words, boolean areDefs, IntList operands) {
        int[] registers = new int[words.size()];
        Role role = null;
        for (int i = 0, first = 0; i < registers.length; i++) {
            String word = words.get(i);
            int open = word.indexOf('(');
            if (open >= 0) {
                role = constant(Role.class, word.substring(0, open));
                first = i;
            }
            registers[i] = register(word.substring(open + 1).replace(")", ""));
            if (word.endsWith(")")) {
                operands.add(MachineInstruction.operand(role, areDefs, first, i + 1 - first));
            }
        }
        return registers;
    }

    private int register(String word) {
        if (!word.startsWith("%")) {
            return word.equals("undefined") ? MachineInstruction.UNDEFINED : MachineInstruction.CONSTANT;
        }
        Registers registers = procedure.registers;
        List<String> parts = List.of(word.substring(2).split(":", -1));
        int register = Integer.parseInt(parts.get(0));
        while (registers.count() <= register) {
            registers.create(Bank.VECTOR);
        }
        registers.moveTo(Bank.ALL.get("sva".indexOf(word.charAt(1))), register);
        procedure.hasAccumulators |= registers.isIn(Bank.ACCUMULATOR, register);
        if (parts.size() > 1 && parts.get(parts.size() - 1).matches("\\d+")) {
            registers.setLocation(register, Integer.parseInt(parts.get(parts.size() - 1)));
        }
        if (parts.contains("fixed")) {
            registers.fix(register, registers.location(register));
        }
        if (parts.contains("wave")) {
            registers.makeWholeWave(register);
        }
        if (parts.contains("slot")) {
            registers.spill(register);
        }
        return register;
    }

    private static void set(Instruction hardware, String[] setting) {
        if (setting[0].equals("literal")) {
            hardware.setLiteral(Integer.parseInt(setting[1]));
        } else if (setting[1].matches("-?\\d+")) {
            hardware.set(constant(Modifier.class, setting[0]), Integer.parseInt(setting[1]));
        } else {
            int code = setting[1].equals("exec")
                    ? Operands.EXEC
                    : setting[1].equals("m0") ? Operands.M0 : Integer.parseInt(setting[1].substring(1));
            hardware.set(constant(Role.class, setting[0]), code);
        }
    }

    private static void mark(MachineInstruction instruction, String[] mark) {
        long[] numbers = Arrays.stream(mark)
                .skip(1)
                .filter(word -> !word.isEmpty())
                .mapToLong(Long::parseLong)
                .toArray();
        switch (mark[0]) {
            case "ordered" -> instruction.isBarrier = true;
            case "early" -> instruction.writesEarly = true;
            case "pipeline" -> instruction.pipeline = (int) numbers[0];
            case "invariant" -> instruction.access.invariant = true;
            case "clobbers" -> {
                instruction.clobbers = new BitSet();
                Arrays.stream(numbers).forEach(code -> instruction.clobbers.set((int) code));
            }
            case "barrier", "group", "interleave" ->
                instruction.hint = new SchedulingHint(
                        constant(SchedulingHint.Kind.class, mark[0]), (int) numbers[0], (int) numbers[1], (int)
                                numbers[2]);
            default -> {
                instruction.access = new Access(constant(Access.Space.class, mark[0]), (int) numbers[0], 4);
                instruction.access.base = numbers.length > 1 ? numbers[1] : 0;
                instruction.access.offset = numbers.length > 1 ? numbers[2] : 0;
            }
        }
    }

    private static <E extends Enum<E>> boolean isConstantOf(Class<E> type, String word) {
        return Arrays.stream(type.getEnumConstants())
                .anyMatch(each -> each.name().equalsIgnoreCase(word));
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }
}
