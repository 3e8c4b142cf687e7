package dev.wavesmith.filecheck.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of parts to search for. The match is the leftmost and then the longest; within it, each element from left
 * to right takes as much as it can. Without back-references the time is linear in the input.
 */
public final class Regex {
    private final List<Node> parts;
    private final boolean ignoreCase;

    /** The parts with their groups and sequences opened up. */
    private final List<Node> elements = new ArrayList<>();

    /** For each part, and for the end, the index of its first element. */
    private final int[] firstElements;

    private final Prefilter prefilter;
    private @Nullable Program forward;

    public Regex(List<Node> parts, boolean ignoreCase) {
        this.parts = parts;
        this.ignoreCase = ignoreCase;
        firstElements = new int[parts.size() + 1];
        for (int i = 0; i < parts.size(); i++) {
            flatten(parts.get(i));
            firstElements[i + 1] = elements.size();
        }
        prefilter = new Prefilter(elements, ignoreCase);
    }

    /**
     * Searches a range. Returns null, or the start of each part followed by the end of the last; the inner boundaries
     * are filled in only when {@code divide} asks for them.
     */
    public int @Nullable [] find(byte[] input, int from, int to, boolean divide) {
        Budget budget = new Budget(to - from);
        Automaton automaton = null;
        Backtracker backtracker = null;
        int position = from;
        while (position <= to) {
            int sign = prefilter.nextSign(input, position, to);
            if (sign < 0) {
                break;
            }
            if (automaton == null) {
                automaton = new Automaton(forward(), input, from, to, budget);
                if (hasBackReference(parts)) {
                    backtracker = new Backtracker(
                            new Program(parts, Program.Mode.BACKTRACKING, ignoreCase), input, from, to, budget);
                }
            }
            Automaton.Outcome found = automaton.search(prefilter.earliestStart(input, position, sign), sign);
            if (found.start() < 0) {
                position = found.end();
            } else if (backtracker == null) {
                return boundaries(input, from, to, found, divide, budget);
            } else {
                int[] slots = backtracker.match(found.start(), found.end());
                if (slots != null) {
                    return Arrays.copyOf(slots, parts.size() + 1);
                }
                position = found.start() + 1;
            }
        }
        return null;
    }

    private Program forward() {
        if (forward == null) {
            forward = new Program(parts, Program.Mode.FORWARD, ignoreCase);
        }
        return forward;
    }

    private int[] boundaries(byte[] input, int from, int to, Automaton.Outcome match, boolean divide, Budget budget) {
        int[] result = new int[parts.size() + 1];
        if (divide) {
            int[] starts = new Division(input, from, to, match.start(), match.end(), budget).elementStarts();
            for (int i = 1; i < parts.size(); i++) {
                result[i] = starts[firstElements[i]];
            }
        }
        result[0] = match.start();
        result[parts.size()] = match.end();
        return result;
    }

    /** Shares out a known match among the elements. */
    private final class Division {
        private final byte[] input;
        private final int from;
        private final int to;
        private final int start;
        private final int end;
        private final Budget budget;

        Division(byte[] input, int from, int to, int start, int end, Budget budget) {
            this.budget = budget;
            this.input = input;
            this.from = from;
            this.to = to;
            this.start = start;
            this.end = end;
        }

        int[] elementStarts() {
            int[] starts = new int[elements.size() + 1];
            starts[0] = start;
            if (!divideGreedily(starts)) {
                divideWithForesight(starts);
            }
            return starts;
        }

        /** Usually each element can simply take all that it can. */
        private boolean divideGreedily(int[] starts) {
            for (int i = 0; i < elements.size(); i++) {
                if (elements.get(i) instanceof Node.Text text) {
                    boolean fits = Literal.occursAt(text.bytes(), ignoreCase, input, starts[i], end);
                    starts[i + 1] = fits ? starts[i] + text.bytes().length() : -1;
                } else {
                    starts[i + 1] = automaton(i, Program.Mode.FORWARD).longest(starts[i], end);
                }
                if (starts[i + 1] < 0) {
                    return false;
                }
            }
            return starts[elements.size()] == end;
        }

        /** A pass from the right first finds where each element may stop so that the rest still match. */
        private void divideWithForesight(int[] starts) {
            BitSet[] allowedEnds = new BitSet[elements.size()];
            BitSet ends = new BitSet();
            ends.set(end - start);
            for (int i = elements.size() - 1; i >= 0; i--) {
                allowedEnds[i] = ends;
                ends = automaton(i, Program.Mode.BACKWARD).startsOf(ends, start);
            }
            for (int i = 0; i < elements.size(); i++) {
                starts[i + 1] = automaton(i, Program.Mode.FORWARD).longest(starts[i], end, allowedEnds[i], start);
            }
        }

        private Automaton automaton(int element, Program.Mode mode) {
            return new Automaton(
                    new Program(List.of(elements.get(element)), mode, ignoreCase), input, from, to, budget);
        }
    }

    private void flatten(Node node) {
        if (node instanceof Node.Group || node instanceof Node.Sequence) {
            for (Node child : children(node)) {
                flatten(child);
            }
        } else {
            elements.add(node);
        }
    }

    private static boolean hasBackReference(List<Node> nodes) {
        for (Node node : nodes) {
            if (node instanceof Node.BackReference || hasBackReference(children(node))) {
                return true;
            }
        }
        return false;
    }

    /** The nodes that make up this one; a back-reference counts as a copy of its group. */
    static List<Node> children(Node node) {
        if (node instanceof Node.Sequence sequence) {
            return sequence.items();
        } else if (node instanceof Node.Choice choice) {
            return choice.alternatives();
        } else if (node instanceof Node.Repeat repeat) {
            return List.of(repeat.body());
        } else if (node instanceof Node.Group group) {
            return List.of(group.body());
        } else if (node instanceof Node.BackReference reference) {
            return List.of(reference.group());
        }
        return List.of();
    }
}
