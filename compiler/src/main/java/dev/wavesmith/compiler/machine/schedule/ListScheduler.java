package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.isa.Timing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays a block cycle by cycle, and each time issues the most urgent node that can start and has room. */
final class ListScheduler {
    /**
     * A block's new order.
     *
     * @param busyCycles for how long it keeps its busiest unit from other waves
     * @param stalledCycles for how long it waits with no unit at work
     * @param wantsRegisters whether a load had to wait for registers
     */
    record Schedule(ArrayList<MachineInstruction> code, int busyCycles, int stalledCycles, boolean wantsRegisters) {}

    /** The most registers, by bank: for a load from memory, for one from LDS and its users, and to fill a stall. */
    record Limits(int[] forFarLoads, int[] forUrgentWork, int[] forFillers) {}

    /** These two keep the time for each node bounded. */
    private static final int MOST_NODES = 2048;

    private static final int MOST_CANDIDATES = 48;
    private static final int RUN_DWORDS = 16;

    /** Larger functions are seldom scheduled twice, and their regions would fill the heap. */
    private static final int MOST_REGISTERS_KEPT = 1 << 14;

    /** What all attempts at a region have in common. A single node has no deadlines. */
    private record Stage(TimedRegion timed, @Nullable Deadlines deadlines) {}

    private final Pressure pressure;
    private final RegionBuilder regions;
    private final Latencies latencies;
    private final boolean keepsStages;
    /** By block. */
    private final List<List<Stage>> stages = new ArrayList<>();

    private final boolean hasHints;
    private final int banks;
    private final int shortestRun;
    /** By register: when a value from an earlier region arrives. */
    private final int[] arrivals;

    private int now;
    private int matrixFreeAt;
    private int loadsDoneAt;
    private int ldsDoneAt;
    private int stalled;
    private boolean wantsRegisters;

    ListScheduler(Procedure procedure, Pressure pressure, Latencies latencies) {
        this.pressure = pressure;
        this.latencies = latencies;
        regions = new RegionBuilder(procedure, pressure);
        keepsStages = procedure.registers.count() <= MOST_REGISTERS_KEPT;
        while (stages.size() < procedure.blocks.size()) {
            stages.add(keepsStages ? new ArrayList<>() : List.of());
        }
        hasHints = procedure.hasSchedulingHints;
        banks = procedure.hasAccumulators ? Bank.COUNT : Bank.COUNT - 1;
        shortestRun = procedure.hasMatrixInstructions ? RUN_DWORDS : 0;
        arrivals = new int[procedure.registers.count()];
    }

    /** A block must be in the same order each time. */
    Schedule schedule(MachineBlock block, Limits limits) {
        // What other blocks loaded is taken to have arrived.
        now += 2 * latencies.of(Timing.VECTOR_MEMORY);
        int issuing = 0;
        int multiplying = 0;
        stalled = 0;
        wantsRegisters = false;
        ArrayList<MachineInstruction> out = new ArrayList<>(block.code.size());
        List<Stage> kept = stages.get(block.index);
        for (int i = 0, start = 0; start < block.code.size(); i++) {
            Stage stage = i < kept.size() ? kept.get(i) : prepare(block, start);
            TimedRegion timed = stage.timed;
            issuing += timed.issueCycles;
            multiplying += timed.pipelineCycles;
            if (stage.deadlines == null) {
                now += timed.issue[0];
                timed.region.append(0, out);
            } else {
                new Play(timed, stage.deadlines, limits).run(out);
            }
            start = timed.region.end();
        }
        return new Schedule(out, Math.max(issuing, multiplying), stalled, wantsRegisters);
    }

    private Stage prepare(MachineBlock block, int start) {
        pressure.measure(block);
        TimedRegion timed = new TimedRegion(regions.build(block.code, start, MOST_NODES), latencies);
        Stage stage = new Stage(timed, timed.region.size == 1 ? null : new Deadlines(timed, latencies));
        if (stage.deadlines != null) {
            timed.noteBorders(regions.values);
        }
        if (keepsStages) {
            stages.get(block.index).add(stage);
        }
        return stage;
    }

    /** The scheduling of one region. */
    private final class Play {
        private final TimedRegion timed;
        private final Region region;
        private final Deadlines deadlines;
        private final Limits limits;
        private final Headroom headroom;
        private final int[] byRank;
        private final int[] rank;
        /** The ranks of the nodes whose predecessors have all been issued. */
        private final BitSet ready;

        private final int[] blockers;
        /** By node: when its sources are there; once it is issued, when that was. */
        private final int[] earliest;
        /** By node: it has no room until the first node that is left is this one. */
        private final int[] roomFrom;
        /** The kinds of work that a hint wants between matrix instructions. */
        private int interleaved;

        private Timing lastIssued = Timing.HINT;
        private int farDwordsLeft;

