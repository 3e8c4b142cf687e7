package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A natural loop with one edge in, from a block that only jumps to it, and one edge back. {@link LoopForest} finds them. */
final class Loop {
    final IrBlock header;
    final IrBlock preheader;
    final IrBlock latch;

    /** Inner loops included, each block after its dominators. */
    List<IrBlock> blocks = List.of();

    @Nullable
    Loop parent;

    /** The levels of loops inside this one. */
    int height;

    /** Where {@link #blocks} starts in the order that {@link #places} gives by block id. */
    int start;

    private final int[] places;

    Loop(IrBlock header, IrBlock preheader, IrBlock latch, int[] places) {
        this.header = header;
        this.preheader = preheader;
        this.latch = latch;
        this.places = places;
    }

    /**
     * Lets {@code copier} copy the blocks of each of these disjoint loops, with the values that leave them kept in memory
     * meanwhile. Returns whether there were any.
     */
    static boolean copyEach(IrFunction function, Collection<Loop> loops, BiConsumer<Loop, Cloner> copier) {
        if (loops.isEmpty()) {
            return false;
        }
        Demotion demotion = new Demotion(function);
        for (Loop loop : loops) {
            demotion.demoteEscaping(loop.blocks);
        }
        Cloner cloner = new Cloner(function, function);
        for (Loop loop : loops) {
            copier.accept(loop, cloner);
            cloner.forget(loop.blocks);
        }
        demotion.restore();
        return true;
    }

    static void moveHints(IrInstruction from, IrInstruction to) {
        MetadataNode hints = from.metadata("llvm.loop");
        if (hints != null) {
            from.setMetadata("llvm.loop", null);
            to.setMetadata("llvm.loop", hints);
        }
    }

    boolean contains(IrBlock block) {
        return block.id() < places.length && Integer.compareUnsigned(places[block.id()] - start, blocks.size()) < 0;
    }

    boolean isInnermost() {
        return height == 0;
    }

    /** The number of instructions. */
    int size() {
        int size = 0;
        for (IrBlock block : blocks) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                size++;
            }
        }
        return size;
    }

    boolean isInvariant(IrValue value) {
        return !(value instanceof IrInstruction instruction && contains(instruction.parent()));
    }

    boolean isExiting(IrBlock block) {
        for (int i = 0; i < block.successorCount(); i++) {
            if (!contains(block.successor(i))) {
                return true;
            }
        }
        return false;
    }

    /** The hint with this name, such as {@code llvm.loop.unroll.count}, or null. */
    @Nullable
    MetadataNode hint(String name) {
        MetadataNode hints = latch.terminator().metadata("llvm.loop");
        for (int i = 1; hints != null && i < hints.size(); i++) {
            MetadataNode hint = hints.node(i);
            if (hint != null && name.equals(hint.string(0))) {
                return hint;
            }
        }
        return null;
    }

    /** Whether the hints ask for unrolling without saying how far. */
    boolean asksForUnrolling() {
        return hint("llvm.loop.unroll.enable") != null || hint("llvm.loop.unroll.full") != null;
    }

    boolean forbidsUnrolling() {
        return hint("llvm.loop.unroll.disable") != null;
    }

    /** The count that the hints ask for, or 0. */
    long unrollCount() {
        MetadataNode count = hint("llvm.loop.unroll.count");
        return count == null ? 0 : Math.max(1, count.integer(1, 1));
    }

    /** Whether the loop's blocks may be copied. */
    boolean isCopyable() {
        for (IrBlock block : blocks) {
            if (!Demotion.isPossible(block)) {
                return false;
            }
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (instruction.opcode() == IrOpcode.CALL && instruction.hasFunctionAttribute("noduplicate")) {
                    return false;
                }
            }
        }
        return true;
    }

    /**
     * Appends one iteration to the function, entered with these values for the header's phis, and advances the values to
     * those for the next. Its back edge leads to its own header, for the caller to retarget.
     */
    void copyIteration(Cloner cloner, IrValue[] carried) {
        cloner.copyBlocks(blocks);
        for (IrBlock block : blocks) {
            for (int i = 0; i < block.successorCount(); i++) {
                if (!contains(block.successor(i))) {
                    Edges.addEntries(block.successor(i), cloner.block(block), block, cloner);
                }
            }
        }
        IrInstruction phi = header.first();
        for (int i = 0; phi != null && i < carried.length; i++, phi = phi.next()) {
            ((IrInstruction) cloner.value(phi)).replaceAndRemove(carried[i]);
        }
        phi = header.first();
        for (int i = 0; phi != null && i < carried.length; i++, phi = phi.next()) {
            carried[i] = cloner.value(phi.incoming(latch));
        }
        cloner.block(latch).terminator().setMetadata("llvm.loop", null);
    }

    List<IrInstruction> phis() {
        List<IrInstruction> phis = new ArrayList<>();
        for (IrInstruction phi = header.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            phis.add(phi);
        }
        return phis;
    }

    /** The values of the header's phis on entry. */
    IrValue[] initialValues() {
        List<IrInstruction> phis = phis();
        IrValue[] values = new IrValue[phis.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = phis.get(i).incoming(preheader);
        }
        return values;
    }
}
