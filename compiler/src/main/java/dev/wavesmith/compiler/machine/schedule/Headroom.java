package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.Bank;
import java.util.Arrays;

/**
 * The registers that a region will need if the nodes that are left run in their present order. A node may run early
 * only if they still fit then, so scheduling never has to back out.
 */
final class Headroom {
    private final Lives lives;
    /** By bank. */
    private final Demand[] demand;
    /** By shared value: its users that are left, and its last use that may be among them. */
    private final int[] waiting;

    private final int[] lastUse;
    private final boolean[] isPlaced;
    private final int[] live;
    private final int[] growth = new int[Bank.COUNT];

    /** The first node that is left. */
    int first;

    Headroom(Region region, int banks) {
        lives = region.lives;
        int[] order = region.presentOrder();
        demand = new Demand[banks];
        for (int bank = 0; bank < banks; bank++) {
            demand[bank] = new Demand(lives.demand(order, bank));
        }
        live = Arrays.copyOf(lives.atStart, Bank.COUNT);
        waiting = Arrays.copyOf(lives.userCount, lives.userCount.length);
        lastUse = Arrays.copyOf(lives.userStarts, waiting.length);
        isPlaced = new boolean[region.size];
    }

    /** The last node on the way at which running this one now would pass a bank's limit; -1 if there is none. */
    int obstacle(int node, int[] limits, int extraVgprs) {
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            int at = Bank.COUNT * node + bank;
            growth[bank] = lives.defined[at] + lives.unread[at] - lives.freed[at];
        }
        growth[Bank.VECTOR.ordinal()] += extraVgprs;
        for (int use = lives.useStarts[node]; use < lives.useStarts[node + 1]; use++) {
            int value = lives.used[use];
            growth[lives.bank[value]] -= waiting[value] == 1 ? lives.dwords[value] : 0;
        }
        for (int bank = 0; bank < demand.length; bank++) {
            int more = growth[bank];
            int most = limits[bank] - more;
            int at = more > 0 ? demand[bank].lastAbove(most, first, node) : -1;
            if (at >= 0) {
                return at;
            }
            if (more > 0 && live[bank] > most && node != first) {
                return first;
            }
        }
        return -1;
    }

    void place(int node) {
        isPlaced[node] = true;
        for (int use = lives.useStarts[node]; use < lives.useStarts[node + 1]; use++) {
            int value = lives.used[use];
            live[lives.bank[value]] -= --waiting[value] == 0 ? lives.dwords[value] : 0;
        }
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            live[bank] += lives.defined[Bank.COUNT * node + bank] - lives.freed[Bank.COUNT * node + bank];
        }
        if (node != first) {
            moveUp(node);
        }
        while (first < isPlaced.length && isPlaced[first]) {
            first++;
        }
    }

    private void moveUp(int node) {
        for (int bank = 0; bank < demand.length; bank++) {
            add(bank, first, node, lives.defined[Bank.COUNT * node + bank] - lives.freed[Bank.COUNT * node + bank]);
            demand[bank].remove(node);
        }
        for (int use = lives.useStarts[node]; use < lives.useStarts[node + 1]; use++) {
            int value = lives.used[use];
            add(lives.bank[value], Math.max(first, lastUserLeft(value)), node, -lives.dwords[value]);
        }
    }

    private int lastUserLeft(int value) {
        if (waiting[value] == 0) {
            return -1;
        }
        while (isPlaced[lives.users[lastUse[value]]]) {
            lastUse[value]++;
        }
        return lives.users[lastUse[value]];
    }

    private void add(int bank, int from, int to, int amount) {
        if (amount != 0 && from < to && bank < demand.length) {
            demand[bank].add(from, to, amount);
        }
    }
}
