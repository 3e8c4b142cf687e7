package dev.wavesmith.compiler.select;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.ssa.Access;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;

/**
 * The second half of scheduling. It looks a short way ahead for the instruction that can start soonest,
 * and among those for the one that the longest chain waits on. What runs early may keep only a few more registers live than the original
 * order would. Instructions that must stay adjacent move as a bundle.
 */
public final class LatencyHiding {
    private static final int WINDOW = 64;
    private static final int EXTRA_REGISTERS = 6;

    /** In issue slots, roughly. Only their order of magnitude matters. */
    private static final int VECTOR_MEMORY = 200;

    private static final int LDS_OR_SCALAR_MEMORY = 30;
    private static final int MATRIX = 16;

    private final Registers registers;
    private final int vectorLatency;
    private final int transcendentalLatency;
    private final int maskLatency;

    /** By register: definitions in this region that are still to be placed, uses anywhere, and when it is ready. */
    private final int[] pendingDefs;

    private final int[] pendingUses;
    private final int[] readyAt;
    private final ArrayList<MachineInstruction> passedAccesses = new ArrayList<>();
    private ArrayList<MachineInstruction> code = new ArrayList<>();

    /** By first instruction: the end of its bundle, the next bundle still to be placed, and the registers that it took early. */
    private int[] bundleEnd = {};

    private int[] nextBundle = {};
    private int[] borrowed = {};

    /** The longest chain of latencies to the region's end: from each instruction, and from each register. */
    private int[] heights = {};

    private final int[] heightOfUses;
    private int debt;
    private int now;

    private LatencyHiding(Procedure procedure, Machine machine) {
        registers = procedure.registers;
        // GCN issues so slowly that arithmetic never waits, except where CDNA 3 asks for wait states.
        boolean isRdna = machine.isAtLeast(Generation.GFX10);
        vectorLatency = !isRdna ? 1 : machine.target().waveSize() == 32 ? 5 : 3;
        transcendentalLatency = isRdna ? 10 : machine.has(Feature.GFX940_INSTS) ? 2 : 1;
        maskLatency = machine.has(Feature.GFX940_INSTS) ? 3 : vectorLatency;
        pendingDefs = new int[registers.count()];
        pendingUses = new int[registers.count()];
        readyAt = new int[registers.count()];
        heightOfUses = new int[registers.count()];
    }

    public static void run(Procedure procedure, Machine machine) {
        LatencyHiding scheduler = new LatencyHiding(procedure, machine);
        for (MachineBlock block : procedure.blocks) {
            for (int i = 0; i < block.code.size(); i++) {
                count(scheduler.pendingUses, block.code.get(i).uses, 1);
            }
        }
        for (MachineBlock block : procedure.blocks) {
            scheduler.schedule(block);
        }
    }

    private static void count(int[] counts, int[] registers, int step) {
        for (int register : registers) {
            if (register >= 0) {
                counts[register] += step;
            }
        }
    }

    private void schedule(MachineBlock block) {
        code = block.code;
        block.code = new ArrayList<>(code.size());
        if (bundleEnd.length <= code.size()) {
            bundleEnd = new int[code.size() + 1];
            nextBundle = new int[code.size() + 1];
            borrowed = new int[code.size() + 1];
            heights = new int[code.size() + 1];
        }
        for (int start = 0; start < code.size(); ) {
            int end = start + 1;
            while (!code.get(start).isBarrier && end < code.size() && !code.get(end).isBarrier) {
                end++;
            }
            scheduleRegion(start, end, block.code);
            start = end;
        }
    }

    private boolean continuesBundle(int at) {
        MachineInstruction instruction = code.get(at);
        MachineInstruction previous = code.get(at - 1);
        return instruction.readsScc()
                || previous.isCopy() && previous.defs.length > 0 && registers.isFixed(previous.defs[0])
                || instruction.isPlainLoad()
                        && previous.isPlainLoad()
                        && instruction.hardware().opcode().encoding()
                                == previous.hardware().opcode().encoding();
    }

    private void scheduleRegion(int start, int end, ArrayList<MachineInstruction> out) {
        for (int at = end - 1, following = end; at >= start; at--) {
            count(pendingDefs, code.get(at).defs, 1);
            borrowed[at] = 0;
            heights[at] = measure(code.get(at));
            if (at == start || !continuesBundle(at)) {
                bundleEnd[at] = following;
                nextBundle[at] = following;
                following = at;
            }
        }
        debt = 0;
        for (int first = start; first < end; ) {
            int before = pick(first, end);
            int chosen = before < 0 ? first : nextBundle[before];
            if (before >= 0) {
                borrowed[chosen] = growth(chosen);
                debt += borrowed[chosen];
                nextBundle[before] = nextBundle[chosen];
            } else {
                // What had run early is no longer early once the original order has caught up with it.
                for (int at = first; at < nextBundle[chosen]; at++) {
                    debt -= borrowed[at];
                }
                first = nextBundle[chosen];
            }
            place(chosen, out);
        }
    }

