package dev.wavesmith.compiler.machine.schedule;

import java.util.Arrays;

/** The dwords that a {@link Region} defines or reads, and their uses. A register that is written twice is two values. */
final class Values {
    int count;
    int[] register = new int[64];
    /** The ordinal of its bank, or the count of banks for a spill slot. */
    int[] file = new int[64];
    /** Its node, or -1 if it comes from before the region. */
    int[] definer = new int[64];
    /** Whether it is still live after the region. */
    boolean[] outlives = new boolean[64];

    int[] userCount = new int[64];
    /** Its last use, from which {@link #earlierUse} leads to the others; or -1. */
    int[] lastUse = new int[64];

    private int useCount;

    /** By use. A node uses a value once at most. */
    int[] user = new int[64];

    int[] earlierUse = new int[64];

    /** By register: its present value, if that value says so too. */
    private final int[] current;

    Values(int registerCount) {
        current = new int[registerCount];
    }

    void clear() {
        count = 0;
        useCount = 0;
    }

    /** The value that a register holds, or -1 if the region has not met it. */
    int find(int virtual) {
        int value = current[virtual];
        return value < count && register[value] == virtual ? value : -1;
    }

    int create(int virtual, int itsFile, int node) {
        if (count == register.length) {
            register = Arrays.copyOf(register, 2 * count);
            file = Arrays.copyOf(file, 2 * count);
            definer = Arrays.copyOf(definer, 2 * count);
            outlives = Arrays.copyOf(outlives, 2 * count);
            userCount = Arrays.copyOf(userCount, 2 * count);
            lastUse = Arrays.copyOf(lastUse, 2 * count);
        }
        register[count] = virtual;
        file[count] = itsFile;
        definer[count] = node;
        outlives[count] = true;
        userCount[count] = 0;
        lastUse[count] = -1;
        current[virtual] = count;
        return count++;
    }

    void addUse(int value, int node) {
        if (lastUse[value] >= 0 && user[lastUse[value]] == node) {
            return;
        }
        if (useCount == user.length) {
            user = Arrays.copyOf(user, 2 * useCount);
            earlierUse = Arrays.copyOf(earlierUse, 2 * useCount);
        }
        user[useCount] = node;
        earlierUse[useCount] = lastUse[value];
        lastUse[value] = useCount++;
        userCount[value]++;
    }

    /** Whether two values are in one file, and have the same users. */
    boolean areUsedAlike(int one, int other) {
        if (file[one] != file[other] || userCount[one] != userCount[other]) {
            return false;
        }
        for (int a = lastUse[one], b = lastUse[other]; a >= 0; a = earlierUse[a], b = earlierUse[b]) {
            if (user[a] != user[b]) {
                return false;
            }
        }
        return true;
    }
}
