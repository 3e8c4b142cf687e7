package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function's loops, with the graph that they were found in. */
final class LoopForest {
    /** A pass that reads every block of each loop would be quadratic in a deeper nest, so it sees only the inner levels. */
    private static final int TALLEST_NEST = 8;

    final ControlFlow flow;

    /** Inner ones first. */
    final List<Loop> loops = new ArrayList<>();

    private final int[] places;

    /** By block id. */
    private final @Nullable Loop[] innermost;

    /** By the id of a loop's header: some loop around it. */
    private final @Nullable Loop[] shortcuts;

    /** By the id of a loop's header: the number of its blocks. */
    private final int[] sizes;

    private LoopForest(IrFunction function, ControlFlow flow) {
        this.flow = flow;
        places = new int[function.blockCount()];
        innermost = new Loop[places.length];
        shortcuts = new Loop[places.length];
        sizes = new int[places.length];
    }

    /** Finds the loops, and first adds the blocks that their form requires. Every block must be reachable. */
    static LoopForest find(IrFunction function) {
        ControlFlow flow = new ControlFlow(function);
        if (function.mayContain(IrOpcode.CALLBR) || function.mayContain(IrOpcode.INDIRECTBR)) {
            return new LoopForest(function, flow);
        }
        LoopForest forest = new LoopForest(function, normalize(flow) ? new ControlFlow(function) : flow);
        forest.findLoops();
        forest.placeBlocks();
        return forest;
    }

    /** The loops without those that hold a very deep nest, inner ones first. */
    List<Loop> shallowLoops() {
        List<Loop> shallow = new ArrayList<>();
        for (Loop loop : loops) {
            if (loop.height < TALLEST_NEST) {
                shallow.add(loop);
            }
        }
        return shallow;
    }

    /** Adds a loop, and all those around it, to a set. */
    static void addWithAncestors(Loop loop, Set<Loop> loops) {
        Loop next = loop;
        while (next != null && loops.add(next)) {
            next = next.parent;
        }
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
                    Loop.moveHints(latch.terminator(), jump);
                }
                changed = true;
            }
        }
        return changed;
    }

    private void findLoops() {
        for (int place = flow.order().length - 1; place > 0; place--) {
            IrBlock header = flow.order()[place];
            IrBlock[] sources = flow.predecessors(header);
            for (int i = 0; sources.length == 2 && i < 2; i++) {
                if (flow.dominates(header, sources[i])) {
                    collect(new Loop(header, sources[1 - i], sources[i], places));
                }
            }
        }
    }

    /** Walks back from the latch, and steps over each inner loop at once. */
    private void collect(Loop loop) {
        loops.add(loop);
        innermost[loop.header.id()] = loop;
        int size = 1;
        ArrayDeque<IrBlock> work = new ArrayDeque<>();
        work.add(loop.latch);
        while (!work.isEmpty()) {
            IrBlock block = work.remove();
            Loop owner = innermost[block.id()];
            if (owner == null) {
                innermost[block.id()] = loop;
                size++;
                Collections.addAll(work, flow.predecessors(block));
                continue;
            }
            Loop inner = outermost(owner);
            if (inner != loop) {
                inner.parent = loop;
                shortcuts[inner.header.id()] = loop;
                loop.height = Math.max(loop.height, inner.height + 1);
                size += sizes[inner.header.id()];
                work.add(inner.preheader);
            }
        }
        sizes[loop.header.id()] = size;
    }

    private Loop outermost(Loop loop) {
        Loop top = loop;
        while (top.parent != null) {
            top = requireNonNull(shortcuts[top.header.id()]);
        }
        for (Loop link = loop; link != top; ) {
            Loop next = requireNonNull(shortcuts[link.header.id()]);
            shortcuts[link.header.id()] = top;
            link = next;
        }
        return top;
    }

    /** Orders the blocks so that those of each loop stand together. */
    private void placeBlocks() {
        IrBlock[] ordered = new IrBlock[flow.order().length];
        List<IrBlock> all = Arrays.asList(ordered);
        // By the id of a header; the entry stands for what is in no loop.
        int[] nextFree = new int[places.length];
        IrBlock entry = flow.order()[0];
        for (IrBlock block : flow.order()) {
            Loop loop = innermost[block.id()];
            if (loop != null && loop.header == block) {
                int around = (loop.parent == null ? entry : loop.parent.header).id();
                loop.start = nextFree[around];
                loop.blocks = all.subList(loop.start, loop.start + sizes[block.id()]);
                nextFree[around] += sizes[block.id()];
                nextFree[block.id()] = loop.start;
            }
            places[block.id()] = nextFree[(loop == null ? entry : loop.header).id()]++;
            ordered[places[block.id()]] = block;
        }
    }
}
