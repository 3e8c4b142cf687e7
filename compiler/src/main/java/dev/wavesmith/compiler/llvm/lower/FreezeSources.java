package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.UndefConstant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Makes what a {@code freeze} is computed from a definite value. The back end then has nothing to forget at the freeze itself: no
 * bits are known by a promise alone, and no operand is free to differ between two readings.
 */
public final class FreezeSources {
    private FreezeSources() {}

    public static void run(IrFunction function) {
        if (!function.mayContain(IrOpcode.FREEZE)) {
            return;
        }
        boolean[] seen = new boolean[function.valueCount()];
        Deque<IrInstruction> work = new ArrayDeque<>();
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction : block) {
                if (instruction.opcode() == IrOpcode.FREEZE) {
                    work.add(instruction);
                }
            }
        }
        while (!work.isEmpty()) {
            IrInstruction source = work.remove();
            if (source.opcode() == IrOpcode.LOAD) {
                // With noundef, a broken promise is undefined behaviour and not poison.
                if (source.metadata("noundef") == null) {
                    source.setMetadata("range", null);
                }
            } else if (source.opcode() != IrOpcode.CALL || source.intrinsic() != null) {
                settle(source);
                for (int i = 0; i < source.operandCount(); i++) {
                    if (source.operand(i) instanceof IrInstruction operand && !seen[operand.id()]) {
                        seen[operand.id()] = true;
                        work.add(operand);
                    }
                }
            }
        }
    }

    private static void settle(IrInstruction source) {
        source.setFlags(source.flags() & ~(IrFlags.NNAN | IrFlags.NINF));
        for (int i = 0; i < source.operandCount(); i++) {
            if (source.operand(i) instanceof Constant constant) {
                source.setOperand(i, definite(constant));
            }
        }
        if (source.opcode() == IrOpcode.SHUFFLEVECTOR) {
            source.setIndices(Arrays.stream(source.indices())
                    .map(index -> Math.max(0, index))
                    .toArray());
        }
    }

    private static Constant definite(Constant constant) {
        if (constant instanceof AggregateConstant aggregate) {
            IrValue[] elements = new IrValue[constant.type().count()];
            Arrays.setAll(elements, i -> definite(aggregate.element(i)));
            return new AggregateConstant(constant.type(), elements);
        }
        return constant instanceof UndefConstant ? Constant.zero(constant.type()) : constant;
    }
}
