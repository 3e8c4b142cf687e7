package dev.wavesmith.differential.generate;

import dev.wavesmith.differential.model.Expression;
import dev.wavesmith.differential.model.Integers;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Reals;
import dev.wavesmith.differential.model.Shapes;
import dev.wavesmith.differential.model.Type;
import dev.wavesmith.differential.model.Variable;
import java.util.ArrayList;
import java.util.List;

/** Makes expressions of any type from the variables at hand, or from the uniform ones alone. */
final class Computations {
    private static final List<String> OPERATORS =
            List.of("add", "add", "sub", "mul", "and", "or", "xor", "xor", "shl", "shl", "lshr", "lshr", "ashr");
    private static final List<String> BINARY_INTRINSICS =
            List.of("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat");

    private final Scope scope;
    private final Dice dice;
    private final boolean isUniform;

    Computations(Scope scope, boolean isUniform) {
        this.scope = scope;
        this.dice = scope.dice;
        this.isUniform = isUniform;
    }

    private List<Variable> sources() {
        List<Variable> sources = new ArrayList<>(scope.uniform);
        sources.addAll(scope.counters);
        if (!isUniform) {
            sources.addAll(scope.divergent);
            sources.addAll(scope.divergent);
        }
        return sources;
    }

    private Expression source(Type type) {
        List<Variable> sources = sources();
        if (sources.isEmpty() || dice.oneIn(16)) {
            return scope.isKernel() && dice.nextBoolean()
                    ? scope.kernel.argument(dice.nextInt(2))
                    : isUniform ? dice.constant(Type.I32) : Kernel.item();
        }
        List<Variable> alike =
                sources.stream().filter(source -> source.type().equals(type)).toList();
        return dice.pick(alike.isEmpty() || dice.oneIn(type.elements() > 4 ? 12 : 3) ? sources : alike)
                .read();
    }

    Expression make(Type type, int depth) {
        if (depth <= 0) {
            return convert(source(type), type);
        }
        if (dice.oneIn(10)) {
            Type flags = type.isAggregate() || dice.nextBoolean() ? Type.I1 : type.asIntegers(1);
            return Shapes.select(make(flags, depth - 1), operand(type, depth), operand(type, depth));
        }
        if (dice.oneIn(40)) {
            return Shapes.freeze(make(type, depth));
        }
        if (type.isAggregate()) {
            return withNewMember(operand(type, depth), depth);
        }
        if (type.elements() > 1 && dice.oneIn(4)) {
            return dice.nextBoolean()
                    ? Shapes.insertElement(make(type, depth - 1), make(type.scalar(), 0), operand(Type.I32, 1))
                    : shuffle(make(type, depth - 1), operand(type, 1), type.elements());
        }
        return type.isFloat() ? real(type, depth) : type.bits() == 1 ? flag(type, depth) : integer(type, depth);
    }

    /** Something of the old value stays, so that a wrong one is seen in the end. */
    Expression update(Expression old, Expression value) {
        Type type = old.type();
        if (type.isAggregate() || dice.oneIn(4)) {
            return value;
        }
        return type.isFloat()
                ? Reals.operation(dice.any("fadd", "fsub"), value, old)
                : dice.promising(Integers.binary(dice.any("add", "sub", "xor"), value, old));
    }

    Expression operand(Type type, int depth) {
        return dice.oneIn(3) ? dice.constant(type) : make(type, dice.nextInt(depth));
    }

    private Expression withNewMember(Expression aggregate, int depth) {
        List<Type> members = aggregate.type().members();
        if (members.isEmpty()) {
            return aggregate;
        }
        int index = dice.nextInt(members.size());
        return Shapes.insertValue(aggregate, make(members.get(index), depth - 1), index);
    }

    private Expression shuffle(Expression first, Expression second, int count) {
        return Shapes.shuffle(
                first, second, dice.ints(count, 0, 2 * first.type().elements()).toArray());
    }

    private Expression flag(Type type, int depth) {
        if (dice.oneIn(4)) {
            return Integers.binary(dice.any("and", "or", "xor"), make(type, depth - 1), make(type, depth - 1));
        }
        Type chosen = source(Type.VOID).type().scalar();
        boolean isUnfit = chosen.isAggregate() || (chosen.bits() > 64 && type.elements() > 1);
        Type compared = (isUnfit ? Type.I32 : chosen).times(type.elements());
        Expression left = make(compared, depth - 1);
        Expression right = operand(compared, depth);
        return compared.isFloat()
                ? Reals.compare(dice.pick(Reals.RELATIONS), left, right)
                : dice.promising(Integers.compare(dice.pick(Integers.RELATIONS), left, right));
    }

