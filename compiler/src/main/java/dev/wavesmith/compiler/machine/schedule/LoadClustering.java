package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.target.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The first half of scheduling. When it comes to a load, it pulls up later loads of the same kind, with the arithmetic that their
 * addresses need, so that their latencies overlap. A budget of registers, within those that the function may have, bounds each cluster.
 */
public final class LoadClustering {
    private static final int LOOK_AHEAD = 320;
    private static final int REGISTER_BUDGET = 32;
    private static final int SMALLEST_BUDGET = 8;
    private static final int MOST_CROSSED = 16;
    private static final int LONGEST_SLICE = 24;

    private final boolean keepsAddresses;
    private final Pressure pressure;

    /** For each register: its last definition in this block, counted over the whole function. */
    private final int[] definedAt;

    private final IntList slice = new IntList();
    private ArrayList<MachineInstruction> code = new ArrayList<>();
    private boolean[] taken = {};
    private int blockStart = 1;
    private int blockBudget;

    private LoadClustering(Procedure procedure, Machine machine, Pressure pressure) {
        this.pressure = pressure;
        keepsAddresses = machine.mayReplayLoads();
        definedAt = new int[procedure.registers.count()];
    }

    public static void run(Procedure procedure, Machine machine, Pressure pressure) {
        LoadClustering scheduler = new LoadClustering(procedure, machine, pressure);
        for (MachineBlock block : procedure.blocks) {
            scheduler.schedule(block);
        }
    }

    private void schedule(MachineBlock block) {
        code = block.code;
        int loads = 0;
        for (int i = 0; i < code.size(); i++) {
            loads += code.get(i).isPlainLoad() ? 1 : 0;
            for (int def : code.get(i).defs) {
                definedAt[def] = blockStart + i;
            }
        }
        if (loads > 1) {
            blockBudget = Math.min(REGISTER_BUDGET, Math.max(SMALLEST_BUDGET, pressure.budget - pressure.peak(block)));
            taken = new boolean[code.size()];
            block.code = new ArrayList<>(code.size());
            for (int i = 0; i < code.size(); i++) {
                if (!taken[i] && code.get(i).isPlainLoad()) {
                    cluster(i, block.code);
                } else if (!taken[i]) {
                    block.code.add(code.get(i));
                }
            }
            pressure.measure(block);
        }
        blockStart += code.size();
    }

    private void cluster(int first, List<MachineInstruction> out) {
        MachineInstruction leader = code.get(first);
        List<MachineInstruction> loads = new ArrayList<>(List.of(leader));
        List<Access> stores = new ArrayList<>(0);
        IntList members = new IntList();
        int budget = blockBudget - leader.defs.length;
        for (int i = first + 1; i < Math.min(code.size(), first + LOOK_AHEAD) && !code.get(i).isBarrier; i++) {
            MachineInstruction candidate = code.get(i);
            Access access = candidate.access;
            if (access == null || taken[i]) {
                continue;
            }
            if (!candidate.isPlainLoad()) {
                stores.add(access);
                if (stores.size() > MOST_CROSSED) {
                    break;
                }
            } else if (candidate.hardware().opcode().encoding()
                            == leader.hardware().opcode().encoding()
                    && !overlapsAny(access, stores)
                    && findSlice(first, i)) {
                budget -= candidate.defs.length + Math.min(slice.size(), 2);
                if (budget < 0) {
                    break;
                }
                takeSlice(out);
                loads.add(candidate);
                members.add(i);
            }
        }
        for (int i = 0; i < members.size(); i++) {
            taken[members.get(i)] = true;
        }
        if (keepsAddresses && loads.size() > 1 && Objects.requireNonNull(leader.access).space != Access.Space.LDS) {
            keepAddresses(loads);
        }
        out.addAll(loads);
    }

    private static boolean overlapsAny(Access load, List<Access> stores) {
        for (Access store : stores) {
            if (load.mayOverlap(store)) {
                return true;
            }
        }
        return false;
    }

    /** Collects what must move up with a load, and says whether all of it may. */
    private boolean findSlice(int first, int load) {
        slice.clear();
        if (!addSources(first, load)) {
            return false;
        }
        for (int next = 0; next < slice.size(); next++) {
            int at = slice.get(next);
            if (code.get(at).access != null || slice.size() > LONGEST_SLICE || !addSources(first, at)) {
                return false;
            }
            if (code.get(at).readsScc()) {
                addToSlice(at - 1);
            }
            if (code.get(at + 1).readsScc()) {
                addToSlice(at + 1);
            }
        }
        return true;
    }

    private boolean addSources(int first, int user) {
        for (int use : code.get(user).uses) {
            int at = use < 0 ? -1 : definedAt[use] - blockStart;
            // A phi's next value is defined in this block too, by the copy that ends it.
            boolean isPhi = at >= user && code.get(at).kind == MachineInstruction.Kind.PHI_COPY;
            if (at >= user && !isPhi) {
                return false;
            }
            if (at >= first && !isPhi && !taken[at]) {
                addToSlice(at);
            }
        }
        return true;
    }

    private void addToSlice(int at) {
        for (int i = 0; i < slice.size(); i++) {
            if (slice.get(i) == at) {
                return;
            }
        }
        slice.add(at);
    }

    private void takeSlice(List<MachineInstruction> out) {
        int[] order = slice.toArray();
        Arrays.sort(order);
        for (int at : order) {
            taken[at] = true;
            out.add(code.get(at));
        }
    }

    /** A page fault replays the whole run, so no load of it may overwrite any of its addresses. */
    private static void keepAddresses(List<MachineInstruction> loads) {
        IntList addresses = new IntList();
        MachineInstruction last = loads.get(loads.size() - 1);
        for (int i = loads.size() - 1; i >= 0; i--) {
            for (int use : loads.get(i).uses) {
                addresses.add(use);
            }
        }
        last.uses = addresses.toArray();
        last.writesEarly = true;
    }
}
