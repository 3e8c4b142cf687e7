package dev.wavesmith.compiler.target;

/** A construct that the compiler refuses. Whoever knows its place in the source catches this and adds that. */
public final class UnsupportedException extends RuntimeException {
    private final int position;

    public UnsupportedException(String construct) {
        this(construct + " is not supported", -1);
    }

    /** With the whole message, and the offset in the source that it is about. */
    public UnsupportedException(String message, int position) {
        super(message);
        this.position = position;
    }

    public int positionOr(int fallback) {
        return position < 0 ? fallback : position;
    }
}
