package dev.wavesmith.emulator.machine;

import org.jspecify.annotations.Nullable;

/** A named barrier, or a cluster's. It counts signals, and does not know whose they are. */
public final class CountedBarrier {
    /** The time from one completion to the next. It is equal only to itself. */
    public static final class Round {
        /** The number that instructions name its barrier by. */
        public final int barrier;

        private Round(int barrier) {
            this.barrier = barrier;
        }
    }

    int members;
    int signals;
    private Round round;

    CountedBarrier(int number) {
        this.round = new Round(number);
    }

    /** Returns whether the signal is the first of its round. */
    boolean signal(Wave wave) {
        for (Observer observer : wave.group.observers) {
            observer.signalled(wave, round);
        }
        return signals++ == 0;
    }

    /** Ends the round and returns it, if all members have signalled. */
    @Nullable
    Round complete() {
        if (members <= 0 || signals < members) {
            return null;
        }
        Round ended = round;
        round = new Round(ended.barrier);
        signals = 0;
        return ended;
    }

    /** Lets a wave pass if a round has ended that it has not yet passed, and stops it if not. */
    static void await(Wave wave, @Nullable Round ended, Wave.State waiting) {
        if (ended == null) {
            wave.state = waiting;
            return;
        }
        wave.state = Wave.State.RUNNING;
        for (Observer observer : wave.group.observers) {
            observer.passed(wave, ended);
        }
    }

    /** As {@code s_get_barrier_state} gives it. */
    static int state(int members, int signals) {
        return (signals & 0x7f) << 16 | (members & 0x7f) << 4 | 1;
    }

    @Override
    public String toString() {
        return members == 0 ? "has no member count" : "has " + signals + " of " + members + " signals";
    }
}
