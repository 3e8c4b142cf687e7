package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.VgprBanks;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Gives each group in turn the lowest registers that are free throughout its life. */
final class Assigner {
    /** How many registers it imagines past the end of the file, to show which groups did not fit. */
    private static final int OVERFLOW = 64;

    /** A fixed register may be past those that are usable, but not past this. */
    private static final int MOST_PLACES = VgprBanks.SIZE + OVERFLOW;

    private final Registers registers;
    private final RegisterFile file;
    private final LiveRanges ranges;
    private final Coalescer coalescer;
    private final Occupancy inRegisters;

    private final boolean[] usable;

    Assigner(Registers registers, RegisterFile file, LiveRanges ranges, Coalescer coalescer) {
        this.registers = registers;
        this.file = file;
        this.ranges = ranges;
        this.coalescer = coalescer;

        usable = new boolean[file.usable().length() + OVERFLOW];
        inRegisters = new Occupancy(ranges.positionCount, Math.max(usable.length, MOST_PLACES));
        for (int number = 0; number < usable.length; number++) {
            usable[number] =
                    file.usable().get(number) || number >= file.usable().length();
        }
    }

    /** Leaves nothing taken but what calls overwrite. */
    private void clear() {
        inRegisters.clear();

        for (int i = 0; i < ranges.calls.size(); i++) {
            BitSet clobbers = Objects.requireNonNull(ranges.calls.get(i).clobbers);
            int position = ranges.callPositions.get(i);
            for (int number = 0; number < file.usable().length(); number++) {
                if (clobbers.get(file.firstCode() + number)) {
                    inRegisters.take(number, position, position + 1);
                }
            }
        }
    }

    /** Returns one more than the highest register number that it took. It goes past the file's end if it must. */
    int run(List<Group> groups, int[] order) {
        clear();
        for (Group group : groups) {
            for (int member = 0; member < group.members.size(); member++) {
                if (!registers.isFixed(group.members.get(member))) {
                    registers.setLocation(group.members.get(member), Registers.NONE);
                }
            }
        }
        int end = 0;
        for (int index : order) {
            Interruption.check();
            Group group = groups.get(index);
            int first = group.members.get(0);
            if (registers.isFixed(first)) {
                inRegisters.take(registers.location(first), group.column(0));
            } else if (!registers.isSpilled(first)) {
                int number = find(group);
                if (number < 0) {
                    return usable.length;
                }
                end = Math.max(end, number + group.width());
                for (int i = 0; i < group.width(); i++) {
                    inRegisters.take(number + i, group.column(i));
                }
                place(group, number);
            }
        }
        return end;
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
        int step = group.alignment;
        int number = inRegisters.nextCandidate(group.residue, step, first);
        while (number < usable.length && !fits(group, number)) {
            number = inRegisters.nextCandidate(number + step, step, first);
        }
        return number < usable.length ? number : -1;
    }

    private boolean fits(Group group, int number) {
        int end = number + group.width();
        boolean straddlesVcc = number < file.vcc() && end > file.vcc();
        if (number < 0
                || end > (group.staysLow ? VgprBanks.SIZE : usable.length)
                || (number & group.alignment - 1) != group.residue
                || straddlesVcc) {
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