        Play(TimedRegion timed, Deadlines deadlines, Limits limits) {
            this.timed = timed;
            this.deadlines = deadlines;
            this.limits = limits;
            region = timed.region;
            headroom = new Headroom(region, banks);
            byRank = deadlines.byRank;
            rank = deadlines.rank;
            ready = new BitSet(region.size);
            blockers = new int[region.size];
            earliest = new int[region.size];
            roomFrom = new int[region.size];
            int[] starts = region.edges.starts(false);
            for (int node = 0; node < region.size; node++) {
                farDwordsLeft += loadedDwords(node);
                blockers[node] = starts[node + 1] - starts[node];
                if (blockers[node] == 0) {
                    ready.set(rank[node]);
                }
                SchedulingHint hint = hasHints ? region.main(node).hint : null;
                interleaved |= hint != null && hint.kind() == SchedulingHint.Kind.INTERLEAVE ? hint.mask() : 0;
            }
            for (int i = 0; i < timed.inputs.size(); i += 2) {
                int node = timed.inputs.get(i + 1);
                earliest[node] = Math.max(earliest[node], arrivals[timed.inputs.get(i)]);
            }
        }

        void run(ArrayList<MachineInstruction> out) {
            while (headroom.first < region.size) {
                int node = lastIssued == Timing.MATRIX && interleaved != 0 ? pick(interleaved) : -1;
                node = node >= 0 ? node : pick(0);
                issue(node);
                region.append(node, out);
            }
            for (int i = 0; i < timed.outputs.size(); i += 2) {
                int node = timed.outputs.get(i + 1);
                arrivals[timed.outputs.get(i)] = earliest[node] + latencies.ofResult(timed, node);
            }
        }

        /** With a mask, only a node of those kinds that can start at once, or else -1. */
        private int pick(int mask) {
            int first = headroom.first;
            int best = mask == 0 ? first : -1;
            int soonest = mask == 0 ? startOf(first) : now + 1;
            int left = MOST_CANDIDATES;
            for (int at = ready.nextSetBit(0); at >= 0 && left > 0; at = ready.nextSetBit(at + 1)) {
                int node = byRank[at];
                if (soonest == now && at >= rank[best]) {
                    break;
                }
                left--;
                if (roomFrom[node] > first
                        || mask != 0 && !Work.of(region.main(node)).isIn(mask)) {
                    continue;
                }
                int start = startOf(node);
                if ((start < soonest || start == soonest && best >= 0 && at < rank[best]) && hasRoom(node)) {
                    best = node;
                    soonest = start;
                }
            }
            return best;
        }

        private int startOf(int node) {
            int start = Math.max(now, earliest[node]);
            int drains = timed.drains[node];
            if (drains != 0) {
                start = (drains & WaitRequest.VECTOR_LOADS) != 0 ? Math.max(start, loadsDoneAt) : start;
                return (drains & WaitRequest.LDS) != 0 ? Math.max(start, ldsDoneAt) : start;
            }
            return timed.matrixCycles[node] > 0 ? Math.max(start, matrixFreeAt) : start;
        }

        private int loadedDwords(int node) {
            return timed.timing[node] == Timing.VECTOR_MEMORY
                    ? region.lives.defined[Bank.COUNT * node + Bank.VECTOR.ordinal()]
                    : 0;
        }

        private boolean hasRoom(int node) {
            boolean isUrgent = deadlines.due[node] < deadlines.due[headroom.first];
            boolean isFar = timed.timing[node] == Timing.VECTOR_MEMORY;
            boolean pays = isUrgent && (deadlines.servesLoad[node] || timed.timing[node] == Timing.MATRIX);
            int[] limit = !pays ? limits.forFillers : isFar ? limits.forFarLoads : limits.forUrgentWork;
            // Loads from memory go in runs, which share cache lines, and not one by one as registers come free.
            int forRun = isFar && lastIssued != Timing.VECTOR_MEMORY
                    ? Math.min(shortestRun, farDwordsLeft) - loadedDwords(node)
                    : 0;
            roomFrom[node] = 1 + headroom.obstacle(node, limit, loadedDwords(node) == 0 ? 0 : Math.max(0, forRun));
            wantsRegisters |= pays && roomFrom[node] > 0;
            return roomFrom[node] == 0;
        }

        private void issue(int node) {
            int start = startOf(node);
            Timing timing = timed.timing[node];
            earliest[node] = start;
            int stall = Math.max(0, start - Math.max(now, matrixFreeAt));
            stalled += stall > latencies.of(Timing.LDS) ? Deadlines.SAFETY_FACTOR * stall : stall;
            now = start + timed.issue[node];
            if (timing == Timing.MATRIX) {
                matrixFreeAt = start + timed.matrixCycles[node];
            } else if (timing == Timing.LDS) {
                ldsDoneAt = start + latencies.of(timing);
            } else if (timing == Timing.VECTOR_MEMORY && Work.of(region.main(node)) == Work.VECTOR_READ) {
                loadsDoneAt = start + latencies.of(timing);
            }
            lastIssued = timing;
            farDwordsLeft -= loadedDwords(node);
            ready.clear(rank[node]);
            headroom.place(node);
            int[] starts = region.edges.starts(true);
            int[] edges = region.edges.all(true);
            for (int i = starts[node]; i < starts[node + 1]; i++) {
                int follower = Edges.node(edges[i]);
                earliest[follower] = Math.max(earliest[follower], start + timed.edgeCycles[i]);
                if (--blockers[follower] == 0) {
                    ready.set(rank[follower]);
                }
            }
        }
    }
}
