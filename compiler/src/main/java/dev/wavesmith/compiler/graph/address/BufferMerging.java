package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.MemoryLimits;
import dev.wavesmith.compiler.target.Transfer;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins plain accesses to neighbouring dwords of a raw buffer within a block. The hardware checks the range of each dword on its own, so the wide access does what the narrow ones did. Loads move up to the first, and stores down to the last. */
final class BufferMerging extends Rewriter {
    private static final int MOST_OPEN = 32;
    private static final List<Modifier> POLICIES = List.of(
            Modifier.OFFEN, Modifier.GLC, Modifier.SLC, Modifier.DLC, Modifier.SC1, Modifier.TH, Modifier.SCOPE);

    /** Accesses that one instruction serves, by rising offset. */
    private static final class Run {
        final ArrayList<Node> members = new ArrayList<>(4);
        int bytes;
        int passed;
    }

    private final Machine machine;
    private final ArrayList<Run> open = new ArrayList<>();
    private final Map<Node, Run> runs = new HashMap<>();

    private BufferMerging(Graph graph, Machine machine) {
        super(graph);
        this.machine = machine;
    }

    static void run(Graph graph, Machine machine) {
        BufferMerging pass = new BufferMerging(graph, machine);
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                pass.visit(block.nodes.get(i));
            }
            pass.open.clear();
        }
        if (!pass.runs.isEmpty()) {
            pass.sweep();
        }
    }

    private static Instruction instruction(Node access) {
        return access.detail(Template.class).prototype;
    }

    private static int offset(Node access) {
        return instruction(access).get(Modifier.OFFSET);
    }

    private static boolean isLoad(Node access) {
        return access.dwords > 0;
    }

    private void visit(Node node) {
        boolean isCandidate = node.op == Op.SIDE_EFFECT && node.immediate > 0;
        if (!isCandidate && node.op != Op.LOAD && !node.op.hasEffect()) {
            return;
        }
        for (int i = open.size() - 1; i >= 0; i--) {
            if (!canCross(open.get(i), node, isCandidate)) {
                open.remove(i);
            }
        }
        if (isCandidate && !extendsAny(node)) {
            Run run = new Run();
            run.members.add(node);
            run.bytes = (int) node.immediate;
            open.add(run);
            if (open.size() > MOST_OPEN) {
                open.remove(0);
            }
        }
    }

    private static boolean canCross(Run run, Node other, boolean isCandidate) {
        Node lowest = run.members.get(0);
        if (!isCandidate) {
            return other.op.isAccess()
                    && other.access().isPlain()
                    && (other.op == Op.LOAD && isLoad(lowest)
                            || !other.access().space.mayOverlap(Access.Space.GLOBAL));
        }
        if (isLoad(lowest) || isLoad(other)) {
            return isLoad(lowest) && isLoad(other);
        }
        return isAlike(lowest, other)
                && (offset(other) >= offset(lowest) + run.bytes || offset(other) + other.immediate <= offset(lowest));
    }

    /** Whether the two differ in no more than offset, size and data, which is a store's last input. */
    private static boolean isAlike(Node first, Node second) {
        for (Modifier policy : POLICIES) {
            if (instruction(first).get(policy) != instruction(second).get(policy)) {
                return false;
            }
        }
        int end = first.inputs.length - (isLoad(first) ? 0 : 1);
        return first.inputs.length == second.inputs.length
                && Arrays.equals(first.inputs, 0, end, second.inputs, 0, end);
    }

    private boolean extendsAny(Node node) {
        for (Run run : open) {
            Node lowest = run.members.get(0);
            int bytes = run.bytes + (int) node.immediate;
            boolean follows = offset(node) == offset(lowest) + run.bytes;
            if ((follows || offset(node) + node.immediate == offset(lowest))
                    && bytes <= 16
                    && machine.has(key(node, bytes))
                    && machine.memory().allows(Access.Space.GLOBAL, bytes, 4)
                    && isAlike(lowest, node)) {
                run.members.add(follows ? run.members.size() : 0, node);
                run.bytes = bytes;
                runs.put(lowest, run);
                runs.put(node, run);
                return true;
            }
        }
        return false;
    }

    private static Key key(Node member, int bytes) {
        return (isLoad(member) ? Transfer.load(bytes, false) : Transfer.store(bytes)).key(MemoryLimits.Route.BUFFER);
    }

    @Override
    protected Node rewrite(Node node) {
        Run run = node.op == Op.SIDE_EFFECT ? runs.get(node) : null;
        if (run == null) {
            return node.op == Op.PART || node.op == Op.PACK ? refold(node) : keep(node);
        }
        if (isLoad(node)) {
            return load(run, node);
        }
        if (++run.passed == run.members.size()) {
            List<Node> data = new ArrayList<>();
            for (Node member : run.members) {
                Node own = member.inputs[member.inputs.length - 1];
                data.addAll(List.of(dwords(own, 0, own.dwords)));
            }
            Node[] inputs = node.inputs.clone();
            inputs[inputs.length - 1] = build.pack(data.toArray(Node.NO_INPUTS));
            build.pinned(Op.SIDE_EFFECT, 0, run.bytes, template(run), inputs);
        }
        return node;
    }

    private Node load(Run run, Node earliest) {
        Node wide = build.pinned(Op.SIDE_EFFECT, run.bytes / 4, run.bytes, template(run), earliest.inputs);
        for (Node member : run.members) {
            member.replaceWith(
                    build.pack(dwords(wide, (offset(member) - offset(run.members.get(0))) / 4, member.dwords)));
        }
        return earliest.resolved();
    }

    private Node[] dwords(Node value, int first, int count) {
        Node[] parts = new Node[count];
        for (int i = 0; i < count; i++) {
            parts[i] = build.part(value, first + i);
        }
        return parts;
    }

    private Template template(Run run) {
        Node lowest = run.members.get(0);
        Template wide = new Template(instruction(lowest).copy().setOpcode(machine.opcode(key(lowest, run.bytes))));
        wide.inputs.addAll(lowest.detail(Template.class).inputs);
        wide.access = new Access(Access.Space.GLOBAL, run.bytes, 4);
        return wide;
    }
}
