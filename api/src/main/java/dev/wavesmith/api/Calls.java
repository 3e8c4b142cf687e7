package dev.wavesmith.api;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Runs the tools on a caller's behalf, and lets only the API's own exceptions out. */
final class Calls {
    /** Parsers and graph walks recurse further than a usual stack allows. Only the pages touched cost memory. */
    private static final long STACK_BYTES = 256L << 20;

    private Calls() {}

    /** For work that needs little stack. */
    static <T> T here(Supplier<T> work) {
        try {
            return work.get();
        } catch (InputException refusal) {
            throw new WavesmithException(refusal);
        }
    }

    /**
     * Works on a thread of its own. An interrupted caller leaves at once, and that thread stops at its next check, so the
     * work must change nothing that the caller can see.
     */
    static <T> T onDeepStack(String input, Supplier<T> work) {
        Interruption.check();
        FutureTask<T> task = new FutureTask<>(work::get);
        Thread thread = new Thread(null, task, "wavesmith", STACK_BYTES);
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get();
        } catch (InterruptedException interruption) {
            task.cancel(true);
            throw cancelled();
        } catch (ExecutionException failed) {
            Throwable cause = failed.getCause();
            if (cause instanceof InputException refusal) {
                throw new WavesmithException(refusal);
            }
            if (cause instanceof StackOverflowError) {
                throw new WavesmithException(input, "the input is nested too deeply");
            }
            throw unchecked(failed);
        }
    }

    /** What to throw for another thread's failure. */
    static RuntimeException unchecked(ExecutionException failed) {
        Throwable cause = failed.getCause();
        if (cause instanceof Error error) {
            throw error;
        }
        return cause instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(cause);
    }

    /** What to throw after an {@link InterruptedException}. */
    static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException("interrupted");
    }

    /** A copy of a list with one more element. */
    static <T> List<T> appended(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }
}
