package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import java.util.Arrays;

/**
 * Where the {@link Values} of a region take registers and give them back. Most die at their only user whatever the order,
 * and are just counted. The rest are <em>shared</em>, and the dwords of a tuple that have the same users are one of those.
 */
final class Lives {
    static final Lives NONE = new Lives(new Values(0), new boolean[0], new int[Bank.COUNT]);

    /** By bank. */
    final int[] atStart;

    /** By node and bank: the dwords that it defines and that are read later, those that are not, and those it alone reads. */
    final int[] defined;

    final int[] unread;
    final int[] freed;

    /** By shared value. */
    final int[] bank;

    final int[] dwords;
    final int[] userCount;
    /** A shared value's users are those from its start to the next one's, the last first. */
    final int[] userStarts;

    final int[] users;
    /** Likewise, the shared values that a node reads. */
    final int[] useStarts;

    final int[] used;

    private final boolean[] writesEarly;

    Lives(Values values, boolean[] writesEarly, int[] atStart) {
        this.writesEarly = writesEarly;
        this.atStart = atStart;
        int nodes = writesEarly.length;
        defined = new int[Bank.COUNT * nodes];
        unread = new int[defined.length];
        freed = new int[defined.length];
        IntList shared = count(values);
        bank = new int[shared.size() / 2];
        dwords = new int[bank.length];
        userCount = new int[bank.length];
        userStarts = new int[bank.length + 1];
        for (int i = 0; i < bank.length; i++) {
            bank[i] = values.file[shared.get(2 * i)];
            dwords[i] = shared.get(2 * i + 1);
            userCount[i] = values.userCount[shared.get(2 * i)];
            userStarts[i + 1] = userStarts[i] + userCount[i];
        }
        users = new int[userStarts[bank.length]];
        used = new int[users.length];
        useStarts = new int[nodes + 2];
        listUses(values, shared);
    }

    /** Returns the first dword and the length of each shared value. */
    private IntList count(Values values) {
        IntList shared = new IntList();
        for (int value = 0; value < values.count; value++) {
            int file = values.file[value];
            if (file == Bank.COUNT) {
                continue;
            }
            int readers = values.userCount[value];
            if (values.definer[value] >= 0) {
                (values.outlives[value] || readers > 0 ? defined : unread)[Bank.COUNT * values.definer[value] + file]++;
            }
            if (values.outlives[value] || readers == 0) {
                continue;
            }
            int last = shared.size() - 2;
            if (readers == 1) {
                freed[Bank.COUNT * values.user[values.lastUse[value]] + file]++;
            } else if (last >= 0 && values.areUsedAlike(shared.get(last), value)) {
                shared.set(last + 1, shared.get(last + 1) + 1);
            } else {
                shared.add(value);
                shared.add(1);
            }
        }
        return shared;
    }

    private void listUses(Values values, IntList shared) {
        int at = 0;
        for (int i = 0; i < bank.length; i++) {
            for (int use = values.lastUse[shared.get(2 * i)]; use >= 0; use = values.earlierUse[use]) {
                users[at++] = values.user[use];
                useStarts[values.user[use] + 2]++;
            }
        }
        for (int node = 2; node < useStarts.length; node++) {
            useStarts[node] += useStarts[node - 1];
        }
        for (int i = 0; i < bank.length; i++) {
            for (int use = userStarts[i]; use < userStarts[i + 1]; use++) {
                used[useStarts[users[use] + 1]++] = i;
            }
        }
    }

    /** By position in this order: how many registers of a bank are taken while the node there runs. */
    int[] demand(int[] order, int ofBank) {
        int[] demand = new int[order.length];
        int[] waiting = Arrays.copyOf(userCount, userCount.length);
        int live = atStart[ofBank];
        for (int position = 0; position < order.length; position++) {
            int node = order[position];
            int at = Bank.COUNT * node + ofBank;
            int dying = freed[at];
            for (int use = useStarts[node]; use < useStarts[node + 1]; use++) {
                int value = used[use];
                dying += --waiting[value] == 0 && bank[value] == ofBank ? dwords[value] : 0;
            }
            live += defined[at] - dying;
            demand[position] = live + unread[at] + (writesEarly[node] ? dying : 0);
        }
        return demand;
    }

    int peak(int[] order, Bank ofBank) {
        int peak = 0;
        for (int demand : demand(order, ofBank.ordinal())) {
            peak = Math.max(peak, demand);
        }
        return peak;
    }
}
