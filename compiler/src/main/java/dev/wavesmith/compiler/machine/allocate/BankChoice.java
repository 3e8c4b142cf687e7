package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.VgprBanks;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Steers one run of the {@link Assigner} towards few changes of bank. Each group asks for the bank that most of its
 * neighbours are in. Those that live long go first, and leave some room in every bank for the others to follow them.
 */
final class BankChoice {

    private static final int ROOM_FOR_SHORT_LIVES = 4;

    private static final int INDEX_BITS = 26;

    private final BankUses uses;

    private final int limit;

    /** By group, once it has its place. */
    final int[] banks;

    private final long[] votes;

    /** It may spread over the registers below {@code limit}. */
    BankChoice(BankUses uses, List<Group> groups, int limit) {
        this.uses = uses;

        this.limit = limit;

        banks = new int[groups.size()];
        Arrays.fill(banks, BankUses.NONE);
        votes = new long[(limit + VgprBanks.SIZE - 1) / VgprBanks.SIZE];
    }

    /**
     * The same groups: the first {@code kept} as they are, then those that live long, then the rest as they start. Each
     * long one is the closest neighbour of those before it, so that what belongs together fills a bank together.
     */
    static int[] reorder(BankUses uses, List<Group> groups, int[] order, int kept) {
        IntList result = new IntList(order.length);
        boolean[] isTaken = new boolean[order.length];
        long[] pull = new long[order.length];
        PriorityQueue<Long> closest = new PriorityQueue<>();
        for (int at = 0; at < order.length; at++) {
            if (at < kept || uses.livesLong[order[at]]) {
                closest.add((long) order[at]);
            }
            while (!closest.isEmpty()) {
                int index = (int) (closest.remove() & (1 << INDEX_BITS) - 1);
                if (isTaken[index]) {
                    continue;
                }
                isTaken[index] = true;
                result.add(index);
                IntList near = uses.neighbours[index];
                for (int i = 0; at >= kept && i < near.size(); i += 2) {
                    int other = near.get(i);
                    if (!isTaken[other]
                            && groups.get(other).width() == groups.get(index).width()
                            && uses.livesLong[other]) {
                        pull[other] += near.get(i + 1);
                        closest.add(-pull[other] << INDEX_BITS | other);
                    }
                }
            }
        }
        Arrays.stream(order)
                .filter(index -> !isTaken[index])
                .mapToLong(index -> (long) groups.get(index).start() << INDEX_BITS | index)
                .sorted()
                .forEach(key -> result.add((int) key & (1 << INDEX_BITS) - 1));
        return result.toArray();
    }

    /** Starts on a group, whose banks {@link #nextBank} then gives in order of preference. */
    void consider(Group group) {
        Arrays.fill(votes, 0);
        IntList near = uses.neighbours[group.index];
        for (int i = 0; i < near.size(); i += 2) {
            int bank = banks[near.get(i)];
            if (bank != BankUses.NONE && bank < votes.length) {
                votes[bank] += near.get(i + 1);
            }
        }
    }

    /** {@link BankUses#NONE} after the last. */
    int nextBank() {
        int best = 0;
        for (int bank = 1; bank < votes.length; bank++) {
            best = votes[bank] > votes[best] ? bank : best;
        }
        boolean isLeft = votes[best] >= 0;
        votes[best] = -1;
        return isLeft ? best : BankUses.NONE;
    }

    /** One more than the highest register of the bank that the group should take. */
    int end(int bank, Group group) {
        return Math.min(limit, (bank + 1) * VgprBanks.SIZE) - (uses.livesLong[group.index] ? ROOM_FOR_SHORT_LIVES : 0);
    }
}
