package dev.wavesmith.emulator.machine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Workgroups that are resident together, on one thread, and share a barrier. Their indices are consecutive. */
public final class Cluster {
    public static final int LARGEST = 16;

    /** The number that instructions name its barrier by. */
    public static final int BARRIER = -3;

    public final int size;

    private final CountedBarrier barrier = new CountedBarrier(BARRIER);

    /** For each wave of each workgroup, the round that has ended and that it has not yet passed. */
    private final CountedBarrier.@Nullable Round[][] open;

    // One bit for each workgroup: those that have signalled in this round, and those that have not ended.
    private int signalled;
    private int live;

    public Cluster(int size, int waves) {
        this.size = size;
        this.open = new CountedBarrier.Round[size][waves];
        this.live = (1 << size) - 1;
        barrier.members = size;
    }

    /** A workgroup's number within its cluster. */
    public int placeOf(Workgroup group) {
        return (int) (group.index % size);
    }

    /** Returns whether the signal is the first of its round. */
    public boolean signal(Wave wave) {
        int own = 1 << placeOf(wave.group);
        if ((signalled & own) != 0) {
            NamedBarriers.misuse(
                    wave,
                    "the workgroup signals the cluster's barrier twice before it completes; only one of its waves may");
        }
        signalled |= own;
        boolean first = barrier.signal(wave);
        complete();
        return first;
    }

    /** The barrier does not wait for workgroups that have ended. */
    void waveEnded(Workgroup group) {
        for (Wave wave : group.waves) {
            if (wave.state != Wave.State.ENDED) {
                return;
            }
        }
        live &= ~(1 << placeOf(group));
        complete();
    }

    private void complete() {
        barrier.members = Integer.bitCount(live | signalled);
        CountedBarrier.Round ended = barrier.complete();
        if (ended != null) {
            signalled = 0;
            barrier.members = Integer.bitCount(live);
            for (CountedBarrier.@Nullable Round[] waves : open) {
                Arrays.fill(waves, ended);
            }
        }
    }

    public void await(Wave wave) {
        CountedBarrier.@Nullable Round[] waves = open[placeOf(wave.group)];
        CountedBarrier.await(wave, waves[wave.index], Wave.State.AT_CLUSTER_BARRIER);
        waves[wave.index] = null;
    }

    int state() {
        return CountedBarrier.state(barrier.members, barrier.signals);
    }

    /** What a wave waits for. */
    public String describe() {
        return "the cluster's barrier, which " + barrier;
    }
}
