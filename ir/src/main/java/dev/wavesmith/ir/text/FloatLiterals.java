package dev.wavesmith.ir.text;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IrType;
import java.math.BigInteger;

/** Converts the spellings of floating-point constants. */
final class FloatLiterals {
    private FloatLiterals() {}

    /** The value of the current token, which must be exact in {@code type} once it is rounded to a double. */
    static FloatConstant read(Lexer lexer, IrType type) {
        String text = lexer.numberSpelling();
        try {
            boolean hexadecimal = text.startsWith("0x");
            if (hexadecimal && Character.digit(text.charAt(2), 16) < 0) {
                return ofOwnFormat(lexer, type, text.charAt(2), text.substring(3));
            }
            long bits = hexadecimal
                    ? Long.parseUnsignedLong(text, 2, text.length(), 16)
                    : Double.doubleToRawLongBits(Double.parseDouble(text));
            if (type.isFloatingPoint() && type.scalarBits() <= 64) {
                FloatConstant constant = FloatConstant.ofDoubleBits(type, bits);
                if (constant.doubleBits() == bits) {
                    return constant;
                }
            }
            throw invalid(lexer, type);
        } catch (NumberFormatException e) {
            throw lexer.error("malformed floating-point constant");
        }
    }

    private static FloatConstant ofOwnFormat(Lexer lexer, IrType type, char format, String digits) {
        BigInteger bits = new BigInteger(digits, 16);
        if (format != formatLetter(type) || bits.bitLength() > type.scalarBits()) {
            throw invalid(lexer, type);
        }
        long last = bits.longValue();
        long first = bits.shiftRight(64).longValue();
        // The 128-bit formats spell their low half first.
        return type.scalarBits() == 128
                ? FloatConstant.ofBits(type, first, last)
                : FloatConstant.ofBits(type, last, first);
    }

    static void print(FloatConstant constant, ByteSink out) {
        IrType type = constant.type();
        out.text("0x");
        if (type == IrType.FLOAT || type == IrType.DOUBLE) {
            out.hex(constant.doubleBits(), 16);
            return;
        }
        out.put8(formatLetter(type));
        switch (type.scalarBits()) {
            case 16 -> out.hex(constant.bits(), 4);
            case 80 -> out.hex(constant.highBits(), 4).hex(constant.bits(), 16);
            default -> out.hex(constant.bits(), 16).hex(constant.highBits(), 16);
        }
    }

    private static char formatLetter(IrType type) {
        return switch (type.kind()) {
            case HALF -> 'H';
            case BFLOAT -> 'R';
            case X86_FP80 -> 'K';
            case FP128 -> 'L';
            case PPC_FP128 -> 'M';
            default -> ' ';
        };
    }

    private static InputException invalid(Lexer lexer, IrType type) {
        return lexer.error("floating-point constant is not a value of type '" + type + "'");
    }
}
