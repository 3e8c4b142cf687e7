package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.Origin;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.base.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stack of files and expansions that statements come from. */
final class Input implements Origin {
    static final int DEEPEST_NESTING = 100;
    /** The most text that all expansions and includes together may produce. */
    static final long MOST_EXPANDED_BYTES = 1L << 28;
    /** Each expansion counts for at least this much, so that empty ones run out too. */
    static final int EXPANSION_COST = 64;

    /** Opening a file takes as long as reading this much text. */
    private static final int FILE_COST = 1024;

    /** The lines between a directive and its end. */
    record Body(byte[] text, Place start) {}

    private record Level(Frame frame, @Nullable Iterator<byte[]> repetitions) {}

    final Cursor cursor = new Cursor();

    private final List<Level> suspended = new ArrayList<>();
    private Frame frame;
    private @Nullable Iterator<byte[]> repetitions;
    private long expandedBytes;

    Input(Source source) {
        frame = new Frame(Frame.Kind.FILE, source, null, null, "");
    }

    Frame frame() {
        return frame;
    }

    /** Points the cursor at the next statement, which may be empty; false at the end of the input. */
    boolean nextStatement(boolean yaml) {
        Interruption.check();
        while (!frame.advance(yaml)) {
            if (!leaveFrame()) {
                return false;
            }
        }
        cursor.reset(frame.text, frame.statementStart, frame.statementEnd);
        return true;
    }

    private boolean leaveFrame() {
        if (frame.endedInComment) {
            throw new InputException(place(frame.lineStart).error("a comment that starts on this line has no end"));
        }
        if (repetitions != null && repetitions.hasNext()) {
            Source source = new Source(frame.source.name(), repetitions.next());
            int openConditionals = frame.openConditionals;
            frame = new Frame(frame.kind, source, frame.caller, frame.definition, frame.label);
            frame.openConditionals = openConditionals;
            return true;
        }
        if (suspended.isEmpty()) {
            return false;
        }
        Level outer = suspended.remove(suspended.size() - 1);
        frame = outer.frame;
        repetitions = outer.repetitions;
        return true;
    }

    void include(Source file, Place caller) {
        push(new Frame(Frame.Kind.FILE, file, caller, null, ""), null);
    }

    void expand(String macro, byte[] text, Body body, Place caller) {
        Source source = new Source(body.start.frame.source.name(), text);
        push(new Frame(Frame.Kind.MACRO, source, caller, body.start, macro), null);
    }

    void repeat(String directive, Iterator<byte[]> texts, Body body, Place caller) {
        Source nothing = new Source(frame.source.name(), new byte[0]);
        push(new Frame(Frame.Kind.REPETITION, nothing, caller, body.start, directive), texts);
    }

    /** Abandons the innermost macro or repetition, with any files that it is including. */
    void exitExpansion() {
        Frame expansion = innermostExpansion();
        while (frame != expansion) {
            frame.next = frame.text.length;
            leaveFrame();
        }
        frame.next = frame.text.length;
        repetitions = null;
    }

    Frame innermostExpansion() {
        for (Frame outer = frame; outer.caller != null; outer = outer.caller.frame) {
            if (outer.kind != Frame.Kind.FILE) {
                return outer;
            }
        }
        throw new AssemblyException("there is no macro to exit");
    }

    /** Skips and returns the lines up to the directive that closes the present one, minding nested pairs. */
    Body body(List<String> openers, List<String> closers) {
        Place directive = frozen();
        int start = Math.min(frame.next, frame.text.length);
        int depth = 0;
        while (frame.advance(false)) {
            cursor.reset(frame.text, frame.statementStart, frame.statementEnd);
            String word = cursor.peek() == '.' ? cursor.directiveName() : "";
            if (openers.contains(word)) {
                depth++;
            } else if (closers.contains(word) && depth-- == 0) {
                return new Body(Arrays.copyOfRange(frame.source.bytes(), start, frame.lineStart), place(start));
            }
        }
        throw new InputException(directive.error("this has no matching " + closers.get(0)));
    }

    private void push(Frame inner, @Nullable Iterator<byte[]> innerRepetitions) {
        if (suspended.size() == DEEPEST_NESTING) {
            throw new InputException(
                    error("macros, repetitions and includes nest more than " + DEEPEST_NESTING + " deep"));
        }
        suspended.add(new Level(frame, repetitions));
        frame = inner;
        repetitions = innerRepetitions;
    }

    void chargeForFile(long size) {
        charge(Math.max(size, FILE_COST), frozen());
    }

    /** Counts text that the source did not hold against the limit on it. */
    void charge(long bytes, Origin cause) {
        Interruption.check();
        expandedBytes += bytes;
        if (expandedBytes > MOST_EXPANDED_BYTES) {
            throw tooMuchText(cause);
        }
    }

    static InputException tooMuchText(Origin where) {
        return new InputException(where.error("macros, repetitions and included files come to more than "
                + (MOST_EXPANDED_BYTES >> 20) + " MiB of text"));
    }

    /** A place in the present statement; its start if the offset is negative. */
    Place place(int offset) {
        return new Place(frame, offset < 0 ? frame.statementStart : offset);
    }

    @Override
    public Place frozen() {
        return place(-1);
    }

    @Override
    public List<Diagnostic> error(String message) {
        return frozen().error(message);
    }
}
