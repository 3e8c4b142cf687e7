package dev.wavesmith.filecheck.match;

import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.directive.Directive;
import dev.wavesmith.filecheck.directive.Kind;
import dev.wavesmith.filecheck.match.Mark.Outcome;
import dev.wavesmith.filecheck.pattern.Pattern;
import dev.wavesmith.filecheck.pattern.Variables;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Message;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.ArrayList;
import java.util.List;

/**
 * Records what searches found, as messages and as marks for the input dump. A failure is always both. A success is
 * recorded only when verbose, and is a message only when there will be no dump to show it.
 */
public final class Journal {
    private final Buffer input;
    private final Variables variables;
    private final List<Message> messages;
    private final List<Mark> marks = new ArrayList<>();
    private final boolean verbose;
    private final boolean veryVerbose;
    private final boolean dumps;

    public Journal(Buffer input, Variables variables, CheckOptions options, List<Message> messages) {
        this.input = input;
        this.variables = variables;
        this.messages = messages;
        verbose = options.verbosity() > 0;
        veryVerbose = options.verbosity() > 1;
        dumps = options.dump() != CheckOptions.Dump.NEVER;
    }

    public List<Mark> marks() {
        return marks;
    }

    /** A directive matched for the {@code ordinal}th time. */
    void found(Directive directive, int ordinal, Pattern.Match match) {
        boolean excluded = directive.kind() == Kind.NOT;
        if (!excluded && !(directive.kind() == Kind.END_OF_INPUT ? veryVerbose : verbose)) {
            return;
        }
        Outcome outcome = excluded ? Outcome.MATCHED_BUT_EXCLUDED : Outcome.MATCHED;
        boolean speaks = excluded || !dumps;
        marks.add(new Mark(directive, outcome, match.start(), match.end(), ""));
        if (speaks) {
            messages.add(headline(directive, ordinal, excluded, "found"));
            note(match.start(), match.end(), "found here");
        }
        substitutions(directive, outcome, match.start(), speaks);
        for (Pattern.Capture capture : match.captures()) {
            String text = "captured var \"" + capture.name() + "\"";
            marks.add(new Mark(directive, outcome, capture.start(), capture.end(), text));
            if (speaks) {
                note(capture.start(), capture.end(), text);
            }
        }
    }

    /** A directive has no match in a range, or could not be searched for because of {@code faults}. */
    void notFound(Directive directive, int ordinal, int from, int to, List<SyntaxException> faults) {
        boolean expected = directive.kind() != Kind.NOT;
        Outcome outcome =
                !faults.isEmpty() ? Outcome.UNSEARCHABLE : expected ? Outcome.MISSING : Outcome.ABSENT_AS_REQUIRED;
        if (!outcome.isError() && !veryVerbose) {
            return;
        }
        boolean speaks = outcome.isError() || !dumps;
        marks.add(new Mark(directive, outcome, from, to, ""));
        for (SyntaxException fault : faults) {
            Message message = fault.in(directive.buffer());
            messages.add(message);
            marks.add(new Mark(directive, outcome, from, from, message.text()));
        }
        if (speaks && faults.isEmpty()) {
            messages.add(headline(directive, ordinal, expected, "not found"));
            note(from, from, "scanning from here");
        }
        substitutions(directive, outcome, from, speaks);
        int guess = expected ? FuzzySearch.find(directive.pattern().example(), input.bytes(), from, to) : -1;
        if (guess >= 0) {
            marks.add(new Mark(directive, Outcome.NEARLY_MATCHED, guess, guess, ""));
            note(guess, guess, "possible intended match here");
        }
    }

    /**
     * The match just found is on the wrong line.
     *
     * @param firstSkippedLine the start of the first line between the two matches, or -1
     */
    void misplaced(Directive directive, Pattern.Match match, int previousEnd, String reason, int firstSkippedLine) {
        messages.add(directive.message(
                Severity.ERROR, directive.prefix() + directive.kind().suffix() + ": " + reason));
        note(match.start(), match.start(), "'next' match was here");
        note(previousEnd, previousEnd, "previous match ended here");
        if (firstSkippedLine >= 0) {
            note(firstSkippedLine, firstSkippedLine, "non-matching line after previous match is here");
        }
        if (verbose) {
            revise(directive, Outcome.MATCHED_ON_WRONG_LINE);
        } else {
            marks.add(new Mark(directive, Outcome.MATCHED_ON_WRONG_LINE, match.start(), match.end(), ""));
        }
    }

    /** A {@code -DAG} match is passed over because it overlaps an earlier one. */
    void discarded(Directive directive, Pattern.Match match, Pattern.Match earlier) {
        if (veryVerbose) {
            found(directive, 1, match);
            revise(directive, Outcome.MATCHED_BUT_DISCARDED);
            if (!dumps) {
                note(earlier.start(), earlier.end(), "match discarded, overlaps earlier DAG match here");
            }
        }
    }

    private void revise(Directive directive, Outcome outcome) {
        for (int i = marks.size() - 1; i >= 0 && marks.get(i).directive() == directive; i--) {
            Mark mark = marks.get(i);
            if (mark.outcome() == outcome) {
                break;
            }
            marks.set(i, new Mark(directive, outcome, mark.start(), mark.end(), mark.note()));
        }
    }

    private static Message headline(Directive directive, int ordinal, boolean error, String verdict) {
        String text = directive.name() + (directive.kind() == Kind.NOT ? ": excluded" : ": expected") + " string "
                + verdict + " in input"
                + (directive.count() > 1 ? " (" + ordinal + " out of " + directive.count() + ")" : "");
        return directive.message(error ? Severity.ERROR : Severity.REMARK, text);
    }

    private void substitutions(Directive directive, Outcome outcome, int position, boolean speaks) {
        for (String text : directive.pattern().describeSubstitutions(variables)) {
            marks.add(new Mark(directive, outcome, position, position, text));
            if (speaks) {
                note(position, position, text);
            }
        }
    }

    private void note(int start, int end, String text) {
        messages.add(new Message(Severity.NOTE, input, start, end, text));
    }
}
