package dev.wavesmith.api;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Work for a {@link GpuEmulator} that runs in order, on a thread of its own, like a HIP stream. Each call returns at once.
 * Arrays are read and written when their work runs, so leave them alone until it is done. What is chained to a result
 * runs before the next piece of work, and so must not wait for the queue. Cancelling a result does not stop its work.
 *
 * <p>The emulator does one thing at a time, so the kernels of two queues take turns, and one cannot wait in a loop for the
 * other. Once a piece of work has failed, all that follows fails with the same exception, until {@link #finish} throws it.
 */
public final class GpuQueue implements AutoCloseable {
    private final GpuEmulator gpu;
    /** Its one thread ends when there is no work. */
    private final Executor worker =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(work, "wavesmith queue");
                thread.setDaemon(true);
                return thread;
            });

    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    private boolean closed;

    GpuQueue(GpuEmulator gpu) {
        this.gpu = gpu;
    }

    /** Adds a launch, as {@link GpuEmulator#run} makes it. */
    public CompletableFuture<RunResult> run(KernelLaunch launch, Object... arguments) {
        Object[] kept = arguments.clone();
        return add(() -> gpu.run(launch, kept));
    }

    /** Adds a launch, as {@link GpuEmulator#check} makes it. It does not look for races with other queues. */
    public CompletableFuture<RunResult> check(KernelLaunch launch, Object... arguments) {
        Object[] kept = arguments.clone();
        return add(() -> gpu.check(launch, kept));
    }

    /** Adds a copy from an array or an NIO buffer to the start of a buffer. */
    public CompletableFuture<DeviceBuffer> write(DeviceBuffer buffer, Object source) {
        return add(() -> buffer.write(source));
    }

    /** Adds a copy from the start of a buffer to an array or an NIO buffer, which is the result. */
    public <T> CompletableFuture<T> read(DeviceBuffer buffer, T destination) {
        return add(() -> buffer.read(destination));
    }

    /** Makes later work wait for an event: the result of another queue's work, or any other stage. */
    public synchronized void waitFor(CompletionStage<?> event) {
        requireOpen();
        last = last.thenCombine(event, (before, awaited) -> this);
    }

    /** The caller's future is not in the chain, so that cancelling it does not let later work overtake. */
    private synchronized <T> CompletableFuture<T> add(Supplier<T> work) {
        requireOpen();
        CompletableFuture<T> told = new CompletableFuture<>();
        last = last.thenApplyAsync(before -> work.get(), worker).whenComplete((result, failure) -> {
            if (failure == null) {
                told.complete(result);
            } else {
                told.completeExceptionally(failure);
            }
        });
        return told;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the queue is closed");
        }
    }

    /** Waits for all the work that has been added, and throws the exception of the first that failed. */
    public void finish() {
        try {
            forgivingWhatCameBefore().get();
        } catch (InterruptedException interruption) {
            throw Calls.cancelled();
        } catch (ExecutionException failed) {
            throw Calls.unchecked(failed);
        }
    }

    private synchronized CompletableFuture<?> forgivingWhatCameBefore() {
        CompletableFuture<?> before = last;
        last = before.handle((result, failure) -> this);
        return before;
    }

    /** Takes no more work, and {@linkplain #finish finishes} what it has. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        finish();
    }
}
