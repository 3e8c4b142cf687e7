package dev.wavesmith.filecheck.text;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import org.jspecify.annotations.Nullable;

/**
 * A diagnostic in FileCheck's format, which underlines a range and passes any bytes through.
 *
 * @param buffer null for a message about the run as a whole
 */
public record Message(Severity severity, @Nullable Buffer buffer, int start, int end, String text) {
    private static final int TAB_STOP = 8;

    public static Message at(Severity severity, Buffer buffer, int offset, String text) {
        return new Message(severity, buffer, offset, offset, text);
    }

    public static Message error(String text) {
        return new Message(Severity.ERROR, null, 0, 0, text);
    }

    public Diagnostic toDiagnostic(String fallbackFile) {
        return buffer == null
                ? new Diagnostic(severity, fallbackFile, 0, 0, Buffer.fromBytes(text), "")
                : buffer.source().diagnostic(severity, start, Buffer.fromBytes(text));
    }

    public void print(Terminal out) {
        if (buffer == null) {
            out.text("error: ").text(text).text("\n");
            return;
        }
        int lineStart = buffer.lineStart(start);
        out.style(Terminal.BOLD).text(Buffer.toBytes(buffer.name()));
        out.text(":" + buffer.lineOf(start) + ":" + (start - lineStart + 1) + ": ")
                .style(Terminal.PLAIN);
        switch (severity) {
            case ERROR -> out.styled(Terminal.RED, "error: ");
            case WARNING -> out.styled(Terminal.MAGENTA, "warning: ");
            case REMARK -> out.styled(Terminal.BLUE, "remark: ");
            case NOTE -> out.styled(Terminal.GREY, "note: ");
        }
        out.styled(Terminal.BOLD, text + "\n");
        quote(buffer.slice(lineStart, buffer.lineEnd(start)), start - lineStart, end - lineStart, out);
    }

    private static void quote(String line, int caret, int rangeEnd, Terminal out) {
        StringBuilder shown = new StringBuilder();
        StringBuilder marks = new StringBuilder();
        boolean ascii = true;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            ascii &= c < 0x80;
            int width = c == '\t' ? TAB_STOP - shown.length() % TAB_STOP : 1;
            for (int column = 0; column < width; column++) {
                shown.append(c == '\t' ? ' ' : c);
                if (i <= caret || i < rangeEnd) {
                    marks.append(i < caret ? ' ' : i == caret ? '^' : '~');
                }
            }
        }
        out.text(shown + "\n");
        // With other characters in the line there is no knowing which column a byte lands in.
        if (ascii) {
            out.styled(Terminal.GREEN, marks + (caret == line.length() ? "^\n" : "\n"));
        }
    }
}
