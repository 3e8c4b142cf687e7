package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The executors of one run of a launch, and the threads that drive them. An ordinary launch has an executor for each
 * thread. A cooperative one has one for each cluster, and the threads pass them round. So has an ordinary one from
 * the moment that its first workgroups seem to be waiting for the rest.
 */
final class Crew {
    /** A launch that ends sooner than this is not worth starting a thread for. */
    private static final long ALONE_NANOSECONDS = 100_000;

    private static final long IDLE_NANOSECONDS = 50_000;

    /** The turns after which an executor gives way to one that has no thread. */
    private static final int TURNS = 16;

    /** The instructions after which a first workgroup that has not ended may be waiting for those that have not begun. */
    private static final long PATIENCE = 1 << 22;

    /** Every executor that was made. Only the launching thread changes it. */
    final List<Executor> executors = new ArrayList<>();

    private final Schedule schedule;
    private final Supplier<Executor> factory;
    private final int threads;
    private final Launch.@Nullable Progress progress;
    private final ConcurrentLinkedQueue<Executor> ready = new ConcurrentLinkedQueue<>();
    private final List<Thread> helpers = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** The executors that could not move, each with the count of releases that it had seen by then. */
    private final Map<Executor, Long> blocked = new HashMap<>();

    private int unfinished;
    private long startTime;

    Crew(Schedule schedule, Supplier<Executor> factory, int threads, Launch.@Nullable Progress progress) {
        this.schedule = schedule;
        this.factory = factory;
        this.threads = (int) Math.max(1, Math.min(threads, schedule.clusters));
        this.progress = progress;
    }

    /** Not before they are needed, as a queue may hold thousands of launches. */
    private void addFirstExecutors() {
        while (executors.size() < (schedule.waveSync == null ? 1 : schedule.clusters)) {
            addExecutor();
        }
    }

    private synchronized void addExecutor() {
        Executor executor = factory.get();
        executor.occupy();
        executors.add(executor);
        unfinished++;
        ready.add(executor);
    }

    /** The executor that {@link #advance} runs next, or null if the launch is over. */
    @Nullable
    Executor current() {
        addFirstExecutors();
        for (Executor executor = ready.peek(); executor != null; executor = ready.peek()) {
            long releases = releases();
            if (executor.nextRunnable() != null) {
                return executor;
            }
            ready.remove();
            settle(executor, executor.advance(0), releases);
        }
        return null;
    }

    /** Executes up to this many instructions of one turn, on this thread. One that faults counts. */
    long advance(long most) {
        Executor executor = current();
        if (executor == null) {
            return 0;
        }
        Workgroup group = executor.group;
        long before = group.steps;
        executor.advance(Math.min(most, executor.restOfTurn()));
        if (executor.isBetweenTurns()) {
            ready.add(ready.remove());
            admitAllIfStalled(executor);
        }
        return Math.max(1, group.steps - before);
    }

    /** Runs to the end, on this thread and on others that do not outlive the call. */
    void run() {
        addFirstExecutors();
        startTime = System.nanoTime();
        try {
            work(true);
        } catch (RuntimeException | Error problem) {
            schedule.abandon();
            throw problem;
        } finally {
            joinHelpers();
        }
        Throwable problem = failure.get();
        if (problem instanceof Error error) {
            throw error;
        }
        if (problem instanceof RuntimeException exception) {
            throw exception;
        }
        Interruption.check();
    }

    /** A thread that finds no executor can leave: each of the rest has a thread of its own. */
    private void work(boolean isLauncher) {
        for (Executor executor = ready.poll(); executor != null; executor = ready.poll()) {
            Executor.Status status = Executor.Status.MOVED;
            long releases = 0;
            for (int turn = 1; status == Executor.Status.MOVED; turn++) {
                if (isLauncher) {
                    supervise();
                    admitAllIfStalled(executor);
                }
                releases = releases();
                status = executor.advance(Long.MAX_VALUE);
                if (turn % TURNS == 0 && schedule.allResident) {
                    break;
                }
            }
            if (settle(executor, status, releases)) {
                LockSupport.parkNanos(IDLE_NANOSECONDS);
            }
        }
    }

    /** A GPU starts at once all workgroups that fit, and some kernels build a barrier for the grid on that. */
    private void admitAllIfStalled(Executor executor) {
        if (executor.group.steps > PATIENCE
                && !schedule.allResident
                && schedule.started() <= executors.size()
                && schedule.clusters <= Launch.MOST_COOPERATIVE_WAVES / executor.waves.length) {
            schedule.allResident = true;
            while (schedule.started() < schedule.clusters) {
                addExecutor();
            }
        }
    }

    private long releases() {
        return schedule.waveSync == null ? 0 : schedule.waveSync.releases();
    }

    /** Puts an executor back in line unless it has finished. Returns whether the thread had better rest. */
    private synchronized boolean settle(Executor executor, Executor.Status status, long releases) {
        blocked.remove(executor);
        if (status == Executor.Status.FINISHED) {
            unfinished--;
            return false;
        }
        if (status == Executor.Status.BLOCKED) {
            blocked.put(executor, releases);
            long now = releases();
            if (blocked.size() == unfinished && blocked.values().stream().allMatch(seen -> seen == now)) {
                executor.failIfAt(
                        Wave.State.AT_GLOBAL_SYNC,
                        "the wave waits for ever for other workgroups, which have ended or wait too");
            }
        }
        ready.add(executor);
        // Resting at one executor in each round is enough, and only helps while another thread has work.
        return status == Executor.Status.BLOCKED && !helpers.isEmpty() && executor.equals(executors.get(0));
    }

    private void supervise() {
        if (Thread.currentThread().isInterrupted()) {
            schedule.abandon();
        } else if (progress != null) {
            progress.update(schedule.started() * schedule.clusterVolume, schedule.clusters * schedule.clusterVolume);
        }
        if (helpers.size() + 1 < threads && System.nanoTime() - startTime > ALONE_NANOSECONDS) {
            startHelpers();
        }
    }

    private synchronized void startHelpers() {
        while (helpers.size() + 1 < threads) {
            if (schedule.waveSync == null) {
                addExecutor();
            }
            Thread helper = new Thread(() -> work(false), "emulator");
            helper.setDaemon(true);
            helper.setUncaughtExceptionHandler((thread, problem) -> {
                failure.compareAndSet(null, problem);
                schedule.abandon();
            });
            helper.start();
            helpers.add(helper);
        }
    }

    private void joinHelpers() {
        boolean interrupted = false;
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException interruption) {
                    interrupted = true;
                    schedule.abandon();
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
