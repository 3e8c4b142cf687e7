package dev.wavesmith.compiler.finish;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.ssa.AssemblyStatement;
import dev.wavesmith.compiler.ssa.AssemblyStatement.Holder;
import dev.wavesmith.compiler.ssa.AssemblyStatement.Operand;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.List;
import java.util.Objects;

/**
 * Writes the allocated registers into inline assembly and assembles it. Its instructions join the listing, so waits are
 * inserted and hazards mended inside it too.
 */
final class AssemblyText {
    private static final String UNIQUE_NUMBER = "{:uid}";

    private final Target target;
    private final Registers registers;
    private final AssemblyStatement statement;

    /** The operand code of each operand's first register. */
    private final int[] places;

    private AssemblyText(Target target, Registers registers, MachineInstruction instruction) {
        this.target = target;
        this.registers = registers;
        statement = Objects.requireNonNull(instruction.assembly);
        places = new int[statement.operands().size()];
        for (int i = 0, next = 0; i < places.length; i++) {
            Operand operand = statement.operands().get(i);
            if (operand.tiedTo >= 0) {
                places[i] = places[operand.tiedTo];
            } else if (operand.holder == Holder.SGPR || operand.holder == Holder.VGPR) {
                places[i] = place(instruction, instruction.operands[next++]);
            } else {
                places[i] = operand.register;
            }
        }
    }

    static void expand(
            Target target,
            Registers registers,
            MachineInstruction instruction,
            boolean holdsDescriptor,
            List<Instruction> code) {
        AssemblyText assembly = new AssemblyText(target, registers, instruction);
        if (holdsDescriptor && assembly.namesDescriptor()) {
            throw assembly.fault(
                    "naming s0 to s3 is not supported in a kernel that keeps its scratch descriptor there");
        }
        if (hasCode(assembly.statement.text())) {
            assembly.assemble(assembly.substituted(), code);
        }
    }

    private boolean namesDescriptor() {
        int end = CallConvention.SCRATCH_DESCRIPTOR + 4;
        for (Operand operand : statement.operands()) {
            if (operand.register < end) {
                return true;
            }
        }
        return !statement.clobbers().get(CallConvention.SCRATCH_DESCRIPTOR, end).isEmpty();
    }

    private int place(MachineInstruction instruction, int operand) {
        int register = instruction.registersOf(operand)[MachineInstruction.first(operand)];
        return registers.location(register) + (registers.bank(register) == Bank.VECTOR ? Operands.VGPR0 : 0);
    }

    private String substituted() {
        String text = statement.text();
        StringBuilder out = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next != '$' || at == text.length()) {
                out.append(next);
            } else if (text.charAt(at) == '$') {
                out.append(text.charAt(at++));
            } else if (text.startsWith(UNIQUE_NUMBER, at)) {
                // Each statement is assembled alone, so any number is unique.
                out.append('0');
                at += UNIQUE_NUMBER.length();
            } else {
                at = appendOperand(text, at, out);
            }
        }
        return out.append('\n').toString();
    }

    /** Reads {@code 3}, {@code {3}} or {@code {3:n}}, and returns where that ends. */
    private int appendOperand(String text, int start, StringBuilder out) {
        boolean isBraced = text.charAt(start) == '{';
        int first = isBraced ? start + 1 : start;
        int end = first;
        int index = 0;
        while (end < text.length() && Character.isDigit(text.charAt(end)) && index <= places.length) {
            index = 10 * index + text.charAt(end++) - '0';
        }
        int close = isBraced ? text.indexOf('}', end) : end;
        if (end == first || index >= places.length || close < 0) {
            throw fault("'$' is not followed by the number of an operand");
        }
        String form = text.substring(end, close);
        Operand operand = statement.operands().get(index);
        long value = operand.immediate;
        if (operand.holder != Holder.IMMEDIATE && (form.isEmpty() || form.equals(":r"))) {
            out.append(name(places[index], operand.dwords));
        } else if (operand.holder == Holder.IMMEDIATE && (form.equals(":c") || form.equals(":n"))) {
            out.append(form.equals(":n") ? -value : value);
        } else if (form.isEmpty()) {
            out.append(value >= -16 && value <= 64 ? Long.toString(value) : "0x" + Long.toHexString(value));
        } else {
            throw fault("the modifier '" + form + "' is not supported for this operand");
        }
        return isBraced ? close + 1 : end;
    }

    private static String name(int first, int dwords) {
        return switch (first) {
            case Operands.VCC -> dwords == 2 ? "vcc" : "vcc_lo";
            case Operands.VCC_HI -> "vcc_hi";
            case Operands.EXEC -> dwords == 2 ? "exec" : "exec_lo";
            case Operands.EXEC_HI -> "exec_hi";
            case Operands.M0 -> "m0";
            case Operands.SCC -> "scc";
            default -> {
                String file = Operands.isVgpr(first) ? "v" : Operands.isAgpr(first) ? "a" : "s";
                int number = Operands.number(first);
                yield dwords == 1 ? file + number : file + "[" + number + ":" + (number + dwords - 1) + "]";
            }
        };
    }

    private static boolean hasCode(String text) {
        for (String line : text.split("\n", -1)) {
            if (!line.isBlank() && !line.strip().startsWith(";")) {
                return true;
            }
        }
        return false;
    }

    private void assemble(String text, List<Instruction> code) {
        Platform platform = Platform.of("amdgcn", Platform.DEFAULT_CODE_OBJECT_VERSION);
        Assembly assembly = new Assembler(target, platform).toObject(Source.of("inline assembly", text));
        for (Diagnostic diagnostic : assembly.diagnostics()) {
            if (diagnostic.severity() == Diagnostic.Severity.ERROR) {
                throw fault(diagnostic.message() + ", at '"
                        + diagnostic.sourceLine().strip() + "'");
            }
        }
        ElfFile object = ElfFile.read("inline assembly", assembly.bytes());
        for (ElfFile.Section section : object.sections()) {
            if (section.isRelocationTable() || section.isAllocated() && !section.isCode() && section.size() > 0) {
                throw fault("symbols and data are not supported");
            }
        }
        for (ElfFile.Symbol symbol : object.symbols()) {
            if (symbol.binding() != Elf.STB_LOCAL) {
                throw fault("symbols and data are not supported");
            }
        }
        ElfFile.Section section = object.section(".text");
        byte[] bytes = section == null ? new byte[0] : object.contents(section);
        int at = 0;
        while (at < bytes.length) {
            Instruction instruction = target.instructions().decode(bytes, at, bytes.length);
            if (instruction == null || instruction.check() != null) {
                throw fault("bytes that are no instruction are not supported");
            }
            if (instruction.opcode().is(Trait.BRANCH)) {
                throw fault("branches are not supported");
            }
            at += instruction.size();
            code.add(instruction.setTag(Listing.VERBATIM));
        }
    }

    private UnsupportedException fault(String message) {
        return new UnsupportedException("in inline assembly: " + message, statement.position());
    }
}
