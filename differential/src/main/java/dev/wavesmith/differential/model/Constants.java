package dev.wavesmith.differential.model;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.random.RandomGenerator;

/** Constants, in their plain spelling and in the others that IR allows. */
public final class Constants {
    private Constants() {}

    public static Expression of(Type type, long[] value) {
        return Expression.atom(type, plain(type, value), (self, lane, operands) -> value);
    }

    /** An integer, or a vector of them that are all alike. */
    public static Expression of(Type type, long number) {
        return of(type, splat(type, number));
    }

    public static long[] splat(Type type, long number) {
        long[] value = new long[type.words()];
        Arrays.fill(value, type.unsigned(number));
        return type.bits() > 64 ? Integers.fromBig(type, BigInteger.valueOf(number)) : value;
    }

    public static Expression respelled(Type type, long[] value, RandomGenerator random) {
        return Expression.atom(type, respell(type, value, random), (self, lane, operands) -> value);
    }

    private interface Spelling {
        String of(Type type, long[] value);
    }

    private static String plain(Type type, long[] value) {
        if (type.kind() == Type.Kind.INTEGER) {
            return type.bits() == 1
                    ? String.valueOf(value[0] != 0)
                    : Integers.toBig(type, value, true).toString();
        }
        if (type.kind() == Type.Kind.FLOAT) {
            HexFormat hex = HexFormat.of().withUpperCase();
            return type.bits() == 16
                    ? (type.equals(Type.HALF) ? "0xH" : "0xR") + hex.toHexDigits((short) value[0])
                    : "0x" + hex.toHexDigits(Double.doubleToLongBits(Reals.decode(type, value[0])));
        }
        if (Arrays.stream(value).allMatch(word -> word == 0)) {
            return "zeroinitializer";
        }
        return type.elements() > 1 && Arrays.stream(value).allMatch(word -> word == value[0])
                ? "splat (" + type.scalar() + " " + plain(type.scalar(), new long[] {value[0]}) + ")"
                : members(type, value, Constants::plain);
    }

    private static String members(Type type, long[] value, Spelling spelling) {
        boolean isPacked = type.toString().startsWith("<{");
        StringJoiner text = switch (type.kind()) {
            case VECTOR -> new StringJoiner(", ", "<", ">");
            case ARRAY -> new StringJoiner(", ", "[", "]");
            default -> new StringJoiner(", ", isPacked ? "<{" : "{", isPacked ? "}>" : "}");
        };
        for (int i = 0; i < type.members().size(); i++) {
            Type member = type.members().get(i);
            text.add(member + " " + spelling.of(member, Shapes.member(type, value, i)));
        }
        return text.toString();
    }

    private static String respell(Type type, long[] value, RandomGenerator random) {
        if (!type.members().isEmpty()) {
            return members(
                    type,
                    value,
                    (member, part) -> random.nextInt(3) == 0 ? respell(member, part, random) : plain(member, part));
        }
        if (type.isAggregate() || type.bits() > 64) {
            return plain(type, value);
        }
        if (type.isFloat()) {
            Type bits = Type.integer(type.bits());
            return "bitcast (" + bits + " " + respell(bits, value, random) + " to " + type + ")";
        }
        long number = type.signed(value[0]);
        long part = random.nextInt(1, 40);
        String size = type + " " + sizeOf(Type.array((int) part, Type.I8), 1, type);
        return switch (random.nextInt(8)) {
            case 0 -> "u0x" + Long.toHexString(value[0]).toUpperCase(Locale.ROOT);
            case 1 -> "add (" + size + ", " + type + " " + type.signed(number - part) + ")";
            case 2 -> "sub (" + type + " " + type.signed(number + part) + ", " + size + ")";
            case 3 -> "xor (" + size + ", " + type + " " + type.signed(number ^ part) + ")";
            case 4 ->
                type.bits() < 64
                        ? "trunc (i64 " + sizeOf(Type.I8, number + (part << type.bits()), Type.I64) + " to " + type
                                + ")"
                        : "ptrtoint (ptr inttoptr (i64 " + number + " to ptr) to i64)";
            case 5 -> {
                Type halves =
                        type.bits() % 2 == 0 ? Type.integer(type.bits() / 2).times(2) : type;
                yield "bitcast (" + halves + " " + plain(halves, Contents.reinterpret(type, value, halves)) + " to "
                        + type + ")";
            }
            default -> {
                // Four bytes apart, though only three are stored.
                Type padded = Type.integer(24);
                yield number % 4 == 0 ? sizeOf(padded, number / 4, type) : sizeOf(Type.I8, number, type);
            }
        };
    }

    /** The idiom by which a front end says "the size of so many" without knowing the layout. */
    private static String sizeOf(Type element, long count, Type result) {
        return "ptrtoint (ptr getelementptr (" + element + ", ptr null, i64 " + count + ") to " + result + ")";
    }
}
