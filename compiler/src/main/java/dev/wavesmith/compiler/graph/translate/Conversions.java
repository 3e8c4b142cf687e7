package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;

/** Conversions between floating-point types, and between those and integers. Each rounds once. */
final class Conversions {
    private final Builder build;
    private final Machine machine;
    private final Integers integers;
    private final Floats floats;

    Conversions(Builder build, Machine machine, Integers integers, Floats floats) {
        this.machine = machine;
        this.build = build;
        this.integers = integers;
        this.floats = floats;
    }

    /** The width of a type that the hardware computes in, or of bfloat. */
    static int floatBits(IrType type) {
        if (type.scalarBits() > 64) {
            throw new UnsupportedException("arithmetic on " + type.scalar());
        }
        return type.scalarBits();
    }

    Node convert(Node value, IrType from, IrType to) {
        if (from == to) {
            return value;
        }
        if (floatBits(to) == 64) {
            return floats.vector(Key.V_CVT_F64_F32, convert(value, from, IrType.FLOAT));
        }
        Node single;
        if (floatBits(from) == 64) {
            single = to == IrType.FLOAT ? floats.vector(Key.V_CVT_F32_F64, value) : roundToOdd(value);
        } else if (from == IrType.HALF) {
            single = floats.vector(Key.V_CVT_F32_F16, value);
        } else {
            single = from == IrType.BFLOAT ? build.binary(Op.SHL, value, 16) : value;
        }
        return to == IrType.HALF
                ? floats.vector(Key.V_CVT_F16_F32, single)
                : to == IrType.BFLOAT ? toBfloat(single) : single;
    }

    /** A float whose last bit is set if it is inexact, so that a second rounding comes out as a single one would. */
    private Node roundToOdd(Node wide) {
        Node nearest = floats.vector(Key.V_CVT_F32_F64, wide);
        Node back = floats.absolute(64, floats.vector(Key.V_CVT_F64_F32, nearest));
        Node magnitude = floats.absolute(64, wide);
        Node roundedUp = build.floatCompare(FloatRelation.GREATER, 64, back, magnitude);
        Node inexact = build.floatCompare(FloatRelation.GREATER | FloatRelation.LESS, 64, back, magnitude);
        return build.or(build.add(nearest, build.select(roundedUp, -1, 0)), build.select(inexact, 1, 0));
    }

    private Node toBfloat(Node single) {
        if (machine.has(Key.V_CVT_PK_BF16_F32)) {
            return floats.vector(Key.V_CVT_PK_BF16_F32, single, build.undefined());
        }
        Node rounded = build.add(build.binary(Op.ADD, single, 0x7fff), build.field(single, 16, 1, false));
        Node isNan = build.floatCompare(FloatRelation.UNORDERED, 32, single, single);
        Node quiet = Floats.isQuiet(single, 32, Floats.DEEPEST_SEARCH) ? single : build.binary(Op.OR, single, 1 << 22);
        return build.binary(Op.LSHR, build.select(isNan, quiet, rounded), 16);
    }

    Node fromInteger(Node value, int bits, boolean signed, IrType to) {
        if (bits > 64 || to == IrType.BFLOAT && bits > 32) {
            throw new UnsupportedException("conversion of i" + bits + " to " + to);
        }
        Node clean = integers.clean(value, bits, signed);
        boolean mayBeNegative = signed && !clean.fitsUnsigned(32 * clean.dwords - 1);
        if (clean.dwords == 2 && clean.fitsUnsigned(32)) {
            clean = build.low(clean);
        }
        if (floatBits(to) == 64 || to == IrType.BFLOAT && bits > 24) {
            Node top = floats.vector(
                    mayBeNegative ? Key.V_CVT_F64_I32 : Key.V_CVT_F64_U32, build.part(clean, clean.dwords - 1));
            if (clean.dwords == 2) {
                top = floats.add(
                        64,
                        floats.scale(64, top, build.constant(32)),
                        floats.vector(Key.V_CVT_F64_U32, build.low(clean)));
            }
            return convert(top, IrType.DOUBLE, to);
        }
        if (to == IrType.HALF
                && clean.dwords == 1
                && machine.has(Feature.INSTS_16_BIT)
                && (mayBeNegative ? clean.fitsSigned(16) : clean.fitsUnsigned(16))) {
            return floats.vector(mayBeNegative ? Key.V_CVT_F16_I16 : Key.V_CVT_F16_U16, bits == 16 ? value : clean);
        }
        // An integer that a float cannot hold exactly is far beyond half precision, so going through float is exact.
        Node single = clean.dwords == 2
                ? wideToSingle(clean, mayBeNegative)
                : floats.vector(mayBeNegative ? Key.V_CVT_F32_I32 : Key.V_CVT_F32_U32, clean);
        return convert(single, IrType.FLOAT, to);
    }

