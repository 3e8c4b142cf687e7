package dev.wavesmith.filecheck.regex;

import dev.wavesmith.base.Interruption;

/** The steps that one search may take. A large expression on a long line, or any backtracking, could take for ever. */
final class Budget {
    private static final long BASE_STEPS = 100_000_000;
    private static final long STEPS_PER_BYTE = 200;
    private static final long STEPS_BETWEEN_CHECKS = 1 << 20;

    private final long total;
    private long spent;
    private long nextCheck;

    Budget(int inputLength) {
        total = BASE_STEPS + STEPS_PER_BYTE * inputLength;
    }

    /** Throws a {@link RegexException} with this advice once the budget is spent. */
    void spend(int steps, String advice) {
        spent += steps;
        if (spent > nextCheck) {
            Interruption.check();
            nextCheck = Math.min(total, spent + STEPS_BETWEEN_CHECKS);
            if (spent > total) {
                throw new RegexException("gave up after " + total + " steps: " + advice);
            }
        }
    }
}