    private Expression integer(Type type, int depth) {
        int kind = type.bits() > 64 ? dice.any(0, 9, 9) : dice.nextInt(24);
        if (kind < 4) {
            return convert(make(type.asIntegers(dice.any(1, 8, 16, 24, 32, 64)), depth - 1), type);
        }
        Expression left = make(type, depth - 1);
        Expression right = operand(type, depth);
        if (kind < 6) {
            return Integers.intrinsic(dice.pick(BINARY_INTRINSICS), left, right);
        }
        if (kind == 6) {
            String swap = type.bits() % 16 == 0 ? "bswap" : "abs";
            return Integers.intrinsic(dice.any("ctlz", "cttz", "abs", "ctpop", "bitreverse", swap), left);
        }
        if (kind == 7) {
            return Integers.intrinsic(dice.any("fshl", "fshr"), left, right, operand(type, depth));
        }
        if (kind == 8 && type.bits() * type.elements() <= 64) {
            return dice.promising(
                    Integers.binary(dice.any("udiv", "urem", "sdiv", "srem"), left, Integers.divisor(right)));
        }
        String operator = dice.pick(OPERATORS);
        if (operator.contains("sh")) {
            right = dice.oneIn(3) ? Integers.below(right, type.bits()) : dice.constant(type, dice.nextInt(type.bits()));
        }
        return dice.promising(Integers.binary(operator, left, right));
    }

    private Expression real(Type type, int depth) {
        Expression left = make(type, depth - 1);
        return switch (dice.nextInt(type.elements() > 2 ? 8 : 14)) {
            case 0 -> Reals.operation(dice.any("fneg", "fabs"), left);
            case 1, 2 -> Reals.operation("fma", left, operand(type, depth), operand(type, depth));
            case 8, 9 -> Reals.operation(dice.any("floor", "ceil", "trunc", "rint", "round", "sqrt"), left);
            case 10 ->
                Reals.operation(dice.any("minimum", "maximum", "minimumnum", "maximumnum"), left, operand(type, depth));
            case 11 -> Reals.operation("copysign", left, Reals.withoutNaN(operand(type, depth)));
            case 12 -> Reals.operation("fdiv", left, operand(type, depth));
            default -> Reals.operation(dice.any("fadd", "fsub", "fmul"), left, operand(type, depth));
        };
    }

    Expression convert(Expression value, Type to) {
        Type from = value.type();
        if (from.equals(to)) {
            return value;
        }
        if (from.isAggregate()) {
            return from.members().isEmpty()
                    ? dice.constant(to)
                    : convert(
                            Shapes.extractValue(
                                    value, dice.nextInt(from.members().size())),
                            to);
        }
        if (to.isAggregate()) {
            return to.members().isEmpty()
                    ? dice.constant(to)
                    : Shapes.insertValue(
                            dice.constant(to), convert(value, to.members().get(0)), 0);
        }
        if (from.elements() != to.elements()) {
            return convert(reshape(value, to), to);
        }
        if (from.isInteger() && to.isInteger()) {
            return dice.promising(Integers.resize(value, to, dice.nextBoolean()));
        }
        if (from.isFloat() && to.isFloat()) {
            return Reals.resize(
                    from.bits() == to.bits() ? Reals.resize(value, Type.FLOAT.times(to.elements())) : value, to);
        }
        if (from.isFloat()) {
            return to.bits() > 64 || to.bits() == 1 || dice.nextBoolean()
                    ? convert(Shapes.bitcast(value, from.asIntegers(from.bits())), to)
                    : Reals.toInteger(value, to, dice.nextBoolean());
        }
        if (from.bits() == to.bits() && dice.oneIn(4)) {
            return Shapes.bitcast(value, to);
        }
        boolean narrows = from.bits() > (to.bits() == 16 ? 32 : 64) || dice.nextBoolean();
        return Reals.fromInteger(narrows ? convert(value, to.asIntegers(8)) : value, to, dice.nextBoolean());
    }

    /** A value with as many elements as the other type. */
    private Expression reshape(Expression value, Type like) {
        Type from = value.type();
        if (from.bits() * from.elements() == like.bits() * like.elements()) {
            return Shapes.bitcast(value, like.asIntegers(like.bits()));
        }
        if (from.elements() == 1) {
            Expression vector = Shapes.insertElement(
                    dice.constant(like),
                    convert(value, like.scalar()),
                    dice.constant(Type.I32, dice.nextInt(like.elements())));
            return dice.nextBoolean()
                    ? vector
                    : Shapes.shuffle(
                            vector,
                            dice.constant(like),
                            dice.ints(like.elements(), 0, like.elements()).toArray());
        }
        if (like.elements() == 1) {
            Expression index =
                    dice.oneIn(6) ? make(Type.I32, 0) : dice.constant(Type.I32, dice.nextInt(from.elements()));
            return Shapes.extractElement(value, index);
        }
        return shuffle(value, make(from, 0), like.elements());
    }
}
