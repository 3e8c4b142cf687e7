package dev.wavesmith.assembler.instruction;

/** A fault in one instruction's text. It has no stack trace, as it is the input that is at fault. */
public final class SyntaxException extends RuntimeException {
    private final int offset;

    SyntaxException(int offset, String message) {
        super(message, null, false, false);
        this.offset = offset;
    }

    /** Where the fault is, in the array that was parsed. */
    public int offset() {
        return offset;
    }
}
