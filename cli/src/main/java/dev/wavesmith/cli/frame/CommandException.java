package dev.wavesmith.cli.frame;

/** A failure that is about no place in a file, such as a bad option. It prints as one line. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message, null, false, false);
    }
}
