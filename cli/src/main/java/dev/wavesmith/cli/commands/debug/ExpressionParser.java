package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.debug.Value.Scalar;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Timeline.Address;
import dev.wavesmith.emulator.Timeline.Space;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the expressions of docs/debug.md. */
final class ExpressionParser {
    /** It bounds the depth of recursion too. */
    private static final int MOST_TOKENS = 500;

    private static final Pattern TOKEN = Pattern.compile(
            "0[xX]\\w+|\\d+(?:\\.\\d*)?(?:[eE][-+]?\\d+)?|\\$\\w+(?:\\[\\d+:\\d+])?|\\w+#?|<<|>>|[<>=!]=|&&|\\|\\||\\S");

    /** From the loosest to the tightest. */
    private static final List<List<String>> BINARY = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("|"),
            List.of("^"),
            List.of("&"),
            List.of("==", "!="),
            List.of("<", "<=", ">", ">="),
            List.of("<<", ">>"),
            List.of("@"),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    private static final Map<String, ElementType> C_TYPES = Map.of(
            "char", ElementType.I8,
            "short", ElementType.I16,
            "int", ElementType.I32,
            "unsigned", ElementType.U32,
            "long", ElementType.I64,
            "half", ElementType.F16,
            "float", ElementType.F32,
            "double", ElementType.F64);

    private static final Map<String, Space> SPACES = Map.of(
            "global#", Space.GLOBAL, "local#", Space.LDS, "private#", Space.PRIVATE, "private_lane#", Space.PRIVATE);

    private static final Map<String, Function<Scope, Dimensions>> POSITIONS = Map.of(
            "threadIdx", scope -> scope.wave().workItem(scope.lane()),
            "blockIdx", scope -> scope.wave().workgroup(),
            "blockDim", scope -> scope.wave().workgroupSize(),
            "$gid", scope -> scope.wave().globalId(scope.lane()));

    private final String text;
    private final List<String> tokens = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private boolean variesByLane;
    private int next;

    ExpressionParser(String text) {
        this.text = text.strip();
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            tokens.add(token.group());
        }
        if (tokens.size() > MOST_TOKENS) {
            throw new CommandException("the expression is too long");
        }
    }

    Expression parse() {
        Function<Scope, Value> formula = binary(0);
        if (peek(0).equals("=")) {
            throw new CommandException("the debugger changes no register and no memory; to compare, write ==");
        }
        if (next < tokens.size()) {
            throw expected("an operator");
        }
        return new Expression(text, formula, names, variesByLane);
    }

    private String peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead) : "";
    }

    private boolean accept(String token) {
        boolean found = peek(0).equals(token);
        next += found ? 1 : 0;
        return found;
    }

    private void require(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    private CommandException expected(String what) {
        return new CommandException("expected " + what
                + (peek(0).isEmpty() ? " at the end of '" : " at '" + peek(0) + "' in '") + text + "'");
    }

    private Function<Scope, Value> binary(int level) {
        if (level == BINARY.size()) {
            return unary();
        }
        Function<Scope, Value> formula = binary(level + 1);
        while (BINARY.get(level).contains(peek(0))) {
            String operator = tokens.get(next++);
            Function<Scope, Value> left = formula;
            Function<Scope, Value> right = binary(level + 1);
            formula = switch (operator) {
                case "||" -> scope -> Scalar.of(holds(left, scope) || holds(right, scope));
                case "&&" -> scope -> Scalar.of(holds(left, scope) && holds(right, scope));
                default -> scope -> Operators.binary(operator, left.apply(scope), right.apply(scope), scope);
            };
        }
        return formula;
    }

    private static boolean holds(Function<Scope, Value> formula, Scope scope) {
        return scope.number(formula.apply(scope)).isTrue();
    }

    private static @Nullable ElementType type(String name) {
        return C_TYPES.containsKey(name) ? C_TYPES.get(name) : ElementType.find(name);
    }

    private Function<Scope, Value> unary() {
        String token = peek(0);
        if (List.of("-", "~", "!", "*", "&").contains(token)) {
            next++;
            Function<Scope, Value> operand = unary();
            return scope -> Operators.unary(token, operand.apply(scope), scope);
        }
        Space space = SPACES.get(token);
        if (space != null) {
            next++;
            variesByLane |= space == Space.PRIVATE;
            Function<Scope, Value> offset = unary();
            return scope -> new Pointer(ElementType.I32, new Address(space, scope.integer(offset.apply(scope))));
        }
        ElementType type = token.equals("(") ? type(peek(1)) : null;
        if (type == null) {
            return postfix();
        }
        next += 2;
        boolean isPointer = accept("*");
        require(")");
        Function<Scope, Value> operand = unary();
        return isPointer
                ? scope -> new Pointer(type, scope.pointer(operand.apply(scope)).address())
                : scope -> scope.number(operand.apply(scope)).convert(type);
    }

    private Function<Scope, Value> postfix() {
        Function<Scope, Value> formula = primary();
        while (true) {
            Function<Scope, Value> whole = formula;
            if (accept("[")) {
                Function<Scope, Value> index = binary(0);
                require("]");
                formula = scope -> Operators.index(whole.apply(scope), scope.integer(index.apply(scope)), scope);
            } else if (!accept(".")) {
                return formula;
            } else if (accept("h")) {
                formula = scope -> new Scalar(
                        ElementType.U16, scope.number(whole.apply(scope)).bits() >> 16);
            } else {
                ElementType type = type(peek(0));
                if (type == null) {
                    throw expected("a type such as f32");
                }
                next++;
                formula = scope -> Operators.reinterpret(whole.apply(scope), type, scope);
            }
        }
    }

    private Function<Scope, Value> primary() {
        if (accept("(")) {
            Function<Scope, Value> inner = binary(0);
            require(")");
            return inner;
        }
        String token = peek(0);
        if (!token.matches("\\$?\\w.*")) {
            throw expected("a value");
        }
        next++;
        Function<Scope, Dimensions> position = POSITIONS.get(token);
        if (position != null) {
            require(".");
            int axis = List.of("x", "y", "z").indexOf(peek(0));
            if (axis < 0) {
                throw expected("x, y or z");
            }
            next++;
            variesByLane |= !token.startsWith("block");
            return scope -> Scalar.of(position.apply(scope).get(axis));
        }
        if (token.startsWith("$")) {
            variesByLane |= Registers.variesByLane(token.substring(1));
            return Registers.named(token.substring(1));
        }
        if (Character.isDigit(token.charAt(0))) {
            Scalar number = number(token);
            return scope -> number;
        }
        names.add(token);
        return scope -> scope.names().get(token);
    }

    private static Scalar number(String token) {
        try {
            boolean isHex = token.matches("0[xX].*");
            if (!isHex && !token.matches("\\d+")) {
                return Operators.real(Double.parseDouble(token));
            }
            long bits = isHex ? Long.parseUnsignedLong(token.substring(2), 16) : Long.parseUnsignedLong(token);
            return new Scalar(bits < 0 ? ElementType.U64 : ElementType.I64, bits);
        } catch (NumberFormatException notANumber) {
            throw new CommandException("'" + token + "' is no number of 64 bits");
        }
    }
}
