package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.FloatConstants;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;

/** The floating-point operations that take one or a few instructions, on floats of 16, 32 or 64 bits. */
final class Floats {
    /** Bits of the mask that {@code v_cmp_class} and {@code llvm.is.fpclass} share. */
    static final int CLASS_ZERO = 0x60;

    static final int CLASS_POSITIVE_INFINITY = 0x200;

    static final int DEEPEST_SEARCH = 4;

    private final Builder build;
    private final Machine machine;

    Floats(Builder build, Machine machine) {
        this.build = build;
        this.machine = machine;
    }

    Node vector(Key key, Node... sources) {
        return vector(machine.opcode(key), sources);
    }

    Node vector(Opcode opcode, Node... sources) {
        int dwords = opcode.has(Role.DST) ? opcode.operand(Role.DST).dwords() : Node.FLAG;
        return build.pure(Op.VECTOR, dwords, 0, opcode, sources);
    }

    Node typed(FloatOp operation, int bits, Node... sources) {
        return vector(operation.key(bits), sources);
    }

    Node single(float value) {
        return build.constant(Float.floatToRawIntBits(value));
    }

    /** A constant that the type holds exactly, as a normal number or zero. */
    Node constant(int bits, double value) {
        if (bits == 64) {
            return build.constant64(Double.doubleToRawLongBits(value));
        }
        int single = Float.floatToRawIntBits((float) value);
        int magnitude = value == 0 ? 0 : ((single & Integer.MAX_VALUE) >> 13) - (127 - 15 << 10);
        return build.constant(bits == 32 ? single : single >>> 16 & 0x8000 | magnitude);
    }

    Node notANumber(int bits) {
        return bits == 64 ? constant(64, Double.NaN) : bits == 32 ? single(Float.NaN) : build.constant(0x7e00);
    }

    Node negate(int bits, Node value) {
        return build.pure(Op.FLOAT_NEGATE, value.dwords, bits, null, value);
    }

    Node absolute(int bits, Node value) {
        return build.pure(Op.FLOAT_ABSOLUTE, value.dwords, bits, null, value);
    }

    Node add(int bits, Node a, Node b) {
        return typed(FloatOp.ADD, bits, a, b);
    }

    Node subtract(int bits, Node a, Node b) {
        return bits == 64 ? add(64, a, negate(64, b)) : typed(FloatOp.SUBTRACT, bits, a, b);
    }

    Node multiply(int bits, Node a, Node b) {
        return typed(FloatOp.MULTIPLY, bits, a, b);
    }

    Node fma(int bits, Node a, Node b, Node c) {
        return typed(FloatOp.FMA, bits, a, b, c);
    }

    /** {@code c - a * b}, rounded once. */
    Node residual(int bits, Node a, Node b, Node c) {
        return fma(bits, negate(bits, a), b, c);
    }

    /** The value times two to the power of a dword. */
    Node scale(int bits, Node value, Node exponent) {
        if (bits == 16) {
            return vector(Key.V_CVT_F16_F32, scale(32, vector(Key.V_CVT_F32_F16, value), exponent));
        }
        return typed(FloatOp.SCALE, bits, value, exponent);
    }

    Node isInClass(int bits, Node value, int classes) {
        return typed(FloatOp.CLASS, bits, value, build.constant(classes));
    }

    Node copySign(int bits, Node magnitude, Node sign) {
        Node top = build.part(magnitude, magnitude.dwords - 1);
        Node kept = build.constant(bits == 16 ? 0x7fff : Integer.MAX_VALUE);
        Node joined = vector(Key.V_BFI_B32, kept, top, build.part(sign, sign.dwords - 1));
        return bits == 64 ? build.pack(build.low(magnitude), joined) : joined;
    }

    /** Quiets a signalling NaN, and flushes a denormal if the mode says so. */
    Node canonicalize(int bits, Node value) {
        if (value.isConstant() && !Double.isNaN(FloatConstants.value(value.immediate, bits))) {
            return value;
        }
        // Before gfx9 a maximum leaves denormals alone.
        return machine.isAtLeast(Generation.GFX9)
                ? typed(FloatOp.MAX, bits, value, value)
                : multiply(bits, value, constant(bits, 1));
    }

    /** The other operand if one is a NaN. Before gfx12 the instruction would let a signalling one through. */
    Node extremeNumber(FloatOp operation, int bits, Node a, Node b, boolean mayBeNan) {
        return typed(operation, bits, mayBeNan ? quiet(bits, a) : a, mayBeNan ? quiet(bits, b) : b);
    }

    Node quiet(int bits, Node value) {
        return machine.isAtLeast(Generation.GFX12) || isQuiet(value, bits, DEEPEST_SEARCH)
                ? value
                : canonicalize(bits, value);
    }

