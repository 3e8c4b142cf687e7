package dev.wavesmith.assembler.instruction;

/** What the instruction parser needs of the source language. Plain numbers never come here. */
public interface Expressions {
    /**
     * Parses the longest expression at {@code start} and returns the offset after it. It throws its own exception for
     * a malformed one.
     *
     * @param primaryOnly stop before any binary operator, as between the bars of {@code |x|}
     */
    int parse(byte[] text, int start, int end, boolean primaryOnly);

    /** Whether the last expression's value is known now. */
    boolean isAbsolute();

    /** The value of the last expression, if it is absolute. */
    long value();

    /** The last expression, for a fixup, if it is not absolute. */
    Object expression();
}
