package dev.wavesmith.assembler.emit;

/** A fault in the statement at hand. It has no stack trace, as it is the input that is at fault. */
public final class AssemblyException extends RuntimeException {
    private final int offset;

    /** A fault of the statement as a whole. */
    public AssemblyException(String message) {
        this(-1, message);
    }

    public AssemblyException(int offset, String message) {
        super(message, null, false, false);
        this.offset = offset;
    }

    /** Where the fault is in the statement's text, or -1. */
    public int offset() {
        return offset;
    }
}
