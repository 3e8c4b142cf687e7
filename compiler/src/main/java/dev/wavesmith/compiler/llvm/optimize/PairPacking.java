package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes pairs of like floating-point operations as vectors of two, where the processor has packed instructions. */
final class PairPacking {
    private static final int FURTHEST_LOAD = 64;

    private record Halves(IrValue low, IrValue high, IrBlock block) {}

    private final Map<IrValue, Pair> pairs = new HashMap<>();
    private final Map<Pair, IrInstruction> packed = new HashMap<>();
    private final Map<Halves, IrValue> gathered = new HashMap<>();

    private PairPacking() {}

    /** Returns whether anything changed. Every block must be reachable. */
    static boolean run(IrFunction function, Target target) {
        boolean hasArithmetic = function.mayContain(IrOpcode.FADD)
                || function.mayContain(IrOpcode.FMUL)
                || function.mayContain(IrOpcode.FSUB)
                || function.mayContain(IrOpcode.CALL);
        if (!hasArithmetic || target.instructions().find(Key.V_PK_FMA_F16) == null) {
            return false;
        }
        IrBlock[] order = ControlFlow.reversePostorder(function);
        List<Pair> chosen = new PairFinder(function, target.instructions().find(Key.V_PK_FMA_F32) != null).find(order);
        if (!chosen.isEmpty()) {
            new PairPacking().pack(chosen, order);
        }
        return !chosen.isEmpty();
    }

    private void pack(List<Pair> chosen, IrBlock[] order) {
        for (Pair pair : chosen) {
            pairs.put(pair.low, pair);
            pairs.put(pair.high, pair);
        }
        for (IrBlock block : order) {
            for (IrInstruction instruction : block) {
                Pair pair = pairs.get(instruction);
                if (pair != null && pair.later == instruction) {
                    packed.put(pair, packedFor(pair));
                }
            }
        }
        for (Pair pair : chosen) {
            for (int i = 0; pair.low.opcode() == IrOpcode.PHI && i < pair.inputCount(); i++) {
                IrBlock source = pair.low.block(i);
                requireNonNull(packed.get(pair))
                        .addIncoming(vector(pair.low.operand(i), pair.highInput(i), source.terminator()), source);
            }
        }
        for (Pair pair : chosen) {
            IrInstruction vector = requireNonNull(packed.get(pair));
            IrBuilder builder = new IrBuilder(
                    pair.low.opcode() == IrOpcode.PHI ? vector.parent().firstNonPhi() : pair.later);
            pair.low.replaceWith(builder.extractElement(vector, 0));
            pair.high.replaceWith(builder.extractElement(vector, 1));
        }
        for (Pair pair : chosen) {
            pair.low.remove();
            pair.high.remove();
        }
    }

    private IrInstruction packedFor(Pair pair) {
        IrInstruction low = pair.low;
        IrBuilder builder = new IrBuilder(pair.later);
        IrType type = builder.types().vector(low.type(), 2);
        if (low.opcode() == IrOpcode.PHI) {
            return builder.phi(type);
        }
        IrValue[] inputs = new IrValue[pair.inputCount()];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = vector(low.operand(i), pair.highInput(i), pair.later);
        }
        IrInstruction result = low.opcode() == IrOpcode.CALL
                ? builder.overloaded(requireNonNull(low.intrinsic()), inputs)
                : builder.insert(new IrInstruction(low.opcode(), type, inputs));
        return result.setFlags(low.flags() & pair.high.flags());
    }

    /** Two values as a vector, for use at a position. Positions come in order within a block. */
    private IrValue vector(IrValue low, IrValue high, IrInstruction position) {
        Pair pair = pairs.get(low);
        if (pair != null && pair.low == low && pair.high == high) {
            return requireNonNull(packed.get(pair));
        }
        if (low.type() == IrType.HALF
                && low instanceof IrInstruction first
                && high instanceof IrInstruction second
                && canLoadTogether(first, second)) {
            return loadTogether(first, second);
        }
        Halves halves = new Halves(low, high, position.parent());
        IrValue vector = gathered.get(halves);
        if (vector == null) {
            IrBuilder builder = new IrBuilder(position);
            vector = Constant.poison(builder.types().vector(low.type(), 2));
            vector = builder.insertElement(builder.insertElement(vector, low, 0), high, 1);
            gathered.put(halves, vector);
        }
        return vector;
    }

    private static boolean canLoadTogether(IrInstruction low, IrInstruction high) {
        if (!PairFinder.areAdjacentLoads(low, high)
                || low.alignment() < 2 * low.type().size()) {
            return false;
        }
        IrInstruction between = low.next();
        for (int steps = 0;
                between != null && between != high && steps < FURTHEST_LOAD && !Effects.mayWrite(between);
                steps++) {
            between = between.next();
        }
        return between == high;
    }

    /** Loads that are only merged later would be taken apart and put together again. */
    private static IrValue loadTogether(IrInstruction low, IrInstruction high) {
        IrBuilder builder = new IrBuilder(low);
        IrValue both = builder.load(builder.types().vector(low.type(), 2), low.pointer(), low.alignment());
        low.replaceWith(builder.extractElement(both, 0));
        high.replaceWith(builder.extractElement(both, 1));
        return both;
    }
}
