package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.Evaluator;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.emit.Value;
import dev.wavesmith.assembler.instruction.Expressions;
import dev.wavesmith.codeobject.RelocationType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing, working out at once whatever is made of numbers. */
final class ExpressionParser implements Expressions {
    private static final int DEEPEST_NESTING = 500;
    private static final int MOST_OPERATORS = 1500;

    private final Cursor in;
    private final ObjectEmitter emitter;
    private final Symbols symbols;
    private final @Nullable Listing listing;
    private Expression last = Expression.of(0);
    private int depth;
    private int symbolicOperators;

    ExpressionParser(Cursor in, ObjectEmitter emitter, Symbols symbols, @Nullable Listing listing) {
        this.in = in;
        this.emitter = emitter;
        this.symbols = symbols;
        this.listing = listing;
    }

    /** The expression at the cursor; a constant if its value depends on no label. */
    Expression next() {
        return next(false);
    }

    /** The value of the expression at the cursor, which must be known by now. */
    long nextNumber() {
        int start = in.start();
        Expression expression = resolved(next());
        if (expression instanceof Expression.Constant constant) {
            return constant.value();
        }
        throw new AssemblyException(start, "expected a number that is known at this point" + reason(expression));
    }

    long nextNumber(long least, long most, String what) {
        int start = in.start();
        long value = nextNumber();
        if (value < least || value > most) {
            throw new AssemblyException(start, what + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** The expression as a constant if the labels defined so far fix its value, and otherwise unchanged. */
    Expression resolved(Expression expression) {
        if (expression instanceof Expression.Constant) {
            return expression;
        }
        Value value = emitter.evaluator().evaluate(expression);
        return value != null && value.isAbsolute() ? Expression.of(value.constant()) : expression;
    }

    /** Names a symbol that keeps an expression from having a value, as a clause to end a message with. */
    static String reason(Expression expression) {
        if (expression instanceof SymbolState symbol) {
            return symbol.isDefined() ? "" : "; '" + symbol.name() + "' is not defined";
        }
        List<Expression> parts = expression instanceof Expression.Binary binary
                ? List.of(binary.left(), binary.right())
                : expression instanceof Expression.Unary unary
                        ? List.of(unary.operand())
                        : expression instanceof Expression.Call call ? call.arguments() : List.of();
        for (Expression part : parts) {
            String found = reason(part);
            if (!found.isEmpty()) {
                return found;
            }
        }
        return "";
    }

    @Override
    public int parse(byte[] text, int start, int end, boolean primaryOnly) {
        in.reset(text, start, end);
        last = next(primaryOnly);
        while (in.at > start && Frame.isBlank(text[in.at - 1])) {
            in.at--;
        }
        return in.at;
    }

    @Override
    public boolean isAbsolute() {
        return last instanceof Expression.Constant;
    }

    @Override
    public long value() {
        return ((Expression.Constant) last).value();
    }

    @Override
    public Object expression() {
        return last;
    }

    private Expression next(boolean primaryOnly) {
        depth = 0;
        symbolicOperators = 0;
        return emitter.evaluator().fold(primaryOnly ? primary() : binary(1));
    }

    private Expression binary(int leastPrecedence) {
        Expression left = primary();
        for (Operator operator = operator();
                operator != null && operator.precedence() >= leastPrecedence;
                operator = operator()) {
            int offset = in.at;
            in.at += operator.spelling().length();
            Expression right = binary(operator.precedence() + 1);
            if (left instanceof Expression.Constant first && right instanceof Expression.Constant second) {
                if (second.value() == 0 && (operator == Operator.DIVIDE || operator == Operator.REMAINDER)) {
                    throw new AssemblyException(offset, "division by zero");
                }
                left = Expression.of(Evaluator.apply(operator, first.value(), second.value()));
            } else if (++symbolicOperators > MOST_OPERATORS) {
                throw in.error("an expression can have at most " + MOST_OPERATORS + " operators on symbols");
            } else {
                left = new Expression.Binary(operator, left, right);
            }
        }
        return left;
    }

    private @Nullable Operator operator() {
        int first = in.peek();
        int second = in.ahead(1);
        return switch (first) {
            case '+' -> Operator.ADD;
            case '-' -> Operator.SUBTRACT;
            case '*' -> Operator.MULTIPLY;
            case '/' -> Operator.DIVIDE;
            case '%' -> Operator.REMAINDER;
            case '^' -> Operator.XOR;
            case '|' -> second == '|' ? Operator.LOGICAL_OR : Operator.OR;
            case '&' -> second == '&' ? Operator.LOGICAL_AND : Operator.AND;
            case '!' -> second == '=' ? Operator.NOT_EQUAL : Operator.OR_NOT;
            case '=' -> second == '=' ? Operator.EQUAL : null;
            case '>' ->
                second == '>' ? Operator.SHIFT_RIGHT : second == '=' ? Operator.GREATER_OR_EQUAL : Operator.GREATER;
            case '<' ->
                switch (second) {
                    case '<' -> Operator.SHIFT_LEFT;
                    case '=' -> Operator.LESS_OR_EQUAL;
                    case '>' -> Operator.NOT_EQUAL;
                    default -> Operator.LESS;
                };
            default -> null;
        };
    }

    private Expression primary() {
        if (++depth > DEEPEST_NESTING) {
            throw in.error("an expression nests more than " + DEEPEST_NESTING + " deep");
        }
        int first = in.peek();
        Expression result;
        if (isDigit(first) || first == '.' && isDigit(in.ahead(1)) && startsFraction()) {
            result = number();
        } else if (first == '"' || Syntax.isNameStart(first)) {
            result = named();
        } else if (first == '(' || first == '[') {
            in.at++;
            result = binary(1);
            in.expect(first == '(' ? ')' : ']');
        } else if (first == '-' || first == '~' || first == '!' || first == '+') {
            in.at++;
            result = unary((char) first, primary());
        } else if (first == '\'' && in.ahead(1) != Cursor.END) {
            in.at++;
            result = Expression.of(in.character());
            in.expect('\'');
        } else {
            throw in.error("expected an expression");
        }
        depth--;
        return result;
    }

    private static Expression unary(char operator, Expression operand) {
        if (operator == '+') {
            return operand;
        }
        return operand instanceof Expression.Constant constant
                ? Expression.of(Evaluator.apply(operator, constant.value()))
                : new Expression.Unary(operator, operand);
    }

    private Expression named() {
        int start = in.at;
        String name = in.name();
        if (in.at == start + 1 && name.equals(".")) {
            return listing != null ? listing.nameThisPlace(emitter.here()) : emitter.here();
        }
        if (in.ahead(0) == '@') {
            return specified(emitter.symbol(name));
        }
        return Evaluator.arity(name) >= 0 && in.accept('(') ? call(name, start) : symbols.use(name);
    }

    private Expression specified(SymbolState symbol) {
        int start = ++in.at;
        while (Syntax.isNamePart(in.ahead(0)) || in.ahead(0) == '@') {
            in.at++;
        }
        RelocationType type = RelocationType.ofSpecifier(in.textFrom(start));
        if (type == null) {
            throw new AssemblyException(
                    start,
                    "unknown relocation specifier; expected gotpcrel, rel64, abs64, "
                            + "or one of abs32, rel32 and gotpcrel32 followed by @lo or @hi");
        }
        symbol.referenced = true;
        return new Expression.Specified(symbol, type);
    }

    private Expression call(String function, int start) {
        List<Expression> arguments = new ArrayList<>();
        do {
            arguments.add(binary(1));
        } while (in.accept(','));
        in.expect(')');
        int arity = Evaluator.arity(function);
        if (arity != 0 && arity != arguments.size()) {
            throw new AssemblyException(start, function + " takes " + arity + " arguments");
        }
        return new Expression.Call(function, arguments);
    }

    private Expression number() {
        int start = in.at;
        int marker = in.ahead(1) | 0x20;
        boolean zero = in.ahead(0) == '0';
        int radix = zero && marker == 'x' ? 16 : zero && marker == 'b' && isDigit(in.ahead(2)) ? 2 : 10;
        in.at += radix == 10 ? 0 : 2;
        int digits = in.at;
        while (Character.digit(in.ahead(0), Math.max(10, radix)) >= 0) {
            in.at++;
        }
        if (radix == 10 && (in.ahead(0) == '.' || (in.ahead(0) | 0x20) == 'e')) {
            in.at = start;
            return Expression.of(Double.doubleToRawLongBits(real()));
        }
        long value;
        try {
            value = Long.parseUnsignedLong(in.textFrom(digits), radix == 10 && zero ? 8 : radix);
        } catch (NumberFormatException malformed) {
            throw new AssemblyException(start, "this number is malformed or exceeds 64 bits");
        }
        int suffixStart = in.at;
        in.skipName();
        return switch (in.at == suffixStart ? "" : in.textFrom(suffixStart)) {
            case "", "U", "L", "UL", "LL", "ULL", "u", "l", "ul", "ll", "ull" -> Expression.of(value);
            case "b", "f" -> symbols.useNumbered(value, in.text[suffixStart] == 'f', start);
            default -> throw new AssemblyException(start, "this number is malformed");
        };
    }

    /** The text of the floating-point number at the cursor, in the form that Java parses. */
    String realText() {
        int start = in.start();
        if (in.peek() == '-' || in.peek() == '+') {
            in.at++;
        }
        boolean hexadecimal = (in.ahead(1) | 0x20) == 'x';
        char exponent = hexadecimal ? 'p' : 'e';
        while (Syntax.isNamePart(in.ahead(0))
                || (in.ahead(0) == '-' || in.ahead(0) == '+') && (in.text[in.at - 1] | 0x20) == exponent) {
            in.at++;
        }
        String text = in.textFrom(start).toLowerCase(Locale.ROOT);
        text = text.replace("infinity", "inf").replace("inf", "Infinity").replace("nan", "NaN");
        text += hexadecimal && text.indexOf('p') < 0 ? "p0" : "";
        try {
            Double.valueOf(text);
        } catch (NumberFormatException malformed) {
            throw new AssemblyException(start, "expected a floating-point number");
        }
        return text;
    }

    private double real() {
        return Double.parseDouble(realText());
    }

    /** Tells {@code .5} from a name such as {@code .5x}. */
    private boolean startsFraction() {
        int distance = 1;
        while (isDigit(in.ahead(distance))) {
            distance++;
        }
        return !Syntax.isNamePart(in.ahead(distance)) || (in.ahead(distance) | 0x20) == 'e';
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
