package dev.wavesmith.filecheck.text;

import dev.wavesmith.base.Diagnostic.Severity;

/** A fault at an offset of the text that is being parsed. */
public final class SyntaxException extends RuntimeException {
    private final int offset;

    public SyntaxException(int offset, String reason) {
        super(reason, null, false, false);
        this.offset = offset;
    }

    public Message in(Buffer buffer) {
        return Message.at(Severity.ERROR, buffer, offset, String.valueOf(getMessage()));
    }
}
