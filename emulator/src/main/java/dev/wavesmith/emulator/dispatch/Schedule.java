package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.GlobalWaveSync;
import dev.wavesmith.emulator.machine.Report;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands out clusters in order, and keeps the fault of the first that has one, so that every run reports the same. In a
 * launch without clusters, each workgroup is one here.
 */
final class Schedule {
    final long clusters;
    final int clusterVolume;

    /** Null unless the launch is cooperative. */
    final @Nullable GlobalWaveSync waveSync;

    /** Whether every workgroup has begun, so that any may be waiting for any other. */
    volatile boolean allResident;

    private final AtomicLong next = new AtomicLong();

    /** Clusters from this one on are not wanted any more. */
    private volatile long end;

    /** The indices of those that run, ascending; empty if all do. */
    private long[] chosen = {};

    private @Nullable Report fault;

    Schedule(long workgroups, int clusterVolume, boolean cooperative) {
        this.clusters = workgroups / clusterVolume;
        this.clusterVolume = clusterVolume;
        this.waveSync = cooperative ? new GlobalWaveSync((int) workgroups) : null;
        this.allResident = cooperative;
        this.end = clusters;
    }

    /** For some clusters of a launch that is not cooperative. */
    Schedule(long[] chosen, int clusterVolume) {
        this((long) chosen.length * clusterVolume, clusterVolume, false);
        this.chosen = chosen;
        this.end = chosen[chosen.length - 1] + 1;
    }

    /** The next cluster's index, or -1. */
    long next() {
        long index = next.getAndIncrement();
        if (chosen.length > 0) {
            index = index < chosen.length ? chosen[(int) index] : Long.MAX_VALUE;
        }
        return index < end ? index : -1;
    }

    long started() {
        return Math.min(next.get(), clusters);
    }

    boolean wants(long cluster) {
        return cluster < end;
    }

    /** If all are resident the launch ends at once, as its other workgroups may be waiting for this one. */
    synchronized void fail(Report report) {
        long cluster = report.position().workgroup() / clusterVolume;
        if (cluster < end) {
            fault = report;
            end = allResident ? 0 : cluster;
        }
    }

    synchronized void abandon() {
        end = 0;
    }

    synchronized @Nullable Report fault() {
        return fault;
    }
}
