package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.GlobalWaveSync;
import dev.wavesmith.emulator.machine.Report;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out workgroups in order, and keeps the fault of the first that has one, so that every run reports the same. */
final class Schedule {
    final long workgroups;

    /** Null unless the launch is cooperative. */
    final @Nullable GlobalWaveSync waveSync;

    private final AtomicLong next = new AtomicLong();

    /** Workgroups from this one on are not wanted any more. */
    private volatile long end;

    private @Nullable Report fault;

    Schedule(long workgroups, boolean cooperative) {
        this.workgroups = workgroups;
        this.waveSync = cooperative ? new GlobalWaveSync((int) workgroups) : null;
        this.end = workgroups;
    }

    /** The next workgroup's index, or -1. */
    long next() {
        long index = next.getAndIncrement();
        return index < end ? index : -1;
    }

    long started() {
        return Math.min(next.get(), workgroups);
    }

    boolean wants(long workgroup) {
        return workgroup < end;
    }

    /** A cooperative launch ends at once, as its other workgroups may be waiting for this one. */
    synchronized void fail(Report report) {
        if (report.position().workgroup() < end) {
            fault = report;
            end = waveSync == null ? report.position().workgroup() : 0;
        }
    }

    synchronized void abandon() {
        end = 0;
    }

    synchronized @Nullable Report fault() {
        return fault;
    }
}
