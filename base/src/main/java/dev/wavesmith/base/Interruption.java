package dev.wavesmith.base;

import java.util.concurrent.CancellationException;

/** How long work stops when its thread is interrupted. */
public final class Interruption {
    private Interruption() {}

    /**
     * Costs about as much as reading a field, so a loop may call it for each line or instruction.
     *
     * @throws CancellationException if this thread is interrupted, which it stays
     */
    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }
}
