package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.memory.LdsDwords;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts a stretch's loads from LDS by their address registers, as those are before or after it. The loads can then stay
 * fused with their arithmetic, where no observer sees them.
 */
final class LdsLoads {
    /** For a stretch that has no such loads, or one whose address neither end shows. */
    static final LdsLoads NONE = new LdsLoads(List.of());

    private static final Set<Key> WRITE_ANY_VGPR =
            EnumSet.of(Key.V_MOVRELD_B32, Key.V_MOVRELSD_B32, Key.V_MOVRELSD_2_B32, Key.V_SWAPREL_B32);

    private record Load(LdsDwords operation, Tally tally) {}

    /** Loads that differ only in their offsets, and so have the same conflicts. */
    private static final class Group {
        final int register;
        final boolean atEnd;
        final Access access;
        final List<Load> loads = new ArrayList<>();
        final BankConflicts.Memo memo = new BankConflicts.Memo();
        int reach;

        Group(LdsDwords first, boolean atEnd) {
            this.register = first.address;
            this.atEnd = atEnd;
            this.access = new Access(Access.Kind.LOAD, 4 * first.dwordsEach, false);
        }
    }

    private final List<Group> groups;

    private LdsLoads(List<Group> groups) {
        this.groups = groups;
    }

    static LdsLoads of(List<Step> steps, Wave wave, Function<Step, Tally> tallies) {
        Map<List<Object>, Group> groups = new LinkedHashMap<>();
        boolean changedExec = false;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.operation() instanceof LdsDwords load && !load.stores) {
                boolean atEnd = writes(steps.subList(0, i), wave, load.address);
                if (changedExec || (atEnd && writes(steps.subList(i, steps.size()), wave, load.address))) {
                    return NONE;
                }
                Group group = groups.computeIfAbsent(
                        List.of(load.address, atEnd, load.dwordsEach), unused -> new Group(load, atEnd));
                group.loads.add(new Load(load, tallies.apply(step)));
                group.reach = Math.max(group.reach, load.reach());
            } else if (isInTheWay(step.instruction())) {
                return NONE;
            }
            changedExec |= step.writesExec();
        }
        return groups.isEmpty() ? NONE : new LdsLoads(List.copyOf(groups.values()));
    }

    private static boolean isInTheWay(@Nullable Instruction instruction) {
        if (instruction == null) {
            return true;
        }
        Opcode opcode = instruction.opcode();
        return WRITE_ANY_VGPR.contains(opcode.key())
                || opcode.encoding() == Encoding.FLAT
                || (opcode.unit() == Unit.LDS && opcode.is(Trait.LOAD));
    }

    /** An AGPR and a VGPR may be one register, so it compares their rows. */
    private static boolean writes(List<Step> steps, Wave wave, int register) {
        for (Step step : steps) {
            for (int entry : step.registers()) {
                int code = entry & Step.CODE_MASK;
                if ((entry & Step.WRITTEN) != 0
                        && Operands.isVector(code)
                        && wave.vector[code] == wave.vector[register]) {
                    return true;
                }
            }
        }
        return false;
    }

    /** {@code lanes} were active when the stretch began. */
    void count(Wave wave, long lanes, boolean atEnd, BankConflicts banks) {
        for (Group group : groups) {
            if (group.atEnd != atEnd || lanes == 0) {
                continue;
            }
            int[] addresses = wave.vector[group.register];
            if (!areWithin(addresses, wave.group.lds.size - group.reach)) {
                countEach(group, addresses, lanes, wave.group.lds.size, banks);
                continue;
            }
            long conflicts = banks.of(group.access, addresses, lanes, group.memo);
            for (Load load : group.loads) {
                int dwords = load.operation.dwords();
                load.tally.add(Measure.LDS_READ, 4L * dwords * Long.bitCount(lanes));
                load.tally.add(
                        Measure.LDS_BANK_CONFLICTS, dwords == load.operation.dwordsEach ? conflicts : 2 * conflicts);
            }
        }
    }

    private static boolean areWithin(int[] addresses, int last) {
        int signs = 0;
        for (int address : addresses) {
            signs |= address | (last - address);
        }
        return signs >= 0;
    }

    /** Lanes that are out of range make no access. */
    private static void countEach(Group group, int[] addresses, long lanes, int ldsSize, BankConflicts banks) {
        int[] offsets = new int[addresses.length];
        for (Load load : group.loads) {
            for (int dword = 0; dword < load.operation.dwords(); dword += load.operation.dwordsEach) {
                long inside = 0;
                for (int lane = 0; lane < offsets.length; lane++) {
                    offsets[lane] = addresses[lane] + 4 * load.operation.distance(dword);
                    inside |= offsets[lane] >= 0 && offsets[lane] <= ldsSize - group.access.size()
                            ? lanes & 1L << lane
                            : 0;
                }
                if (inside != 0) {
                    load.tally.add(Measure.LDS_READ, (long) group.access.size() * Long.bitCount(inside));
                    load.tally.add(Measure.LDS_BANK_CONFLICTS, banks.of(group.access, offsets, inside, group.memo));
                }
            }
        }
    }
}
