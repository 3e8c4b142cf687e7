package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Moves shifts by a constant from many indices to the few values that they are made of. A web is a connected set of sums, choices and phis that are only ever used shifted alike, so each may hold its shifted value instead. A loop then steps byte offsets, at one addition each. Needs divergence and use counts, and keeps both. */
public final class IndexScaling extends Rewriter {
    private static final int UNSCALED = -1;
    private static final int LOOP_WEIGHT = 4;
    private static final int DEEPEST_LOOP = 8;

    /** By id: the shift that all users want, or 0 before any is met; a parent in the web; the inputs that join it from outside. */
    private final int[] shifts;

    private final int[] parents;
    private final int[] outsideInputs;
    /** By the id of a web's root: what scaling it saves. */
    private final long[] gains;

    private final ArrayList<Node> members = new ArrayList<>();
    private final BitSet isScaled = new BitSet();
    private final BitSet isEnd = new BitSet();
    private boolean changed;

    private IndexScaling(Graph graph) {
        super(graph);
        shifts = new int[graph.nodeCount()];
        parents = new int[shifts.length];
        outsideInputs = new int[shifts.length];
        gains = new long[shifts.length];
    }

    public static void run(Graph graph) {
        ArrayList<Node> ends = new ArrayList<>();
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                Node node = block.nodes.get(i);
                if (isShift(node) && passedInputs(node.a()) != 0) {
                    ends.add(node);
                }
            }
        }
        if (ends.size() < 2) {
            return;
        }
        IndexScaling pass = new IndexScaling(graph);
        pass.findShifts();
        if (pass.chooseWebs(ends)) {
            pass.sweep();
            pass.scalePhis();
            Hoisting.run(graph);
            DeadCode.run(graph);
        }
    }

    private static boolean isShift(Node node) {
        return node.dwords == 1 && node.isWithConstant(Op.SHL) && node.b().immediate > 0 && node.b().immediate < 32;
    }

    /** The inputs, as bits, whose shifts give the node's shift. */
    private static int passedInputs(Node node) {
        return node.dwords != 1
                ? 0
                : switch (node.op) {
                    case ADD, SUB, OR, XOR -> 0b11;
                    case SELECT -> 0b110;
                    case PHI -> node.inputs.length < 31 ? (1 << node.inputs.length) - 1 : 0;
                    // A product of short factors is faster, and may not stay one.
                    case MUL ->
                        node.a().fitsSigned(25) && node.b().fitsSigned(25)
                                ? 0
                                : !node.b().vector ? 0b10 : !node.a().vector ? 0b01 : 0;
                    default -> 0;
                };
    }

    private void findShifts() {
        do {
            changed = false;
            for (int index = graph.blocks.size() - 1; index >= 0; index--) {
                Block block = graph.blocks.get(index);
                for (int i = block.nodes.size() - 1; i >= 0; i--) {
                    askInputs(block.nodes.get(i));
                }
                for (int i = 0; i < block.phis.size(); i++) {
                    askInputs(block.phis.get(i));
                }
            }
        } while (changed);
    }

    private void askInputs(Node node) {
        int passed = isShift(node) ? 1 : passedInputs(node);
        int wanted = isShift(node) ? (int) node.b().immediate : shifts[node.id];
        for (int i = 0; i < node.inputs.length; i++) {
            Node input = node.inputs[i];
            int shift = passed != 0 && (passed >> i & 1) != 0 ? wanted : UNSCALED;
            int old = shifts[input.id];
            if (shift != 0 && old != shift && old != UNSCALED) {
                shifts[input.id] = old == 0 ? shift : UNSCALED;
                changed |= node.op == Op.PHI && node.block.isLoopHeader();
            }
        }
    }

    private boolean isMember(Node node) {
        return node.id < shifts.length && shifts[node.id] > 0 && passedInputs(node) != 0;
    }

    private int web(Node node) {
        int id = node.id;
        while (parents[id] != id) {
            parents[id] = parents[parents[id]];
            id = parents[id];
        }
        return id;
    }

    private boolean chooseWebs(List<Node> ends) {
        for (Block block : graph.blocks) {
            collect(block.phis);
            collect(block.nodes);
        }
        for (Node member : members) {
            for (int i = 0; i < member.inputs.length; i++) {
                if ((passedInputs(member) >> i & 1) != 0) {
                    if (isMember(member.inputs[i])) {
                        parents[web(member.inputs[i])] = web(member);
                    } else {
                        outsideInputs[member.id] |= 1 << i;
                    }
                }
            }
        }
        for (Node end : ends) {
            // One instruction adds and shifts.
            if (isMember(end.a()) && !(end.vector && end.a().op == Op.ADD && end.a().uses == 1)) {
                gains[web(end.a())] += weight(end);
            }
        }
        chargeForInputs();
        ArrayList<Node> chosen = new ArrayList<>();
        for (Node member : members) {
            if (gains[web(member)] > 0) {
                chosen.add(member);
            } else {
                shifts[member.id] = UNSCALED;
            }
        }
        members.clear();
        for (Node member : chosen) {
            members.add(member);
            member.knownZeros = ~((~member.knownZeros << shifts[member.id]) & 0xffffffffL);
            member.signBits = 1;
            member.noWrap = 0;
            isScaled.set(member.id);
        }
        for (Node end : ends) {
            isEnd.set(end.id, isScaled.get(end.a().id));
        }
        return !members.isEmpty();
    }

    private void collect(List<Node> nodes) {
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            if (isMember(node)) {
                parents[node.id] = node.id;
                members.add(node);
            }
        }
    }

    private void chargeForInputs() {
        int[] chargedTo = new int[shifts.length];
        for (Node member : members) {
            for (int i = 0; i < member.inputs.length; i++) {
                Node input = member.inputs[i];
                boolean isFree = input.isFloating() || isShift(input) && shifts[input.id] > 0 && !isMember(input.a());
                if ((outsideInputs[member.id] >> i & 1) != 0 && !isFree && chargedTo[input.id] != web(member) + 1) {
                    chargedTo[input.id] = web(member) + 1;
                    gains[web(member)] -= weight(input);
                }
            }
        }
    }

    private static long weight(Node node) {
        long weight = 1;
        Loop loop = node.block.loop;
        for (int depth = 0; loop != null && depth < DEEPEST_LOOP; depth++) {
            weight *= LOOP_WEIGHT;
            loop = loop.parent;
        }
        return weight;
    }

    @Override
    protected Node rewrite(Node node) {
        if (isEnd.get(node.id)) {
            return node.a();
        }
        for (int i = 0; isScaled.get(node.id) && i < node.inputs.length; i++) {
            scaleInput(node, i);
        }
        return keep(node);
    }

    private void scaleInput(Node member, int index) {
        if ((outsideInputs[member.id] >> index & 1) != 0) {
            member.inputs[index] = build.binary(Op.SHL, member.inputs[index], shifts[member.id]);
        }
    }

    private void scalePhis() {
        for (Node phi : members) {
            for (int edge = 0; phi.op == Op.PHI && edge < phi.inputs.length; edge++) {
                Block source = phi.block.predecessors.get(edge);
                Node branch = source.successors.size() == 2 ? source.nodes.remove(source.nodes.size() - 1) : null;
                build.appendTo(source);
                scaleInput(phi, edge);
                if (branch != null) {
                    source.nodes.add(branch);
                }
            }
        }
    }
}
