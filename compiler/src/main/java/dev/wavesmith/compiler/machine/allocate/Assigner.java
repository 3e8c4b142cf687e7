package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.VgprBanks;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
    private final List<Group> groups;
    private final Occupancy inRegisters;

    private final boolean[] usable;

    Assigner(
            Registers registers,
            RegisterFile file,
            LiveRanges ranges,
            Coalescer coalescer,
            List<Group> groups,
            Spans spans) {
        this.registers = registers;
        this.file = file;
        this.ranges = ranges;
        this.coalescer = coalescer;
        this.groups = groups;

        usable = new boolean[file.usable().length() + OVERFLOW];
        inRegisters = new Occupancy(spans, Math.max(usable.length, MOST_PLACES));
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
                    inRegisters.takeAt(number, position);
                }
            }
        }
    }

    /**
     * Returns one more than the highest register number that it took. It goes past the file's end if it must, and leaves
     * the rest without places once it has taken {@code tooMany}.
     */
    int run(int[] order, int tooMany, @Nullable BankChoice choice) {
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
                inRegisters.take(group, registers.location(first));
                if (choice != null) {
                    choice.banks[index] = registers.location(first) / VgprBanks.SIZE;
                }
            } else if (!registers.isSpilled(first)) {
                int number = find(group, choice);
                if (number < 0) {
                    return usable.length;
                }
                end = Math.max(end, number + group.width());
                if (end >= tooMany) {
                    return end;
                }
                inRegisters.take(group, number);
                place(group, number);
                if (choice != null) {
                    choice.banks[index] = number / VgprBanks.SIZE;
                }
            }
        }
        return end;
    }

    private int find(Group group, @Nullable BankChoice choice) {
        for (int i = 0; i < group.members.size(); i++) {
            int member = group.members.get(i);
            int partner = registers.partner(member);
            int wished = partner != Registers.NONE && !registers.isSpilled(partner)
                    ? registers.location(partner)
                    : registers.prefersVcc(member) ? file.vcc() : Registers.NONE;
            if (wished != Registers.NONE && obstacle(group, wished - coalescer.column(member)) == 0) {
                return wished - coalescer.column(member);
            }
        }
        if (choice != null) {
            choice.consider(group);
            for (int bank = choice.nextBank(); bank != BankUses.NONE; bank = choice.nextBank()) {
                int number = lowest(group, bank * VgprBanks.SIZE, choice.end(bank, group));
                if (number >= 0) {
                    return number;
                }
            }
        }
        return lowest(group, 0, usable.length);
    }

    private int lowest(Group group, int start, int end) {
        int step = group.alignment;
        int number = inRegisters.nextCandidate(group, start + group.residue, step);
        while (number + group.width() <= end) {
            int distance = obstacle(group, number);
            if (distance == 0) {
                return number;
            }
            number = inRegisters.nextCandidate(group, number + (distance + step - 1 & -step), step);
        }
        return -1;
    }

    /** See {@link Occupancy#obstacle}. */
    private int obstacle(Group group, int number) {
        int end = number + group.width();
        boolean straddlesVcc = number < file.vcc() && end > file.vcc();
        if (number < 0
                || end > (group.staysLow ? VgprBanks.SIZE : usable.length)
                || (number & group.alignment - 1) != group.residue
                || straddlesVcc) {
            return 1;
        }
        for (int i = 0; i < group.width(); i++) {
            if (!usable[number + i]) {
                return i + 1;
            }
        }
        return inRegisters.obstacle(group, number);
    }

    private void place(Group group, int number) {
        for (int i = 0; i < group.members.size(); i++) {
            int member = group.members.get(i);
            registers.setLocation(member, number + coalescer.column(member));
        }
    }
}
