package dev.wavesmith.ir;

import dev.wavesmith.base.Interruption;
import java.util.Arrays;

/** A snapshot of a function's graph: predecessors, reverse postorder and dominators. */
public final class ControlFlow {
    private final IrBlock[][] predecessors;
    private final IrBlock[] order;
    /** By block id: the place in {@link #order}, or -1 if unreachable. */
    private final int[] position;
    // The dominator tree, by place in the order: parent, preorder number and size of the subtree.
    private final int[] dominator;
    private final int[] preorder;
    private final int[] subtreeSize;

    public ControlFlow(IrFunction function) {
        predecessors = findPredecessors(function);
        order = reversePostorder(function);
        position = new int[function.blockCount()];
        Arrays.fill(position, -1);
        for (int i = 0; i < order.length; i++) {
            position[order[i].id()] = i;
        }
        dominator = new int[order.length];
        preorder = new int[order.length];
        subtreeSize = new int[order.length];
        findDominators();
        numberTree();
    }

    /** By block id, the source of each incoming edge, reachable or not. */
    public static IrBlock[][] findPredecessors(IrFunction function) {
        int[] counts = new int[function.blockCount()];
        for (IrBlock block : function.blocks()) {
            for (int i = 0; i < block.successorCount(); i++) {
                counts[block.successor(i).id()]++;
            }
        }
        IrBlock[][] lists = new IrBlock[counts.length][];
        for (int id = 0; id < counts.length; id++) {
            lists[id] = new IrBlock[counts[id]];
            counts[id] = 0;
        }
        for (IrBlock block : function.blocks()) {
            for (int i = 0; i < block.successorCount(); i++) {
                int id = block.successor(i).id();
                lists[id][counts[id]++] = block;
            }
        }
        return lists;
    }

    /** The reachable blocks, each after all its predecessors other than those on back edges. */
    public static IrBlock[] reversePostorder(IrFunction function) {
        int count = function.blocks().size();
        IrBlock[] result = new IrBlock[count];
        IrBlock[] stack = new IrBlock[count];
        int[] remaining = new int[count];
        boolean[] seen = new boolean[function.blockCount()];
        int free = count;
        stack[0] = function.entry();
        remaining[0] = stack[0].successorCount();
        seen[stack[0].id()] = true;
        for (int top = 0; top >= 0; ) {
            if (remaining[top] == 0) {
                result[--free] = stack[top--];
                continue;
            }
            IrBlock successor = stack[top].successor(--remaining[top]);
            if (!seen[successor.id()]) {
                seen[successor.id()] = true;
                stack[++top] = successor;
                remaining[top] = successor.successorCount();
            }
        }
        return free == 0 ? result : Arrays.copyOfRange(result, free, count);
    }

    /** The iteration of Cooper, Harvey and Kennedy. */
    private void findDominators() {
        Arrays.fill(dominator, 1, order.length, -1);
        for (boolean changed = true; changed; ) {
            Interruption.check();
            changed = false;
            for (int i = 1; i < order.length; i++) {
                int common = -1;
                IrBlock[] sources = predecessors[order[i].id()];
                // Last to first, so that a long chain of early exits climbs the tree only once.
                for (int j = sources.length - 1; j >= 0; j--) {
                    int place = position[sources[j].id()];
                    if (place >= 0 && dominator[place] >= 0) {
                        common = common < 0 ? place : intersect(common, place);
                    }
                }
                changed |= dominator[i] != common;
                dominator[i] = common;
            }
        }
    }

    private int intersect(int left, int right) {
        while (left != right) {
            if (left > right) {
                left = dominator[left];
            } else {
                right = dominator[right];
            }
        }
        return left;
    }

    private void numberTree() {
        Arrays.fill(subtreeSize, 1);
        for (int i = order.length - 1; i > 0; i--) {
            subtreeSize[dominator[i]] += subtreeSize[i];
        }
        int[] nextFree = new int[order.length];
        nextFree[0] = 1;
        for (int i = 1; i < order.length; i++) {
            preorder[i] = nextFree[dominator[i]];
            nextFree[dominator[i]] += subtreeSize[i];
            nextFree[i] = preorder[i] + 1;
        }
    }

    /** The source of each incoming edge. The array is shared. */
    public IrBlock[] predecessors(IrBlock block) {
        return predecessors[block.id()];
    }

    /** The reachable blocks in reverse postorder. The array is shared. */
    public IrBlock[] order() {
        return order;
    }

    /** The reachable blocks in a preorder of the dominator tree. */
    public IrBlock[] dominatorPreorder() {
        IrBlock[] blocks = new IrBlock[order.length];
        for (int i = 0; i < order.length; i++) {
            blocks[preorder[i]] = order[i];
        }
        return blocks;
    }

    /** The block's index in {@link #order}, or -1 if it is unreachable. */
    public int position(IrBlock block) {
        return position[block.id()];
    }

    public boolean isReachable(IrBlock block) {
        return position[block.id()] >= 0;
    }

    /** The immediate dominator of a reachable block; the entry is its own. */
    public IrBlock immediateDominator(IrBlock block) {
        return order[dominator[position[block.id()]]];
    }

    /** Whether every path from the entry to {@code block} includes {@code ancestor}. */
    public boolean dominates(IrBlock ancestor, IrBlock block) {
        int above = position[ancestor.id()];
        int below = position[block.id()];
        if (below < 0 || above < 0) {
            return below < 0;
        }
        return Integer.compareUnsigned(preorder[below] - preorder[above], subtreeSize[above]) < 0;
    }
}
