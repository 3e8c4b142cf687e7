package dev.wavesmith.compiler.optimize;

import dev.wavesmith.compiler.prepare.Cloner;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Repeats the body of a rotated loop as often as its {@code llvm.loop.unroll.count} asks. Every copy keeps its exits,
 * unless the length of the loop is known, so no remainder loop is needed and convergent operations stay whole.
 */
public final class PartialUnrolling {
    private static final int LARGEST_FACTOR = 64;
    private static final int LONGEST_COUNTED_LOOP = 4096;
    private static final int MOST_NEW_INSTRUCTIONS = 1 << 16;

    private PartialUnrolling() {}

    /** Unrolls loops of which none holds another, and returns whether there were any. */
    public static boolean run(IrFunction function) {
        if (function.blocks().size() == 1) {
            return false;
        }
        Loop.Forest forest = Loop.find(function);
        Map<Loop, @Nullable TripCount> chosen = new LinkedHashMap<>();
        BitSet taken = new BitSet();
        for (Loop loop : forest.loops()) {
            if (factor(loop) > 1
                    && !taken.intersects(loop.members)
                    && (long) factor(loop) * loop.size() <= MOST_NEW_INSTRUCTIONS
                    && loop.isCopyable()) {
                chosen.put(loop, TripCount.of(loop, forest.flow(), TripCount.constantPart(loop), LONGEST_COUNTED_LOOP));
                taken.or(loop.members);
            }
        }
        return Loop.copyEach(function, chosen.keySet(), (loop, cloner) -> unroll(loop, chosen.get(loop), cloner));
    }

    private static int factor(Loop loop) {
        MetadataNode hint = loop.hint("llvm.loop.unroll.count");
        return hint == null || loop.hint("llvm.loop.unroll.disable") != null
                ? 1
                : (int) Math.min(LARGEST_FACTOR, hint.integer(1, 1));
    }

    /** Builds a new loop from a new header and the copies, and leaves the old one unreachable. */
    private static void unroll(Loop loop, @Nullable TripCount trips, Cloner cloner) {
        IrBlock header = loop.header.function().addBlock();
        IrBuilder builder = new IrBuilder(loop.header.terminator()).atEnd(header);
        IrValue[] carried = loop.initialValues();
        IrInstruction[] phis = new IrInstruction[carried.length];
        for (int i = 0; i < phis.length; i++) {
            phis[i] = builder.phi(carried[i].type());
            phis[i].addIncoming(carried[i], loop.preheader);
            carried[i] = phis[i];
        }
        IrInstruction entering = builder.jump(header);
        IrBlock entered = header;
        int factor = factor(loop);
        for (int copy = 0; copy < factor; copy++) {
            loop.copyIteration(cloner, carried);
            if (trips != null && (trips.count() - 1) % factor != copy) {
                cloner.block(trips.exiting())
                        .terminator()
                        .setOperand(
                                0, IntConstant.of(loop.contains(trips.exiting().successor(0))));
            }
            Edges.retarget(entering, entered, cloner.block(loop.header));
            entering = cloner.block(loop.latch).terminator();
            entered = cloner.block(loop.header);
        }
        Edges.retarget(entering, entered, header);
        for (int i = 0; i < phis.length; i++) {
            phis[i].addIncoming(carried[i], entering.parent());
        }
        Edges.retarget(loop.preheader.terminator(), loop.header, header);
        loop.header.removeIncoming(loop.preheader);
    }
}
