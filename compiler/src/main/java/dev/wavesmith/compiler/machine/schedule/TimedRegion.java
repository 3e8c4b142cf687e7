package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Timing;

/** A region, with the {@link Timing} of each node and the cycles along its edges. */
final class TimedRegion {
    final Region region;
    final Timing[] timing;
    /** The cycles that it takes to issue, and that it keeps the matrix pipeline busy. */
    final int[] issue;

    final int[] matrixCycles;
    /** The kinds of wait request that it waits for to the last one. */
    final int[] drains;
    /** By edge that leaves a node: from the start of that one until the other can start. */
    final int[] edgeCycles;

    /** Pairs of a register and a node: what it reads from earlier regions of the block, and what it leaves to later ones. */
    final IntList inputs = new IntList(0);

    final IntList outputs = new IntList(0);

    /** For the whole region: how long it takes to issue, and to pass through the matrix pipeline. */
    int issueCycles;

    int pipelineCycles;

    TimedRegion(Region region, Latencies latencies) {
        this.region = region;
        timing = new Timing[region.size];
        issue = new int[region.size];
        matrixCycles = new int[region.size];
        drains = new int[region.size];
        edgeCycles = new int[region.edges.all(true).length];
        for (int node = region.size - 1; node >= 0; node--) {
            describe(node, latencies);
            if (region.size > 1) {
                timeEdges(node, latencies);
            }
        }
    }

    private void describe(int node, Latencies latencies) {
        for (int at = region.starts[node]; at < region.starts[node + 1]; at++) {
            timing[node] = latencies.timingOf(region.code.get(at));
            issue[node] += latencies.toIssue(timing[node]);
        }
        MachineInstruction main = region.main(node);
        Opcode opcode = main.kind == Kind.PLAIN ? main.hardware().opcode() : null;
        matrixCycles[node] = opcode != null && timing[node] == Timing.MATRIX ? Timing.matrixCycles(opcode) : 0;
        issueCycles += timing[node] == Timing.MATRIX ? latencies.matrixIssue : issue[node];
        pipelineCycles += matrixCycles[node];
        drains[node] = opcode != null && main.isBarrier ? latencies.drainedBy(main.hardware()) : 0;
    }

    private void timeEdges(int node, Latencies latencies) {
        int[] starts = region.edges.starts(true);
        int[] edges = region.edges.all(true);
        for (int i = starts[node]; i < starts[node + 1]; i++) {
            edgeCycles[i] = latencies.between(this, node, Edges.node(edges[i]), Edges.kind(edges[i]));
        }
    }

    /** Takes its {@link #inputs} and {@link #outputs} from the values of the builder that has just made the region. */
    void noteBorders(Values values) {
        boolean isFirst = region.starts[0] == 0;
        for (int value = 0; value < values.count; value++) {
            int definer = values.definer[value];
            if (definer >= 0 && values.outlives[value]) {
                outputs.add(values.register[value]);
                outputs.add(definer);
            }
            for (int use = definer >= 0 || isFirst ? -1 : values.lastUse[value];
                    use >= 0;
                    use = values.earlierUse[use]) {
                inputs.add(values.register[value]);
                inputs.add(values.user[use]);
            }
        }
    }
}
