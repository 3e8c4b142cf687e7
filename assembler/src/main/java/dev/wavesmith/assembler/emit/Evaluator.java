package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes expressions as far as what is known allows. A result of null means "not yet, or never". */
public final class Evaluator {
    private static final int DEEPEST = 2000;
    private static final int MOST_STEPS = 100_000_000;

    /** How much of the layout an evaluation may rely on. */
    private enum Reach {
        NO_LABELS,
        FIXED_DISTANCES,
        TRIAL_LAYOUT,
        FINAL_LAYOUT
    }

    private final ObjectEmitter emitter;
    private Reach reach = Reach.FIXED_DISTANCES;
    private int depth;
    private int steps;

    /** In one round no symbol changes, so each is computed once; otherwise {@code b = a + a} would double the work. */
    private long round;

    Evaluator(ObjectEmitter emitter) {
        this.emitter = emitter;
    }

    /** Applies an operator to two numbers. */
    public static long apply(Operator operator, long left, long right) {
        if (right == 0 && (operator == Operator.DIVIDE || operator == Operator.REMAINDER)) {
            throw new AssemblyException("division by zero");
        }
        return switch (operator) {
            case LOGICAL_OR -> left != 0 || right != 0 ? 1 : 0;
            case LOGICAL_AND -> left != 0 && right != 0 ? 1 : 0;
            case EQUAL -> left == right ? -1 : 0;
            case NOT_EQUAL -> left != right ? -1 : 0;
            case LESS -> left < right ? -1 : 0;
            case LESS_OR_EQUAL -> left <= right ? -1 : 0;
            case GREATER -> left > right ? -1 : 0;
            case GREATER_OR_EQUAL -> left >= right ? -1 : 0;
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case OR -> left | right;
            case OR_NOT -> left | ~right;
            case XOR -> left ^ right;
            case AND -> left & right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case SHIFT_LEFT -> left << right;
            case SHIFT_RIGHT -> left >>> right;
        };
    }

    public static long apply(char operator, long operand) {
        return operator == '-' ? -operand : operator == '~' ? ~operand : operand == 0 ? 1 : 0;
    }

    /** How many arguments a function takes: 0 for any number from one, -1 if there is no such function. */
    public static int arity(String function) {
        return switch (function) {
            case "max", "or" -> 0;
            case "alignto", "totalnumvgprs" -> 2;
            case "extrasgprs" -> 3;
            default -> -1;
        };
    }

    /** The expression as a constant if it is one whatever the layout, and otherwise unchanged. */
    public Expression fold(Expression expression) {
        if (expression instanceof Expression.Constant) {
            return expression;
        }
        Reach before = reach;
        reach = Reach.NO_LABELS;
        try {
            Value value = evaluate(expression);
            return value != null && value.isAbsolute() ? Expression.of(value.constant()) : expression;
        } finally {
            reach = before;
        }
    }

    /** The value with variables replaced by what they stand for, and known distances between labels worked out. */
    public @Nullable Value evaluate(Expression expression) {
        return start(expression, false);
    }

    /** The same, but an alias of a label keeps its own name, as the relocation must. */
    @Nullable
    Value evaluateForRelocation(Expression expression) {
        return start(expression, true);
    }

    private @Nullable Value start(Expression expression, boolean keepAliases) {
        depth = 0;
        round += reach == Reach.FINAL_LAYOUT ? 0 : 1;
        return valueOf(expression, keepAliases);
    }

    void useLayout(boolean isFinal) {
        round++;
        reach = isFinal ? Reach.FINAL_LAYOUT : Reach.TRIAL_LAYOUT;
    }

    private @Nullable Value valueOf(Expression expression, boolean keepAliases) {
        if (++steps > MOST_STEPS) {
            throw new InputException(
                    emitter.origin.error("working out the expressions takes more than " + MOST_STEPS + " steps"));
        }
        if (expression instanceof Expression.Constant constant) {
            return Value.of(constant.value());
        }
        if (++depth > DEEPEST) {
            throw new AssemblyException("an expression nests more than " + DEEPEST + " deep");
        }
        Value value;
        if (expression instanceof SymbolState symbol) {
            value = valueOfSymbol(symbol, keepAliases);
        } else if (expression instanceof Expression.Specified specified) {
            value = valueOf(specified.symbol(), keepAliases);
            if (value == null || value.isAbsolute() || value.subtracted() != null) {
                value = new Value((SymbolState) specified.symbol(), null, 0, null);
            }
            value = new Value(value.added(), null, value.constant(), specified.type());
        } else if (expression instanceof Expression.Unary unary) {
            value = valueOfUnary(unary);
        } else if (expression instanceof Expression.Binary binary) {
            value = valueOfBinary(binary, keepAliases);
        } else {
            value = valueOfCall((Expression.Call) expression);
        }
        depth--;
        return value;
    }

