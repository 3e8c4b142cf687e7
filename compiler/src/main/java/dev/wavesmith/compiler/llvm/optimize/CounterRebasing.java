package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;

/**
 * Makes a counter its start plus one that begins at zero, where that shows unrolling what it needs: in
 * {@code for (i = k; i < k + 4; i++)}, and for a pointer that walks an array of a known length, or a private one.
 */
final class CounterRebasing {
    private static final long LONGEST_WALK = 1 << 24;

    private CounterRebasing() {}

    static void run(Loop loop) {
        for (IrInstruction phi : loop.phis()) {
            Counter counter = Counter.of(phi, loop);
            if (counter == null || counter.start() instanceof IntConstant) {
                continue;
            }
            IrInstruction branch = (loop.isExiting(loop.latch) ? loop.latch : loop.header).terminator();
            long passes = passes(counter, branch, loop);
            if (passes >= 0) {
                IrInstruction count = rebase(counter, loop);
                ComparePredicate predicate = loop.contains(branch.block(0)) ? ComparePredicate.NE : ComparePredicate.EQ;
                IrValue last = IntConstant.of(count.type(), passes * counter.step());
                branch.setOperand(0, new IrBuilder(branch).compare(predicate, count, last));
            } else if (phi.type().isPointer()
                    && Rules.as(Address.of(counter.start()).base(), IrOpcode.ALLOCA) != null) {
                rebase(counter, loop);
            }
        }
    }

    /** How often the branch stays in the loop before it leaves, or -1 if that is not known. */
    private static long passes(Counter counter, IrInstruction branch, Loop loop) {
        Counter.Test test = counter.testOf(branch, loop.contains(branch.block(0)));
        if (test == null || !loop.isExiting(branch.parent()) || !loop.isInvariant(test.bound())) {
            return -1;
        }
        ComparePredicate predicate = test.predicate();
        IrType type = counter.phi().type();
        int noWrap = type.isPointer() ? IrFlags.INBOUNDS : predicate.isSigned() ? IrFlags.NSW : IrFlags.NUW;
        LinearForm start = LinearForm.ofCompared(counter.start(), predicate);
        LinearForm bound = LinearForm.ofCompared(test.bound(), predicate);
        if (start == null || bound == null || !start.equals(bound) || !type.isPointer() && type.scalarBits() < 32) {
            return -1;
        }
        long distance = bound.distanceFrom(start);
        long passes = counter.passes(test, distance);
        // A counter that stops right at its bound has had no chance to wrap.
        boolean meetsBound = (passes + (test.isOfNext() ? 1 : 0)) * counter.step() == distance;
        boolean staysInRange =
                meetsBound || counter.next().has(noWrap) && (noWrap != IrFlags.NUW || counter.step() > 0);
        return staysInRange && Math.abs(passes * counter.step()) < LONGEST_WALK ? passes : -1;
    }

    /** Returns the new counter. */
    private static IrInstruction rebase(Counter counter, Loop loop) {
        IrInstruction phi = counter.phi();
        IrBuilder builder = new IrBuilder(phi);
        IrType type = phi.type().isPointer() ? builder.types().index(phi.type()) : phi.type();
        IrInstruction count = builder.phi(type);
        count.addIncoming(Constant.zero(type), loop.preheader);
        count.addIncoming(
                builder.before(loop.latch.terminator()).binary(IrOpcode.ADD, count, counter.step()), loop.latch);
        builder.before(loop.header.firstNonPhi());
        int flags = counter.next().flags() & (counter.step() > 0 ? ~0 : ~IrFlags.NUW);
        phi.replaceAndRemove(
                phi.type().isPointer()
                        ? builder.offset(counter.start(), count, flags)
                        : builder.binary(IrOpcode.ADD, counter.start(), count).setFlags(flags));
        return count;
    }
}
