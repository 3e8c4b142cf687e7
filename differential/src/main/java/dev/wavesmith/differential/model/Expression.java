package dev.wavesmith.differential.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An operation on the values of others: its text, and what it means. Evaluating it also notes which promises and what
 * alignment held, so the text that is written afterwards claims all that is true for the kernel's input.
 *
 * <p>The text is lines of IR, the last of which gives the result. In it {@code $0} is the first operand with its type,
 * {@code ^0} the same without, {@code %~} starts a temporary's name, {@code ?} stands for the promises and {@code &}
 * for the alignment.
 */
public final class Expression {
    enum Form {
        /** The text is an operand as it stands. */
        ATOM,
        VARIABLE,
        INSTRUCTIONS,
        /** Instructions that keep the first operand in some range. They are left out if it never leaves it. */
        GUARD
    }

    /** Takes the operands' values, by operand and then by place among the active lanes, and gives the results. */
    interface Meaning {
        long[][] apply(Expression self, List<Lane> lanes, long[][][] operands);
    }

    interface LaneMeaning {
        long[] apply(Expression self, Lane lane, long[][] operands);
    }

    final Form form;
    final String text;
    final List<Expression> operands;
    final @Nullable Variable variable;
    private final Type type;
    private final Meaning meaning;
    private final Set<Promise> possible = EnumSet.noneOf(Promise.class);
    private final Set<Promise> offered = EnumSet.noneOf(Promise.class);
    private int offeredAlignment = 16;

    private final Set<Promise> broken = EnumSet.noneOf(Promise.class);
    private int alignment = 16;
    private boolean hasChangedItsOperand;
    private long @Nullable [] lastValue;

    Expression(
            Form form, Type type, String text, @Nullable Variable variable, Meaning meaning, Expression... operands) {
        this.form = form;
        this.type = type;
        this.text = text;
        this.variable = variable;
        this.meaning = meaning;
        this.operands = new ArrayList<>(List.of(operands));
    }

    static Expression atom(Type type, String text, LaneMeaning meaning) {
        return new Expression(Form.ATOM, type, text, null, inEachLane(meaning));
    }

    static Expression of(Type type, String text, LaneMeaning meaning, Expression... operands) {
        return collective(type, text, inEachLane(meaning), operands);
    }

    static Expression collective(Type type, String text, Meaning meaning, Expression... operands) {
        return new Expression(Form.INSTRUCTIONS, type, text, null, meaning, operands);
    }

    static Expression guard(String text, LaneMeaning meaning, Expression operand) {
        return new Expression(Form.GUARD, operand.type, text, null, inEachLane(meaning), operand);
    }

    static Meaning inEachLane(LaneMeaning meaning) {
        return (self, lanes, operands) -> {
            long[][] results = new long[lanes.size()][];
            long[][] own = new long[operands.length][];
            for (int lane = 0; lane < results.length; lane++) {
                for (int i = 0; i < own.length; i++) {
                    own[i] = operands[i][lane];
                }
                results[lane] = meaning.apply(self, lanes.get(lane), own);
            }
            return results;
        };
    }

    public Type type() {
        return type;
    }

    Expression mayPromise(Promise... promises) {
        possible.addAll(List.of(promises));
        return this;
    }

    /** Makes this promise, if the instruction has it and it turns out to hold. */
    public Expression offer(Promise promise) {
        if (possible.contains(promise)) {
            offered.add(promise);
        }
        return this;
    }

    /** Claims no more alignment than this, whatever is true. */
    public Expression alignedAtMost(int bytes) {
        offeredAlignment = bytes;
        return this;
    }

    void observe(Promise promise, boolean holds) {
        if (!holds) {
            broken.add(promise);
        }
    }

    void observeAlignment(int bytes) {
        alignment = Math.min(alignment, bytes);
    }

    void forget() {
        broken.clear();
        alignment = 16;
        hasChangedItsOperand = false;
        lastValue = null;
        operands.forEach(Expression::forget);
    }

    long[][] evaluate(List<Lane> lanes) {
        long[][][] values = new long[operands.size()][][];
        for (int i = 0; i < values.length; i++) {
            values[i] = operands.get(i).evaluate(lanes);
        }
        long[][] results = meaning.apply(this, lanes, values);
        hasChangedItsOperand |= form == Form.GUARD && !Arrays.deepEquals(results, values[0]);
        lastValue = results[0];
        return results;
    }

    /** A value that it had, or zero if it never ran. */
    long[] someValue() {
        return lastValue == null ? new long[type.words()] : lastValue;
    }

    boolean isIdleGuard() {
        return form == Form.GUARD && !hasChangedItsOperand;
    }

    String promises() {
        StringBuilder words = new StringBuilder();
        offered.forEach(promise -> words.append(broken.contains(promise) ? promise.broken : promise.kept));
        return words.toString();
    }

    int alignment() {
        return Math.min(alignment, offeredAlignment);
    }
}
