package dev.wavesmith.differential;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Writes random computations on the values at hand. None exposes a NaN's bits. */
final class RandomExpressions {
    /** A scalar, or with {@code lanes} above 1 a vector. */
    record Form(int bits, boolean isFloat, int lanes) {
        Form integer(int width) {
            return new Form(width, false, lanes);
        }

        int bytes() {
            return (bits * lanes + 7) / 8;
        }

        String scalar() {
            return !isFloat ? "i" + bits : bits == 16 ? "half" : bits == 32 ? "float" : "double";
        }

        String suffix() {
            return (lanes > 1 ? "v" + lanes : "") + (isFloat ? "f" : "i") + bits;
        }

        @Override
        public String toString() {
            return lanes > 1 ? "<" + lanes + " x " + scalar() + ">" : scalar();
        }
    }

    record Value(Form type, String name) {
        @Override
        public String toString() {
            return type + " " + name;
        }
    }

    static final Form I1 = new Form(1, false, 1);
    static final Form I32 = new Form(32, false, 1);
    private static final List<String> OPERATORS = List.of(
            "add", "add", "sub", "mul", "and", "and", "or", "or", "xor", "shl", "shl", "lshr", "lshr", "ashr", "ashr");
    private static final List<String> BINARY_INTRINSICS =
            List.of("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat");
    private static final List<String> RELATIONS =
            List.of("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge");
    private static final List<String> FLOAT_RELATIONS =
            List.of("oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge");

    private final SplittableRandom random;
    private final StringBuilder text;
    private int count;

