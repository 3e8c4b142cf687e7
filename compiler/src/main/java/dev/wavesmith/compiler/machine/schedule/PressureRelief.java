package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Where a block needs very many VGPRs, tries putting off what takes registers until its result is wanted. Generated
 * code often loads all its inputs first, or works through a long vector one operation at a time. The order with the
 * lowest peak is kept.
 */
public final class PressureRelief {
    /** Below this, registers cost too few waves to be worth a worse overlap of loads. */
    private static final int HIGH_PRESSURE = 128;

    private static final int LEAST_GAIN = 8;
    private static final int MOST_WAITING_LOADS = 512;

    private final Registers registers;
    private final Pressure pressure;
    private final Region region;
    /** By register: the last instruction of the block that uses it; whether its definition is put off. */
    private final int[] lastUse;

    private final boolean[] isPutOff;
    private final IntList waitingLoads = new IntList();
    private final IntList path = new IntList();

    private List<MachineInstruction> code = List.of();
    private ArrayList<MachineInstruction> out = new ArrayList<>();
    private boolean[] placed = {};
    /** The bundles that each one needs, side by side, and how far through its own each has got. */
    private int[] needs = {};

    private int[] firstNeed = {};
    private int[] nextNeed = {};

    private PressureRelief(Procedure procedure, Machine machine, Pressure pressure) {
        this.pressure = pressure;
        registers = procedure.registers;
        region = new Region(registers, new Latencies(machine), false);
        lastUse = new int[registers.count()];
        isPutOff = new boolean[registers.count()];
    }

    public static void run(Procedure procedure, Machine machine, Pressure pressure) {
        int tolerated = Math.min(HIGH_PRESSURE, pressure.budget - LEAST_GAIN);
        if (pressure.peak() <= tolerated) {
            return;
        }
        PressureRelief relief = new PressureRelief(procedure, machine, pressure);
        for (MachineBlock block : procedure.blocks) {
            if (pressure.peak(block) - LEAST_GAIN > pressure.liveOut(block).size()
                    && pressure.peak(block) > tolerated) {
                relief.relieve(block, tolerated);
            }
        }
    }

    private void relieve(MachineBlock block, int tolerated) {
        ArrayList<MachineInstruction> best = block.code;
        int lowest = pressure.peak(block);
        code = best;
        findLastUses(block);
        for (int attempt = 0; attempt < 2 && lowest > tolerated; attempt++) {
            out = new ArrayList<>(code.size());
            for (int start = 0; start < code.size(); start = region.starts[region.size]) {
                region.build(code, start, Region.end(code, start));
                reorder(attempt == 1);
            }
            block.code = out;
            pressure.measure(block);
            if (pressure.peak(block) <= lowest - LEAST_GAIN) {
                lowest = pressure.peak(block);
                best = out;
            }
        }
        block.code = best;
        pressure.measure(block);
    }

    private void findLastUses(MachineBlock block) {
        for (int at = 0; at < code.size(); at++) {
            for (int use : code.get(at).uses) {
                if (use >= 0) {
                    lastUse[use] = at;
                }
            }
        }
        IntList liveOut = pressure.liveOut(block);
        for (int i = 0; i < liveOut.size(); i++) {
            lastUse[liveOut.get(i)] = Integer.MAX_VALUE;
        }
    }

    /** With {@code wholeChains}, what only frees registers that have been put off is put off too. */
    private void reorder(boolean wholeChains) {
        invertEdges();
        placed = new boolean[region.size];
        waitingLoads.clear();
        for (int bundle = 0; bundle < region.size; bundle++) {
            MachineInstruction instruction = code.get(region.starts[bundle]);
            boolean isAlone = region.starts[bundle + 1] == region.starts[bundle] + 1;
            if (isAlone
                    && (instruction.access == null || instruction.isPlainLoad())
                    && growth(instruction, region.starts[bundle], wholeChains) > 0) {
                putOff(instruction, bundle);
            } else {
                placeOverlappingLoads(bundle);
                place(bundle);
            }
        }
        for (int bundle = 0; bundle < region.size; bundle++) {
            place(bundle);
        }
    }

    private void putOff(MachineInstruction instruction, int bundle) {
        for (int def : instruction.defs) {
            isPutOff[def] = true;
        }
        if (instruction.access != null && !instruction.access.invariant) {
            waitingLoads.add(bundle);
        }
    }

    private int growth(MachineInstruction instruction, int at, boolean wholeChains) {
        int growth = 0;
        for (int def : instruction.defs) {
            growth += registers.isIn(Bank.VECTOR, def) ? 1 : 0;
        }
        for (int use : instruction.uses) {
            growth -= registers.isIn(Bank.VECTOR, use) && lastUse[use] == at && !(wholeChains && isPutOff[use]) ? 1 : 0;
        }
        return growth;
    }

    private void placeOverlappingLoads(int bundle) {
        for (int at = region.starts[bundle]; at < region.starts[bundle + 1]; at++) {
            Access store = code.get(at).isPlainLoad() ? null : code.get(at).access;
            if (store == null) {
                continue;
            }
            boolean areTooMany = waitingLoads.size() > MOST_WAITING_LOADS;
            int[] waiting = waitingLoads.toArray();
            waitingLoads.clear();
            for (int load : waiting) {
                if (areTooMany || store.mayOverlap(Objects.requireNonNull(code.get(region.starts[load]).access))) {
                    place(load);
                } else if (!placed[load]) {
                    waitingLoads.add(load);
                }
            }
        }
    }

    private void invertEdges() {
        firstNeed = new int[region.size + 1];
        for (int bundle = 0; bundle < region.size; bundle++) {
            firstNeed[bundle + 1] = firstNeed[bundle] + region.predecessors[bundle];
        }
        needs = new int[firstNeed[region.size]];
        nextNeed = firstNeed.clone();
        for (int bundle = 0; bundle < region.size; bundle++) {
            for (int edge = region.firstEdge[bundle]; edge >= 0; edge = region.edges.get(edge + 2)) {
                needs[nextNeed[region.edges.get(edge)]++] = bundle;
            }
        }
        int[] depths = new int[region.size];
        for (int bundle = 0; bundle < region.size; bundle++) {
            int last = firstNeed[bundle + 1] - 1;
            for (int i = firstNeed[bundle]; i <= last; i++) {
                int need = needs[i];

                if (depths[need] > depths[needs[last]]) {
                    needs[i] = needs[last];
                    needs[last] = need;
                }
            }
            depths[bundle] = last < firstNeed[bundle] ? 0 : depths[needs[last]] + 1;
        }
    }

    /** Places what the bundle needs first, the longest chain before the others. */
    private void place(int root) {
        path.add(root);
        while (!path.isEmpty()) {
            int bundle = path.get(path.size() - 1);
            if (!placed[bundle] && nextNeed[bundle] > firstNeed[bundle]) {
                path.add(needs[--nextNeed[bundle]]);
                continue;
            }
            path.removeLast();
            for (int at = region.starts[bundle]; !placed[bundle] && at < region.starts[bundle + 1]; at++) {
                out.add(code.get(at));
                for (int def : code.get(at).defs) {
                    isPutOff[def] = false;
                }
            }
            placed[bundle] = true;
        }
    }
}
