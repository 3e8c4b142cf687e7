package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.model.Constants;
import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Promise;
import dev.wavesmith.differential.model.Reals;
import dev.wavesmith.differential.model.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Seeded choices, of types and values among other things. */
final class Dice implements RandomGenerator {
    static final List<Type> COMMON =
            List.of(Type.I32, Type.I32, Type.I32, Type.I1, Type.I1, Type.I64, Type.I8, Type.I16, Type.FLOAT);
    static final List<Type> RARE = List.of(
            Type.integer(7),
            Type.integer(24),
            Type.integer(48),
            Type.integer(128),
            Type.I1.times(3),
            Type.I8.times(4),
            Type.I16.times(2),
            Type.I16.times(3),
            Type.integer(24).times(3),
            Type.I32.times(2),
            Type.I64.times(2),
            Type.HALF,
            Type.BFLOAT,
            Type.FLOAT,
            Type.DOUBLE,
            Type.HALF.times(2),
            Type.FLOAT.times(2));
    static final List<Type> WIDE = List.of(
            Type.I32.times(3),
            Type.I32.times(4),
            Type.I32.times(4),
            Type.I32.times(8),
            Type.I32.times(16),
            Type.I64.times(4),
            Type.FLOAT.times(4),
            Type.FLOAT.times(16),
            Type.HALF.times(8));
    private static final List<Type> EMPTY = List.of(Type.struct(List.of(), false), Type.array(0, Type.I8));
    private static final List<Double> SPECIAL_REALS = List.of(
            0.0,
            0.0,
            0.5,
            1.0,
            1.0,
            2.0,
            4.0,
            2.5,
            0.29,
            255.0,
            65504.0,
            0x1p-24,
            0x1p-140,
            0x1p23,
            0x1p31,
            0x1p52,
            Double.POSITIVE_INFINITY);

    private final SplittableRandom random;
    /** One constant in this many is respelled, and one promise in that many is held back. */
    private final int respelling;

    private final int reticence;

    Dice(SplittableRandom random) {
        this.random = random;
        respelling = pick(List.of(3, 12, 1000, 1000));
        reticence = pick(List.of(1, 2, 8));
    }

    @Override
    public long nextLong() {
        return random.nextLong();
    }

    boolean oneIn(int count) {
        return nextInt(count) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    @SafeVarargs
    final <T> T any(T... choices) {
        return choices[nextInt(choices.length)];
    }

    /** A struct or an array, most likely with padding in it. */
    Type aggregate(int depth) {
        if (oneIn(3)) {
            return Type.array(nextInt(1, 5), member(depth));
        }
        List<Type> members = new ArrayList<>();
        for (int count = nextInt(2, 5); count > 0; count--) {
            members.add(!members.isEmpty() && oneIn(8) ? pick(EMPTY) : member(depth));
        }
        return Type.struct(members, oneIn(5));
    }

    private Type member(int depth) {
        return depth > 0 && oneIn(3) ? aggregate(depth - 1) : pick(nextBoolean() ? COMMON : RARE);
    }

    long[] value(Type type) {
        if (type.isAggregate() || type.elements() > 1) {
            return type.members().stream()
                    .map(this::value)
                    .flatMapToLong(Arrays::stream)
                    .toArray();
        }
        if (type.isFloat()) {
            double magnitude = oneIn(3) ? pick(SPECIAL_REALS) : Math.scalb(nextDouble(), nextInt(-3, 9));
            return new long[] {Reals.encode(type, nextBoolean() ? magnitude : -magnitude)};
        }
        long[] value = Constants.splat(type, nextBoolean() ? nextLong() : edge(type.bits()));
        if (value.length > 1 && nextBoolean()) {
            value[1] = nextLong();
        }
        return value;
    }

    private long edge(int bits) {
        long power = 1L << (oneIn(3) ? Math.min(bits, any(16, 32, 64)) - 1 : nextInt(Math.min(64, bits)));
        long bytes = 255L << 8 * nextInt(4);
        return any(power, power - 1, -power, bytes, ~bytes, nextLong(-17, 66), nextLong(-2, 3));
    }

    Expression constant(Type type) {
        long[] value = type.isInteger() && !oneIn(4) ? Constants.splat(type, edge(type.bits())) : value(type);
        return constant(type, value);
    }

    Expression constant(Type type, long number) {
        return constant(type, Constants.splat(type, number));
    }

    private Expression constant(Type type, long[] value) {
        return oneIn(respelling) ? Constants.respelled(type, value, this) : Constants.of(type, value);
    }

    /** Lets an instruction make some of the promises that turn out to be true. */
    Expression promising(Expression instruction) {
        for (Promise promise : Promise.values()) {
            if (!oneIn(reticence)) {
                instruction.offer(promise);
            }
        }
        return instruction;
    }
}