    RandomExpressions(SplittableRandom random, StringBuilder text) {
        this.random = random;
        this.text = text;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Value emit(Form type, String operation) {
        Value value = new Value(type, "%t" + count++);
        text.append("  ").append(value.name()).append(" = ").append(operation).append('\n');
        return value;
    }

    Value binary(String operator, Value left, Value right) {
        return emit(left.type(), operator + " " + left + ", " + right.name());
    }

    Value constant(Form type, long value) {
        long fitted = type.bits() >= 64 ? value : value << (64 - type.bits()) >> (64 - type.bits());
        String scalar = type.isFloat()
                ? (value == Long.MIN_VALUE ? "-0.0" : Double.toString(value / 4.0))
                : Long.toString(fitted);
        return new Value(type, type.lanes() > 1 ? "splat (" + type.scalar() + " " + scalar + ")" : scalar);
    }

    private Value anyConstant(Form type) {
        if (type.isFloat()) {
            return constant(type, pick(List.of(0L, Long.MIN_VALUE, 4L, -4L, 2L, 8L, -16L, 3L, 1000L)));
        }
        long power = 1L << random.nextInt(Math.min(64, type.bits()));
        long bytes = 255L << 8 * random.nextInt(4);
        return constant(
                type,
                pick(List.of(power, power - 1, -power, bytes, ~bytes, random.nextLong(-17, 66), random.nextLong())));
    }

    Value make(Form type, List<Value> sources, int depth) {
        if (depth <= 0) {
            List<Value> alike = sources.stream()
                    .filter(source -> source.type().equals(type))
                    .toList();
            return convert(pick(alike.isEmpty() || random.nextInt(4) == 0 ? sources : alike), type);
        }
        if (random.nextInt(10) == 0) {
            Value condition = make(random.nextBoolean() ? I1 : type.integer(1), sources, depth - 1);
            return emit(
                    type,
                    "select " + condition + ", " + operand(type, sources, depth) + ", "
                            + operand(type, sources, depth));
        }
        if (type.isFloat()) {
            return real(type, sources, depth);
        }
        return type.bits() == 1 ? flag(type, sources, depth) : integer(type, sources, depth);
    }

    private Value operand(Form type, List<Value> sources, int depth) {
        return random.nextInt(5) < 2 ? anyConstant(type) : make(type, sources, random.nextInt(depth));
    }

    private Value flag(Form type, List<Value> sources, int depth) {
        if (random.nextInt(3) == 0) {
            return binary(
                    pick(List.of("and", "or", "xor")), make(type, sources, depth - 1), make(type, sources, depth - 1));
        }
        Form chosen = pick(sources).type();
        Form compared = new Form(chosen.bits(), chosen.isFloat(), type.lanes());
        String test = compared.isFloat() ? "fcmp " + pick(FLOAT_RELATIONS) : "icmp " + pick(RELATIONS);
        return emit(
                type,
                test + " " + make(compared, sources, depth - 1) + ", "
                        + operand(compared, sources, depth).name());
    }

    private Value integer(Form type, List<Value> sources, int depth) {
        int kind = random.nextInt(24);
        if (kind < 4) {
            return convert(make(type.integer(pick(List.of(1, 8, 16, 24, 32, 64))), sources, depth - 1), type);
        }
        Value left = make(type, sources, depth - 1);
        Value right = operand(type, sources, depth);
        if (kind < 6) {
            return intrinsic(pick(BINARY_INTRINSICS), left, right);
        }
        if (kind == 6) {
            return intrinsic(pick(List.of("ctlz", "cttz", "abs")), left, constant(I1, 0));
        }
        if (kind == 7) {
            return random.nextBoolean()
                    ? intrinsic(pick(List.of("ctpop", "bitreverse", type.bits() % 16 == 0 ? "bswap" : "ctpop")), left)
                    : intrinsic(pick(List.of("fshl", "fshr")), left, right, operand(type, sources, depth));
        }
        if (kind == 8 && type.bits() * type.lanes() <= 64) {
            return binary(
                    pick(List.of("udiv", "urem", "sdiv", "srem")),
                    left,
                    right.name().equals("-1") ? left : right);
        }
        String operator = pick(OPERATORS);
        boolean shiftsByConstant = operator.contains("sh") && random.nextInt(3) > 0;
        return binary(operator, left, shiftsByConstant ? constant(type, random.nextInt(type.bits())) : right);
    }

    private Value real(Form type, List<Value> sources, int depth) {
        Value left = make(type, sources, depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> emit(type, "fneg " + left);
            case 1, 2 -> intrinsic(pick(List.of("fabs", "fabs", "floor", "ceil", "trunc", "rint", "round")), left);
            case 3 -> intrinsic("fma", left, operand(type, sources, depth), operand(type, sources, depth));
            case 4 -> intrinsic(pick(List.of("minimum", "maximum")), left, operand(type, sources, depth));
            default -> binary(pick(List.of("fadd", "fsub", "fmul")), left, operand(type, sources, depth));
        };
    }

    private Value intrinsic(String name, Value... arguments) {
        Form type = arguments[0].type();
        String list =
                String.join(", ", Arrays.stream(arguments).map(Value::toString).toList());
        return emit(type, "call " + type + " @llvm." + name + "." + type.suffix() + "(" + list + ")");
    }

    Value convert(Value value, Form to) {
        Form from = value.type();
        if (from.lanes() != to.lanes()) {
            return convert(reshape(value, to), to);
        }
        if (from.equals(to)) {
            return value;
        }
        if (from.isFloat() && !to.isFloat() && random.nextBoolean()) {
            return convert(bitsOf(value), to);
        }
        if (from.isFloat() != to.isFloat() && (from.isFloat() ? to : from).bits() > 32) {
            return convert(convert(value, from.integer(32)), to);
        }
        String sign = random.nextBoolean() ? "s" : "u";
        boolean widens = from.bits() < to.bits();
        String cast = from.isFloat()
                ? (!to.isFloat() ? "fpto" + sign + "i" : widens ? "fpext" : "fptrunc")
                : to.isFloat() ? sign + "itofp" : !widens ? "trunc" : sign.equals("s") ? "sext" : "zext";
        return emit(to, cast + " " + value + " to " + to);
    }

    /** The value as integers, with zero for a NaN. */
    Value bitsOf(Value value) {
        Form type = value.type();
        if (!type.isFloat()) {
            return value;
        }
        Value isNumber = emit(type.integer(1), "fcmp ord " + value + ", " + value.name());
        Value number = emit(type, "select " + isNumber + ", " + value + ", " + constant(type, 0));
        return emit(type.integer(type.bits()), "bitcast " + number + " to " + type.integer(type.bits()));
    }

    /** A value with as many lanes as {@code like}. */
    private Value reshape(Value value, Form like) {
        Form from = value.type();
        Form to = new Form(from.bits(), from.isFloat(), like.lanes());
        if (from.bits() * from.lanes() == like.bits() * like.lanes()) {
            return emit(like.integer(like.bits()), "bitcast " + bitsOf(value) + " to " + like.integer(like.bits()));
        }
        if (from.lanes() == 1) {
            return emit(to, "insertelement " + anyConstant(to) + ", " + value + ", i32 " + random.nextInt(to.lanes()));
        }
        if (to.lanes() == 1) {
            return emit(to, "extractelement " + value + ", i32 " + random.nextInt(from.lanes()));
        }
        List<String> mask = random.ints(to.lanes(), 0, from.lanes())
                .mapToObj(lane -> "i32 " + lane)
                .toList();
        return emit(
                to,
                "shufflevector " + value + ", " + value + ", <" + to.lanes() + " x i32> <" + String.join(", ", mask)
                        + ">");
    }
}
