package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.machine.Report;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out workgroups in order, and keeps the fault of the first that has one, so that every run reports the same. */
final class Schedule {
    private final long workgroups;
    private final Launch.@Nullable Progress progress;
    private final Thread launcher = Thread.currentThread();
    private final AtomicLong next = new AtomicLong();

    /** Workgroups from this one on are not wanted any more. */
    private volatile long end;

    private @Nullable Report fault;

    Schedule(long workgroups, Launch.@Nullable Progress progress) {
        this.workgroups = workgroups;
        this.progress = progress;
        this.end = workgroups;
    }

    /** The next workgroup's index, or -1. */
    long next() {
        long index = next.getAndIncrement();
        return index < end ? index : -1;
    }

    boolean mayContinue(long workgroup) {
        if (launcher.isInterrupted()) {
            abandon();
        } else if (progress != null && Thread.currentThread().equals(launcher)) {
            progress.update(Math.min(next.get(), workgroups), workgroups);
        }
        return workgroup < end;
    }

    synchronized void fail(Report report) {
        if (report.position().workgroup() < end) {
            fault = report;
            end = report.position().workgroup();
        }
    }

    synchronized void abandon() {
        end = 0;
    }

    synchronized @Nullable Report fault() {
        return fault;
    }
}
