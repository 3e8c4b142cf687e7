package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/**
 * A phi that moves by a constant on each way round a loop.
 *
 * @param edge the index of the phi's entry that comes round the loop
 * @param next the phi plus the step, which that entry has
 * @param step in bytes, for a pointer
 */
record Counter(IrInstruction phi, int edge, IrInstruction next, long step) {
    /** Keeps sums and products of steps and distances far from overflow. */
    private static final long LARGEST_DISTANCE = 1L << 40;

    /**
     * A comparison of a counter on which a loop goes on.
     *
     * @param isOfNext whether it tests the stepped value and not the phi
     */
    record Test(ComparePredicate predicate, boolean isOfNext, IrValue bound) {}

    static @Nullable Counter of(IrInstruction phi) {
        for (int edge = 0; phi.operandCount() == 2 && edge < 2; edge++) {
            if (phi.operand(edge) instanceof IrInstruction next && next.operandCount() == 2 && next.operand(0) == phi) {
                long step = stepOf(next);
                if (step != 0 && isModest(step)) {
                    return new Counter(phi, edge, next, step);
                }
            }
        }
        return null;
    }

    /** The counter that a phi of the loop's header is, or null. */
    static @Nullable Counter of(IrInstruction phi, Loop loop) {
        Counter counter = of(phi);
        return counter != null && phi.block(counter.edge) == loop.latch ? counter : null;
    }

    private static long stepOf(IrInstruction next) {
        if (!(next.operand(1) instanceof IntConstant amount) || !Bounds.applies(amount.type())) {
            return 0;
        }
        if (next.opcode() == IrOpcode.GETELEMENTPTR && next.type().isPointer()) {
            return new Address(next.operand(0), 0, null).advance(next).offset();
        }
        return next.opcode() == IrOpcode.ADD ? amount.value() : 0;
    }

    private static boolean isModest(long value) {
        return value > -LARGEST_DISTANCE && value < LARGEST_DISTANCE;
    }

    IrValue start() {
        return phi.operand(1 - edge);
    }

    /** What holds of this counter when a branch takes its first edge, or its second; null if it tests something else. */
    @Nullable
    Test testOf(IrInstruction branch, boolean firstEdge) {
        IrInstruction comparison = Edges.isConditional(branch) && branch.block(0) != branch.block(1)
                ? Rules.as(branch.operand(0), IrOpcode.ICMP)
                : null;
        for (int side = 0; comparison != null && side < 2; side++) {
            IrValue tested = comparison.operand(side);
            if (tested == phi || tested == next) {
                ComparePredicate predicate = side == 0
                        ? comparison.predicate()
                        : comparison.predicate().swapped();
                return new Test(
                        firstEdge ? predicate : predicate.inverse(), tested == next, comparison.operand(1 - side));
            }
        }
        return null;
    }

    /** The test on the edge round the loop. */
    @Nullable
    Test latchTest() {
        IrInstruction branch = phi.block(edge).terminator();
        return testOf(branch, branch.block(0) == phi.parent());
    }

    /**
     * How many times a test passes before it first fails, if nothing wraps; -1 if it never fails.
     *
     * @param distance the bound less the start
     */
    long passes(Test test, long distance) {
        if (!isModest(distance)) {
            return -1;
        }
        long stride = Math.abs(step);
        long ahead = (step > 0 ? distance : -distance) - (test.isOfNext ? stride : 0);
        return switch (step > 0 ? test.predicate : test.predicate.swapped()) {
            case NE -> ahead >= 0 && ahead % stride == 0 ? ahead / stride : -1;
            case SLT, ULT -> Math.max(0, (ahead + stride - 1) / stride);
            case SLE, ULE -> ahead < 0 ? 0 : ahead / stride + 1;
            default -> -1;
        };
    }

    /** The same for a constant start and bound; -1 also if they are not constants, or if the counter would wrap. */
    long passes(Test test) {
        if (!(start() instanceof IntConstant first && test.bound instanceof IntConstant bound)
                || !isModest(first.value())
                || !isModest(bound.value())) {
            return -1;
        }
        long passes = passes(test, bound.value() - first.value());
        long last = first.value() + (passes + (test.isOfNext ? 1 : 0)) * step;
        Bounds seen = new Bounds(Math.min(first.value(), last), Math.max(first.value(), last));
        boolean unsigned = !test.predicate.isSigned() && !test.predicate.isEquality();
        return seen.fits(phi.type()) && !(unsigned && (seen.low() < 0 || bound.value() < 0)) ? passes : -1;
    }
}
