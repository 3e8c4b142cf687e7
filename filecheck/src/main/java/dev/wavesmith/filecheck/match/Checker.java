package dev.wavesmith.filecheck.match;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.directive.CheckFileReader.Step;
import dev.wavesmith.filecheck.directive.Directive;
import dev.wavesmith.filecheck.directive.Kind;
import dev.wavesmith.filecheck.pattern.Pattern.Match;
import dev.wavesmith.filecheck.pattern.Variables;
import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a check file through an input. */
public final class Checker {
    private static final int FAILED = -1;

    /** An empty match repeats itself as often as a count asks; this many are worth reporting. */
    private static final int MOST_EMPTY_MATCHES = 1000;

    private final Buffer input;
    private final Variables variables;
    private final CheckOptions options;
    private final Journal journal;

    /** Why the last search was impossible; empty if it was not. */
    private final List<SyntaxException> faults = new ArrayList<>();

    public Checker(Buffer input, Variables variables, CheckOptions options, Journal journal) {
        this.input = input;
        this.variables = variables;
        this.options = options;
        this.journal = journal;
    }

    /** Labels cut the input into blocks. A failure ends its block; a missing label ends the check. */
    public boolean check(List<Step> steps) {
        boolean passed = true;
        int from = 0;
        for (int first = 0; first < steps.size(); ) {
            int last = first;
            while (last < steps.size() - 1 && steps.get(last).directive().kind() != Kind.LABEL) {
                last++;
            }
            int to = input.length();
            if (steps.get(last).directive().kind() == Kind.LABEL) {
                Match label = expect(steps.get(last).directive(), from, to);
                if (label == null) {
                    return false;
                }
                to = label.end();
            }
            if (first > 0 && options.scopedVariables()) {
                variables.clearLocals();
            }
            int position = from;
            for (int i = first; i <= last && position != FAILED; i++) {
                position = take(steps.get(i), position, to);
            }
            passed &= position != FAILED;
            from = to;
            first = last + 1;
        }
        return passed;
    }

    /** Returns the position after the step. */
    private int take(Step step, int from, int to) {
        List<Directive> preceding = step.preceding();
        int position = from;
        int firstNot = 0;
        for (int i = 0; i < preceding.size(); ) {
            if (preceding.get(i).kind() == Kind.NOT) {
                i++;
                continue;
            }
            List<Directive> nots = preceding.subList(firstNot, i);
            List<Match> group = new ArrayList<>();
            for (; i < preceding.size() && preceding.get(i).kind() == Kind.DAG; i++) {
                if (!addToGroup(preceding.get(i), group, position, to)) {
                    return FAILED;
                }
            }
            if (!exclude(nots, 0, position, group.get(0).start())) {
                return FAILED;
            }
            position = group.get(group.size() - 1).end();
            firstNot = i;
        }
        Match match = expect(step.directive(), position, to);
        boolean passed = match != null
                && isOnRightLine(step.directive(), position, match)
                && exclude(preceding, firstNot, position, match.start());
        return match != null && passed ? match.end() : FAILED;
    }

    /** Finds a directive as many times as it asks, and returns the span of all its matches. */
    private @Nullable Match expect(Directive directive, int from, int to) {
        int start = from;
        int end = from;
        for (int done = 0; done < directive.count(); done++) {
            Match match = find(directive, end, to);
            if (match == null) {
                journal.notFound(directive, done + 1, end, to, faults);
                return null;
            }
            journal.found(directive, done + 1, match);
            start = done == 0 ? match.start() : start;
            if (match.end() == end && done >= MOST_EMPTY_MATCHES) {
                break;
            }
            end = match.end();
        }
        return new Match(start, end, List.of());
    }

    /** Adds a match that overlaps none in the group, which is kept in the order of the input. */
    private boolean addToGroup(Directive directive, List<Match> group, int from, int to) {
        int position = from;
        for (int index = 0; ; index++) {
            Match match = find(directive, position, to);
            if (match == null) {
                journal.notFound(directive, 1, position, to, faults);
                return false;
            }
            if (options.allowDagOverlap() && !group.isEmpty()) {
                Match span = group.get(0);
                group.set(
                        0,
                        new Match(Math.min(span.start(), match.start()), Math.max(span.end(), match.end()), List.of()));
            } else {
                while (index < group.size() && group.get(index).end() <= match.start()) {
                    index++;
                }
                if (index < group.size() && group.get(index).start() < match.end()) {
                    journal.discarded(directive, match, group.get(index));
                    position = group.get(index).end();
                    continue;
                }
                group.add(index, match);
            }
            journal.found(directive, 1, match);
            return true;
        }
    }

    /** Whether none of the directives from {@code first} on has a match in the range. Each is tried. */
    private boolean exclude(List<Directive> directives, int first, int from, int to) {
        boolean passed = true;
        for (int i = first; i < directives.size(); i++) {
            Directive directive = directives.get(i);
            Match match = find(directive, from, to);
            if (match == null) {
                journal.notFound(directive, 1, from, to, faults);
            } else {
                journal.found(directive, 1, match);
            }
            passed &= match == null && faults.isEmpty();
        }
        return passed;
    }

    private @Nullable Match find(Directive directive, int from, int to) {
        Interruption.check();
        faults.clear();
        if (directive.kind() == Kind.END_OF_INPUT) {
            return new Match(to, to, List.of());
        }
        Match match = directive.pattern().find(input, from, to, variables, faults);
        // The line break that proves a line empty belongs to the line before it.
        return match != null && directive.kind() == Kind.EMPTY ? new Match(match.end(), match.end(), List.of()) : match;
    }

    private boolean isOnRightLine(Directive directive, int previousEnd, Match match) {
        if (!directive.kind().followsPrevious()) {
            return true;
        }
        int nextLine = afterLineBreak(previousEnd, match.start());
        if (directive.kind() == Kind.SAME) {
            if (nextLine < 0) {
                return true;
            }
            journal.misplaced(directive, match, previousEnd, "is not on the same line as the previous match", -1);
        } else if (nextLine < 0) {
            journal.misplaced(directive, match, previousEnd, "is on the same line as previous match", -1);
        } else if (afterLineBreak(nextLine, match.start()) >= 0) {
            journal.misplaced(directive, match, previousEnd, "is not on the line after the previous match", nextLine);
        } else {
            return true;
        }
        return false;
    }

    /** The position after the first line break in a range, or -1. CR, LF and either pair of the two are one break. */
    private int afterLineBreak(int from, int to) {
        byte[] bytes = input.bytes();
        for (int at = from; at < to; at++) {
            if (Ascii.isLineBreak(bytes[at])) {
                boolean pair = at + 1 < to && Ascii.isLineBreak(bytes[at + 1]) && bytes[at + 1] != bytes[at];
                return at + (pair ? 2 : 1);
            }
        }
        return -1;
    }
}
