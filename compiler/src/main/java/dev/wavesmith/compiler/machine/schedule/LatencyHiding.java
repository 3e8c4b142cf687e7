package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Objects;

/**
 * The second half of scheduling: a list scheduler with a window. It takes the bundle that can start soonest, and among
 * those the one that the longest chain waits on. What runs early may use the VGPRs that the function needs elsewhere
 * anyway, and a few more.
 */
public final class LatencyHiding {
    private static final int WINDOW = 96;
    private static final int EXTRA_VGPRS = 4;
    private static final int EXTRA_SGPRS = 8;
    /** Pressure is summed up for stretches of 2 to this power bundles. */
    private static final int STRETCH_SHIFT = 4;

    private final Registers registers;
    private final Pressure pressure;
    private final Latencies latencies;
    private final Region region;
    private final int limit;
    /** By register: its uses in this block that are still to be placed, with one for being live out; when it is ready. */
    private final int[] pendingUses;

    private final int[] readyAt;
    /** By register: the phi whose next value it is, plus one. */
    private final int[] replaces;

    private final int[] ready = new int[WINDOW];
    private int readyCount;

    private ArrayList<MachineInstruction> code = new ArrayList<>();
    /** The live VGPRs before each instruction in the original order. */
    private int[] profile = {};

    private int[] stretchPeaks = {};
    /** By bundle: the soonest that it can start, and the SGPRs that it took early or -1 while it is unplaced. */
    private int[] earliest = {};

    private int[] borrowedSgprs = {};
    /** The first bundle that is still to be placed, and the first that is outside the window. */
    private int first;

    private int windowEnd;
    private int liveVgprs;
    private int owedSgprs;
    private int now;

    private LatencyHiding(Procedure procedure, Machine machine, Pressure pressure) {
        this.pressure = pressure;
        registers = procedure.registers;
        latencies = new Latencies(machine);
        region = new Region(registers, latencies, true);
        limit = Math.min(pressure.peak() + EXTRA_VGPRS, pressure.budget - EXTRA_VGPRS);
        pendingUses = new int[registers.count()];
        readyAt = new int[registers.count()];
        replaces = new int[registers.count()];
        for (MachineBlock block : procedure.blocks) {
            for (int at = block.code.size() - 1; at >= 0 && block.loopDepth > 0 && block.code.get(at).isBarrier; at--) {
                notePhis(block.code.get(at));
            }
        }
    }

    private void notePhis(MachineInstruction copy) {
        for (int i = 0; copy.kind == MachineInstruction.Kind.PHI_COPY && i < copy.uses.length; i++) {
            if (copy.uses[i] >= 0) {
                replaces[copy.uses[i]] = copy.defs[i] + 1;
            }
        }
    }

    public static void run(Procedure procedure, Machine machine, Pressure pressure) {
        LatencyHiding scheduler = new LatencyHiding(procedure, machine, pressure);
        for (MachineBlock block : procedure.blocks) {
            if (block.code.size() > 2) {
                scheduler.schedule(block);
            }
        }
    }

    private void schedule(MachineBlock block) {
        code = block.code;
        profile = pressure.measure(block);
        block.code = new ArrayList<>(code.size());
        countLiveOut(block, 1);
        for (int at = 0; at < code.size(); at++) {
            for (int use : code.get(at).uses) {
                if (use >= 0) {
                    pendingUses[use]++;
                }
            }
        }
        for (int start = 0; start < code.size(); ) {
            int end = Region.end(code, start);
            scheduleRegion(start, end, block.code);
            start = end;
        }
        countLiveOut(block, -1);
    }

    private void countLiveOut(MachineBlock block, int step) {
        IntList liveOut = pressure.liveOut(block);
        for (int i = 0; i < liveOut.size(); i++) {
            pendingUses[liveOut.get(i)] += step;
        }
    }

    private void scheduleRegion(int start, int end, ArrayList<MachineInstruction> out) {
        Interruption.check();
        region.build(code, start, end);
        startRegion();
        while (first < region.size) {
            for (; windowEnd < Math.min(region.size, first + WINDOW); windowEnd++) {
                if (region.predecessors[windowEnd] == 0) {
                    admit(windowEnd);
                }
            }
            int place = pick();
            int chosen = ready[place];
            ready[place] = ready[--readyCount];
            borrowedSgprs[chosen] = chosen == first ? 0 : Math.max(0, growth(chosen, Bank.SCALAR));
            owedSgprs += borrowedSgprs[chosen];
            place(chosen, out);
            // What had run early is no longer early once the original order has caught up with it.
            while (first < region.size && borrowedSgprs[first] >= 0) {
                owedSgprs -= borrowedSgprs[first++];
            }
        }
    }

