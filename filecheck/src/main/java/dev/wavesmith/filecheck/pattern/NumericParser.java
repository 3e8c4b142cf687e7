package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the inside of a numeric block, {@code [[#%format, NAME: == expression]]}, each part of which is optional. */
final class NumericParser {
    private static final int MOST_OPERANDS = 1000;
    private static final int LARGEST_PRECISION = 255;
    private static final char NO_CONVERSION = 0;
    private static final String BAD_FORMAT = "invalid matching format specification in expression";
    private static final String MISSING_OPERAND = "missing operand in expression";

    record Block(
            NumberFormat format,
            @Nullable String defined,
            @Nullable Expression expression) {}

    private final Declarations declarations;
    private final int line;
    private Cursor in;
    private int operands;

    /** Whether this is the old {@code [[@LINE+1]]}, which allows one decimal offset and nothing else. */
    private boolean legacy;

    NumericParser(Cursor in, Declarations declarations, int line) {
        this.in = in;
        this.declarations = declarations;
        this.line = line;
    }

    Block legacyLineBlock() {
        legacy = true;
        return new Block(NumberFormat.UNSIGNED, null, wholeExpression(true));
    }

    Block block() {
        NumberFormat written = new NumberFormat(NO_CONVERSION, 0, false);
        int comma = in.find(',');
        int parenthesis = in.find('(');
        if (comma >= 0 && (parenthesis < 0 || comma < parenthesis)) {
            written = format(in.takeUntil(comma));
            in.next();
        }
        int colon = in.find(':');
        Cursor name = colon < 0 ? null : in.takeUntil(colon);
        in.take(':');
        in.skipBlanks();
        boolean constrained = in.take("==");
        in.skipBlanks();
        if (constrained && in.atEnd()) {
            throw error("empty numeric expression should not have a constraint");
        }
        Expression expression = in.atEnd() ? null : wholeExpression(constrained);
        NumberFormat format = written;
        if (written.conversion() == NO_CONVERSION) {
            NumberFormat implicit = expression == null ? null : expression.implicitFormat();
            format = implicit != null ? implicit : new NumberFormat('u', written.precision(), false);
        }
        return new Block(format, name == null ? null : declarations.defineNumber(name, format, line), expression);
    }

    private static NumberFormat format(Cursor whole) {
        whole.skipBlanks();
        Cursor text = whole.withoutTrailingBlanks();
        if (!text.take('%')) {
            throw new SyntaxException(text.position(), BAD_FORMAT);
        }
        int flagOffset = text.position();
        boolean prefixed = text.take('#');
        int precision = text.take('.') ? precision(text) : 0;
        if (!text.atEnd() && "udxX".indexOf(text.peek()) < 0) {
            throw new SyntaxException(text.position(), "invalid format specifier in expression");
        }
        NumberFormat format = new NumberFormat(text.atEnd() ? NO_CONVERSION : text.next(), precision, prefixed);
        if (prefixed && !format.isHexadecimal()) {
            throw new SyntaxException(flagOffset, "alternate form only supported for hex values");
        }
        text.skipBlanks();
        if (!text.atEnd()) {
            throw new SyntaxException(text.position(), BAD_FORMAT);
        }
        return format;
    }

    private static int precision(Cursor text) {
        int start = text.position();
        BigInteger precision = digits(text, 10);
        if (precision == null || precision.compareTo(BigInteger.valueOf(LARGEST_PRECISION)) > 0) {
            throw new SyntaxException(start, "invalid precision in format specifier");
        }
        return precision.intValue();
    }

    private Expression wholeExpression(boolean constrained) {
        in = in.withoutTrailingBlanks();
        int start = in.position();
        Expression result = legacy ? variableOrCall() : operand(!constrained);
        while (!in.atEnd()) {
            result = operation(start, result);
            if (legacy && !in.atEnd()) {
                throw error("unexpected characters at end of expression '" + in.rest() + "'");
            }
        }
        return result;
    }

    /** An expression that ends before one of the closing characters. */
    private Expression innerExpression(String closers) {
        int start = in.position();
        Expression result = operand(false);
        for (in.skipBlanks(); !in.atEnd() && closers.indexOf(in.peek()) < 0; in.skipBlanks()) {
            result = operation(start, result);
        }
        return result;
    }

    private Expression operation(int start, Expression left) {
        in.skipBlanks();
        if (in.peek() != '+' && in.peek() != '-') {
            throw error("unsupported operation '" + (char) in.peek() + "'");
        }
        String function = in.next() == '+' ? "add" : "sub";
        in.skipBlanks();
        if (in.atEnd()) {
            throw error(MISSING_OPERAND);
        }
        Expression right = operand(false);
        return new Expression.Operation(in.since(start), start, function, left, right);
    }

    private Expression operand(boolean mayBeConstraint) {
        if (++operands > MOST_OPERANDS) {
            throw error("expression has more than " + MOST_OPERANDS + " operands");
        }
        if (in.peek() == '(') {
            return parenthesized();
        }
        if (!legacy && Declarations.atName(in)) {
            return variableOrCall();
        }
        int start = in.position();
        boolean negative = in.take('-');
        BigInteger value = digits(in, legacy ? 10 : radix());
        if (value == null) {
            throw new SyntaxException(
                    start, "invalid " + (mayBeConstraint ? "matching constraint or " : "") + "operand format");
        }
        return new Expression.Constant(in.since(start), negative ? value.negate() : value, null);
    }

    private Expression parenthesized() {
        if (legacy) {
            throw error("parenthesized expression not permitted here");
        }
        in.next();
        in.skipBlanks();
        if (in.atEnd()) {
            throw error(MISSING_OPERAND);
        }
        Expression inner = innerExpression(")");
        if (!in.take(')')) {
            throw error("missing ')' at end of nested expression");
        }
        return inner;
    }

    private Expression variableOrCall() {
        int start = in.position();
        String name = Declarations.readName(in);
        int end = in.position();
        in.skipBlanks();
        if (in.take('(')) {
            return call(name, start);
        }
        in.moveTo(end);
        if (name.equals("@LINE") && line != Declarations.NO_LINE) {
            return new Expression.Constant(name, BigInteger.valueOf(line), NumberFormat.UNSIGNED);
        }
        if (name.startsWith("@") && !name.equals("@LINE")) {
            throw new SyntaxException(start, "invalid pseudo numeric variable '" + name + "'");
        }
        return new Expression.Variable(name, start, declarations.useNumber(name, start, line));
    }

    private Expression call(String function, int start) {
        if (legacy) {
            throw new SyntaxException(start, "unexpected function call");
        }
        if (!Expression.Operation.FUNCTIONS.contains(function)) {
            throw new SyntaxException(start, "call to undefined function '" + function + "'");
        }
        List<Expression> arguments = new ArrayList<>();
        in.skipBlanks();
        boolean more = in.peek() != ')';
        while (more && !in.atEnd()) {
            if (in.peek() == ',' || in.peek() == ')') {
                throw error("missing argument");
            }
            arguments.add(innerExpression(",)"));
            more = in.take(',');
            in.skipBlanks();
        }
        if (!in.take(')')) {
            throw error("missing ')' at end of call expression");
        }
        if (arguments.size() != 2) {
            throw new SyntaxException(
                    start, "function '" + function + "' takes 2 arguments but " + arguments.size() + " given");
        }
        return new Expression.Operation(in.since(start), start, function, arguments.get(0), arguments.get(1));
    }

    /** Reads a literal's prefix, if it has one. */
    private int radix() {
        if (in.take("0x") || in.take("0X")) {
            return 16;
        }
        if (in.take("0b") || in.take("0B")) {
            return 2;
        }
        return in.take("0o") || (in.peek() == '0' && Ascii.isDigit(in.peek(1))) ? 8 : 10;
    }

    private static @Nullable BigInteger digits(Cursor text, int radix) {
        int start = text.position();
        while (text.peek() < 0x80 && Character.digit(text.peek(), radix) >= 0) {
            text.next();
        }
        return text.position() == start ? null : new BigInteger(text.since(start), radix);
    }

    private SyntaxException error(String reason) {
        return new SyntaxException(in.position(), reason);
    }
}
