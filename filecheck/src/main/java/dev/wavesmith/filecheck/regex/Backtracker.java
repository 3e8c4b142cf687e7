package dev.wavesmith.filecheck.regex;

import dev.wavesmith.base.IntList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tries the paths through a program with back-references one by one. That can take exponential time, so it is bounded. */
final class Backtracker {
    private static final String ADVICE = "a variable used on the line that defines it needs a backtracking search;"
            + " narrow its pattern, or move its use to a -SAME directive";
    private static final int LONGEST_TRAIL = 1 << 25;

    private final Program program;
    private final byte[] input;
    private final int from;
    private final int to;
    private final int[] slots;

    /** Pairs: an instruction and a position to try later, or the complement of a slot and the value to put back. */
    private final IntList trail = new IntList();

    private final Budget budget;

    Backtracker(Program program, byte[] input, int from, int to, Budget budget) {
        this.program = program;
        this.input = input;
        this.from = from;
        this.to = to;
        slots = new int[program.slots()];
        this.budget = budget;
    }

    /** The slots of the first path to the longest match from {@code start}, which ends no later than {@code limit}. */
    int @Nullable [] match(int start, int limit) {
        spend(limit - start + slots.length / 16);
        Arrays.fill(slots, -1);
        trail.clear();
        push(0, start);
        int[] best = null;
        int bestEnd = -1;
        while (!trail.isEmpty() && bestEnd < limit) {
            int value = trail.removeLast();
            int key = trail.removeLast();
            if (key < 0) {
                slots[~key] = value;
                continue;
            }
            int end = follow(key, value, limit);
            if (end > bestEnd) {
                bestEnd = end;
                spend(slots.length / 16);
                best = slots.clone();
            }
        }
        return best;
    }

    /** Follows the preferred path and notes the others. Returns the end of the match, or -1. */
    private int follow(int first, int start, int limit) {
        int position = start;
        int next = first;
        while (position >= 0) {
            spend(1);
            int instruction = next++;
            int operand = program.first(instruction);
            switch (program.operation(instruction)) {
                case Program.MATCH -> {
                    return position;
                }
                case Program.SPLIT -> {
                    push(program.second(instruction), position);
                    next = operand;
                }
                case Program.JUMP -> next = program.second(instruction);
                case Program.SAVE -> {
                    push(~operand, slots[operand]);
                    slots[operand] = position;
                }
                case Program.LEAVE_IF_EMPTY -> next = slots[operand] == position ? program.second(instruction) : next;
                case Program.REPEAT_SAVED -> position = repeat(slots[operand], slots[operand + 1], position, limit);
                case Program.ANCHOR ->
                    position = program.anchor(instruction).holds(input, from, to, position) ? position : -1;
                default ->
                    position = position < limit && program.consumes(instruction, input[position] & 0xff)
                            ? position + 1
                            : -1;
            }
        }
        return -1;
    }

    private int repeat(int start, int end, int position, int limit) {
        int length = end - start;
        if (end < 0 || length < 0 || length > limit - position) {
            return -1;
        }
        spend(length / 16);
        return Arrays.equals(input, start, end, input, position, position + length) ? position + length : -1;
    }

    private void push(int key, int value) {
        if (trail.size() == LONGEST_TRAIL) {
            throw new RegexException("gave up with " + LONGEST_TRAIL / 2 + " paths still to try: " + ADVICE);
        }
        trail.add(key);
        trail.add(value);
    }

    private void spend(int count) {
        budget.spend(count, ADVICE);
    }
}
