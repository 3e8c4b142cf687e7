package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.debug.Value.Scalar;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.isa.Operands;

/** C's operators, but that integers are widened to 64 bits and floats to f64. */
final class Operators {
    private Operators() {}

    static Value unary(String operator, Value operand, Scope scope) {
        return switch (operator) {
            case "-" -> negate(scope.number(operand));
            case "~" -> Scalar.of(~scope.integer(operand));
            case "!" -> Scalar.of(!scope.number(operand).isTrue());
            case "*" -> new Value.Element(scope.pointer(operand));
            default -> memory(operand).start();
        };
    }

    private static Scalar negate(Scalar number) {
        ElementType type = number.type();
        return type.isFloat() ? new Scalar(type, type.fromReal(-number.real())) : Scalar.of(-number.bits());
    }

    /** The elements that a value takes up in memory. */
    static Value.Array memory(Value value) {
        if (value instanceof Value.Element element) {
            return new Value.Array(element.at(), 1);
        }
        if (value instanceof Value.Array array) {
            return array;
        }
        throw new CommandException("the value is not in memory, as c[5] or *(f32*)local#0x40 is");
    }

    /** An element of an array, or a lane of a vector register. */
    static Value index(Value whole, long index, Scope scope) {
        if (!(whole instanceof Value.Register register)) {
            return new Value.Element(scope.pointer(whole).plus(index));
        }
        if (!Operands.isVector(register.code())
                || index < 0
                || index >= scope.wave().lanes()) {
            throw new CommandException("the register has no lane " + index);
        }
        return new Value.Register(register.code(), (int) index, register.type());
    }

    /** The same bits or bytes, in another type. */
    static Value reinterpret(Value value, ElementType type, Scope scope) {
        if (value instanceof Value.Register register) {
            return new Value.Register(register.code(), register.lane(), type);
        }
        if (value instanceof Value.Element element) {
            return new Value.Element(new Pointer(type, element.at().address()));
        }
        if (value instanceof Value.Array array) {
            return new Value.Array(
                    new Pointer(type, array.start().address()),
                    array.length() * array.start().type().size / type.size);
        }
        return value instanceof Pointer pointer
                ? new Pointer(type, pointer.address())
                : new Scalar(type, scope.number(value).bits());
    }

    static Value binary(String operator, Value left, Value right, Scope scope) {
        if (operator.equals("@")) {
            long length = scope.integer(right);
            if (length < 1 || length > Long.MAX_VALUE >> 8) {
                throw new CommandException("an array cannot have " + length + " elements");
            }
            return new Value.Array(memory(left).start(), length);
        }
        if (isAddress(left) && isAddress(right) && operator.equals("-")) {
            return Scalar.of((scope.integer(left) - scope.integer(right))
                    / scope.pointer(left).type().size);
        }
        if (isAddress(left) && (operator.equals("+") || operator.equals("-"))) {
            return scope.pointer(left).plus(operator.equals("+") ? scope.integer(right) : -scope.integer(right));
        }
        if (isAddress(right) && operator.equals("+")) {
            return scope.pointer(right).plus(scope.integer(left));
        }
        Scalar a = scope.number(left);
        Scalar b = scope.number(right);
        return a.type().isFloat() || b.type().isFloat()
                ? real(operator, a.real(), b.real())
                : integer(operator, a.bits(), b.bits(), a.type() == ElementType.U64 || b.type() == ElementType.U64);
    }

    private static boolean isAddress(Value value) {
        return value instanceof Pointer || value instanceof Value.Array;
    }

    private static Scalar real(String operator, double a, double b) {
        return switch (operator) {
            case "+" -> real(a + b);
            case "-" -> real(a - b);
            case "*" -> real(a * b);
            case "/" -> real(a / b);
            case "==" -> Scalar.of(a == b);
            case "!=" -> Scalar.of(a != b);
            case "<" -> Scalar.of(a < b);
            case "<=" -> Scalar.of(a <= b);
            case ">" -> Scalar.of(a > b);
            case ">=" -> Scalar.of(a >= b);
            default -> throw new CommandException("'" + operator + "' is for integers");
        };
    }

    static Scalar real(double value) {
        return new Scalar(ElementType.F64, Double.doubleToRawLongBits(value));
    }

    private static Scalar integer(String operator, long a, long b, boolean unsigned) {
        if (b == 0 && (operator.equals("/") || operator.equals("%"))) {
            throw new CommandException("division by zero");
        }
        ElementType type = unsigned ? ElementType.U64 : ElementType.I64;
        int order = unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b);
        return switch (operator) {
            case "+" -> new Scalar(type, a + b);
            case "-" -> new Scalar(type, a - b);
            case "*" -> new Scalar(type, a * b);
            case "/" -> new Scalar(type, unsigned ? Long.divideUnsigned(a, b) : a / b);
            case "%" -> new Scalar(type, unsigned ? Long.remainderUnsigned(a, b) : a % b);
            case "&" -> new Scalar(type, a & b);
            case "|" -> new Scalar(type, a | b);
            case "^" -> new Scalar(type, a ^ b);
            case "<<" -> new Scalar(type, a << b);
            case ">>" -> new Scalar(type, unsigned ? a >>> b : a >> b);
            case "==" -> Scalar.of(order == 0);
            case "!=" -> Scalar.of(order != 0);
            case "<" -> Scalar.of(order < 0);
            case "<=" -> Scalar.of(order <= 0);
            case ">" -> Scalar.of(order > 0);
            default -> Scalar.of(order >= 0);
        };
    }
}
