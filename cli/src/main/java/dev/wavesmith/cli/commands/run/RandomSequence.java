package dev.wavesmith.cli.commands.run;

import java.util.Random;

/** The sequence that {@link Random} specifies, without the atomic update that takes most of its time. */
final class RandomSequence extends Random {
    private static final long serialVersionUID = 1;
    private static final long MULTIPLIER = 0x5deece66dL;
    private static final long STATE_MASK = (1L << 48) - 1;

    private long state;

    RandomSequence(long seed) {
        this.state = seed ^ MULTIPLIER;
    }

    @Override
    protected int next(int bits) {
        state = (state * MULTIPLIER + 11) & STATE_MASK;
        return (int) (state >>> (48 - bits));
    }
}