    private int measure(MachineInstruction instruction) {
        int height = 0;
        for (int def : instruction.defs) {
            height = Math.max(height, heightOfUses[def] + latency(instruction, def));
        }
        for (int use : instruction.uses) {
            if (use >= 0) {
                heightOfUses[use] = Math.max(heightOfUses[use], height);
            }
        }
        return height;
    }

    /** The bundle before the one that can start soonest, and of those has the longest chain; or -1 if that is the first. */
    private int pick(int first, int end) {
        int soonest = startOf(first);
        if (soonest <= now && vectorLatency == 1) {
            return -1;
        }
        int tallest = heights[first];
        int best = -1;
        passedAccesses.clear();
        int before = first;
        for (int looked = 0; looked < WINDOW && nextBundle[before] < end; looked++) {
            for (int at = before; at < bundleEnd[before]; at++) {
                if (code.get(at).access != null) {
                    passedAccesses.add(code.get(at));
                }
            }
            int candidate = nextBundle[before];
            int start = soonest > now || heights[candidate] > tallest ? startOf(candidate) : Integer.MAX_VALUE;
            boolean isBetter = start < soonest || start == soonest && heights[candidate] > tallest;
            if (isBetter && mayOvertake(candidate) && debt + growth(candidate) <= EXTRA_REGISTERS) {
                soonest = start;
                tallest = heights[candidate];
                best = before;
            }
            before = candidate;
        }
        return best;
    }

    /** The largest int if one of its sources has not been placed. */
    private int startOf(int bundle) {
        int start = now;
        for (int at = bundle; at < bundleEnd[bundle]; at++) {
            for (int use : code.get(at).uses) {
                if (use >= 0 && pendingDefs[use] > 0 && pendingDefs[use] > definitionsIn(bundle, use)) {
                    return Integer.MAX_VALUE;
                }
                start = use >= 0 ? Math.max(start, readyAt[use]) : start;
            }
        }
        return start;
    }

    private int definitionsIn(int bundle, int register) {
        int count = 0;
        for (int at = bundle; at < bundleEnd[bundle]; at++) {
            for (int def : code.get(at).defs) {
                count += def == register ? 1 : 0;
            }
        }
        return count;
    }

    private boolean mayOvertake(int bundle) {
        for (int at = bundle; at < bundleEnd[bundle]; at++) {
            MachineInstruction instruction = code.get(at);
            Access access = instruction.access;
            for (int i = 0; access != null && i < passedAccesses.size(); i++) {
                Access passed = passedAccesses.get(i).access;
                if (passed != null
                        && !(instruction.isPlainLoad() && passedAccesses.get(i).isPlainLoad())
                        && access.mayOverlap(passed)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** How many more registers are live after the bundle than before it; never less than none. */
    private int growth(int bundle) {
        int growth = 0;
        for (int at = bundle; at < bundleEnd[bundle]; at++) {
            growth += code.get(at).defs.length;
            for (int use : code.get(at).uses) {
                growth -= use >= 0 && pendingUses[use] == 1 ? 1 : 0;
            }
        }
        return Math.max(0, growth);
    }

    private void place(int bundle, ArrayList<MachineInstruction> out) {
        for (int at = bundle; at < bundleEnd[bundle]; at++) {
            MachineInstruction instruction = code.get(at);
            for (int use : instruction.uses) {
                now = use >= 0 ? Math.max(now, readyAt[use]) : now;
            }
            for (int def : instruction.defs) {
                readyAt[def] = now + latency(instruction, def);
            }
            now++;
            count(pendingDefs, instruction.defs, -1);
            count(pendingUses, instruction.uses, -1);
            out.add(instruction);
        }
    }

    private int latency(MachineInstruction instruction, int def) {
        if (instruction.kind != Kind.PLAIN) {
            return 1;
        }
        Opcode opcode = instruction.hardware().opcode();
        return switch (opcode.unit()) {
            case VMEM -> VECTOR_MEMORY;
            case LDS, SMEM -> LDS_OR_SCALAR_MEMORY;
            case VALU -> {
                if (opcode.is(Trait.MATRIX) || opcode.is(Trait.TRANSCENDENTAL)) {
                    yield opcode.is(Trait.MATRIX) ? MATRIX : transcendentalLatency;
                }
                yield registers.isIn(Bank.SCALAR, def) ? maskLatency : vectorLatency;
            }
            default -> 1;
        };
    }
}
