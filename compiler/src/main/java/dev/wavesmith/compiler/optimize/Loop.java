package dev.wavesmith.compiler.optimize;

import dev.wavesmith.compiler.prepare.Cloner;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.MetadataNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A natural loop with one edge in, from a block that only jumps to it, and one edge back. */
final class Loop {
    final IrBlock header;
    final IrBlock preheader;
    final IrBlock latch;
    /** In reverse postorder, inner loops included. */
    final List<IrBlock> blocks = new ArrayList<>();

    final BitSet members = new BitSet();
    boolean isInnermost = true;

    private Loop(IrBlock header, IrBlock preheader, IrBlock latch) {
        this.header = header;
        this.preheader = preheader;
        this.latch = latch;
    }

    /** A function's loops, inner ones first, with the graph that they were found in. */
    record Forest(List<Loop> loops, ControlFlow flow) {}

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

    /** Finds the loops, and first adds the blocks that their form requires. */
    static Forest find(IrFunction function) {
        ControlFlow flow = new ControlFlow(function);
        List<Loop> loops = new ArrayList<>();
        if (function.mayContain(IrOpcode.CALLBR) || function.mayContain(IrOpcode.INDIRECTBR)) {
            return new Forest(loops, flow);
        }
        if (normalize(flow)) {
            flow = new ControlFlow(function);
        }
        BitSet headers = new BitSet();
        for (int place = flow.order().length - 1; place > 0; place--) {
            IrBlock header = flow.order()[place];
            IrBlock[] sources = flow.predecessors(header);
            for (int i = 0; sources.length == 2 && i < 2; i++) {
                if (flow.dominates(header, sources[i])) {
                    Loop loop = new Loop(header, sources[1 - i], sources[i]);
                    loop.collect(flow);
                    loop.isInnermost = !headers.intersects(loop.members);
                    headers.set(header.id());
                    loops.add(loop);
                }
            }
        }
        return new Forest(loops, flow);
    }

    private static boolean normalize(ControlFlow flow) {
        boolean changed = false;
        for (IrBlock header : flow.order()) {
            if (flow.predecessors(header).length < 2) {
                continue;
            }
            List<IrBlock> entries = new ArrayList<>();
            List<IrBlock> latches = new ArrayList<>();
            for (IrBlock source : flow.predecessors(header)) {
                (flow.dominates(header, source) ? latches : entries).add(source);
            }
            if (!latches.isEmpty() && (entries.size() > 1 || entries.get(0).successorCount() > 1)) {
                Edges.funnel(entries, header);
                changed = true;
            }
            if (latches.size() > 1) {
                IrInstruction jump = Edges.funnel(latches, header).terminator();
                for (IrBlock latch : latches) {
                    moveHints(latch.terminator(), jump);
                }
                changed = true;
            }
        }
        return changed;
    }

    static void moveHints(IrInstruction from, IrInstruction to) {
        MetadataNode hints = from.metadata("llvm.loop");
        if (hints != null) {
            from.setMetadata("llvm.loop", null);
            to.setMetadata("llvm.loop", hints);
        }
    }

    private void collect(ControlFlow flow) {
        BitSet places = new BitSet();
        places.set(flow.position(header));
        ArrayDeque<IrBlock> work = new ArrayDeque<>();
        work.add(latch);
        while (!work.isEmpty()) {
            IrBlock block = work.remove();
            if (!places.get(flow.position(block))) {
                places.set(flow.position(block));
                Collections.addAll(work, flow.predecessors(block));
            }
        }
        for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
            blocks.add(flow.order()[place]);
            members.set(flow.order()[place].id());
        }
    }

    boolean contains(IrBlock block) {
        return members.get(block.id());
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
