package dev.wavesmith.filecheck.regex;

import dev.wavesmith.base.IntList;
import dev.wavesmith.filecheck.text.Ascii;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** A regular expression as the instructions of a nondeterministic automaton. Instruction 0 is the start. */
final class Program {
    /** Consumes either of two bytes. */
    static final int BYTE = 0;
    /** Consumes a byte of a set. */
    static final int SET = 1;

    static final int MATCH = 2;
    /** Goes on at both targets; a backtracking search prefers the first. */
    static final int SPLIT = 3;

    static final int JUMP = 4;
    static final int ANCHOR = 5;
    /** Stores the position in a slot. This and the next two appear only in {@link Mode#BACKTRACKING}. */
    static final int SAVE = 6;
    /** Consumes the text between a slot and the next. */
    static final int REPEAT_SAVED = 7;
    /** Leaves a loop, for its second operand, if its body consumed nothing since a slot was stored. */
    static final int LEAVE_IF_EMPTY = 8;

    private static final int LARGEST = 1 << 22;
    private static final Node.Anchor[] ANCHORS = Node.Anchor.values();

    enum Mode {
        /** A back-reference matches whatever its group could, which gives a superset of the true matches. */
        FORWARD,
        /** Reads the input from right to left. */
        BACKWARD,
        /** Exact, with slot {@code i} set to the start of part {@code i}. */
        BACKTRACKING
    }

    private final Mode mode;
    private final boolean ignoreCase;
    private final List<boolean[]> sets = new ArrayList<>();
    private final IdentityHashMap<Node.Group, Integer> groupSlots = new IdentityHashMap<>(0);

    /** Three words per instruction: the operation and two operands. */
    private int[] code = new int[3 * 32];

    private int size;
    private int slots;
    private boolean inReference;

    Program(List<Node> parts, Mode mode, boolean ignoreCase) {
        this.mode = mode;
        this.ignoreCase = ignoreCase;
        if (mode == Mode.BACKTRACKING) {
            slots = parts.size() + 1;
            for (int i = 0; i < parts.size(); i++) {
                emit(SAVE, i, 0);
                compile(parts.get(i));
            }
            emit(SAVE, parts.size(), 0);
        } else {
            compileAll(parts);
        }
        emit(MATCH, 0, 0);
    }

    int size() {
        return size;
    }

    int slots() {
        return slots;
    }

    int operation(int instruction) {
        return code[3 * instruction];
    }

    int first(int instruction) {
        return code[3 * instruction + 1];
    }

    int second(int instruction) {
        return code[3 * instruction + 2];
    }

    Node.Anchor anchor(int instruction) {
        return ANCHORS[first(instruction)];
    }

    boolean consumes(int instruction, int value) {
        int operation = operation(instruction);
        return operation == BYTE
                ? value == first(instruction) || value == second(instruction)
                : operation == SET && sets.get(first(instruction))[value];
    }

    private void compileAll(List<Node> items) {
        for (int i = 0; i < items.size(); i++) {
            compile(items.get(mode == Mode.BACKWARD ? items.size() - 1 - i : i));
        }
    }

    private void compile(Node node) {
        if (node instanceof Node.Text text) {
            compileText(text.bytes());
        } else if (node instanceof Node.AnyOf any) {
            emit(SET, sets.size(), 0);
            sets.add(any.members());
        } else if (node instanceof Node.Sequence sequence) {
            compileAll(sequence.items());
        } else if (node instanceof Node.Choice choice) {
            compileChoice(choice.alternatives());
        } else if (node instanceof Node.Repeat repeat) {
            compileRepeat(repeat);
        } else if (node instanceof Node.Group group) {
            compileGroup(group);
        } else if (node instanceof Node.BackReference reference) {
            compileReference(reference.group());
        } else if (!inReference) {
            emit(ANCHOR, ((Node.Anchor) node).ordinal(), 0);
        }
    }

    private void compileText(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(mode == Mode.BACKWARD ? text.length() - 1 - i : i);
            emit(BYTE, c, ignoreCase ? Ascii.otherCase(c) : c);
        }
    }

    private void compileChoice(List<Node> alternatives) {
        IntList exits = new IntList();
        for (int i = 0; i < alternatives.size() - 1; i++) {
            int split = emit(SPLIT, size + 1, 0);
            compile(alternatives.get(i));
            exits.add(emit(JUMP, 0, 0));
            targetHere(split);
        }
        compile(alternatives.get(alternatives.size() - 1));
        while (!exits.isEmpty()) {
            targetHere(exits.removeLast());
        }
    }

    private void compileRepeat(Node.Repeat repeat) {
        boolean loops = repeat.max() == Node.Repeat.UNBOUNDED;
        for (int i = loops ? 1 : 0; i < repeat.min(); i++) {
            compile(repeat.body());
        }
        IntList exits = new IntList(2);
        for (int i = repeat.min(); i < repeat.max(); i++) {
            exits.add(emit(SPLIT, size + 1, 0));
            compile(repeat.body());
        }
        if (loops) {
            if (repeat.min() == 0) {
                exits.add(emit(SPLIT, size + 1, 0));
            }
            int top = size;
            if (mode == Mode.BACKTRACKING && !(repeat.body() instanceof Node.AnyOf)) {
                int slot = slots++;
                emit(SAVE, slot, 0);
                compile(repeat.body());
                exits.add(emit(LEAVE_IF_EMPTY, slot, 0));
            } else {
                compile(repeat.body());
            }
            emit(SPLIT, top, size + 1);
        }
        while (!exits.isEmpty()) {
            targetHere(exits.removeLast());
        }
    }

    private void compileGroup(Node.Group group) {
        if (mode != Mode.BACKTRACKING) {
            compile(group.body());
            return;
        }
        int slot = slotOf(group);
        emit(SAVE, slot, 0);
        compile(group.body());
        emit(SAVE, slot + 1, 0);
    }

    private void compileReference(Node.Group group) {
        if (mode == Mode.BACKTRACKING) {
            emit(REPEAT_SAVED, slotOf(group), 0);
            return;
        }
        // The group's anchors held where the group matched; they say nothing of this place.
        boolean outer = inReference;
        inReference = true;
        compile(group.body());
        inReference = outer;
    }

    private int slotOf(Node.Group group) {
        Integer known = groupSlots.putIfAbsent(group, slots);
        if (known != null) {
            return known;
        }
        slots += 2;
        return slots - 2;
    }

    /** Makes the next instruction the second operand of an earlier one. A jump's target is its second operand. */
    private void targetHere(int instruction) {
        code[3 * instruction + 2] = size;
    }

    private int emit(int operation, int first, int second) {
        if (3 * size == code.length) {
            if (size >= LARGEST) {
                throw new RegexException("too large once its repetitions and variables are expanded");
            }
            code = Arrays.copyOf(code, 2 * code.length);
        }
        code[3 * size] = operation;
        code[3 * size + 1] = first;
        code[3 * size + 2] = second;
        return size++;
    }
}
