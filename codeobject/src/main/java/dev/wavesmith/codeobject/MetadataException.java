package dev.wavesmith.codeobject;

/** Malformed YAML, with the place in it, counted from 0. */
public final class MetadataException extends IllegalArgumentException {
    private final int line;
    private final int column;

    public MetadataException(int line, int column, String message) {
        super(message);
        this.line = line;
        this.column = column;
    }

    public int line() {
        return line;
    }

    public int column() {
        return column;
    }
}
