package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.isa.VgprBanks;
import java.util.Arrays;
import java.util.List;

/**
 * What a function's instructions ask of the banks that their VGPRs are in. Some can name only the first bank. For the
 * rest the wave holds a bank for each operand slot, and changing those takes an instruction: so two groups are
 * <em>neighbours</em> where one follows the other in a slot.
 */
final class BankUses {
    static final int NONE = -1;

    private static final int SLOTS = VgprBanks.DESTINATION + 1;
    /** In instructions. */
    private static final int LONG_LIFE = 24;

    private static final int LOOP_SHIFT = 3;
    private static final int DEEPEST_LOOP = 4;

    /** For each instruction with VGPRs: the index of the group in each slot, and how often it is taken to run. */
    private final IntList sequence = new IntList();

    /** By group: pairs of a neighbour's index and how often they meet at one place. */
    final IntList[] neighbours;

    final boolean[] livesLong;
    boolean hasLowGroups;

    BankUses(Procedure procedure, Coalescer coalescer, List<Group> groups) {
        neighbours = new IntList[groups.size()];
        livesLong = new boolean[groups.size()];
        for (int i = 0; i < neighbours.length; i++) {
            Group group = groups.get(i);
            group.index = i;
            livesLong[i] = group.area() > (long) LONG_LIFE * LiveRanges.POSITIONS * group.width();
            neighbours[i] = new IntList(4);
        }
        int[] last = new int[SLOTS];
        int[] own = new int[SLOTS];
        Arrays.fill(last, NONE);
        for (MachineBlock block : procedure.blocks) {
            int weight = 1 << LOOP_SHIFT * Math.min(block.loopDepth, DEEPEST_LOOP);
            for (MachineInstruction instruction : block.code) {
                if (findGroups(instruction, coalescer, own)) {
                    add(own, last, weight);
                }
            }
        }
    }

    private boolean findGroups(MachineInstruction instruction, Coalescer coalescer, int[] bySlot) {
        Arrays.fill(bySlot, NONE);
        boolean found = false;
        for (int operand : instruction.operands) {
            Group group = coalescer.groupOf(instruction, operand);
            if (group == null) {
                continue;
            }
            int slot = instruction.kind == MachineInstruction.Kind.ASSEMBLY
                    ? VgprBanks.NO_SLOT
                    : VgprBanks.slot(instruction.hardware().opcode(), MachineInstruction.role(operand));
            if (slot == VgprBanks.NO_SLOT) {
                group.staysLow = true;
                hasLowGroups = true;
            } else {
                bySlot[slot] = group.index;
                found = true;
            }
        }
        return found;
    }

    private void add(int[] own, int[] last, int weight) {
        for (int slot = 0; slot < SLOTS; slot++) {
            sequence.add(own[slot]);
            if (own[slot] != NONE && last[slot] != NONE && own[slot] != last[slot]) {
                neighbours[own[slot]].add(last[slot]);
                neighbours[own[slot]].add(weight);
                neighbours[last[slot]].add(own[slot]);
                neighbours[last[slot]].add(weight);
            }
            last[slot] = own[slot] != NONE ? own[slot] : last[slot];
        }
        sequence.add(weight);
    }

    /** About how many changes of bank would run. One change sets every slot for as far ahead as it can. */
    long switches(int[] banks) {
        long count = 0;
        int[] setting = new int[SLOTS];
        for (int at = 0; at < sequence.size(); at += SLOTS + 1) {
            boolean changes = false;
            for (int slot = 0; slot < SLOTS; slot++) {
                int group = sequence.get(at + slot);
                changes |= group != NONE && setting[slot] != NONE && setting[slot] != banks[group];
            }
            for (int slot = 0; slot < SLOTS; slot++) {
                int group = sequence.get(at + slot);
                setting[slot] = group != NONE ? banks[group] : changes ? NONE : setting[slot];
            }
            count += changes ? sequence.get(at + SLOTS) : 0;
        }
        return count;
    }
}