    /** Converts the top 32 significant bits, with the lowest one set if any below it was. */
    private Node wideToSingle(Node value, boolean signed) {
        Node magnitude = signed ? integers.applySign(value, integers.sign(value)) : value;
        Node shift = build.binary(Op.UMIN, build.unary(Op.LEADING_ZEROS, build.high(magnitude)), 32);
        Node normal = build.binary(Op.SHL, magnitude, shift);
        Node top = build.or(build.high(normal), build.binary(Op.UMIN, build.low(normal), 1));
        Node result =
                floats.scale(32, floats.vector(Key.V_CVT_F32_U32, top), build.subtract(build.constant(32), shift));
        return signed ? floats.copySign(32, result, build.high(value)) : result;
    }

    /** The result is cut to {@code bits} by the caller. */
    Node toInteger(Node value, IrType from, int bits, boolean signed, boolean saturates) {
        if (bits > 64) {
            throw new UnsupportedException("conversion of " + from + " to i" + bits);
        }
        int width = Math.max(32, floatBits(from));
        Node x = width == 64 ? value : convert(value, from, IrType.FLOAT);
        long largest = -1L >>> 64 - bits + (signed ? 1 : 0) & (signed && bits == 1 ? 0 : -1);
        long smallest = signed ? ~largest : 0;
        if (bits <= 32) {
            // The instruction saturates, and gives zero for a NaN.
            Node result = floats.typed(signed ? FloatOp.TO_SIGNED : FloatOp.TO_UNSIGNED, width, x);
            if (!saturates || bits == 32) {
                return result;
            }
            return signed
                    ? build.binary(Op.SMAX, build.binary(Op.SMIN, result, largest), smallest)
                    : build.binary(Op.UMIN, result, largest);
        }
        Node result = toWideInteger(x, width, signed);
        if (saturates) {
            int atLeast = FloatRelation.GREATER | FloatRelation.EQUAL;
            Node limit = floats.constant(width, Math.scalb(1.0, signed ? bits - 1 : bits));
            result = build.select(build.floatCompare(atLeast, width, x, limit), build.constant64(largest), result);
            Node tooLow = build.floatCompare(FloatRelation.LESS, width, x, floats.constant(width, (double) smallest));
            result = build.select(tooLow, build.constant64(smallest), result);
        }
        return result;
    }

    /** A NaN gives zero in both halves. */
    private Node toWideInteger(Node x, int width, boolean signed) {
        if (width == 64 && machine.has(Key.V_FLOOR_F64)) {
            // A double holds the low half of a negative number exactly.
            Node integer = floats.truncate(64, x);
            Node upper = floats.floor(64, floats.multiply(64, integer, floats.constant(64, 0x1p-32)));
            Node lower = floats.fma(64, upper, floats.constant(64, -0x1p32), integer);
            return build.pack(
                    floats.vector(Key.V_CVT_U32_F64, lower),
                    floats.typed(signed ? FloatOp.TO_SIGNED : FloatOp.TO_UNSIGNED, 64, upper));
        }
        Node whole = floats.absolute(width, floats.truncate(width, x));
        Node high = floats.truncate(width, floats.multiply(width, whole, floats.constant(width, 0x1p-32)));
        Node low = floats.fma(width, high, floats.constant(width, -0x1p32), whole);
        Node magnitude = build.pack(
                floats.typed(FloatOp.TO_UNSIGNED, width, low), floats.typed(FloatOp.TO_UNSIGNED, width, high));
        if (!signed) {
            return magnitude;
        }
        Node isNegative = build.compare(Relation.SLT, build.part(x, x.dwords - 1), 0);
        return build.select(isNegative, build.negate(magnitude), magnitude);
    }
}
