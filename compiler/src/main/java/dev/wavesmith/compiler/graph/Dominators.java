package dev.wavesmith.compiler.graph;

import java.util.ArrayList;
import java.util.Collections;

/** Puts a graph's blocks in reverse postorder and computes their dominators, after Cooper, Harvey and Kennedy. */
public final class Dominators {
    private Dominators() {}

    public static void compute(Graph graph) {
        graph.setOrder(reversePostorder(graph));
        ArrayList<Block> blocks = graph.blocks;
        for (Block block : blocks) {
            block.dominator = block;
        }
        int[] climbedIn = new int[blocks.size()];
        int search = 0;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = 1; i < blocks.size(); i++) {
                Block block = blocks.get(i);
                Block common = block;
                search++;
                for (Block predecessor : block.predecessors) {
                    boolean visited = predecessor.dominator != predecessor || predecessor == graph.entry;
                    if (visited && predecessor != block) {
                        common = common == block ? predecessor : nearestCommon(common, predecessor, climbedIn, search);
                    }
                }
                changed |= block.dominator != common;
                block.dominator = common;
            }
        }
        numberTree(blocks);
    }

    /** A block that this search has climbed from lies under {@code common} already, so the climb can stop there. */
    private static Block nearestCommon(Block common, Block other, int[] climbedIn, int search) {
        while (common != other && climbedIn[other.index] != search) {
            if (common.index > other.index) {
                climbedIn[common.index] = search;
                common = common.dominator;
            } else {
                climbedIn[other.index] = search;
                other = other.dominator;
            }
        }
        return common;
    }

    /** Gives each block an interval that holds those of the blocks it dominates. */
    private static void numberTree(ArrayList<Block> blocks) {
        int[] size = new int[blocks.size()];
        for (int i = blocks.size() - 1; i > 0; i--) {
            size[blocks.get(i).dominator.index] += size[i] + 1;
        }
        int[] nextChild = new int[blocks.size()];
        for (Block block : blocks) {
            if (block.index > 0) {
                block.treeEntry = nextChild[block.dominator.index];
                nextChild[block.dominator.index] += size[block.index] + 1;
            }
            block.treeExit = block.treeEntry + size[block.index];
            nextChild[block.index] = block.treeEntry + 1;
        }
    }

    /** A block's first successor comes before its second wherever the edges allow. */
    private static ArrayList<Block> reversePostorder(Graph graph) {
        int[] visitedSuccessors = new int[graph.blocks.size()];
        boolean[] seen = new boolean[graph.blocks.size()];
        ArrayList<Block> order = new ArrayList<>(seen.length);
        ArrayList<Block> path = new ArrayList<>();
        path.add(graph.entry);
        while (!path.isEmpty()) {
            Block block = path.get(path.size() - 1);
            int left = block.successors.size() - visitedSuccessors[block.index]++;
            if (left == 0) {
                order.add(path.remove(path.size() - 1));
            } else if (!seen[block.successors.get(left - 1).index]) {
                seen[block.successors.get(left - 1).index] = true;
                path.add(block.successors.get(left - 1));
            }
        }
        Collections.reverse(order);
        return order;
    }
}
