package dev.wavesmith.filecheck.regex;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs all paths through a {@link Program} in step, so that a search costs at most the input's length times the
 * program's. Each live path is a thread: an instruction, and the position where the path began.
 */
final class Automaton {
    private static final String ADVICE =
            "the pattern can match in too many ways at once; use smaller repetition counts";

    private final Budget budget;
    private final Program program;
    private final byte[] input;
    private final int from;
    private final int to;

    /** For each instruction, the last generation in which a thread reached it. */
    private final int[] reached;

    private final int[] pending;

    /** Pairs of instruction and start, ordered by start, so the leftmost path wins an instruction that two reach. */
    private int[] threads;

    private int[] spare;
    private int used;
    private int visited;
    private int generation = 1;

    /** The start of the leftmost thread that reached the end of the program at this position, or -1. */
    private int accepted = -1;

    Automaton(Program program, byte[] input, int from, int to, Budget budget) {
        this.budget = budget;
        budget.spend(program.size(), ADVICE);
        this.program = program;
        this.input = input;
        this.from = from;
        this.to = to;
        reached = new int[program.size()];
        pending = new int[program.size()];
        threads = new int[2 * program.size()];
        spare = new int[2 * program.size()];
    }

    /** A match; or, with a start of -1, the position up to which there is none. */
    record Outcome(int start, int end) {}

    /** Seeks the leftmost longest match from {@code position}, and gives up at the first lull beyond {@code until}. */
    Outcome search(int position, int until) {
        clear();
        int start = -1;
        int end = -1;
        for (int at = position; ; at++) {
            if (start < 0) {
                if (used == 0 && accepted < 0 && at > until) {
                    return new Outcome(-1, at);
                }
                add(0, at, at);
            }
            if (accepted >= 0) {
                start = accepted;
                end = at;
                while (used > 0 && threads[used - 1] > start) {
                    used -= 2;
                }
            }
            if (at == to || (used == 0 && start >= 0)) {
                return new Outcome(start, start < 0 ? to + 1 : end);
            }
            step(input[at] & 0xff, at + 1);
        }
    }

    /** The furthest end, up to {@code limit}, of a match that starts just at {@code position}; or -1. */
    int longest(int position, int limit) {
        return longest(position, limit, null, 0);
    }

    /** Likewise, among ends whose distance from {@code origin} is in {@code allowed}. */
    int longest(int position, int limit, @Nullable BitSet allowed, int origin) {
        clear();
        add(0, position, position);
        int end = -1;
        for (int at = position; ; at++) {
            if (accepted >= 0 && (allowed == null || allowed.get(at - origin))) {
                end = at;
            }
            if (at == limit || used == 0) {
                return end;
            }
            step(input[at] & 0xff, at + 1);
        }
    }

    /** For a backward program: the starts of all matches that stop at one of {@code ends}, counted from the origin. */
    BitSet startsOf(BitSet ends, int origin) {
        clear();
        BitSet starts = new BitSet();
        for (int at = origin + ends.length() - 1; at >= origin; at--) {
            if (ends.get(at - origin)) {
                add(0, at, at);
            }
            if (accepted >= 0) {
                starts.set(at - origin);
            }
            if (at > origin) {
                step(input[at - 1] & 0xff, at - 1);
            }
        }
        return starts;
    }

    private void clear() {
        budget.spend(visited, ADVICE);
        visited = 0;
        used = 0;
        accepted = -1;
        generation++;
    }

    private void step(int value, int position) {
        int[] old = threads;
        int count = used;
        threads = spare;
        spare = old;
        clear();
        for (int i = 0; i < count; i += 2) {
            if (program.consumes(old[i], value)) {
                add(old[i] + 1, old[i + 1], position);
            }
        }
    }

    /** Starts a thread at each consuming instruction that is reachable from this one without input. */
    private void add(int first, int start, int position) {
        int waiting = 0;
        int instruction = first;
        while (true) {
            if (reached[instruction] != generation) {
                reached[instruction] = generation;
                visited++;
                int operation = program.operation(instruction);
                if (operation <= Program.SET) {
                    threads[used++] = instruction;
                    threads[used++] = start;
                } else if (operation == Program.SPLIT) {
                    pending[waiting++] = program.second(instruction);
                    instruction = program.first(instruction);
                    continue;
                } else if (operation == Program.JUMP) {
                    pending[waiting++] = program.second(instruction);
                } else if (operation == Program.MATCH) {
                    accepted = start;
                } else if (program.anchor(instruction).holds(input, from, to, position)) {
                    pending[waiting++] = instruction + 1;
                }
            }
            if (waiting == 0) {
                return;
            }
            instruction = pending[--waiting];
        }
    }
}
