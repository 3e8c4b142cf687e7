package dev.wavesmith.differential.model;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Operations that move values about: choices, casts of bits, and the parts of vectors and aggregates. */
public final class Shapes {
    private Shapes() {}

    static long[] member(Type type, long[] value, int index) {
        return Arrays.copyOfRange(value, type.firstWordOf(index), type.firstWordOf(index + 1));
    }

    private static long[] withMember(Type type, long[] value, int index, long[] member) {
        long[] result = value.clone();
        System.arraycopy(member, 0, result, type.firstWordOf(index), member.length);
        return result;
    }

    private static int checked(Type vector, long[] index) {
        Undefined.unless(index[0] >= 0 && index[0] < vector.elements(), "an element is out of range");
        return (int) index[0];
    }

    public static Expression select(Expression condition, Expression ifTrue, Expression ifFalse) {
        Type type = ifTrue.type();
        Expression.LaneMeaning meaning = (self, lane, in) -> in[0].length == 1
                ? in[in[0][0] != 0 ? 1 : 2]
                : Integers.elementwise(type, i -> in[in[0][i] != 0 ? 1 : 2][i]);
        return Expression.of(type, "select $0, $1, $2", meaning, condition, ifTrue, ifFalse);
    }

    public static Expression freeze(Expression value) {
        return Expression.of(value.type(), "freeze $0", (self, lane, in) -> in[0], value);
    }

    public static Expression bitcast(Expression value, Type to) {
        Type from = value.type();
        return from.equals(to)
                ? value
                : Expression.of(
                        to,
                        "bitcast $0 to " + to,
                        (self, lane, in) -> Contents.reinterpret(from, in[0], to),
                        Reals.withoutNaN(value));
    }

    public static Expression extractElement(Expression vector, Expression index) {
        Type type = vector.type();
        return Expression.of(
                type.scalar(),
                "extractelement $0, $1",
                (self, lane, in) -> member(type, in[0], checked(type, in[1])),
                vector,
                Integers.below(index, type.elements()));
    }

    public static Expression insertElement(Expression vector, Expression element, Expression index) {
        Type type = vector.type();
        return Expression.of(
                type,
                "insertelement $0, $1, $2",
                (self, lane, in) -> withMember(type, in[0], checked(type, in[2]), in[1]),
                vector,
                element,
                Integers.below(index, type.elements()));
    }

    public static Expression shuffle(Expression first, Expression second, int[] mask) {
        int count = first.type().elements();
        Type type = first.type().scalar().times(mask.length);
        String text = Arrays.stream(mask)
                .mapToObj(index -> "i32 " + index)
                .collect(Collectors.joining(", ", "shufflevector $0, $1, <" + mask.length + " x i32> <", ">"));
        return Expression.of(
                type,
                text,
                (self, lane, in) -> Integers.elementwise(type, i -> in[mask[i] / count][mask[i] % count]),
                first,
                second);
    }

    public static Expression extractValue(Expression aggregate, int index) {
        Type type = aggregate.type();
        return Expression.of(
                type.members().get(index),
                "extractvalue $0, " + index,
                (self, lane, in) -> member(type, in[0], index),
                aggregate);
    }

    public static Expression insertValue(Expression aggregate, Expression member, int index) {
        Type type = aggregate.type();
        return Expression.of(
                type,
                "insertvalue $0, $1, " + index,
                (self, lane, in) -> withMember(type, in[0], index, in[1]),
                aggregate,
                member);
    }
}
