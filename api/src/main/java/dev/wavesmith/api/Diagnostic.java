package dev.wavesmith.api;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A message about an input.
 *
 * @param severity how much it matters
 * @param file the input's name; in machine code, followed by the function and the address
 * @param line counted from 1, or 0 if the message is about no line
 * @param column counted in bytes from 1, or 0 if the message is about no line
 * @param message what is wrong, without the place
 * @param sourceLine the text of the line; empty if there is none, or it is very long
 */
public record Diagnostic(Severity severity, String file, int line, int column, String message, String sourceLine)
        implements Serializable {
    /** How much a diagnostic matters. */
    public enum Severity {
        /** The input is wrong or unsupported. */
        ERROR,
        /** The input may be wrong. */
        WARNING,
        /** Information that stands alone. */
        REMARK,
        /** More about the diagnostic before it. */
        NOTE
    }

    static Diagnostic of(dev.wavesmith.base.Diagnostic own) {
        Severity severity = Severity.valueOf(own.severity().name());
        return new Diagnostic(severity, own.file(), own.line(), own.column(), own.message(), own.sourceLine());
    }

    static List<Diagnostic> ofAll(List<dev.wavesmith.base.Diagnostic> own) {
        return own.stream().map(Diagnostic::of).toList();
    }

    static String join(List<?> messages) {
        return messages.stream().map(Object::toString).collect(Collectors.joining("\n"));
    }

    /** Returns the text that the commands print: {@code file:line:column: error: message}, and the line with a caret. */
    @Override
    public String toString() {
        var level = dev.wavesmith.base.Diagnostic.Severity.valueOf(severity.name());
        return new dev.wavesmith.base.Diagnostic(level, file, line, column, message, sourceLine)
                .render()
                .stripTrailing();
    }
}
