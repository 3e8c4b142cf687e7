package dev.wavesmith.emulator;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Launches, copies and events that run in order, on a thread of the queue's own, beside the host and other queues.
 * Each command has a future for its result or exception. Later commands run whatever became of it.
 */
public final class CommandQueue implements AutoCloseable {
    private final Consumer<CommandQueue> onClose;

    /** Its thread ends when it has been idle for a second. */
    private final ThreadPoolExecutor worker =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "emulator queue");
                thread.setDaemon(true);
                return thread;
            });

    private CompletableFuture<?> last = CompletableFuture.completedFuture(0);

    CommandQueue(Consumer<CommandQueue> onClose) {
        this.onClose = onClose;
    }

    /** The arguments are taken now, and a launch that cannot start throws LaunchException now. */
    public CompletableFuture<Outcome> launch(LoadedModule module, Launch launch) {
        Execution execution = module.start(launch);
        try {
            return submit(execution::finish);
        } catch (IllegalStateException closed) {
            execution.close();
            throw closed;
        }
    }

    public CompletableFuture<Buffer> copy(Buffer destination, Buffer source) {
        Buffer written = destination.slice(0, source.size());
        return submit(() -> {
            written.copyFrom(source);
            return written;
        });
    }

    public CompletableFuture<Buffer> fill(Buffer destination, byte[] pattern) {
        byte[] copy = pattern.clone();
        return submit(() -> {
            destination.fill(copy);
            return destination;
        });
    }

    /** An event: the {@link System#nanoTime} at which the queue gets here. */
    public CompletableFuture<Long> record() {
        return submit(System::nanoTime);
    }

    /** Holds back later commands until a command of any queue has ended. */
    public synchronized void waitFor(CompletableFuture<?> event) {
        last = submit(() -> await(event));
    }

    /** Any other work, such as a host's callback or a copy to its memory. */
    public synchronized <T> CompletableFuture<T> submit(Supplier<T> work) {
        if (worker.isShutdown()) {
            throw new IllegalStateException("the queue is closed");
        }
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, worker);
        last = result;
        // What a caller does to the copy cannot make the queue seem idle.
        return result.copy();
    }

    private synchronized CompletableFuture<?> last() {
        return last;
    }

    public boolean isIdle() {
        return last().isDone();
    }

    /** Waits for all that the queue has been given so far. */
    public void synchronise() {
        await(last());
    }

    private static boolean await(CompletableFuture<?> command) {
        return command.handle((result, problem) -> problem == null).join();
    }

    /** Refuses further commands, and waits for those that it has. */
    @Override
    public void close() {
        synchronized (this) {
            worker.shutdown();
        }
        synchronise();
        onClose.accept(this);
    }
}
