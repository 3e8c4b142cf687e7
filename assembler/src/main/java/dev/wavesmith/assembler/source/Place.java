package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.Origin;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import java.util.ArrayList;
import java.util.List;

/** A point in the text being read, with the chain of expansions and includes that led there. */
public final class Place implements Origin {
    /** A runaway recursion repeats itself, so the middle of a long chain is left out. */
    private static final int LONGEST_CHAIN = 12;

    final Frame frame;
    final int offset;

    Place(Frame frame, int offset) {
        this.frame = frame;
        this.offset = offset;
    }

    @Override
    public List<Diagnostic> error(String message) {
        return describe(Severity.ERROR, message);
    }

    /** A diagnostic here, followed by a note for each step that led here. */
    public List<Diagnostic> describe(Severity severity, String message) {
        List<Diagnostic> chain = new ArrayList<>();
        chain.add(diagnostic(severity, message));
        for (Frame inner = frame; inner.caller != null; inner = inner.caller.frame) {
            if (chain.size() < LONGEST_CHAIN || inner.caller.frame.caller == null) {
                String step = switch (inner.kind) {
                    case FILE -> "in the file included here";
                    case MACRO -> "in the expansion of macro '" + inner.label + "' here";
                    case REPETITION -> "in the expansion of " + inner.label + " here";
                };
                chain.add(inner.caller.diagnostic(Severity.NOTE, step));
            }
        }
        return chain;
    }

    /** The offset in the top-level source of this place, or of the statement that led to it. */
    public int outermostOffset() {
        return frame.caller == null ? offset : frame.caller.outermostOffset();
    }

    int outermostLine() {
        return frame.caller == null ? line() : frame.caller.outermostLine();
    }

    /** The lines of a file on which this place lies, or a statement that led to it. */
    public List<Integer> linesIn(String file) {
        List<Integer> lines = new ArrayList<>();
        for (Place place = this; place != null; place = place.frame.caller) {
            if (place.frame.source.name().equals(file)) {
                lines.add(place.line());
            }
        }
        return lines;
    }

    public boolean isNested() {
        return frame.caller != null;
    }

    /** Shows the expanded line, under the number of the line that it was expanded from. */
    private Diagnostic diagnostic(Severity severity, String message) {
        Diagnostic found = frame.source.diagnostic(severity, offset, message);
        return new Diagnostic(severity, found.file(), line(), found.column(), message, found.sourceLine());
    }

    private int line() {
        int line = frame.source.lineOf(offset);
        return frame.definition == null ? line : line + frame.definition.line() - 1;
    }
}
