package dev.wavesmith.filecheck.match;

import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.CheckOptions.DumpFilter;
import dev.wavesmith.filecheck.directive.Directive;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Terminal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/** Prints the input with each mark drawn under its lines. */
public final class InputDump {
    /** Fewer rows than this would take no more room than the dots that stand for them. */
    private static final int ELLIPSIS_ROWS = 3;

    /** A mark with its label and the lines that it covers. */
    private record Annotation(Mark mark, int order, String label, int firstLine, int lastLine) {}

    private final Buffer input;
    private final CheckOptions options;
    private final Terminal out;
    private final List<Annotation> annotations = new ArrayList<>();
    private int labelWidth;

    public InputDump(Buffer input, List<Mark> marks, CheckOptions options, Terminal out) {
        this.input = input;
        this.options = options;
        this.out = out;
        IdentityHashMap<Directive, Integer> totals = new IdentityHashMap<>();
        IdentityHashMap<Directive, Integer> seen = new IdentityHashMap<>();
        for (Mark mark : marks) {
            totals.merge(mark.directive(), 1, Integer::sum);
        }
        for (Mark mark : marks) {
            int index = seen.merge(mark.directive(), 1, Integer::sum) - 1;
            String label = mark.directive().label() + (totals.getOrDefault(mark.directive(), 0) > 1 ? "'" + index : "");
            int lastLine = input.lineOf(Math.max(mark.start(), mark.end() - 1));
            annotations.add(new Annotation(mark, annotations.size(), label, input.lineOf(mark.start()), lastLine));
            labelWidth = Math.max(labelWidth, label.length());
        }
        annotations.sort(Comparator.comparingInt(Annotation::firstLine));
    }

    public void print(String checkFile) {
        out.text("\nInput file: " + Buffer.toBytes(input.name()) + "\nCheck file: " + Buffer.toBytes(checkFile));
        out.text("\n\n-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n");
        out.styled(Terminal.BOLD, "");
        int lines = input.length() == 0 ? 0 : input.lineOf(input.length() - 1);
        labelWidth = Math.max(labelWidth, Integer.toString(lines).length()) + 3;
        if (!annotations.isEmpty()) {
            lines = Math.max(lines, annotations.get(annotations.size() - 1).firstLine);
        }
        printLines(lines, shownLines(lines));
        out.text(">>>>>>\n");
    }

    private BitSet shownLines(int lines) {
        BitSet shown = new BitSet();
        DumpFilter filter = options.dumpFilter();
        if (filter == DumpFilter.ALL) {
            shown.set(1, lines + 1);
        }
        for (Annotation annotation : annotations) {
            if (filter != DumpFilter.ERROR || annotation.mark.outcome().isError()) {
                long last = filter == DumpFilter.ANNOTATION_FULL ? annotation.lastLine : annotation.firstLine;
                int context = options.dumpContext();
                shown.set(Math.max(1, annotation.firstLine - context), (int) Math.min(lines, last + context) + 1);
            }
        }
        return shown;
    }

    /** Hidden lines are printed too, until they prove too many, and are then taken back for the dots. */
    private void printLines(int lines, BitSet shown) {
        List<Annotation> active = new ArrayList<>();
        int nextAnnotation = 0;
        int hiddenRows = 0;
        int sizeBeforeHidden = out.bytes().size();
        int start = 0;
        for (int line = 1; line <= lines; line++) {
            int finished = line - 1;
            active.removeIf(annotation -> annotation.lastLine == finished);
            while (nextAnnotation < annotations.size() && annotations.get(nextAnnotation).firstLine == line) {
                active.add(annotations.get(nextAnnotation++));
            }
            int end = endOfLine(start);
            boolean elided = hiddenRows > ELLIPSIS_ROWS;
            hiddenRows = shown.get(line) ? 0 : elided ? hiddenRows : hiddenRows + 1 + active.size();
            if (hiddenRows <= ELLIPSIS_ROWS) {
                active.sort(Comparator.comparingInt(Annotation::order));
                printLine(line, start, end, active);
                sizeBeforeHidden = hiddenRows == 0 ? out.bytes().size() : sizeBeforeHidden;
            } else if (!elided) {
                out.bytes().truncate(sizeBeforeHidden);
                for (int row = 0; row < ELLIPSIS_ROWS; row++) {
                    out.styled(Terminal.GREY, " ".repeat(labelWidth - 1) + ".").text("\n");
                }
            }
            start = end;
        }
    }

    /** The position after the line's LF, or the end of the input. */
    private int endOfLine(int start) {
        int end = start;
        while (end < input.length()) {
            if (input.bytes()[end++] == '\n') {
                break;
            }
        }
        return end;
    }

    private void printLine(int line, int start, int end, List<Annotation> active) {
        String number = Integer.toString(line);
        out.styled(Terminal.GREY, " ".repeat(labelWidth - number.length()) + number + ": ");
        // Only a verbose check knows what matched, so only then does the rest stand out.
        boolean verbose = options.verbosity() > 0;
        out.style(Terminal.BOLD);
        if (verbose) {
            out.style(Terminal.ON_CYAN);
        }
        boolean inMatch = false;
        for (int at = start; at < end; at++) {
            if (verbose && options.color() && inMatch != isMatched(at, active)) {
                inMatch = !inMatch;
                out.style(inMatch ? Terminal.PLAIN : Terminal.ON_CYAN);
            }
            out.bytes().put8(input.bytes()[at] == '\n' ? ' ' : input.bytes()[at]);
        }
        out.style(Terminal.PLAIN).text("\n");
        for (Annotation annotation : active) {
            printAnnotation(annotation, line == annotation.firstLine, start, end);
        }
    }

    private static boolean isMatched(int position, List<Annotation> active) {
        for (Annotation annotation : active) {
            Mark mark = annotation.mark;
            if (mark.outcome() == Mark.Outcome.MATCHED
                    && position >= mark.start()
                    && position < Math.max(mark.end(), mark.start() + 1)) {
                return true;
            }
        }
        return false;
    }

    private void printAnnotation(Annotation annotation, boolean first, int lineStart, int lineEnd) {
        Mark mark = annotation.mark;
        int start = first ? mark.start() : lineStart;
        int end = Math.max(start + 1, Math.min(mark.end(), lineEnd));
        boolean bareNote = !mark.note().isEmpty() && mark.start() == mark.end();
        out.style(mark.outcome().style).text(annotation.label);
        out.repeat(' ', labelWidth - annotation.label.length() + 2 + start - lineStart);
        out.repeat(!first ? '~' : bareNote ? ' ' : mark.outcome().lead, 1).repeat('~', end - start - 1);
        String note = mark.note().isEmpty() ? mark.outcome().note : mark.note();
        if (first && !note.isEmpty()) {
            out.repeat(' ', lineEnd - end).text(" " + note);
        }
        out.text("\n").style(Terminal.PLAIN);
    }
}
