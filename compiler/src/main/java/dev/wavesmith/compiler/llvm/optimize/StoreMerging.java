package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/** Makes one store of those to the same place that end every way into a block. The branches may then become selects. */
final class StoreMerging {
    private static final int MOST_EDGES = 16;
    private static final int MOST_STORES = 8;
    private static final int DEEPEST_ADDRESS = 5;

    private StoreMerging() {}

    /** Every block must be reachable. */
    static void run(IrFunction function) {
        if (function.blocks().size() < 4 || !function.mayContain(IrOpcode.STORE)) {
            return;
        }
        IrBlock[][] predecessors = ControlFlow.findPredecessors(function);
        for (IrBlock join : function.blocks()) {
            IrBlock[] sources = predecessors[join.id()];
            int merged = 0;
            while (sources.length > 1 && sources.length <= MOST_EDGES && merged < MOST_STORES && merge(sources, join)) {
                merged++;
            }
        }
    }

    private static boolean merge(IrBlock[] sources, IrBlock join) {
        IrInstruction[] stores = new IrInstruction[sources.length];
        IrValue[] pointers = new IrValue[sources.length];
        for (int i = 0; i < sources.length; i++) {
            IrInstruction store = Edges.isJump(sources[i].terminator()) ? lastStore(sources[i]) : null;
            if (store == null || i > 0 && store.accessType() != stores[0].accessType()) {
                return false;
            }
            stores[i] = store;
            pointers[i] = store.pointer();
        }
        if (!areComputedAlike(pointers, 0)) {
            return false;
        }
        IrInstruction position = join.firstNonPhi();
        IrInstruction value = new IrBuilder(position).phi(stores[0].accessType());
        IrInstruction merged = stores[0].copy();
        merged.setOperands(value, rebuilt(pointers, position));
        for (IrInstruction store : stores) {
            value.addIncoming(store.operand(0), store.parent());
            Promises.keepSharedOfAccess(merged, store);
            store.remove();
        }
        join.insert(merged, position);
        return true;
    }

    /** A plain store that only a few pure instructions follow, or null. */
    private static @Nullable IrInstruction lastStore(IrBlock block) {
        IrInstruction last = block.terminator().previous();
        for (int steps = 0; last != null && steps < 2 * MOST_STORES && Effects.isPure(last); steps++) {
            last = last.previous();
        }
        return last != null && last.opcode() == IrOpcode.STORE && last.isSimple() ? last : null;
    }

    private static boolean areComputedAlike(IrValue[] values, int depth) {
        if (areSame(values)) {
            return true;
        }
        if (depth == DEEPEST_ADDRESS || !(values[0] instanceof IrInstruction first) || !isAddressStep(first)) {
            return false;
        }
        for (IrValue value : values) {
            IrInstruction step = Rules.as(value, first.opcode());
            if (step == null
                    || step.type() != first.type()
                    || step.operandCount() != first.operandCount()
                    || first.opcode() == IrOpcode.GETELEMENTPTR && step.elementType() != first.elementType()) {
                return false;
            }
        }
        for (int i = 0; i < first.operandCount(); i++) {
            if (!areComputedAlike(operands(values, i), depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isAddressStep(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        return opcode == IrOpcode.GETELEMENTPTR
                || opcode.isCast()
                || opcode.isIntegerBinary() && Effects.isSpeculatable(instruction);
    }

    /** A value that every predecessor sees is available in the block too. */
    private static IrValue rebuilt(IrValue[] values, IrInstruction position) {
        if (areSame(values)) {
            return values[0];
        }
        IrInstruction step = ((IrInstruction) values[0]).copy();
        for (IrValue value : values) {
            step.setFlags(step.flags() & ((IrInstruction) value).flags());
        }
        for (int i = 0; i < step.operandCount(); i++) {
            step.setOperand(i, rebuilt(operands(values, i), position));
        }
        return position.parent().insert(step, position);
    }

    private static boolean areSame(IrValue[] values) {
        for (IrValue value : values) {
            if (!value.equals(values[0])) {
                return false;
            }
        }
        return true;
    }

    private static IrValue[] operands(IrValue[] instructions, int index) {
        IrValue[] operands = new IrValue[instructions.length];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = ((IrInstruction) instructions[i]).operand(index);
        }
        return operands;
    }
}
