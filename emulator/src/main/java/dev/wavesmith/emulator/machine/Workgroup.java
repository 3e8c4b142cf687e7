package dev.wavesmith.emulator.machine;

import org.jspecify.annotations.Nullable;

/** The waves, LDS and barrier of one workgroup. A thread makes one and reuses it for every workgroup that it runs. */
public final class Workgroup {
    public final Memory memory;
    /** What the host does when a wave interrupts it. */
    public final Runnable interrupt;

    /** Only a cooperative launch has it. */
    public final @Nullable GlobalWaveSync waveSync;

    public final Region lds;
    /** The scratch bytes of each work-item. */
    public final int privateSize;
    /** The distance between the scratch of two waves, as addresses show it. */
    public final long scratchStride;

    public final Observer[] observers;
    /** As many as a whole workgroup has. In a partial one the last start as ended. */
    public final Wave[] waves;

    /** Its place in the order of dispatch. */
    public long index;

    /** Null in a launch without clusters. */
    public @Nullable Cluster cluster;

    /** How many named barriers its descriptor asks for. */
    public int namedBarrierCount;

    private @Nullable NamedBarriers namedBarriers;

    /** Whether one of its waves has made a tensor copy. */
    public boolean copiesTensors;

    public int waveCount;
    /** The instructions that its waves have executed. */
    public long steps;
    /** Those of their finished turns, so that it reads the same whether a turn is taken whole or step by step. */
    public long clock;

    public Workgroup(
            Memory memory,
            Runnable interrupt,
            @Nullable GlobalWaveSync waveSync,
            int waveSize,
            int waveCount,
            int ldsSize,
            int privateSize,
            Observer[] observers) {
        this.memory = memory;
        this.interrupt = interrupt;
        this.waveSync = waveSync;
        this.lds = new Region(Region.Space.LDS, "LDS", 0, ldsSize);
        this.privateSize = privateSize;
        this.scratchStride = ((long) privateSize * waveSize + 1023) & -1024;
        this.observers = observers;
        this.waves = new Wave[waveCount];
        int scratchSize = privateSize * waveSize;
        for (int i = 0; i < waveCount; i++) {
            // The first wave's offset is not zero, so that code which forgets to add it fails.
            long base = Memory.SCRATCH_BACKING + (i + 1) * scratchStride;
            Region scratch = new Region(Region.Space.SCRATCH, "scratch", base, scratchSize);
            waves[i] = new Wave(this, i, waveSize, scratch);
        }
    }

    /** The number of the wave that a region of scratch belongs to. */
    public int ownerOf(Region scratch) {
        return (int) ((scratch.base - Memory.SCRATCH_BACKING) / scratchStride) - 1;
    }

    public void start(long workgroupIndex, int liveWaves) {
        index = workgroupIndex;
        waveCount = liveWaves;
        steps = 0;
        clock = 0;
        namedBarriers = null;
        copiesTensors = false;
        for (Wave wave : waves) {
            wave.state = wave.index < liveWaves ? Wave.State.RUNNING : Wave.State.ENDED;
            wave.signalledBarrier = false;
            wave.barrierOpen = false;
        }
        for (Observer observer : observers) {
            observer.workgroupStarted(this);
        }
    }

    public NamedBarriers namedBarriers() {
        if (namedBarriers == null) {
            namedBarriers = new NamedBarriers(this, namedBarrierCount);
        }
        return namedBarriers;
    }

    /** Returns whether this wave is the first to arrive. */
    public boolean signalBarrier(Wave wave) {
        boolean first = true;
        for (Wave other : waves) {
            first &= !other.signalledBarrier;
        }
        wave.signalledBarrier = true;
        for (Observer observer : observers) {
            observer.signalledBarrier(wave);
        }
        completeBarrier();
        return first;
    }

    /** Lets the wave pass if the barrier is open to it, and stops it if not. */
    public void waitAtBarrier(Wave wave) {
        if (!wave.barrierOpen) {
            wave.state = Wave.State.AT_BARRIER;
            return;
        }
        wave.barrierOpen = false;
        wave.state = Wave.State.RUNNING;
        for (Observer observer : observers) {
            observer.passedBarrier(wave);
        }
    }

    public void end(Wave wave) {
        wave.state = Wave.State.ENDED;
        completeBarrier();
        if (cluster != null) {
            cluster.waveEnded(this);
        }
    }

    /** As on the hardware, a barrier does not wait for waves that have ended. */
    private void completeBarrier() {
        boolean anySignalled = false;
        for (Wave wave : waves) {
            if (!wave.signalledBarrier && wave.state != Wave.State.ENDED) {
                return;
            }
            anySignalled |= wave.signalledBarrier;
        }
        if (anySignalled) {
            for (Observer observer : observers) {
                observer.barrierCompleted(this);
            }
            for (Wave wave : waves) {
                wave.signalledBarrier = false;
                wave.barrierOpen = true;
            }
        }
    }
}
