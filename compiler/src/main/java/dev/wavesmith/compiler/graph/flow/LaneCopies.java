package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Uniformity;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Scalar registers, lane masks among them, are written for the whole wave at once. Where lanes that came at different
 * times must each keep their own value, this moves it to a vector register: a value that is used after a divergent
 * loop, and a flag that is merged where lanes gather.
 *
 * <p>Every value that leaves such a loop goes through PER_LANE, even one that is in VGPRs already, so that no later
 * pattern can reach past it to a scalar input.
 */
final class LaneCopies extends Rewriter {
    private final @Nullable Node[] copies;

    private LaneCopies(Graph graph) {
        super(graph);
        copies = new Node[graph.nodeCount()];
    }

    static void insert(Graph graph) {
        boolean escapes = false;
        for (Block block : graph.blocks) {
            if (block.gathersLanes) {
                widenFlagPhis(graph, block);
            }
            escapes |= block.loop != null && block.loop.divergent;
        }
        if (escapes) {
            LaneCopies pass = new LaneCopies(graph);
            pass.sweep();
            pass.copyPhiInputs();
            pass.placeCopies();
        }
    }

    /** The flag's node stays, as a test of the new phi, so that its users need no change. */
    private static void widenFlagPhis(Graph graph, Block block) {
        for (int i = 0; i < block.phis.size(); i++) {
            Node flag = block.phis.get(i);
            if (!flag.isFlag()) {
                continue;
            }
            Node[] inputs = new Node[flag.inputs.length];
            for (int edge = 0; edge < inputs.length; edge++) {
                inputs[edge] = asDword(graph, flag.inputs[edge], block.predecessors.get(edge));
            }
            Node phi = graph.newNode(Op.PHI, 1, inputs, block);
            phi.divergent = true;
            phi.vector = true;
            block.phis.set(i, phi);
            flag.op = Op.COMPARE;
            flag.detail = Relation.NE;
            flag.inputs = new Node[] {phi, graph.constant(1, 0)};
            flag.vector = true;
            block.nodes.add(0, flag);
        }
    }

    private static Node asDword(Graph graph, Node flag, Block block) {
        if (flag.isFloating()) {
            return graph.constant(1, flag.is(-1) ? 1 : 0);
        }
        Node dword = laneSelect(graph, flag, block);
        block.nodes.add(block.nodes.size() - (block.successors.size() == 2 ? 1 : 0), dword);
        return dword;
    }

    private static Node laneSelect(Graph graph, Node flag, Block block) {
        Node dword = graph.newNode(Op.SELECT, 1, new Node[] {flag, graph.constant(1, 1), graph.constant(1, 0)}, block);
        dword.divergent = flag.outlivesDivergentLoop(block);
        Uniformity.update(dword, graph.scalarUnit);
        return dword;
    }

    @Override
    protected Node rewrite(Node node) {
        for (int i = 0; i < node.inputs.length; i++) {
            Node input = node.inputs[i];
            if (input.outlivesDivergentLoop(node.block)) {
                // A symbol's address is computed again, since a call needs it in scalar registers.
                node.inputs[i] =
                        input.op == Op.SYMBOL ? build.pinned(Op.SYMBOL, 2, 0, input.detail) : perLane(input, build);
            }
        }
        return keep(node);
    }

    /**
     * A phi's copy is made at the end of the predecessor, so only a value that has left its loop by then needs care.
     * A flag phi here is in a block that lanes do not gather at, so it takes over the predecessor's lanes unchanged.
     */
    private void copyPhiInputs() {
        for (Block block : graph.blocks) {
            for (Node phi : block.phis) {
                for (int edge = 0; edge < phi.inputs.length; edge++) {
                    Block source = block.predecessors.get(edge);
                    if (phi.inputs[edge].outlivesDivergentLoop(source)) {
                        phi.inputs[edge] = perLaneAtEnd(phi.inputs[edge], source);
                    }
                }
            }
        }
    }

    private Node perLaneAtEnd(Node value, Block block) {
        Node branch = block.successors.size() == 2 ? block.nodes.remove(block.nodes.size() - 1) : null;
        build.appendTo(block);
        Node copy = perLane(value, build);
        if (branch != null) {
            block.nodes.add(branch);
        }
        return copy;
    }

    private Node perLane(Node value, Builder at) {
        Node copy = copies[value.id];
        if (copy == null) {
            Node dwords = value.isFlag() ? laneSelect(graph, value, value.block) : value;
            copy = graph.newNode(Op.PER_LANE, dwords.dwords, new Node[] {dwords}, value.block);
            copy.knownZeros = dwords.knownZeros;
            copy.signBits = dwords.signBits;
            copy.divergent = true;
            copy.vector = true;
            copies[value.id] = copy;
        }
        return value.isFlag() ? at.pinned(Op.COMPARE, Node.FLAG, 0, Relation.NE, copy, at.constant(0)) : copy;
    }

    /** Each copy goes right after its value, where it dominates all that the value does. */
    private void placeCopies() {
        for (Block block : graph.blocks) {
            if (block.loop == null) {
                continue;
            }
            ArrayList<Node> old = block.nodes;
            block.nodes = new ArrayList<>(old.size() + 4);
            for (Node phi : block.phis) {
                placeCopyOf(phi);
            }
            for (Node node : old) {
                block.nodes.add(node);
                placeCopyOf(node);
            }
        }
    }

    private void placeCopyOf(Node value) {
        Node copy = value.id < copies.length ? copies[value.id] : null;
        if (copy != null) {
            if (value.isFlag()) {
                value.block.nodes.add(copy.a());
            }
            value.block.nodes.add(copy);
        }
    }
}
