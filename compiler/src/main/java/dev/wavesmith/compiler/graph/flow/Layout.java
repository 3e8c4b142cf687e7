package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Dominators;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import java.util.ArrayList;
import java.util.Arrays;

/**
 * Finds the loops of a reducible graph, gives each a preheader and a latch, and fixes the order in which the wave
 * visits blocks. In that order every edge but a latch's leads forward, each loop's blocks stand together, so do the
 * blocks under each {@link Block#anchor}, and the block that returns is last.
 */
public final class Layout {

    private Layout() {}

    public static void run(Graph graph) {

        if (addPreheadersAndLatches(graph)) {
            Dominators.compute(graph);
            findLoops(graph);
        }
        order(graph);
        for (Block block : graph.blocks) {
            for (Block successor : block.successors) {
                for (Loop loop = block.loop; loop != null && !loop.contains(successor); loop = loop.parent) {
                    if (!loop.exits.contains(successor)) {
                        loop.exits.add(successor);
                    }
                }
            }
        }
    }

    private static boolean addPreheadersAndLatches(Graph graph) {
        int oldCount = graph.blocks.size();
        for (int i = 0; i < oldCount; i++) {
            Block header = graph.blocks.get(i);
            int backEdges = 0;
            for (Block predecessor : header.predecessors) {
                backEdges += predecessor.index >= i ? 1 : 0;
            }
            if (backEdges > 0) {
                boolean[] entering = new boolean[header.predecessors.size()];
                for (int edge = 0; edge < entering.length; edge++) {
                    entering[edge] = header.predecessors.get(edge).index < header.index;
                }
                Funnel.insert(graph, header, entering);
                // The preheader is now the last predecessor, and all others are back edges.
                boolean[] returning = new boolean[header.predecessors.size()];
                Arrays.fill(returning, 0, returning.length - 1, true);
                Funnel.insert(graph, header, returning);
            }
        }
        return graph.blocks.size() > oldCount;
    }

    /** Inner loops first: a walk back from the latch steps over those already found. */
    private static void findLoops(Graph graph) {
        ArrayList<Block> work = new ArrayList<>();
        for (int i = graph.blocks.size() - 1; i > 0; i--) {
            Block header = graph.blocks.get(i);
            if (header.predecessors.size() != 2 || header.predecessors.get(1).index < i) {
                continue;
            }
            Loop loop = new Loop(header, header.predecessors.get(0), header.predecessors.get(1));
            header.loop = loop;
            work.add(loop.latch);
            while (!work.isEmpty()) {
                Block block = work.remove(work.size() - 1);
                Loop inner = block.loop;
                if (inner == null) {
                    block.loop = loop;
                    work.addAll(block.predecessors);
                    continue;
                }
                while (inner.parent != null) {
                    inner = inner.parent;
                }
                if (inner != loop) {
                    inner.parent = loop;
                    work.add(inner.preheader);
                }
            }
        }
    }

    /** A preorder walk of the tree of anchors, with siblings in reverse postorder. */
    private static void order(Graph graph) {
        ArrayList<Block> blocks = graph.blocks;
        for (Block block : blocks) {
            block.anchor = anchor(block);
        }
        int[] size = new int[blocks.size()];
        for (int i = blocks.size() - 1; i > 0; i--) {
            size[blocks.get(i).anchor.index] += size[i] + 1;
        }
        Block[] order = new Block[blocks.size()];
        int[] nextChild = new int[blocks.size()];
        for (Block block : blocks) {
            int place = nextChild[block.anchor.index];
            nextChild[block.anchor.index] += size[block.index] + 1;
            nextChild[block.index] = place + 1;
            order[place] = block;
        }
        // Only endless loops can come after the block that returns, and their lanes must get there first.
        for (int i = 0; i < order.length - 1; i++) {
            Block block = order[i];
            if (block.successors.isEmpty()) {
                System.arraycopy(order, i + 1, order, i, order.length - i - 1);
                order[order.length - 1] = block;
                block.anchor = graph.entry;
                break;
            }
        }
        graph.setOrder(Arrays.asList(order));
    }

    private static Block anchor(Block block) {
        Block anchor = block.dominator;
        while (anchor.loop != null && !isInside(block, anchor.loop)) {
            anchor = anchor.loop.preheader;
        }
        return anchor;
    }

    private static boolean isInside(Block block, Loop loop) {
        Loop around = block.loop;
        while (around != null && around != loop) {
            around = around.parent;
        }
        return around != null;
    }
}
