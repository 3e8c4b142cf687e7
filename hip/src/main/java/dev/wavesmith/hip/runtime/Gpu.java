package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.hip.Listener;
import dev.wavesmith.hip.Settings;
import dev.wavesmith.hip.process.HostProcess;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One process's device. Whoever uses it holds {@link #lock}, which is let go only while work runs or is waited for. */
public final class Gpu {
    public final ReentrantLock lock = new ReentrantLock();
    public final HostProcess process;
    public final Settings settings;
    public final Reporter reporter;
    public final Blocks blocks;
    public final Modules modules;
    public final Scheduler scheduler;
    public final Streams streams;
    public int stackBytes = Launch.DEFAULT_STACK_BYTES;

    final Device device = new Device();
    final Listener listener;

    private volatile @Nullable Status fault;

    public Gpu(HostProcess process, Settings settings, Listener listener) {
        this.process = process;
        this.settings = settings;
        this.listener = listener;
        this.reporter = new Reporter(process.lines, listener, settings.checks());
        this.blocks = new Blocks(device, process, reporter, settings.checks());
        this.modules = new Modules(device, process.memory, blocks, reporter, settings);
        this.scheduler = new Scheduler(lock, listener, settings.checks());
        this.streams = new Streams(scheduler);
    }

    /** Queued work has failed. The next call that waits for the device says so. */
    void fail(Status status) {
        fault = status;
    }

    public void clearFault() {
        fault = null;
    }

    /** Waits as the program does: it knows from now on that the work has ended, and hears of a fault. */
    public void synchronise(@Nullable Work work) {
        scheduler.await(work);
        Status status = fault;
        if (status != null) {
            fault = null;
            throw status.refusal();
        }
    }

    /** Waits for all streams, and keeps a fault for a later call. */
    public void drain() {
        streams.lastWork().forEach(scheduler::await);
    }
}
