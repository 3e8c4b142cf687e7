package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Uniformity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives addresses that move evenly through a loop phis of their own, so that each takes one addition an iteration. */
final class Inductions {
    /** Each holds registers for the whole loop. */
    private static final int MOST_FOR_A_LOOP = 8;

    /** A value that stands for a polynomial, which is {@code base + offset}. */
    record Stepped(Polynomial form, Node base, long offset) {}

    private record Counter(Loop loop, Node[] phis, Node value, Node step) {}

    private final Graph graph;
    private final Builder build;
    private final AddressCost cost;
    private final Map<Loop, List<Stepped>> byLoop = new HashMap<>();
    private final List<Counter> counters = new ArrayList<>();

    Inductions(Graph graph, AddressCost cost) {
        this.graph = graph;
        this.cost = cost;
        build = new Builder(graph);
    }

    /** The value from a phi, which is made if need be and {@code mayCreate}; or null. */
    @Nullable
    Stepped find(Node value, Access.Space space, boolean mayCreate, Builder atUse) {
        Loop loop = value.block.loop;
        List<Stepped> known = loop == null ? List.of() : byLoop.getOrDefault(loop, List.of());
        Polynomial form = loop == null || known.isEmpty() && !mayCreate ? null : Expansion.of(value, loop);
        if (loop == null || form == null) {
            return null;
        }
        for (Stepped other : known) {
            if (form.differsByConstantFrom(other.form) && other.base.block.dominates(atUse.block())) {
                return new Stepped(form, other.base, other.offset + form.constant - other.form.constant);
            }
        }
        Node base = mayCreate && known.size() < MOST_FOR_A_LOOP ? create(value, form, space, loop, atUse) : null;
        if (base == null) {
            return null;
        }
        Stepped stepped = new Stepped(form, base, 0);
        byLoop.computeIfAbsent(loop, unused -> new ArrayList<>()).add(stepped);
        return stepped;
    }

    private @Nullable Node create(Node value, Polynomial form, Access.Space space, Loop loop, Builder atUse) {
        build.appendTo(loop.preheader);
        Recurrence recurrence = Recurrence.of(form, loop, build);
        if (recurrence == null) {
            return null;
        }
        Polynomial first = recurrence.start();
        Node start = build.binary(Op.ADD, first.build(build, false), first.constant);
        Node lanePart = first.build(build, true);
        Polynomial growth = recurrence.step();
        Node step =
                build.binary(Op.ADD, build.add(growth.build(build, false), growth.build(build, true)), growth.constant);
        if (!value.vector && (start.vector || lanePart.vector || step.vector)) {
            return null;
        }
        boolean keepsScalarBase = !start.vector && !step.vector && cost.isAddedByAccess(lanePart, space);
        Node counter = counter(loop, keepsScalarBase ? start : build.add(start, lanePart), step);
        if (value.dwords == 1) {
            counter.knownZeros = value.knownZeros;
        }
        return keepsScalarBase ? atUse.add(counter, lanePart) : counter;
    }

    private Node counter(Loop loop, Node start, Node step) {
        Node[] phis = new Node[start.dwords];
        for (int i = 0; i < phis.length; i++) {
            Node first = build.part(start, i);
            phis[i] = graph.newPhi(loop.header, 1, new Node[] {first, first});
            phis[i].divergent = start.divergent || step.divergent || loop.header.gathersLanes;
            phis[i].vector = phis[i].divergent || start.vector || step.vector;
        }
        Node value = phis[0];
        if (phis.length == 2) {
            value = graph.newNode(Op.PACK, 2, phis.clone(), loop.header);
            Uniformity.update(value, graph.scalarUnit);
        }
        counters.add(new Counter(loop, phis, value, step));
        return value;
    }

    /** Adds the nodes that belong in blocks which the sweep was still working on. */
    void finish() {
        for (Counter counter : counters) {
            if (counter.phis.length == 2) {
                counter.loop.header.nodes.add(0, counter.value);
            }
            // An empty latch needs no jump of its own.
            Block latch = counter.loop.latch;
            Block last = latch.predecessors.get(0);
            Block place = latch.predecessors.size() == 1 && last.loop == counter.loop ? last : latch;
            Node branch = place.successors.size() == 2 ? place.nodes.remove(place.nodes.size() - 1) : null;
            build.appendTo(place);
            Node next = build.pinned(Op.ADD, counter.value.dwords, 0, null, counter.value, counter.step);
            for (int i = 0; i < counter.phis.length; i++) {
                counter.phis[i].inputs[1] = build.part(next, i);
            }
            if (branch != null) {
                place.nodes.add(branch);
            }
        }
    }
}
