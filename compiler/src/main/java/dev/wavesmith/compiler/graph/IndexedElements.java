package dev.wavesmith.compiler.graph;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Role;
import java.util.Arrays;

/** Elements of a vector at an index that is known only at run time. A long vector of dwords stays one node until divergence shows whether M0 can index its registers; all else becomes choices at once. */
public final class IndexedElements extends Rewriter {
    private static final int SHORTEST = 6;
    private static final int LONGEST = 32;

    private final Machine machine;

    private IndexedElements(Graph graph, Machine machine) {
        super(graph);
        this.machine = machine;
    }

    public static Node extract(Builder build, Node[] elements, Node index) {
        return staysWhole(build, elements)
                ? build.pure(Op.EXTRACT, 1, 0, null, joined(elements, index))
                : choose(build, elements, index);
    }

    public static Node[] insert(Builder build, Node[] elements, Node element, Node index) {
        if (!staysWhole(build, elements)) {
            return replace(build, elements, element, index);
        }
        Node whole = build.pure(Op.INSERT, elements.length, 0, null, joined(elements, index, element));
        Node[] parts = new Node[elements.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.part(whole, i);
        }
        return parts;
    }

    private static boolean staysWhole(Builder build, Node[] elements) {
        boolean stays = elements[0].dwords == 1 && elements.length >= SHORTEST && elements.length <= LONGEST;
        build.graph().indexesElements |= stays;
        return stays;
    }

    private static Node[] joined(Node[] elements, Node... first) {
        Node[] all = Arrays.copyOf(first, first.length + elements.length);
        System.arraycopy(elements, 0, all, first.length, elements.length);
        return all;
    }

    /** Among more than a few, each bit of the index halves the candidates. */
    private static Node choose(Builder build, Node[] elements, Node index) {
        if (elements.length < SHORTEST) {
            Node result = elements[0];
            for (int i = 1; i < elements.length; i++) {
                result = build.select(build.compare(Relation.EQ, index, i), elements[i], result);
            }
            return result;
        }
        Node[] left = elements.clone();
        for (int step = 1; step < left.length; step *= 2) {
            Node isSet = build.compare(Relation.NE, build.binary(Op.AND, index, step), 0);
            for (int i = 0; i + step < left.length; i += 2 * step) {
                left[i] = build.select(isSet, left[i + step], left[i]);
            }
        }
        return left[0];
    }

    private static Node[] replace(Builder build, Node[] elements, Node element, Node index) {
        Node[] result = new Node[elements.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = build.select(build.compare(Relation.EQ, index, i), element, elements[i]);
        }
        return result;
    }

    /** Removes every EXTRACT and INSERT. Needs divergence. Says whether there were any. */
    public static boolean lower(Graph graph, Machine machine) {
        if (graph.indexesElements) {
            new IndexedElements(graph, machine).sweep();
        }
        return graph.indexesElements;
    }

    @Override
    protected Node rewrite(Node node) {
        if (node.op != Op.EXTRACT && node.op != Op.INSERT) {
            return node.op == Op.PART && node.a().op == Op.PACK ? node.a().inputs[(int) node.immediate] : keep(node);
        }
        boolean inserts = node.op == Op.INSERT;
        Node[] elements = Arrays.copyOfRange(node.inputs, inserts ? 2 : 1, node.inputs.length);
        Node index = node.a();
        if (node.vector
                && !index.divergent
                && !index.isFloating()
                && machine.has(Key.V_MOVRELS_B32)
                && !graph.usesInactiveLanes
                && areMostlyInVgprs(elements)) {
            return relative(node, elements);
        }
        return inserts ? build.pack(replace(build, elements, node.b(), index)) : choose(build, elements, index);
    }

    private static boolean areMostlyInVgprs(Node[] elements) {
        int count = 0;
        for (Node element : elements) {
            count += element.vector ? 1 : 0;
        }
        return 2 * count > elements.length;
    }

    /** An index out of range gives poison, and must not reach another value's register. */
    private Node relative(Node node, Node[] elements) {
        boolean inserts = node.op == Op.INSERT;
        Template move = new Template(machine.instruction(inserts ? Key.V_MOVRELD_B32 : Key.V_MOVRELS_B32)
                .setIndexedDwords(elements.length));
        move.placement = Placement.VECTOR;
        move.inputs.add(new Template.Input(Role.SRC0, Template.Passing.M0));
        move.inputs.add(new Template.Input(Role.SRC0, Template.Passing.READ));
        Node index = build.binary(Op.UMIN, node.a(), elements.length - 1);
        if (!inserts) {
            return build.pinned(Op.CROSS_LANE, 1, 0, move, index, build.pack(elements));
        }
        move.inputs.add(new Template.Input(Role.DST, Template.Passing.UPDATED));
        return build.pinned(Op.CROSS_LANE, elements.length, 0, move, index, node.b(), build.pack(elements));
    }
}