    private @Nullable Value valueOfSymbol(SymbolState symbol, boolean keepAliases) {
        Expression definition = symbol.value;
        if (definition == null) {
            return new Value(symbol, null, 0, null);
        }
        Value value = symbol.rememberedValue;
        if (value == null || symbol.round != round) {
            if (symbol.evaluating) {
                throw new AssemblyException("'" + symbol.name() + "' is defined in terms of itself");
            }
            symbol.evaluating = true;
            try {
                value = valueOf(definition, false);
            } finally {
                symbol.evaluating = false;
            }
            symbol.rememberedValue = value;
            symbol.round = round;
            if (value != null && reach == Reach.NO_LABELS && value.isAbsolute()) {
                symbol.value = Expression.of(value.constant());
            }
        }
        boolean isAlias = value != null && value.subtracted() == null && positionOf(value.added()) != null;
        return keepAliases && isAlias ? new Value(symbol, null, 0, null) : value;
    }

    private @Nullable Value valueOfUnary(Expression.Unary unary) {
        Value operand = valueOf(unary.operand(), false);
        if (operand != null && operand.isAbsolute()) {
            return Value.of(apply(unary.operator(), operand.constant()));
        }
        return operand == null || unary.operator() != '-' ? null : sum(Value.of(0), operand, true);
    }

    private @Nullable Value valueOfBinary(Expression.Binary binary, boolean keepAliases) {
        Operator operator = binary.operator();
        Value left = valueOf(binary.left(), keepAliases);
        Value right = left == null ? null : valueOf(binary.right(), keepAliases && operator == Operator.ADD);
        if (left == null || right == null) {
            return null;
        }
        if (left.isAbsolute() && right.isAbsolute()) {
            return Value.of(apply(operator, left.constant(), right.constant()));
        }
        if (operator != Operator.ADD && operator != Operator.SUBTRACT) {
            return null;
        }
        if (keepAliases && !right.isAbsolute() && !left.isAbsolute()) {
            return valueOfBinary(binary, false);
        }
        return sum(left, right, operator == Operator.SUBTRACT);
    }

    private @Nullable Value sum(Value left, Value right, boolean subtract) {
        if (subtract && right.specifier() != null || left.specifier() != null && right.specifier() != null) {
            return null;
        }
        @Nullable SymbolState[] added = {left.added(), subtract ? right.subtracted() : right.added()};
        @Nullable SymbolState[] subtracted = {left.subtracted(), subtract ? right.added() : right.subtracted()};
        long constant = subtract ? left.constant() - right.constant() : left.constant() + right.constant();
        for (int pair = 0; pair < 4 && left.specifier() == null && right.specifier() == null; pair++) {
            Position to = positionOf(added[pair / 2]);
            Position from = positionOf(subtracted[pair % 2]);
            if (to != null && from != null && isDistanceKnown(from, to)) {
                constant += to.offset() - from.offset();
                added[pair / 2] = null;
                subtracted[pair % 2] = null;
            }
        }
        if (added[0] != null && added[1] != null || subtracted[0] != null && subtracted[1] != null) {
            return null;
        }
        return new Value(
                added[0] != null ? added[0] : added[1],
                subtracted[0] != null ? subtracted[0] : subtracted[1],
                constant,
                left.specifier() != null ? left.specifier() : right.specifier());
    }

    private static @Nullable Position positionOf(@Nullable SymbolState symbol) {
        return symbol == null ? null : symbol.position;
    }

    private boolean isDistanceKnown(Position from, Position to) {
        return from.section() == to.section()
                && reach != Reach.NO_LABELS
                && (reach != Reach.FIXED_DISTANCES || from.hasFixedDistanceTo(to));
    }

    private @Nullable Value valueOfCall(Expression.Call call) {
        List<Expression> expressions = call.arguments();
        long[] arguments = new long[expressions.size()];
        long largest = Long.MIN_VALUE;
        long union = 0;
        for (int i = 0; i < arguments.length; i++) {
            Value argument = valueOf(expressions.get(i), false);
            if (argument == null || !argument.isAbsolute()) {
                return null;
            }
            arguments[i] = argument.constant();
            largest = Math.max(largest, arguments[i]);
            union |= arguments[i];
        }
        Target target = emitter.target();
        return Value.of(
                switch (call.function()) {
                    case "max" -> largest;
                    case "or" -> union;
                    case "alignto" ->
                        apply(Operator.DIVIDE, arguments[0] + arguments[1] - 1, arguments[1]) * arguments[1];
                    case "totalnumvgprs" ->
                        target.has(Feature.GFX90A_INSTS) && arguments[0] != 0
                                ? (arguments[1] + 3 & ~3) + arguments[0]
                                : largest;
                    case "extrasgprs" ->
                        KernelSettings.extraSgprs(target, arguments[0] != 0, arguments[1] != 0, arguments[2] != 0);
                    default -> throw new AssemblyException("unknown function '" + call.function() + "'");
                });
    }
}
