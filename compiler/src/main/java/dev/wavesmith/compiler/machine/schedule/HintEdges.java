package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.MachineInstruction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Keeps instructions on their side of the hints that they may not cross, and the members of a pipeline in order. */
final class HintEdges {
    private final Edges edges;
    /** By kind of work: the last hint that it may not cross, and its nodes since. */
    private final int[] lastBarrier = new int[Work.ALL.length];

    private final IntList[] since = new IntList[Work.ALL.length];
    private final Map<Integer, Integer> lastOfPipeline = new HashMap<>();

    HintEdges(Edges edges) {
        this.edges = edges;
        for (int i = 0; i < since.length; i++) {
            since[i] = new IntList();
        }
    }

    void clear() {
        Arrays.fill(lastBarrier, -1);
        for (IntList nodes : since) {
            nodes.clear();
        }
        lastOfPipeline.clear();
    }

    void add(int node, MachineInstruction instruction) {
        SchedulingHint hint = instruction.hint;
        if (hint == null) {
            int work = Work.of(instruction).ordinal();
            edges.add(lastBarrier[work], Edges.ORDER);
            since[work].add(node);
        } else if (hint.kind() == SchedulingHint.Kind.BARRIER) {
            addBarrier(node, hint.mask());
        }
        if (instruction.pipeline != 0) {
            Integer previous = lastOfPipeline.put(instruction.pipeline, node);
            edges.add(previous == null ? -1 : previous, Edges.ORDER);
        }
    }

    private void addBarrier(int node, int mayCross) {
        for (Work work : Work.ALL) {
            if (work != Work.COPY && !work.isIn(mayCross)) {
                edges.add(lastBarrier[work.ordinal()], Edges.ORDER);
                edges.addAll(since[work.ordinal()]);
                since[work.ordinal()].clear();
                lastBarrier[work.ordinal()] = node;
            }
        }
    }
}
