package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes two independent operations on singles by one packed instruction. It works on runs of pure nodes, in which it pairs nodes of equal height, so that neither can depend on the other. Blocks with matrix instructions are left alone: a packed operation cannot run beside those. Needs divergence and use counts, and keeps both. */
public final class SinglePairs {
    /** How many waiting nodes are tried as a partner. */
    private static final int WINDOW = 8;

    private final Machine machine;
    private final Builder build;
    /** By id. A height counts from 1 within the present run. */
    private final int[] heights;

    private final @Nullable Node[] partners;
    /** By id: the other dword of the aligned pair of registers in which a value has been promised a place. */
    private final @Nullable Node[] neighbours;

    private final BitSet isLow = new BitSet();

    private final BitSet isPlaced = new BitSet();
    private boolean changed;

    private SinglePairs(Graph graph, Machine machine) {
        this.machine = machine;
        build = new Builder(graph);
        heights = new int[graph.nodeCount()];
        partners = new Node[heights.length];
        neighbours = new Node[heights.length];
    }

    public static void run(Graph graph, Machine machine) {
        if (!machine.has(Key.V_PK_FMA_F32) || graph.usesInactiveLanes) {
            return;
        }
        SinglePairs pass = new SinglePairs(graph, machine);
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                pass.noteTuple(block.nodes.get(i));
            }
        }
        for (Block block : graph.blocks) {
            if (isWorthwhile(block)) {
                pass.pairIn(block);
            }
        }
        if (pass.changed) {
            new Rewriter(graph) {
                @Override
                protected Node rewrite(Node node) {
                    return node.op == Op.PACK ? refold(node) : keep(node);
                }
            }.sweep();
            DeadCode.run(graph);
        }
    }

    private void noteTuple(Node node) {
        for (int i = 0; node.op == Op.PACK && i < node.inputs.length; i++) {
            Node other = (i ^ 1) < node.inputs.length ? node.inputs[i ^ 1] : node;
            if (neighbours[node.inputs[i].id] == null) {
                neighbours[node.inputs[i].id] = other;
                isLow.set(node.inputs[i].id, i % 2 == 0);
            }
        }
    }

    private static boolean isWorthwhile(Block block) {
        int candidates = 0;
        for (int i = 0; i < block.nodes.size(); i++) {
            Node node = block.nodes.get(i);
            if (node.detail instanceof Template template
                    && template.prototype.opcode().is(Trait.MATRIX)) {
                return false;
            }
            candidates += packedKey(node) != null ? 1 : 0;
        }
        return candidates > 1;
    }

    private static @Nullable Key packedKey(Node node) {
        Key key = node.vector ? node.key() : null;
        return key == Key.V_ADD_F32 || key == Key.V_SUB_F32
                ? Key.V_PK_ADD_F32
                : key == Key.V_MUL_F32 ? Key.V_PK_MUL_F32 : key == Key.V_FMA_F32 ? Key.V_PK_FMA_F32 : null;
    }

    private void pairIn(Block block) {
        ArrayList<Node> old = block.nodes;
        block.nodes = new ArrayList<>(old.size());
        build.appendTo(block);
        for (int start = 0, end; start < old.size(); start = end + 1) {
            for (end = start; end < old.size() && old.get(end).op.isPure(); ) {
                end++;
            }
            List<Node> run = old.subList(start, end);
            choosePairs(run);
            for (Node node : run) {
                place(node);
            }
            for (Node node : run) {
                heights[node.id] = 0;
            }
            if (end < old.size()) {
                block.nodes.add(old.get(end));
            }
        }
    }

    private void choosePairs(List<Node> run) {
        ArrayList<Node> candidates = new ArrayList<>();
        for (Node node : run) {
            int height = 0;
            for (Node input : node.inputs) {
                height = Math.max(height, heights[input.id]);
            }
            // Taking a value apart is no step, so that the elements of one vector stay level.
            heights[node.id] = packedKey(node) != null ? height + 1 : Math.max(height, 1);
            if (packedKey(node) != null) {
                candidates.add(node);
            }
        }
        candidates.sort(Comparator.comparingInt(node -> heights[node.id]));
        for (int i = 0; i < candidates.size(); i++) {
            Node first = candidates.get(i);
            for (int j = i + 1; partners[first.id] == null && j < Math.min(candidates.size(), i + WINDOW); j++) {
                Node second = candidates.get(j);
                if (partners[second.id] == null
                        && heights[first.id] == heights[second.id]
                        && first.key() == second.key()) {
                    changed |= pair(first, second) || pair(second, first);
                }
            }
        }
    }

    private boolean pair(Node low, Node high) {
        if (low.divergent != high.divergent || !mayAdjoin(low, high)) {
            return false;
        }
        if (!areFreePairs(low, high)) {
            if (low.key() == Key.V_SUB_F32) {
                return false;
            }
            swapFactors(high);
            if (!areFreePairs(low, high)) {
                swapFactors(high);
                return false;
            }
        }
        partners[low.id] = high;
        partners[high.id] = low;
        adjoin(low, high);
        for (int i = 0; i < low.inputs.length; i++) {
            Node a = unsigned(low.inputs[i]);
            Node b = unsigned(high.inputs[i]);
            if (a != b && a.op != Op.PART && neighbours[a.id] == null) {
                adjoin(a, b);
            }
        }

        return true;
    }

    private static void swapFactors(Node node) {
        Node first = node.inputs[0];
        node.inputs[0] = node.inputs[1];
        node.inputs[1] = first;
    }

    private void adjoin(Node low, Node high) {
        neighbours[low.id] = high;
        neighbours[high.id] = low;
        isLow.set(low.id);
        isLow.clear(high.id);
    }

    private boolean mayAdjoin(Node low, Node high) {
        return neighbours[low.id] == null
                ? neighbours[high.id] == null
                : neighbours[low.id] == high && isLow.get(low.id);
    }

    /** Whether every operand is a pair of registers without a move, and at most one takes the constant bus. */
    private boolean areFreePairs(Node low, Node high) {
        int scalars = 0;
        for (int i = 0; i < low.inputs.length; i++) {
            Node a = unsigned(low.inputs[i]);
            Node b = unsigned(high.inputs[i]);
            if (a == b) {
                boolean isInline = a.isConstant() && machine.isInline(a.immediate, ValueType.F32);
                scalars += a.vector || isInline ? 0 : 1;
                if (a.op == Op.FLOAT_ABSOLUTE || !isInline && a.uses < 4) {
                    return false;
                }
            } else if (!isFreePair(a, b) && !(accumulates(a, low) && accumulates(b, high) && mayAdjoin(a, b))) {
                return false;
            }
        }
        return scalars <= 1;
    }

    private boolean isFreePair(Node a, Node b) {
        if (a.op == Op.PART && b.op == Op.PART) {
            return a.vector && a.a() == b.a() && (a.immediate ^ b.immediate) == 1;
        }
        return isFresh(a) && isFresh(b) && mayAdjoin(a, b);
    }

    private static boolean accumulates(Node phi, Node next) {
        return phi.op == Op.PHI && phi.block.isLoopHeader() && phi.b() == next;
    }

    /** Whether one instruction computes it, into any register. */
    private static boolean isFresh(Node node) {
        return node.vector
                && (node.op.isPure() || node.op == Op.LOAD)
                && node.op != Op.PART
                && node.op != Op.FLOAT_ABSOLUTE;
    }

    private static Node unsigned(Node node) {
        return node.op == Op.FLOAT_NEGATE && node.immediate == 32 ? node.a() : node;
    }

    /** Appends a node of the present run after those that it, and its partner, need. */
    private void place(Node root) {
        ArrayList<Node> stack = new ArrayList<>(List.of(root));
        while (!stack.isEmpty()) {
            Node node = stack.get(stack.size() - 1);
            Node partner = partners[node.id];
            int waiting = stack.size();
            if (!isPlaced.get(node.id)) {
                pushInputs(node, stack);
                if (partner != null) {
                    pushInputs(partner, stack);
                }
            }
            if (stack.size() > waiting) {
                continue;
            }
            stack.remove(waiting - 1);
            if (!isPlaced.get(node.id)) {
                isPlaced.set(node.id);
                if (partner == null) {
                    build.block().nodes.add(node);
                } else {
                    isPlaced.set(partner.id);
                    combine(isLow.get(node.id) ? node : partner, isLow.get(node.id) ? partner : node);
                }
            }
        }
    }

    private void pushInputs(Node node, List<Node> stack) {
        for (Node input : node.inputs) {
            if (heights[input.id] > 0 && !isPlaced.get(input.id)) {
                stack.add(input);
            }
        }
    }

    private void combine(Node low, Node high) {
        build.standFor(low);
        Node[] operands = new Node[low.inputs.length];
        for (int i = 0; i < operands.length; i++) {
            boolean negates = i == 1 && low.key() == Key.V_SUB_F32;
            operands[i] = build.pack(operand(low.inputs[i], negates), operand(high.inputs[i], negates));
        }
        Node packed = build.pinned(Op.VECTOR, 2, 0, machine.find(packedKey(low)), operands);

        low.replaceWith(build.low(packed));
        high.replaceWith(build.high(packed));
    }

    private Node operand(Node input, boolean negates) {
        return negates ? build.pure(Op.FLOAT_NEGATE, 1, 32, null, input.resolved()) : input.resolved();
    }
}
