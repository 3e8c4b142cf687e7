package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.machine.Registers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Gives each group the lowest registers that are free throughout its life. Groups that are bound to a register go
 * first, then the wide ones, and the rest in dominance order, in which SSA values leave no gaps.
 */
final class Assigner {
    private final Registers registers;
    private final RegisterFile file;
    private final Coalescer coalescer;
    private final Occupancy inRegisters;
    private final SpillSlots slots;
    private final boolean[] usable;
    /** By register: the first stretch of the life that it was last given to, which rules most registers out quickly. */
    private final int[] takenFrom;

    private final int[] takenUntil;

    Assigner(Registers registers, RegisterFile file, LiveRanges ranges, Coalescer coalescer) {
        this.registers = registers;
        this.file = file;
        this.coalescer = coalescer;
        inRegisters = new Occupancy(ranges.positionCount);
        slots = new SpillSlots(ranges.positionCount);
        usable = new boolean[file.usable().length()];
        takenFrom = new int[usable.length];
        takenUntil = new int[usable.length];
        for (int number = 0; number < usable.length; number++) {
            usable[number] = file.usable().get(number);
        }
        for (int i = 0; i < ranges.calls.size(); i++) {
            BitSet clobbers = Objects.requireNonNull(ranges.calls.get(i).clobbers);
            int position = ranges.callPositions.get(i);
            for (int number = 0; number < usable.length; number++) {
                if (clobbers.get(file.firstCode() + number)) {
                    inRegisters.take(number, position, position + 1);
                }
            }
        }
    }

    /** Says whether every group found room. */
    boolean run(List<Group> groups) {
        long[] order = new long[groups.size()];
        for (int i = 0; i < order.length; i++) {
            Group group = groups.get(i);
            order[i] = (long) rank(group) << 55 | (long) group.start() << 26 | i;
            for (int member = 0; member < group.members.size(); member++) {
                if (!registers.isFixed(group.members.get(member))) {
                    registers.setLocation(group.members.get(member), Registers.NONE);
                }
            }
        }
        Arrays.sort(order);
        for (long key : order) {
            Interruption.check();
            Group group = groups.get((int) key & (1 << 26) - 1);
            int first = group.members.get(0);
            if (registers.isFixed(first)) {
                inRegisters.take(registers.location(first), group.column(0));
            } else if (registers.isSpilled(first)) {
                place(group, slots.take(group.column(0)));
            } else {
                int number = find(group);
                if (number < 0) {
                    return false;
                }
                for (int i = 0; i < group.width(); i++) {
                    take(number + i, group.column(i));
                }
                place(group, number);
            }
        }
        return true;
    }

    private void take(int number, int[] segments) {
        inRegisters.take(number, segments);
        if (segments.length > 0) {
            takenFrom[number] = segments[0];
            takenUntil[number] = segments[1];
        }
    }

    private int rank(Group group) {
        if (registers.isFixed(group.members.get(0)) || registers.isSpilled(group.members.get(0))) {
            return 0;
        }
        for (int i = 0; i < group.members.size(); i++) {
            int partner = registers.partner(group.members.get(i));
            if (partner != Registers.NONE && registers.isFixed(partner)) {
                return 1;
            }
        }
        return 255 - Math.min(group.width(), 250);
    }

    private int find(Group group) {
        for (int i = 0; i < group.members.size(); i++) {
            int member = group.members.get(i);
            int partner = registers.partner(member);
            int wished = partner != Registers.NONE && !registers.isSpilled(partner)
                    ? registers.location(partner)
                    : registers.prefersVcc(member) ? file.vcc() : Registers.NONE;
            if (wished != Registers.NONE && fits(group, wished - coalescer.column(member))) {
                return wished - coalescer.column(member);
            }
        }
        int[] first = group.column(0);
        int from = first.length == 0 ? 0 : first[0];
        int until = first.length == 0 ? 0 : first[1];
        for (int number = group.residue; number < usable.length; number += group.alignment) {
            if ((takenUntil[number] <= from || until <= takenFrom[number]) && fits(group, number)) {
                return number;
            }
        }
        return -1;
    }

    private boolean fits(Group group, int number) {
        int end = number + group.width();
        boolean straddlesVcc = number < file.vcc() && end > file.vcc();
        if (number < 0 || end > usable.length || (number & group.alignment - 1) != group.residue || straddlesVcc) {
            return false;
        }
        for (int i = 0; i < group.width(); i++) {
            if (!usable[number + i] || !inRegisters.isFree(number + i, group.column(i))) {
                return false;
            }
        }
        return true;
    }

    private void place(Group group, int number) {
        for (int i = 0; i < group.members.size(); i++) {
            int member = group.members.get(i);
            registers.setLocation(member, number + coalescer.column(member));
        }
    }
}
