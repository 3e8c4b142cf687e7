package dev.wavesmith.ir.support;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.ZeroConstant;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Works out the constant expressions that name no global, as LLVM's readers do. So a number is a number to all that follows, however
 * it was spelled. The readers call this before the verifier has run, so it leaves alone whatever is ill-typed.
 */
public final class ConstantValues {
    /** Taking the bits apart costs the square of their number. */
    private static final int WIDEST_BITCAST = 1 << 12;

    private ConstantValues() {}

    /** A plainer constant with the same value, or the expression itself. Its operands must have been simplified. */
    public static Constant simplified(ConstantExpression expression) {
        IrInstruction operation = expression.operation();
        IrType type = operation.type();
        Constant result = null;
        if (operation.opcode() == IrOpcode.BITCAST) {
            IrType source = operation.operand(0).type();
            BigInteger bits = isPlain(type) && isPlain(source) && type.bits() == source.bits()
                    ? bitsOf(operation.operand(0))
                    : null;
            result = bits == null ? null : ofBits(type, bits);
        } else if (type.isInteger()) {
            BigInteger value = integer(operation);
            result = value == null ? null : IntConstant.of(type, value);
        }
        return result != null ? result : expression;
    }

    private static boolean isPlain(IrType type) {
        return type.bits() <= WIDEST_BITCAST
                && (type.scalar().isInteger() || type.scalar().isFloatingPoint() && type.scalarBits() <= Long.SIZE);
    }

    private static @Nullable BigInteger bitsOf(IrValue value) {
        if (value instanceof AggregateConstant vector) {
            BigInteger bits = BigInteger.ZERO;
            for (int i = value.type().count() - 1; i >= 0; i--) {
                BigInteger element = vector.isResolved(i) ? bitsOf(vector.element(i)) : null;
                if (element == null) {
                    return null;
                }
                bits = bits.shiftLeft(value.type().scalarBits()).or(element);
            }
            return bits;
        }
        if (value instanceof FloatConstant real) {
            return IntConstant.of(IrType.I64, real.bits()).unsignedBigValue();
        }
        return value instanceof IntConstant number
                ? number.unsignedBigValue()
                : value instanceof ZeroConstant ? BigInteger.ZERO : null;
    }

    private static Constant ofBits(IrType type, BigInteger bits) {
        if (type.isVector()) {
            IrValue[] elements = new IrValue[type.count()];
            Arrays.setAll(elements, i -> ofBits(type.element(), bits.shiftRight(i * type.scalarBits())));
            return new AggregateConstant(type, elements);
        }
        return type.isInteger()
                ? IntConstant.of(type, bits)
                : FloatConstant.ofBits(type, bits.longValue() & -1L >>> Long.SIZE - type.scalarBits());
    }

    private static @Nullable BigInteger integer(IrInstruction operation) {
        IrValue first = operation.operand(0);
        long bits = operation.type().bits();
        if (operation.opcode() == IrOpcode.PTRTOINT) {
            return address(first, 0);
        }

        if (!(first instanceof IntConstant left)) {
            return null;
        }
        if (operation.opcode().isCast()) {
            return switch (operation.opcode()) {
                case TRUNC -> bits < left.type().bits() ? left.bigValue() : null;
                case SEXT -> bits > left.type().bits() ? left.bigValue() : null;
                case ZEXT -> bits > left.type().bits() ? left.unsignedBigValue() : null;
                default -> null;
            };
        }
        if (!operation.opcode().isIntegerBinary()
                || !(operation.operand(1) instanceof IntConstant right)
                || left.type() != right.type()) {
            return null;
        }
        return switch (operation.opcode()) {
            case ADD -> left.bigValue().add(right.bigValue());
            case SUB -> left.bigValue().subtract(right.bigValue());
            case XOR -> left.bigValue().xor(right.bigValue());
            case MUL -> bits <= Long.SIZE ? left.bigValue().multiply(right.bigValue()) : null;
            case SHL ->
                right.fitsLong() && right.value() >= 0 && right.value() < bits
                        ? left.bigValue().shiftLeft((int) right.value())
                        : null;
            default -> null;
        };
    }

    /** The bits of a pointer that starts from null or from a number. */
    private static @Nullable BigInteger address(IrValue pointer, int depth) {
        IrType type = pointer.type();
        if (!type.isPointer() || type.bits() > Long.SIZE || depth > IrType.DEEPEST_NESTING) {
            return null;
        }
        if (!(pointer instanceof ConstantExpression expression)) {
            return pointer instanceof ZeroConstant ? BigInteger.ZERO : null;
        }
        IrInstruction step = expression.operation();
        BigInteger value = switch (step.opcode()) {
            case INTTOPTR -> step.operand(0) instanceof IntConstant number ? number.unsignedBigValue() : null;
            case GETELEMENTPTR -> advanced(address(step.operand(0), depth + 1), step);
            default -> null;
        };
        return value == null ? null : value.mod(BigInteger.ONE.shiftLeft(type.scalarBits()));
    }

    private static @Nullable BigInteger advanced(@Nullable BigInteger base, IrInstruction step) {
        IrType indexed = step.elementType();
        if (base == null || !indexed.isSized()) {
            return null;
        }
        long offset = 0;
        for (int i = 1; i < step.operandCount(); i++) {
            if (!(step.operand(i) instanceof IntConstant index)) {
                return null;
            }
            if (i == 1) {
                offset += index.value() * indexed.size();
            } else if (indexed.isArray() || indexed.isVector()) {
                offset += index.value() * indexed.stride();
                indexed = indexed.element();
            } else if (indexed.isStruct() && index.value() >= 0 && index.value() < indexed.count()) {
                offset += indexed.offsetOf((int) index.value());
                indexed = indexed.member((int) index.value());
            } else {
                return null;
            }
        }
        return base.add(BigInteger.valueOf(offset));
    }
}
