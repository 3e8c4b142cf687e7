package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.VgprBanks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for an order in which the {@link Assigner} fits all groups below a register number. Wide groups first is best
 * for most code. Where that leaves gaps, the largest go first, and whatever then ends up too high goes earlier next time.
 */
final class Packing {
    private static final int MOST_ROUNDS = 3;
    /** What is live all through a loop leaves no gap there if it goes first. */
    private static final float LOOP_FACTOR = 1e6f;

    private static final int PROMOTION = 4;
    /** Further rounds seldom gain more registers than this. */
    private static final int HOPELESS = 6;

    /** How many more registers, that cost no wave, fewer changes of bank are worth. */
    private static final int EXTRA_FOR_BANKS = 32;

    private static final int INDEX_BITS = 26;

    private final Procedure procedure;
    private final Registers registers;

    private final int fileSize;
    private final LiveRanges ranges;
    private final Coalescer coalescer;
    private final List<Group> groups;
    private final Spans spans;
    private final Assigner assigner;
    private @Nullable BankUses bankUses;
    private int wanted;
    private int taken;

    Packing(Procedure procedure, RegisterFile file, LiveRanges ranges) {
        this.procedure = procedure;
        registers = procedure.registers;
        fileSize = file.usable().length();
        this.ranges = ranges;
        coalescer = new Coalescer(procedure, file, ranges);
        groups = coalescer.run();
        spans = new Spans(groups, ranges.positionCount, ranges.callPositions);
        assigner = new Assigner(registers, file, ranges, coalescer, groups, spans);
    }

    /** Gives a place to all that is not spilled, and returns how many registers that takes, which may be more than there are. */
    int run(int wanted) {
        this.wanted = Math.min(wanted, fileSize);
        taken = search();
        if (taken > VgprBanks.SIZE && fileSize > VgprBanks.SIZE) {
            bankUses = new BankUses(procedure, coalescer, groups);
            taken = bankUses.hasLowGroups ? search() : taken;
        }
        return taken;
    }

    /** Assigns again, for fewer changes of bank, if that costs no wave. */
    private void chooseBanks(BankUses uses) {
        int limit = Math.max(taken, Math.min(wanted, taken + EXTRA_FOR_BANKS));
        int[] banks = new int[groups.size()];
        for (int i = 0; i < banks.length; i++) {
            banks[i] = (end(groups.get(i)) - groups.get(i).width()) / VgprBanks.SIZE;
        }
        long fewest = uses.switches(banks);
        int[] best = registers.locations();

        int[] order = widestFirst();
        int kept = (int) groups.stream()
                .filter(group -> isBound(group) || goesEarly(group))
                .count();
        order = BankChoice.reorder(uses, groups, order, kept);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            BankChoice choice = new BankChoice(uses, groups, limit);
            int spread = assigner.run(order, Integer.MAX_VALUE, choice);
            if (spread <= limit) {
                if (uses.switches(choice.banks) < fewest) {
                    return;
                }
                break;
            }
            // What found no room goes first next time.
            IntStream late = Arrays.stream(order, kept, order.length).filter(index -> end(groups.get(index)) > limit);
            order = IntStream.concat(IntStream.concat(Arrays.stream(order, 0, kept), late), Arrays.stream(order))
                    .distinct()
                    .toArray();
        }
        registers.setLocations(best);
    }

    private boolean goesEarly(Group group) {
        return wishesForFixed(group) || group.staysLow;
    }

    /** Accepts the places: hands out spill slots, and adds the copies that tuples need. */
    void commit() {
        if (bankUses != null) {
            chooseBanks(bankUses);
        }
        if (ranges.hasSlots) {
            assignSlots();
        }
        coalescer.insertCopies();
    }

    private void assignSlots() {
        SpillSlots slots = new SpillSlots(spans);
        for (int index : widestFirst()) {
            Group group = groups.get(index);
            if (registers.isSpilled(group.members.get(0))) {
                Interruption.check();
                int[] taken = slots.take(group);
                for (int i = 0; i < group.members.size(); i++) {
                    registers.setLocation(group.members.get(i), taken[coalescer.column(group.members.get(i))]);
                }
            }
        }
    }

    private int search() {
        int fewest = assigner.run(widestFirst(), Integer.MAX_VALUE, null);
        if (fewest <= wanted || ranges.mostLive > wanted) {
            return fewest;
        }
        float[] sizes = new float[groups.size()];
        for (int i = 0; i < sizes.length; i++) {
            Group group = groups.get(i);
            float area = group.area();
            sizes[i] = ranges.entersLoop(group)
                    ? LOOP_FACTOR * area
                    : group.width() * (float) Math.sqrt(area * group.width());
        }
        int[] best = registers.locations();
        int previous = 0;
        for (int round = 0; round < MOST_ROUNDS && fewest > wanted; round++) {
            // An order that is hopeless, and no better than the best, need not be finished.
            int needed = assigner.run(largestFirst(sizes), Math.max(fewest, wanted + HOPELESS + 1), null);
            if (needed < fewest) {
                fewest = needed;
                best = registers.locations();
            }
            if (needed > wanted + HOPELESS || needed == previous) {
                break;
            }
            previous = needed;
            for (int i = 0; i < sizes.length; i++) {
                sizes[i] *= end(groups.get(i)) > wanted ? PROMOTION : 1;
            }
        }
        registers.setLocations(best);
        return fewest;
    }

    private int end(Group group) {
        int member = group.members.get(0);
        return registers.location(member) - coalescer.column(member) + group.width();
    }

    /** Values of one width are taken in dominance order, in which they leave no gaps. */
    private int[] widestFirst() {
        long[] keys = new long[groups.size()];
        for (int i = 0; i < keys.length; i++) {
            Group group = groups.get(i);
            int rank = isBound(group) ? 0 : goesEarly(group) ? 1 : 255 - Math.min(group.width(), 250);
            keys[i] = (long) rank << 55 | (long) group.start() << INDEX_BITS | i;
        }
        return sorted(keys);
    }

    private int[] largestFirst(float[] sizes) {
        long[] keys = new long[groups.size()];
        for (int i = 0; i < keys.length; i++) {
            Group group = groups.get(i);
            long rank = isBound(group)
                    ? group.start()
                    : group.staysLow ? (1L << 30) + group.start() : (1L << 32) - Float.floatToRawIntBits(sizes[i]);
            keys[i] = rank << INDEX_BITS | i;
        }
        return sorted(keys);
    }

    private static int[] sorted(long[] keys) {
        Arrays.sort(keys);
        int[] order = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            order[i] = (int) keys[i] & (1 << INDEX_BITS) - 1;
        }
        return order;
    }

    private boolean isBound(Group group) {
        return registers.isFixed(group.members.get(0)) || registers.isSpilled(group.members.get(0));
    }

    private boolean wishesForFixed(Group group) {
        for (int i = 0; i < group.members.size(); i++) {
            int partner = registers.partner(group.members.get(i));
            if (partner != Registers.NONE && registers.isFixed(partner)) {
                return true;
            }
        }
        return false;
    }
}
