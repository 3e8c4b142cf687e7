package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What lets a counted loop of unknown length run the iterations that do not fill a pass through its unrolled copy. */
record Remainder(Loop loop, Counter counter, Counter.Test test) {
    /** Null unless the latch tests a counter that moves towards an invariant, and lanes may part without harm. */
    static @Nullable Remainder of(Loop loop) {
        for (IrBlock block : loop.blocks) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (Effects.isConvergent(instruction)) {
                    return null;
                }
            }
        }
        for (IrInstruction phi : loop.phis()) {
            Counter counter = phi.type() == IrType.I32 || phi.type() == IrType.I64 ? Counter.of(phi, loop) : null;
            Counter.Test test = counter == null ? null : counter.latchTest();
            if (counter != null
                    && test != null
                    && test.isOfNext()
                    && loop.isExiting(loop.latch)
                    && loop.isInvariant(test.bound())
                    && approaches(counter, test)) {
                // A use of its own keeps the bound valid while other loops, one of which may define it, are copied.
                IrValue bound = new IrBuilder(loop.preheader.terminator())
                        .insert(new IrInstruction(IrOpcode.FREEZE, phi.type(), test.bound()));
                return new Remainder(loop, counter, new Counter.Test(test.predicate(), true, bound));
            }
        }
        return null;
    }

    private static boolean approaches(Counter counter, Counter.Test test) {
        return Math.abs(counter.step()) <= 1 << 16
                && switch (counter.step() > 0
                        ? test.predicate()
                        : test.predicate().swapped()) {
                    case SLT, SLE, ULT, ULE, NE -> true;
                    default -> false;
                };
    }

    /**
     * Enters the unrolled loop only with enough iterations ahead, and goes on in the original otherwise.
     *
     * @param back the last copy's branch, which leads to {@code header} or out of the loop
     * @param carried the values of the phis after the last copy
     */
    void attach(int factor, IrBlock header, IrInstruction back, IrValue[] carried, Cloner cloner) {
        IrInstruction entry = loop.preheader.terminator();
        IrBuilder builder = new IrBuilder(entry);
        builder.branch(hasRoom(builder, counter.start(), factor), header, loop.header);
        entry.remove();

        IrBlock latch = back.parent();
        IrBlock after = header.function().addBlock();
        latch.moveTail(back, after);
        header.renameIncoming(after, latch);
        Edges.retarget(back, header, loop.header);
        builder.atEnd(latch).branch(hasRoom(builder, cloner.value(counter.next()), factor), header, after);
        List<IrInstruction> phis = loop.phis();
        for (int i = 0; i < carried.length; i++) {
            phis.get(i).addIncoming(carried[i], after);
        }
        loop.latch.terminator().setMetadata("llvm.loop", null);
    }

    /** Whether this value of the counter, and the {@code factor - 1} after it, are all short of the bound. */
    private IrValue hasRoom(IrBuilder builder, IrValue value, int factor) {
        IrType type = value.type();
        boolean rises = counter.step() > 0;
        long reach = (factor - 1) * counter.step();
        IrValue bound = test.bound();
        if (test.predicate() == ComparePredicate.NE) {
            IrValue ahead = builder.binary(IrOpcode.SUB, rises ? bound : value, rises ? value : bound);
            return builder.compare(ComparePredicate.UGT, ahead, IntConstant.of(type, Math.abs(reach)));
        }
        // The limit stops at the end of the type's range, where no value is short of it.
        boolean signed = test.predicate().isSigned();
        long end = signed ? (rises ? Bounds.all(type).low() : Bounds.all(type).high()) : rises ? 0 : -1;
        String clamp = "llvm." + (signed ? "s" : "u") + (rises ? "max" : "min");
        IrValue limit = builder.binary(
                IrOpcode.SUB, builder.overloaded(clamp, bound, IntConstant.of(type, end + reach)), reach);
        ComparePredicate below = signed ? ComparePredicate.SLT : ComparePredicate.ULT;
        return builder.compare(rises ? below : below.swapped(), value, limit);
    }
}
