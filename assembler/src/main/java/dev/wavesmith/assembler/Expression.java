package dev.wavesmith.assembler;

import dev.wavesmith.codeobject.RelocationType;
import java.util.List;

/** A value in assembly, which may have to wait for the layout or for the linker. */
public sealed interface Expression
        permits Symbol,
                Expression.Constant,
                Expression.Specified,
                Expression.Unary,
                Expression.Binary,
                Expression.Call {
    static Expression of(long value) {
        return new Constant(value);
    }

    static Expression plus(Expression base, long addend) {
        return addend == 0 ? base : new Binary(Operator.ADD, base, new Constant(addend));
    }

    static Expression minus(Expression left, Expression right) {
        return new Binary(Operator.SUBTRACT, left, right);
    }

    /** For example {@code symbol@rel32@lo+4}. */
    static Expression relocated(Symbol symbol, RelocationType type, long addend) {
        return plus(type.specifier().isEmpty() ? symbol : new Specified(symbol, type), addend);
    }

    /** A number. */
    record Constant(long value) implements Expression {}

    /** A symbol with the relocation that is to supply it. */
    record Specified(Symbol symbol, RelocationType type) implements Expression {}

    /** A negation: the operator is one of {@code - ~ !}. */
    record Unary(char operator, Expression operand) implements Expression {}

    /** Two operands and an operator. */
    record Binary(Operator operator, Expression left, Expression right) implements Expression {}

    /** One of the functions that LLVM's resource counts are written with, such as {@code max}. */
    record Call(String function, List<Expression> arguments) implements Expression {}
}
