package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;

/** Two scalar instructions of one block that one packed instruction can compute. */
final class Pair {
    final IrInstruction low;
    final IrInstruction high;

    /** The one that comes second, after which the packed instruction stands. */
    final IrInstruction later;

    /** For the representative of a group: about how many instructions packing the whole group saves. */
    int gain;

    private Pair representative = this;

    Pair(IrInstruction low, IrInstruction high, IrInstruction later) {
        this.low = low;
        this.high = high;
        this.later = later;
    }

    /** The pair that stands for all those that must be packed together or not at all. */
    Pair group() {
        Pair pair = this;
        while (pair.representative != pair) {
            pair.representative = pair.representative.representative;
            pair = pair.representative;
        }
        return pair;
    }

    void join(Pair other) {
        other.group().representative = group();
    }

    /** The operands that are packed: all but a callee. */
    int inputCount() {
        return low.opcode() == IrOpcode.CALL ? low.argumentCount() : low.operandCount();
    }

    /** The high instruction's counterpart of an operand of the low one. */
    IrValue highInput(int index) {
        return low.opcode() == IrOpcode.PHI ? high.incoming(low.block(index)) : high.operand(index);
    }
}
