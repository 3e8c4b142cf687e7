package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.UnsupportedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value that must be computed in inactive lanes too a copy of the nodes that lead to it, marked with its
 * {@link Lanes}. Only a WIDER_LANES node reads a marked node from outside. What cannot be computed again, such as a phi
 * or an argument, is unspecified in the inactive lanes unless it is uniform. Needs divergence.
 */
public final class WiderLanes {
    private final Graph graph;
    private final Lanes lanes;
    /** By node: whether it is needed in these lanes; its copy; whether that is defined in all of them. */
    private final boolean[] needed;

    private final @Nullable Node[] copies;
    private final boolean[] isPartial;
    /** By node: whether a SET_INACTIVE node has given it a meaning in inactive lanes. */
    private final boolean[] fillsInactive;

    private WiderLanes(Graph graph, Lanes lanes) {
        this.graph = graph;
        this.lanes = lanes;
        needed = new boolean[graph.nodeCount()];
        copies = new Node[graph.nodeCount()];
        isPartial = new boolean[graph.nodeCount()];
        fillsInactive = new boolean[graph.nodeCount()];
    }

    public static void run(Graph graph) {
        for (Lanes lanes : List.of(Lanes.WHOLE_WAVE, Lanes.WHOLE_QUADS)) {
            WiderLanes pass = new WiderLanes(graph, lanes);
            pass.findFilled();
            pass.findNeeded();
            pass.copyNeeded();
        }
    }

    private boolean isRoot(Node node) {
        return node.op == Op.WIDER_LANES && node.detail == lanes && node.lanes() == Lanes.ACTIVE;
    }

    private void findFilled() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : graph.blocks) {
                changed |= findFilled(block.phis);
                findFilled(block.nodes);
            }
            for (Block block : graph.blocks) {
                changed |= findFilled(block.phis);
            }
        }
    }

    private boolean findFilled(List<Node> nodes) {
        boolean changed = false;
        for (Node node : nodes) {
            boolean fills = node.op == Op.SET_INACTIVE;
            for (Node input : node.inputs) {
                fills |= fillsInactive[input.id] && node.op != Op.WIDER_LANES;
            }
            changed |= fills && !fillsInactive[node.id];
            fillsInactive[node.id] |= fills;
        }
        return changed;
    }

    private void findNeeded() {
        for (int index = graph.blocks.size() - 1; index >= 0; index--) {
            List<Node> nodes = graph.blocks.get(index).nodes;
            for (int i = nodes.size() - 1; i >= 0; i--) {
                Node node = nodes.get(i);
                if (isRoot(node) || needed[node.id] && isRepeatable(node)) {
                    for (int input = node.op == Op.SET_INACTIVE ? 1 : 0; input < node.inputs.length; input++) {
                        needed[node.inputs[input].id] = true;
                    }
                }
            }
        }
    }

    private static boolean isLoad(Node node) {
        return node.op == Op.LOAD && node.access().isPlain()
                || node.detail instanceof Template template && template.access != null;
    }

    private static boolean isRepeatable(Node node) {
        return switch (node.op) {
            case SET_INACTIVE, READ_LANE, BALLOT -> true;
            case CROSS_LANE -> node.detail instanceof Template;
            default -> node.op.isPure() || isLoad(node);
        };
    }

    private void copyNeeded() {
        for (Block block : graph.blocks) {
            ArrayList<Node> old = block.nodes;
            block.nodes = new ArrayList<>(old.size());
            for (Node phi : block.phis) {
                copyIfNeeded(phi);
            }
            for (Node node : old) {
                if (isRoot(node)) {
                    node.inputs = new Node[] {copyOf(node.a())};
                }
                block.nodes.add(node);
                copyIfNeeded(node);
            }
        }
    }

    private Node copyOf(Node node) {
        Node copy = copies[node.id];
        return copy != null ? copy : node;
    }

    private void copyIfNeeded(Node node) {
        if (!needed[node.id]) {
            return;
        }
        Node[] inputs = node.inputs.clone();
        boolean differs = node.vector || node.isFlag() || !node.op.isPure() && !isLoad(node);
        boolean hasPartialInput = false;
        for (int i = node.op == Op.SET_INACTIVE ? 1 : 0; i < inputs.length; i++) {
            hasPartialInput |= isPartial[inputs[i].id];
            inputs[i] = copyOf(inputs[i]);
            differs |= inputs[i] != node.inputs[i];
        }
        // An unspecified address could fault.
        if (!isRepeatable(node) || isLoad(node) && hasPartialInput) {
            keep(node);
        } else if (differs) {
            Node copy = append(node, node.op, node.dwords, inputs);
            copy.immediate = node.immediate;
            copy.detail = node.detail;
            copy.knownZeros = node.knownZeros;
            copy.signBits = node.signBits;
            copy.divergent = node.divergent;
            copy.vector = node.vector;
            copy.setLanes(lanes);
            copies[node.id] = copy;
            isPartial[node.id] = hasPartialInput;
        }
    }

    private void keep(Node node) {
        if (fillsInactive[node.id]) {
            String message = "a value from llvm.amdgcn.set.inactive that passes through a phi, a call or an access with"
                    + " effects on its way to whole-wave mode is not supported";
            throw new UnsupportedException(message, node.op == Op.PHI ? -1 : graph.positionOf(node.origin));
        }
        isPartial[node.id] = node.divergent || node.isFlag();
        if (node.vector && !isPartial[node.id]) {
            Node[] parts = new Node[node.dwords];
            for (int i = 0; i < parts.length; i++) {
                Node part = node;
                if (parts.length > 1) {
                    part = append(node, Op.PART, 1, node);
                    part.immediate = i;
                    part.vector = true;
                }
                parts[i] = append(node, Op.READ_LANE, 1, part);
            }
            copies[node.id] = parts.length == 1 ? parts[0] : append(node, Op.PACK, parts.length, parts);
        }
    }

    private Node append(Node original, Op op, int dwords, Node... inputs) {
        Node node = graph.newNode(op, dwords, inputs, original.block);
        node.origin = original.origin;
        original.block.nodes.add(node);
        return node;
    }
}
