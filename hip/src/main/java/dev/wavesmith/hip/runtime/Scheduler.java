package dev.wavesmith.hip.runtime;

import dev.wavesmith.hip.Listener;
import dev.wavesmith.hip.process.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work as late as it may: when the host waits for it, and then on the thread that serves that wait. So a missing
 * synchronisation gives a wrong result every time, and a call costs no switch of threads. Work that nobody waits for is
 * started once it is overdue, since a program may poll memory, or wait for a callback.
 */
public final class Scheduler {
    private static final long MOST_PATIENCE = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long LEAST_PATIENCE = TimeUnit.MILLISECONDS.toNanos(1);

    /** Checked work takes turns, as a check may run a launch again. One may wait for another, so not for ever. */
    private static final long TURN_SECONDS = 10;

    public final List<Watcher> watchers = new ArrayList<>();

    private final ReentrantLock lock;
    private final Condition finished;
    private final Condition hurried;
    private final Listener listener;
    private final @Nullable ReentrantLock turn;
    private final Set<Work> ready = new LinkedHashSet<>();
    private final Set<Thread> runners = new HashSet<>();
    private final ExecutorService background = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "hip stream");
        thread.setDaemon(true);
        return thread;
    });

    private long issued;
    private long hurriedUpTo;
    private long patience = MOST_PATIENCE;
    private boolean closed;

    Scheduler(ReentrantLock lock, Listener listener, boolean takesTurns) {
        this.lock = lock;
        this.finished = lock.newCondition();
        this.hurried = lock.newCondition();
        this.listener = listener;
        this.turn = takesTurns ? new ReentrantLock(true) : null;
    }

    /** How much work has been issued so far. */
    public long issued() {
        return issued;
    }

    public Work issue(Operation operation, Origin origin, Object lane, List<Work> after) {
        List<Work> predecessors = new ArrayList<>(after);
        predecessors.removeIf(Work::isSettled);
        Work work = new Work(operation, origin, lane, issued + 1, predecessors);
        for (Watcher watcher : watchers) {
            watcher.issued(work);
        }
        issued++;
        for (Work predecessor : predecessors) {
            if (!predecessor.isDone) {
                predecessor.successors.add(work);
                work.unfinishedPredecessors++;
            }
        }
        if (work.unfinishedPredecessors == 0 && operation == Operation.MARKER) {
            finish(work);
        } else if (work.unfinishedPredecessors == 0) {
            ready.add(work);
        }
        if (operation instanceof HostFunction) {
            hurry(work);
        }
        return work;
    }

    /** Whether work has ended, which the host then knows. If not, it starts now. */
    public boolean query(@Nullable Work work) {
        if (work == null || work.isDone) {
            await(work);
            return true;
        }
        hurry(work);
        return false;
    }

    private void hurry(Work work) {
        if (work.issued > hurriedUpTo) {
            hurriedUpTo = work.issued;
            hurried.signal();
        }
    }

    /** Runs what a piece of work comes after, and then itself. The host knows from now on that all that has ended. */
    public void await(@Nullable Work goal) {
        if (goal == null || goal.isSettled()) {
            return;
        }
        patience = MOST_PATIENCE;
        Deque<Work> path = new ArrayDeque<>();
        path.push(goal);
        for (Work work = goal; work != null; work = path.peek()) {
            Status.DEINITIALIZED.unless(!closed);
            if (work.isDone) {
                path.pop();
            } else if (work.unfinishedPredecessors > 0) {
                for (Work predecessor : work.predecessors) {
                    if (!predecessor.isDone) {
                        path.push(predecessor);
                    }
                }
            } else if (ready.remove(work)) {
                work.wasAwaited = true;
                perform(work);
            } else {
                finished.awaitUninterruptibly();
            }
        }
        settle(List.of(goal));
    }

    private void settle(List<Work> goals) {
        watchers.forEach(Watcher::settling);
        Deque<Work> left = new ArrayDeque<>(goals);
        for (Work work = left.poll(); work != null; work = left.poll()) {
            if (!work.isSettled()) {
                work.settled = issued;
                left.addAll(work.predecessors);
                work.predecessors = List.of();
            }
        }
        watchers.forEach(Watcher::settled);
    }

    private void perform(Work work) {
        // A callback may tell any thread what has ended before it, and may wait for any.
        boolean isHosts = work.operation instanceof HostFunction || work.operation instanceof ValueWait;
        if (work.operation instanceof HostFunction) {
            settle(work.predecessors);
        }
        ReentrantLock own = isHosts ? null : turn;
        runners.add(Thread.currentThread());
        try {
            if (own != null && !own.tryLock()) {
                unlocked(() -> takeTurn(own));
            }
            for (Watcher watcher : watchers) {
                watcher.starting(work);
            }
            unlocked(() -> work.footprint = work.operation.run(work));
        } catch (CancellationException ended) {
            // The process is gone.
        } catch (RuntimeException | Error problem) {
            listener.failed(problem);
        } finally {
            if (own != null && own.isHeldByCurrentThread()) {
                own.unlock();
            }
            runners.remove(Thread.currentThread());
            finish(work);
        }
    }

    private static void takeTurn(ReentrantLock turn) {
        try {
            // Without its turn by then, it runs all the same.
            boolean unused = turn.tryLock(TURN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException ended) {
            throw new CancellationException();
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // It is the reverse of the usual pair.
    private void unlocked(Runnable task) {
        lock.unlock();
        try {
            task.run();
        } finally {
            lock.lock();
        }
    }

    private void finish(Work first) {
        Deque<Work> ended = new ArrayDeque<>(2);
        for (Work work = first; work != null; work = ended.poll()) {
            work.isDone = true;
            work.endNanos = System.nanoTime();
            for (Watcher watcher : watchers) {
                watcher.finished(work);
            }
            for (Work next : work.successors) {
                if (--next.unfinishedPredecessors == 0) {
                    (next.operation == Operation.MARKER ? ended : ready).add(next);
                }
            }
            work.successors.clear();
        }
        finished.signalAll();
        if (!ready.isEmpty() && ready.iterator().next().issued <= hurriedUpTo) {
            hurried.signal();
        }
    }

    private @Nullable Work takeOverdue() {
        long now = System.nanoTime();
        for (Work work : ready) {
            if (!closed && (work.issued <= hurriedUpTo || now - work.issuedNanos > patience)) {
                ready.remove(work);
                return work;
            }
        }
        return null;
    }

    private void performOverdue(Work first) {
        lock.lock();
        try {
            for (Work work = first; work != null; work = takeOverdue()) {
                perform(work);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Starts overdue work until the process has ended, and then stops what is running. */
    public void runOverdueWorkWhile(BooleanSupplier isAlive) {
        lock.lock();
        try {
            while (isAlive.getAsBoolean()) {
                for (Work work = takeOverdue(); work != null; work = takeOverdue()) {
                    Work overdue = work;
                    background.execute(() -> performOverdue(overdue));
                    // A program that never waits in HIP would otherwise pay the whole delay each time.
                    patience = Math.max(LEAST_PATIENCE, patience / 2);
                }
                hurried.awaitNanos(patience / 2);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            closed = true;
            runners.forEach(Thread::interrupt);
            finished.signalAll();
            lock.unlock();
        }
    }
}
