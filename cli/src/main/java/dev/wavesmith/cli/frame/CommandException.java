package dev.wavesmith.cli.frame;

import dev.wavesmith.base.ByteSink;
import java.util.concurrent.CancellationException;

/** A failure that is about no place in a file, such as a bad option. It prints as one line. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message, null, false, false);
    }

    /** Any failure, in words for the user. */
    public static String describe(Throwable failure) {
        if (failure instanceof CommandException || ByteSink.TOO_LARGE.equals(failure.getMessage())) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof CancellationException) {
            return "interrupted";
        }
        if (failure instanceof StackOverflowError) {
            return "out of stack: the input is nested too deeply";
        }
        if (failure instanceof OutOfMemoryError) {
            return "out of memory with a heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB; raise it with WAVESMITH_JAVA_OPTS=-Xmx<size>";
        }
        String place = "";
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getClassName().startsWith("dev.wavesmith.")) {
                place = " at " + frame.getFileName() + ":" + frame.getLineNumber();
                break;
            }
        }
        return "internal error" + place + ": " + failure.toString().replace('\n', ' ')
                + " (a bug in Wavesmith; WAVESMITH_TRACE=1 prints the stack)";
    }
}
