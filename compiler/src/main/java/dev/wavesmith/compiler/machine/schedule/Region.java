package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.MachineInstruction;
import java.util.List;

/**
 * A stretch of a block that may be reordered, as a graph with register, memory and hint edges. Its nodes are
 * {@link Bundles}, numbered in their present order. It never changes, so every attempt at an order can share it.
 */
final class Region {
    final List<MachineInstruction> code;
    final int size;
    /** By node: its first instruction; and then the end of the last node's. */
    final int[] starts;

    /** A single node has no other order, so these three are left empty for it. */
    final Dependences edges;

    final Lives lives;
    /** By node: whether it stores, or orders accesses. */
    final boolean[] hasEffect;

    Region(List<MachineInstruction> code, int[] starts, Dependences edges, Lives lives, boolean[] hasEffect) {
        this.code = code;
        this.starts = starts;
        this.edges = edges;
        this.lives = lives;
        this.hasEffect = hasEffect;
        size = starts.length - 1;
    }

    int end() {
        return starts[size];
    }

    /** The instruction that a node is there for; the others prepare it. */
    MachineInstruction main(int node) {
        return code.get(starts[node + 1] - 1);
    }

    void append(int node, List<MachineInstruction> out) {
        for (int at = starts[node]; at < starts[node + 1]; at++) {
            out.add(code.get(at));
        }
    }

    int[] presentOrder() {
        int[] order = new int[size];
        for (int node = 0; node < size; node++) {
            order[node] = node;
        }
        return order;
    }
}
