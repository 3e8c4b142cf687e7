package dev.wavesmith.differential.model;

/** The kernel does what the IR leaves open, or takes too long, so it tests nothing. */
public final class Undefined extends RuntimeException {
    private Undefined(String what) {
        super(what, null, false, false);
    }

    static void unless(boolean isDefined, String what) {
        if (!isDefined) {
            throw new Undefined(what);
        }
    }
}
