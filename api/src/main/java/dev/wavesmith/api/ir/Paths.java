package dev.wavesmith.api.ir;

import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows a function's edges as they are added, to refuse a value where a path can have missed it. Edges are never taken
 * away, so such a path is a mistake at once. What only the whole function shows is left to {@link #verify}.
 */
final class Paths {
    /** A reachable block, under one that dominates it as far as is known. Depths fall towards the entry. */
    private static final class Node {
        Node parent = this;
        int depth;

        void hangFrom(Node dominator) {
            parent = dominator;
            depth = dominator.depth + 1;
        }
    }

    private final IrBlock entry;
    private final Map<IrBlock, Node> reachable = new HashMap<>();

    Paths(IrBlock entry) {
        this.entry = entry;
        reachable.put(entry, new Node());
    }

    void addEdge(IrBlock from, IrBlock to) {
        Node source = reachable.get(from);
        if (source != null) {
            Node target = reachable.get(to);
            if (target == null) {
                reachable.computeIfAbsent(to, unused -> new Node()).hangFrom(source);
            } else {
                target.hangFrom(commonAncestor(source, target.parent));
            }
        }
    }

    private static Node commonAncestor(Node one, Node other) {
        Node left = one;
        Node right = other;
        while (left != right) {
            if (left.depth >= right.depth) {
                left = left.parent;
            } else {
                right = right.parent;
            }
        }
        return left;
    }

    void requireComputed(IrValue value, IrBlock user) {
        if (!(value instanceof IrInstruction made) || made.parent() == user || made.parent() == entry) {
            return;
        }
        Node home = reachable.get(made.parent());
        Node place = reachable.get(user);
        if (home != null && place != null && commonAncestor(home, place) != home && canAvoid(made.parent(), user)) {
            throw notComputed(made, " here");
        }
    }

    /** The tree is only a quick guess, so a search confirms each refusal. */
    private boolean canAvoid(IrBlock avoided, IrBlock goal) {
        Set<IrBlock> seen = new HashSet<>(List.of(entry, avoided));
        Deque<IrBlock> waiting = new ArrayDeque<>(List.of(entry));
        while (!waiting.isEmpty()) {
            IrBlock block = waiting.remove();
            for (int i = 0; Body.isEnded(block) && i < block.successorCount(); i++) {
                if (seen.add(block.successor(i))) {
                    waiting.add(block.successor(i));
                }
            }
        }
        return seen.contains(goal);
    }

    private static IllegalStateException notComputed(IrInstruction made, String use) {
        return new IllegalStateException("the value made" + SourceLines.at(made) + " cannot be used" + use
                + ", since some paths skip the branch or loop that computes it; keep it in a variable");
    }

    /** Checks a finished function's phis and uses. */
    static void verify(IrFunction function) {
        ControlFlow flow = new ControlFlow(function);
        for (IrBlock block : function.blocks()) {
            for (IrInstruction user : block) {
                boolean isPhi = user.opcode() == IrOpcode.PHI;
                if (isPhi) {
                    requireEntries(user, flow.predecessors(block));
                }
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) instanceof IrInstruction made
                            && !flow.dominates(made.parent(), isPhi ? user.block(i) : block)) {
                        throw notComputed(made, SourceLines.at(user));
                    }
                }
            }
        }
    }

    private static void requireEntries(IrInstruction phi, IrBlock[] predecessors) {
        for (IrBlock from : predecessors) {
            if (phi.indexOfBlock(from) < 0) {
                throw new IllegalStateException("the phi made" + SourceLines.at(phi) + " has no entry for the jump"
                        + SourceLines.at(from.last()));
            }
        }
        if (phi.blockCount() != predecessors.length) {
            throw new IllegalStateException("the phi made" + SourceLines.at(phi) + " has " + phi.blockCount()
                    + " entries for the " + predecessors.length + " jumps to its block");
        }
    }
}
