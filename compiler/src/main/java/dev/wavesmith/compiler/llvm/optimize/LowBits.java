package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrValue;

/** How many of an integer's low bits are sure to be zero. */
final class LowBits {
    private static final int DEEPEST_SEARCH = 4;

    private LowBits() {}

    static int zeros(IrValue value) {
        return zeros(value, 0);
    }

    private static int zeros(IrValue value, int depth) {
        if (!Bounds.applies(value.type())) {
            return 0;
        }
        int zeros = 0;
        if (value instanceof IntConstant constant) {
            zeros = Long.numberOfTrailingZeros(constant.value());
        } else if (depth < DEEPEST_SEARCH && value instanceof IrInstruction instruction) {
            zeros = ofInstruction(instruction, depth + 1);
        }
        // Never all of them, so that what fits in them is no negative number.
        return Math.min(zeros, value.type().scalarBits() - 1);
    }

    private static int ofInstruction(IrInstruction instruction, int depth) {
        return switch (instruction.opcode()) {
            case ZEXT, SEXT, TRUNC -> zeros(instruction.operand(0), depth);
            case ADD, SUB, OR, XOR -> {
                int right = zeros(instruction.operand(1), depth);
                yield right == 0 ? 0 : Math.min(zeros(instruction.operand(0), depth), right);
            }
            case MUL -> zeros(instruction.operand(0), depth) + zeros(instruction.operand(1), depth);
            case AND -> Math.max(zeros(instruction.operand(0), depth), zeros(instruction.operand(1), depth));
            case SHL ->
                zeros(instruction.operand(0), depth)
                        + (instruction.operand(1) instanceof IntConstant amount ? (int) (amount.value() & 63) : 0);
            case PHI -> {
                Counter counter = Counter.of(instruction);
                yield counter == null
                        ? 0
                        : Math.min(Long.numberOfTrailingZeros(counter.step()), zeros(counter.start(), depth));
            }
            default -> 0;
        };
    }
}
