package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.AssemblyStatement.Holder;
import dev.wavesmith.compiler.graph.AssemblyStatement.Operand;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Operands;
import java.util.BitSet;
import java.util.Objects;

/** A statement of inline assembly, with the allocated registers written into it. */
final class AssemblyText {
    private static final String COMMENT = "${:comment}";

    private final Registers registers;
    private final AssemblyStatement statement;

    /** The operand code of each operand's first register. */
    private final int[] places;

    AssemblyText(Registers registers, MachineInstruction instruction) {

        this.registers = registers;
        statement = Objects.requireNonNull(instruction.assembly);
        places = new int[statement.operands().size()];
        for (int i = 0, next = 0; i < places.length; i++) {
            Operand operand = statement.operands().get(i);
            if (operand.tiedTo >= 0) {
                places[i] = places[operand.tiedTo];
            } else if (operand.holder == Holder.SGPR
                    || operand.holder == Holder.VGPR
                    || operand.holder == Holder.AGPR) {
                places[i] = place(instruction, instruction.operands[next++]);
            } else {
                places[i] = operand.register;
            }
        }
    }

    /** The registers of its operands, which the function's count must cover. */
    BitSet operandRegisters() {
        BitSet used = new BitSet();
        for (int i = 0; i < places.length; i++) {
            Operand operand = statement.operands().get(i);
            if (operand.holder != Holder.IMMEDIATE) {
                used.set(places[i], places[i] + operand.dwords);
            }
        }
        return used;
    }

    /** Whether it clobbers either register of a pair. */
    boolean clobbersPair(int first) {
        return !statement.clobbers().get(first, first + 2).isEmpty();
    }

    boolean hasOperandIn(int register) {
        return statement.operands().stream()
                .anyMatch(operand -> operand.register != Operands.OFF
                        && operand.register <= register
                        && register < operand.register + operand.dwords);
    }

    boolean namesDescriptor() {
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
        return registers.location(register) + registers.bank(register).firstCode;
    }

    /** With {@code namesHalves}, a 16-bit operand in a VGPR is written as the low half of that. */
    String substituted(boolean namesHalves) {
        String text = statement.text();
        StringBuilder out = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next != '$' || at == text.length()) {
                out.append(next);
            } else if (text.charAt(at) == '$') {
                out.append(text.charAt(at++));
            } else if (text.startsWith(Listing.UNIQUE_NUMBER, at - 1)) {
                out.append(next);
            } else if (text.startsWith(COMMENT, at - 1)) {
                out.append(';');
                at += COMMENT.length() - 1;
            } else if (text.charAt(at) == '(' || text.charAt(at) == ')') {
                at++;
            } else if (text.charAt(at) == '|') {
                // Of the texts for several dialects, the first counts.
                at = text.indexOf("$)", at) < 0 ? text.length() : text.indexOf("$)", at);
            } else {
                at = appendOperand(text, at, namesHalves, out);
            }
        }
        return out.toString();
    }

    /** Reads {@code 3}, {@code {3}} or {@code {3:n}}, and returns where that ends. */
    private int appendOperand(String text, int start, boolean namesHalves, StringBuilder out) {
        boolean isBraced = text.charAt(start) == '{';
        int first = isBraced ? start + 1 : start;
        int end = first;
        int index = 0;
        while (end < text.length() && Character.isDigit(text.charAt(end)) && index <= places.length) {
            index = 10 * index + text.charAt(end++) - '0';
        }
        int close = isBraced ? text.indexOf('}', end) : end;
        if (end == first || index >= places.length || close < 0) {
            if (text.lastIndexOf(';', start) > text.lastIndexOf('\n', start - 1)) {
                out.append('$');
                return start;
            }
            throw fault("'$' is not followed by the number of an operand");
        }
        String form = text.substring(end, close);
        Operand operand = statement.operands().get(index);
        long value = operand.immediate;
        if (operand.symbol != null && (form.isEmpty() || form.equals(":c"))) {
            out.append(operand.symbol);
        } else if (operand.holder != Holder.IMMEDIATE && (form.isEmpty() || form.equals(":r"))) {
            out.append(name(places[index], operand.dwords));
            boolean isHalf = operand.holder == Holder.VGPR && (operand.namesHalf || namesHalves && operand.isNarrow);
            out.append(!isHalf ? "" : operand.isHighHalf ? ".h" : ".l");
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

    UnsupportedException fault(String message) {
        return new UnsupportedException("in inline assembly: " + message, statement.position());
    }

    String context() {
        return statement.context();
    }
}
