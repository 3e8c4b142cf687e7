package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;

/** Orders the accesses that may overlap, and keeps all of them on their side of fences, waits and barriers. */
final class MemoryEdges {
    /** After this many, a store orders everything in its space, so that no access is compared with many stores. */
    private static final int MOST_STORES = 16;

    /** The accesses to one address space since the last node that ordered them all. */
    private static final class Recent {
        final IntList loads = new IntList();
        final IntList stores = new IntList();
        final List<Access> loaded = new ArrayList<>();
        final List<Access> stored = new ArrayList<>();
        int head;

        void restart(int node) {
            loads.clear();
            stores.clear();
            loaded.clear();
            stored.clear();
            head = node;
        }
    }

    private static final Access.Space[] SPACES = {Access.Space.GLOBAL, Access.Space.LDS, Access.Space.SCRATCH};

    private final Edges edges;
    private final Recent[] recent = {new Recent(), new Recent(), new Recent()};

    private final IntList counted = new IntList();
    private int lastBarrier;

    MemoryEdges(Edges edges) {
        this.edges = edges;
    }

    void clear() {
        lastBarrier = -1;
        counted.clear();
        for (Recent ofSpace : recent) {
            ofSpace.restart(-1);
        }
    }

    void addBarrier(int node) {
        edges.addAll(counted);
        counted.clear();
        lastBarrier = node;
        for (Recent ofSpace : recent) {
            orderAll(ofSpace, node);
        }
    }

    /** A move between lanes touches no memory, but a program's own waits count it. */
    void addLaneMove(int node) {
        edges.add(lastBarrier, Edges.ORDER);
        counted.add(node);
    }

    void addAccess(int node, MachineInstruction instruction, Access access) {
        boolean isLoad = instruction.isPlainLoad();
        // A program's own waits count vector loads, so even an invariant one stays on its side of them.
        if (isLoad && access.invariant && instruction.hardware().opcode().unit() == Unit.SMEM) {
            return;
        }
        for (int space = 0; space < SPACES.length; space++) {
            if (access.space.mayOverlap(SPACES[space])) {
                add(recent[space], node, access, isLoad);
            }
        }
    }

    private void add(Recent earlier, int node, Access access, boolean isLoad) {
        if (!isLoad && earlier.stores.size() == MOST_STORES) {
            orderAll(earlier, node);
            return;
        }
        edges.add(earlier.head, Edges.ORDER);
        follow(access, earlier.stores, earlier.stored);
        if (!isLoad) {
            follow(access, earlier.loads, earlier.loaded);
        }
        (isLoad ? earlier.loads : earlier.stores).add(node);
        (isLoad ? earlier.loaded : earlier.stored).add(access);
    }

    private void follow(Access access, IntList nodes, List<Access> accesses) {
        for (int i = 0; i < nodes.size(); i++) {
            if (access.mayOverlap(accesses.get(i))) {
                edges.add(nodes.get(i), Edges.ORDER);
            }
        }
    }

    private void orderAll(Recent earlier, int node) {
        edges.add(earlier.head, Edges.ORDER);
        edges.addAll(earlier.loads);
        edges.addAll(earlier.stores);
        earlier.restart(node);
    }
}
