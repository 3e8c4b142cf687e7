package dev.wavesmith.emulator.check;

/** What is known to have happened. Immutable. */
final class Knowledge {
    // What is known of a wave: its clock, and how many operations it had waited for in each vector memory queue.
    static final int TIME = 0;
    static final int LOADS = 1;
    static final int STORES = 2;
    static final int COLUMNS = 3;

    /** Those columns for each wave of the own workgroup. */
    final int[] local;

    /** What has come through global memory, from any workgroup. */
    final History remote;

    Knowledge(int[] local, History remote) {
        this.local = local;
        this.remote = remote;
    }

    int get(int wave, int column) {
        return local[COLUMNS * wave + column];
    }

    Knowledge join(Knowledge other) {
        if (equals(other)) {
            return this;
        }
        int[] both = local;
        if (!covers(local, other.local)) {
            both = covers(other.local, local) ? other.local : maximum(local, other.local);
        }
        History all = History.join(other.remote, remote);
        if (both == local && all.equals(remote)) {
            return this;
        }
        return both == other.local && all.equals(other.remote) ? other : new Knowledge(both, all);
    }

    Knowledge with(History more) {
        return new Knowledge(local, History.join(more, remote));
    }

    Knowledge with(int wave, int time, int loads, int stores) {
        if (get(wave, TIME) >= time && get(wave, LOADS) >= loads && get(wave, STORES) >= stores) {
            return this;
        }
        int[] entry = new int[local.length];
        entry[COLUMNS * wave + TIME] = time;
        entry[COLUMNS * wave + LOADS] = loads;
        entry[COLUMNS * wave + STORES] = stores;
        return new Knowledge(maximum(local, entry), remote);
    }

    private static boolean covers(int[] whole, int[] part) {
        for (int i = 0; i < whole.length; i++) {
            if (whole[i] < part[i]) {
                return false;
            }
        }
        return true;
    }

    private static int[] maximum(int[] first, int[] second) {
        int[] both = new int[first.length];
        for (int i = 0; i < both.length; i++) {
            both[i] = Math.max(first[i], second[i]);
        }
        return both;
    }
}