    static boolean isQuiet(Node value, int bits, int depth) {
        return depth > 0
                && switch (value.op) {
                    case FLOAT_NEGATE, FLOAT_ABSOLUTE -> value.immediate == bits && isQuiet(value.a(), bits, depth - 1);
                    case SELECT -> isQuiet(value.b(), bits, depth - 1) && isQuiet(value.c(), bits, depth - 1);
                    case CONSTANT -> !Double.isNaN(FloatConstants.value(value.immediate, bits));
                    case PART -> bits == 32 && value.a().dwords == 2 && isQuiet(value.a(), bits, depth - 1);
                    case VECTOR -> {
                        ValueType type =
                                value.detail(Opcode.class).operand(Role.DST).type();
                        yield type.isFloat() && type.elementBits() == bits;
                    }
                    default -> false;
                };
    }

    /** A NaN if either operand is one. */
    Node extreme(FloatOp operation, int bits, Node a, Node b, boolean mayBeNan) {
        FloatOp ofTwo = operation == FloatOp.MIN ? FloatOp.MINIMUM : FloatOp.MAXIMUM;
        if (machine.has(ofTwo.find(bits))) {
            return typed(ofTwo, bits, a, b);
        }
        FloatOp ofThree = operation == FloatOp.MIN ? FloatOp.MINIMUM3 : FloatOp.MAXIMUM3;
        if (machine.has(ofThree.find(bits))) {
            return typed(ofThree, bits, a, b, b);
        }
        Node number = typed(operation, bits, a, b);
        return mayBeNan
                ? build.select(build.floatCompare(FloatRelation.UNORDERED, bits, a, b), notANumber(bits), number)
                : number;
    }

    /** Halves round away from zero. */
    Node round(int bits, Node value) {
        Node whole = truncate(bits, value);
        Node fraction = absolute(bits, subtract(bits, value, whole));
        Node roundsUp =
                build.floatCompare(FloatRelation.GREATER | FloatRelation.EQUAL, bits, fraction, constant(bits, 0.5));
        return add(bits, whole, copySign(bits, build.select(roundsUp, constant(bits, 1), constant(bits, 0)), value));
    }

    /** Whether the hardware rounds this type to whole numbers; gfx6 does not round doubles. */
    private boolean rounds(int bits) {
        return bits < 64 || machine.has(Key.V_TRUNC_F64);
    }

    Node truncate(int bits, Node value) {
        if (rounds(bits)) {
            return typed(FloatOp.TRUNCATE, bits, value);
        }
        Node exponent = build.binary(Op.ADD, build.field(build.high(value), 20, 11, false), -Double.MAX_EXPONENT);
        Node fractionBits =
                build.binary(Op.LSHR, build.constant64((1L << 52) - 1), build.binary(Op.SMIN, exponent, 52));
        Node dropped =
                build.select(build.compare(Relation.SLT, exponent, 0), build.constant64(Long.MAX_VALUE), fractionBits);
        return build.and(value, build.not(dropped));
    }

    Node floor(int bits, Node value) {
        return rounds(bits) ? typed(FloatOp.FLOOR, bits, value) : stepAwayFromZero(value, FloatRelation.LESS, -1);
    }

    Node ceiling(int bits, Node value) {
        return rounds(bits) ? typed(FloatOp.CEILING, bits, value) : stepAwayFromZero(value, FloatRelation.GREATER, 1);
    }

    /** Adding minus zero changes nothing, not even the sign of a zero. */
    private Node stepAwayFromZero(Node value, int relation, double step) {
        Node whole = truncate(64, value);
        return add(
                64,
                whole,
                build.select(build.floatCompare(relation, 64, value, whole), constant(64, step), constant(64, -0.0)));
    }

    Node roundToEven(int bits, Node value) {
        if (rounds(bits)) {
            return typed(FloatOp.ROUND_TO_EVEN, bits, value);
        }
        Node magnitude = absolute(64, value);
        Node firstWhole = constant(64, 0x1p52);
        Node rounded = copySign(64, subtract(64, add(64, magnitude, firstWhole), firstWhole), value);
        return build.select(build.floatCompare(FloatRelation.LESS, 64, magnitude, firstWhole), rounded, value);
    }

    /** The value scaled into [0.5, 1), or itself if it is zero or not finite; gfx6 gets infinities wrong. */
    Node mantissa(Node single) {
        Node mantissa = vector(Key.V_FREXP_MANT_F32, single);
        if (machine.isAtLeast(Generation.GFX7)) {
            return mantissa;
        }
        Node isFinite =
                build.floatCompare(FloatRelation.LESS, 32, absolute(32, single), single(Float.POSITIVE_INFINITY));
        return build.select(isFinite, mantissa, single);
    }
}
