package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Registers;
import java.util.List;

/**
 * The instructions between two barriers as a graph of dependences through registers. Its nodes are bundles, numbered
 * in their original order: instructions that must stay adjacent.
 */
final class Region {
    private final Registers registers;
    private final Latencies latencies;
    private final boolean bundlesLoads;
    /** By register: its last defining bundle, counted over all regions; and that definition's latency. */
    private final int[] definer;

    private final int[] latencyOf;
    private int firstNumber = 1;

    /** An edge is three ints: the later bundle, the latency, and the next edge from the same bundle or -1. */
    final IntList edges = new IntList(256);

    int size;
    /** Each bundle's first instruction in the block, and then the end of the last. */
    int[] starts = {};

    int[] firstEdge = {};
    int[] predecessors = {};
    /** The longest chain of latencies to the region's end. */
    int[] heights = {};

    /** With {@code bundlesLoads}, neighbouring loads of one kind stay together. */
    Region(Registers registers, Latencies latencies, boolean bundlesLoads) {
        this.bundlesLoads = bundlesLoads;
        this.registers = registers;
        this.latencies = latencies;
        definer = new int[registers.count()];
        latencyOf = new int[registers.count()];
    }

    /** Where the region that starts here ends. A barrier is one of its own. */
    static int end(List<MachineInstruction> code, int start) {
        int end = start + 1;
        while (!code.get(start).isBarrier && end < code.size() && !code.get(end).isBarrier) {
            end++;
        }
        return end;
    }

    int latencyOf(int register) {
        return latencyOf[register];
    }

    void build(List<MachineInstruction> code, int start, int end) {
        if (starts.length <= end - start) {
            starts = new int[2 * (end - start) + 1];
            firstEdge = new int[starts.length];
            predecessors = new int[starts.length];
            heights = new int[starts.length];
        }
        firstNumber += size;
        size = 0;
        edges.clear();
        for (int at = start; at < end; at++) {
            if (at == start || !areBundled(code.get(at - 1), code.get(at))) {
                starts[size] = at;
                firstEdge[size] = -1;
                predecessors[size] = 0;
                heights[size++] = 0;
            }
            link(code.get(at), size - 1);
        }
        starts[size] = end;
        for (int bundle = size - 1; bundle >= 0; bundle--) {
            for (int edge = firstEdge[bundle]; edge >= 0; edge = edges.get(edge + 2)) {
                heights[bundle] = Math.max(heights[bundle], heights[edges.get(edge)] + edges.get(edge + 1));
            }
        }
    }

    private void link(MachineInstruction instruction, int bundle) {
        for (int use : instruction.uses) {
            int from = use < 0 ? -1 : definer[use] - firstNumber;
            if (from >= 0 && from != bundle) {
                edges.add(bundle);
                edges.add(latencyOf[use]);
                edges.add(firstEdge[from]);
                firstEdge[from] = edges.size() - 3;
                predecessors[bundle]++;
            }
        }
        for (int def : instruction.defs) {
            definer[def] = firstNumber + bundle;
            latencyOf[def] = latencies.of(instruction, registers.isIn(Bank.SCALAR, def));
            heights[bundle] = Math.max(heights[bundle], latencyOf[def]);
        }
    }

    private boolean areBundled(MachineInstruction previous, MachineInstruction instruction) {
        return instruction.readsScc()
                || previous.isCopy() && previous.defs.length > 0 && registers.isFixed(previous.defs[0])
                || bundlesLoads
                        && instruction.isPlainLoad()
                        && previous.isPlainLoad()
                        && instruction.hardware().opcode().encoding()
                                == previous.hardware().opcode().encoding();
    }
}
