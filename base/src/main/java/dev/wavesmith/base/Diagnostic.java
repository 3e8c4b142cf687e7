package dev.wavesmith.base;

import java.util.Locale;

/**
 * A message about an input, printed as {@code file:line:column: severity: message}.
 *
 * @param line counted from 1, or 0 when the message is about the whole file
 * @param sourceLine the line's text, shown above a caret; empty when there is none to show
 */
public record Diagnostic(Severity severity, String file, int line, int column, String message, String sourceLine) {
    /** How many a reader collects before it gives up on its input. */
    public static final int MOST = 200_000;

    /** How much a diagnostic matters. */
    public enum Severity {
        ERROR,
        WARNING,
        REMARK,
        NOTE
    }

    /** An error about a file as a whole. */
    public static Diagnostic error(String file, String message) {
        return new Diagnostic(Severity.ERROR, file, 0, 0, message, "");
    }

    /** The full text, ending in a newline. */
    public String render() {
        StringBuilder text = new StringBuilder(file);
        if (line > 0) {
            text.append(':').append(line).append(':').append(column);
        }
        text.append(": ").append(severity.name().toLowerCase(Locale.ROOT)).append(": ");
        text.append(message).append('\n');
        if (!sourceLine.isEmpty()) {
            text.append(sourceLine).append('\n');
            for (int i = 0; i < column - 1 && i < sourceLine.length(); i++) {
                text.append(sourceLine.charAt(i) == '\t' ? '\t' : ' ');
            }
            text.append("^\n");
        }
        return text.toString();
    }
}
