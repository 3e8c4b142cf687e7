package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Phis;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns each switch into a balanced tree of comparisons, in which adjacent cases with one target are one range. */
public final class SwitchLowering {
    /** Up to this many ranges are tested one after another. */
    private static final int LONGEST_CHAIN = 3;

    /** Signed bounds, both included. */
    private record Range(BigInteger low, BigInteger high, IrBlock target) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            return low.compareTo(other.low);
        }
    }

    private final IrValue value;
    private final IrBuilder builder;
    private final IrBlock fallback;
    /** Whether the default is unreachable, so that the value must be in one of the ranges. */
    private final boolean exhaustive;

    private final List<Range> ranges = new ArrayList<>();
    /** The new predecessors of each of the switch's targets. */
    private final Map<IrBlock, List<IrBlock>> sources = new LinkedHashMap<>();

    private SwitchLowering(IrInstruction instruction) {
        value = instruction.operand(0);
        builder = new IrBuilder(instruction);
        fallback = instruction.block(0);
        exhaustive = fallback.firstNonPhi().opcode() == IrOpcode.UNREACHABLE;
    }

    public static void run(IrFunction function) {
        if (!function.mayContain(IrOpcode.SWITCH)) {
            return;
        }
        for (IrBlock block : new ArrayList<>(function.blocks())) {
            if (block.terminator().opcode() == IrOpcode.SWITCH) {
                new SwitchLowering(block.terminator()).lower(block.terminator());
            }
        }
        UnreachableBlocks.run(function);
    }

    private void lower(IrInstruction instruction) {
        IrBlock block = instruction.parent();
        collectRanges(instruction);
        instruction.remove();
        BigInteger limit = BigInteger.ONE.shiftLeft(value.type().scalarBits() - 1);
        IrBlock only = decided(0, ranges.size(), limit.negate(), limit.subtract(BigInteger.ONE));
        if (only != null) {
            builder.atEnd(block).jump(only);
            requireNonNull(sources.get(only)).add(block);
        } else {
            test(block, 0, ranges.size(), limit.negate(), limit.subtract(BigInteger.ONE));
        }
        for (Map.Entry<IrBlock, List<IrBlock>> target : sources.entrySet()) {
            Phis.redistribute(target.getKey(), block, target.getValue());
        }
    }

    private void collectRanges(IrInstruction instruction) {
        List<Range> cases = new ArrayList<>();
        for (int i = 0; i < instruction.blockCount(); i++) {
            sources.putIfAbsent(instruction.block(i), new ArrayList<>());
            if (instruction.block(i) != fallback) {
                BigInteger number = ((IntConstant) instruction.operand(i)).bigValue();
                cases.add(new Range(number, number, instruction.block(i)));
            }
        }
        Collections.sort(cases);
        for (Range next : cases) {
            Range last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
            if (last != null
                    && last.target == next.target
                    && (exhaustive || last.high.add(BigInteger.ONE).equals(next.low))) {
                ranges.set(ranges.size() - 1, new Range(last.low, next.high, next.target));
            } else {
                ranges.add(next);
            }
        }
    }

    /** The target, if a value within these bounds needs no test against these ranges. */
    private @Nullable IrBlock decided(int from, int to, BigInteger low, BigInteger high) {
        if (from == to) {
            return fallback;
        }
        Range first = ranges.get(from);
        return to - from == 1 && (exhaustive || first.low.equals(low) && first.high.equals(high)) ? first.target : null;
    }

    /** Ends {@code block} with a test of a value within these bounds against these ranges. */
    private void test(IrBlock block, int from, int to, BigInteger low, BigInteger high) {
        builder.atEnd(block);
        IrValue condition;
        IrBlock ifTrue;
        IrBlock ifFalse;
        if (to - from > LONGEST_CHAIN) {
            int middle = (from + to) >>> 1;
            BigInteger pivot = ranges.get(middle).low;
            condition = builder.compare(ComparePredicate.SLT, value, constant(pivot));
            ifTrue = edge(block, from, middle, low, pivot.subtract(BigInteger.ONE));
            ifFalse = edge(block, middle, to, pivot, high);
        } else {
            Range range = ranges.get(from);
            condition = contains(range, low, high);
            ifTrue = edge(block, from, from + 1, range.low, range.high);
            ifFalse = edge(block, from + 1, to, range.low.equals(low) ? range.high.add(BigInteger.ONE) : low, high);
        }
        builder.atEnd(block).branch(condition, ifTrue, ifFalse);
    }

    private IrBlock edge(IrBlock source, int from, int to, BigInteger low, BigInteger high) {
        IrBlock target = decided(from, to, low, high);
        if (target != null) {
            requireNonNull(sources.get(target)).add(source);
            return target;
        }
        IrBlock next = source.function().addBlock();
        test(next, from, to, low, high);
        return next;
    }

    private IrValue contains(Range range, BigInteger low, BigInteger high) {
        if (range.low.equals(range.high)) {
            return builder.compare(ComparePredicate.EQ, value, constant(range.low));
        }
        if (range.low.equals(low)) {
            return builder.compare(ComparePredicate.SLE, value, constant(range.high));
        }
        if (range.high.equals(high)) {
            return builder.compare(ComparePredicate.SGE, value, constant(range.low));
        }
        IrValue distance = range.low.signum() == 0 ? value : builder.binary(IrOpcode.SUB, value, constant(range.low));
        return builder.compare(ComparePredicate.ULE, distance, constant(range.high.subtract(range.low)));
    }

    private Constant constant(BigInteger number) {
        return IntConstant.of(value.type(), number);
    }
}
