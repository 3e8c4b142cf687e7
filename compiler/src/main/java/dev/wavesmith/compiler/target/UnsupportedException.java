package dev.wavesmith.compiler.target;

/** A construct that the compiler refuses. Whoever knows its place in the source catches this and adds that. */
public final class UnsupportedException extends RuntimeException {
    public UnsupportedException(String construct) {
        super(construct + " is not supported");
    }
}