    private void startRegion() {
        if (earliest.length < region.size) {
            earliest = new int[2 * region.size];
            borrowedSgprs = new int[earliest.length];
            stretchPeaks = new int[(earliest.length >> STRETCH_SHIFT) + 1];
        }
        Arrays.fill(borrowedSgprs, 0, region.size, -1);
        Arrays.fill(stretchPeaks, 0, (region.size >> STRETCH_SHIFT) + 1, 0);
        for (int bundle = 0; bundle < region.size; bundle++) {
            int stretch = bundle >> STRETCH_SHIFT;
            stretchPeaks[stretch] = Math.max(stretchPeaks[stretch], profile[region.starts[bundle + 1]]);
        }
        first = 0;
        windowEnd = 0;
        liveVgprs = profile[region.starts[0]];
    }

    private void admit(int bundle) {
        int start = 0;
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            for (int use : code.get(at).uses) {
                start = use >= 0 ? Math.max(start, readyAt[use]) : start;
            }
        }
        earliest[bundle] = start;
        ready[readyCount++] = bundle;
    }

    /** A place in the ready list, which always holds the first bundle. */
    private int pick() {
        int best = 0;
        while (ready[best] != first) {
            best++;
        }
        int soonest = Math.max(now, earliest[first]);
        boolean onlyLoadsGain = soonest == now && !latencies.arithmeticWaits();
        int[] heights = region.heights;
        for (int place = 0; place < readyCount; place++) {
            int candidate = ready[place];
            if (onlyLoadsGain && !code.get(region.starts[candidate]).isPlainLoad()) {
                continue;
            }
            int start = Math.max(now, earliest[candidate]);
            int lead = heights[candidate] - heights[ready[best]];
            boolean isBetter =
                    start < soonest || start == soonest && (lead > 0 || lead == 0 && candidate < ready[best]);
            if (isBetter && hasRoomFor(candidate) && !outrunsPhi(candidate) && mayOvertake(candidate)) {
                soonest = start;
                best = place;
            }
        }
        return best;
    }

    private boolean hasRoomFor(int bundle) {
        int peakOnTheWay = 0;
        for (int stretch = first >> STRETCH_SHIFT; stretch <= bundle >> STRETCH_SHIFT; stretch++) {
            peakOnTheWay = Math.max(peakOnTheWay, stretchPeaks[stretch]);
        }
        int growth = growth(bundle, Bank.VECTOR);
        int early = liveVgprs - profile[region.starts[first]];
        return (growth <= 0 || peakOnTheWay + early + growth <= limit)
                && (owedSgprs <= EXTRA_SGPRS - 2 || growth(bundle, Bank.SCALAR) <= 0);
    }

    /** A phi's next value can have its register, and needs no copy, only once the present one is dead. */
    private boolean outrunsPhi(int bundle) {
        MachineInstruction instruction = code.get(region.starts[bundle]);
        int phi = instruction.defs.length == 0 || instruction.access != null ? -1 : replaces[instruction.defs[0]] - 1;
        int otherUses = phi < 0 ? 0 : pendingUses[phi];
        for (int use : instruction.uses) {
            otherUses -= use == phi ? 1 : 0;
        }
        return otherUses > 0;
    }

    private boolean mayOvertake(int bundle) {
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            for (int passed = first; code.get(at).access != null && passed < bundle; passed++) {
                if (borrowedSgprs[passed] < 0 && conflicts(code.get(at), passed)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean conflicts(MachineInstruction instruction, int bundle) {
        Access access = Objects.requireNonNull(instruction.access);
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            MachineInstruction other = code.get(at);
            if (other.access != null
                    && !(instruction.isPlainLoad() && other.isPlainLoad())
                    && access.mayOverlap(other.access)) {
                return true;
            }
        }
        return false;
    }

    /** How many more registers are live after the bundle than before it. */
    private int growth(int bundle, Bank bank) {
        int growth = 0;
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            MachineInstruction instruction = code.get(at);
            for (int def : instruction.defs) {
                growth += registers.isIn(bank, def) ? 1 : 0;
            }
            for (int use : instruction.uses) {
                growth -= registers.isIn(bank, use) && --pendingUses[use] == 0 ? 1 : 0;
            }
            for (int use : instruction.uses) {
                if (registers.isIn(bank, use)) {
                    pendingUses[use]++;
                }
            }
        }
        return growth;
    }

    private void place(int bundle, ArrayList<MachineInstruction> out) {
        now = Math.max(now, earliest[bundle]);
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            MachineInstruction instruction = code.get(at);
            for (int use : instruction.uses) {
                liveVgprs -= use >= 0 && --pendingUses[use] == 0 && registers.isIn(Bank.VECTOR, use) ? 1 : 0;
            }
            for (int def : instruction.defs) {
                readyAt[def] = now + region.latencyOf(def);
                liveVgprs += pendingUses[def] > 0 && registers.isIn(Bank.VECTOR, def) ? 1 : 0;
            }
            now++;
            out.add(instruction);
        }
        for (int edge = region.firstEdge[bundle]; edge >= 0; edge = region.edges.get(edge + 2)) {
            int later = region.edges.get(edge);
            if (--region.predecessors[later] == 0 && later < windowEnd) {
                admit(later);
            }
        }
    }
}
