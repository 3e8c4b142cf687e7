package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A workgroup's named barriers, from 1 on. A wave may signal any, but hears only of the one that it has joined. */
public final class NamedBarriers {
    private final Workgroup group;
    private final CountedBarrier[] barriers;
    private final int[] joined;

    /** For each wave, the round that has ended and that it has not yet passed. */
    private final CountedBarrier.@Nullable Round[] open;

    NamedBarriers(Workgroup group, int count) {
        this.group = group;
        this.barriers = new CountedBarrier[count + 1];
        this.joined = new int[group.waves.length];
        this.open = new CountedBarrier.Round[group.waves.length];
        Arrays.setAll(barriers, CountedBarrier::new);
    }

    /** Null where the hardware does nothing: for barrier 0, in a workgroup of one wave, and beyond the last. */
    private @Nullable CountedBarrier find(Wave wave, int number) {
        if (number >= barriers.length) {
            misuse(wave, "there is no named barrier " + number + ": the descriptor asks for " + (barriers.length - 1));
            return null;
        }
        return number <= 0 || group.waveCount == 1 ? null : barriers[number];
    }

    /** A count of zero keeps the last. */
    public void initialise(Wave wave, int number, int members) {
        CountedBarrier barrier = find(wave, number);
        if (barrier == null) {
            return;
        }
        if (barrier.signals > 0) {
            misuse(wave, "named barrier " + number + " is initialised while it " + barrier + ", which are lost");
        }
        setMembers(wave, barrier, number, members);
        barrier.signals = 0;
    }

    private void setMembers(Wave wave, CountedBarrier barrier, int number, int members) {
        if (members != 0) {
            barrier.members = members;
            for (Observer observer : group.observers) {
                observer.countedMembers(wave, number);
            }
        }
    }

    public void join(Wave wave, int number) {
        int next = find(wave, number) == null ? 0 : number;
        if (next != joined[wave.index]) {
            joined[wave.index] = next;
            open[wave.index] = null;
        }
    }

    /** Returns whether the barrier has no members left. */
    public boolean leave(Wave wave) {
        int number = joined[wave.index];
        join(wave, 0);
        if (number == 0) {
            return false;
        }
        barriers[number].members--;
        complete(number);
        return barriers[number].members == 0;
    }

    /** Returns whether the signal is the first of its round. If the hardware ignores it, that is SCC as it was. */
    public boolean signal(Wave wave, int number, int members) {
        CountedBarrier barrier = find(wave, number);
        if (barrier == null) {
            return wave.scc();
        }
        setMembers(wave, barrier, number, members);
        boolean first = barrier.signal(wave);
        complete(number);
        return first;
    }

    private void complete(int number) {
        CountedBarrier.Round ended = barriers[number].complete();
        for (int i = 0; ended != null && i < joined.length; i++) {
            open[i] = joined[i] == number ? ended : open[i];
        }
    }

    /** Whichever number the instruction has, it waits for the barrier that the wave has joined. */
    public void await(Wave wave, int number) {
        if (joined[wave.index] != 0) {
            poll(wave);
        } else if (number != 0 && group.waveCount > 1) {
            misuse(wave, "the wave has joined no named barrier, so it does not wait");
        }
    }

    public void poll(Wave wave) {
        CountedBarrier.await(wave, open[wave.index], Wave.State.AT_NAMED_BARRIER);
        open[wave.index] = null;
    }

    /** As {@code s_get_barrier_state} gives it, for the workgroup's and the cluster's barriers too. */
    public int state(Wave wave, int number) {
        int allocated = (barriers.length - 1) / 4 << 24;
        if (number == Cluster.BARRIER) {
            return allocated | (group.cluster == null ? 0 : group.cluster.state());
        }
        if (number < 0) {
            int members = 0;
            int signals = 0;
            for (Wave other : group.waves) {
                members += other.state == Wave.State.ENDED ? 0 : 1;
                signals += other.signalledBarrier && number == -1 ? 1 : 0;
            }
            return allocated | CountedBarrier.state(members, signals);
        }
        CountedBarrier barrier = find(wave, number);
        return allocated | (barrier == null ? 0 : CountedBarrier.state(barrier.members, barrier.signals));
    }

    /** What a wave waits for. */
    public String describe(Wave wave) {
        return "named barrier " + joined[wave.index] + ", which " + barriers[joined[wave.index]];
    }

    static void misuse(Wave wave, String detail) {
        for (Observer observer : wave.group.observers) {
            observer.tolerated(wave, new Fault(Finding.Kind.BARRIER_MISUSE, Fault.WHOLE_WAVE, detail));
        }
    }
}
