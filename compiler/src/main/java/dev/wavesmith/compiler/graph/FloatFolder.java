package dev.wavesmith.compiler.graph;

import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Folder}'s rules for floats. A constant is folded only where no mode could change the result: when
 * neither it nor an input is a denormal or a NaN.
 */
final class FloatFolder {
    private final Builder build;

    FloatFolder(Builder build) {
        this.build = build;
    }

    /** Whether the first two sources of a VECTOR node with this detail may change places. */
    static boolean commutes(@Nullable Object detail) {
        FloatOp operation = detail instanceof Opcode opcode ? FloatOp.of(opcode.key()) : null;
        return operation == FloatOp.ADD || operation == FloatOp.MULTIPLY || operation == FloatOp.FMA;
    }

    @Nullable
    Node instruction(Opcode opcode, Node[] in) {
        return switch (opcode.key()) {
            case V_MUL_F32 -> multiply(opcode, in[0], in[1]);
            case V_ADD_F32 -> areOrdinary(in[0], in[1]) ? ordinary(single(in[0]) + single(in[1])) : null;

            case V_CVT_F32_F16 -> isOrdinary(in[0], 16) ? ordinary((float) value(in[0], 16)) : null;
            case V_CVT_F64_F32 ->
                isOrdinary(in[0], 32) ? build.constant64(Double.doubleToRawLongBits(single(in[0]))) : null;
            case V_TRUNC_F32, V_TRUNC_F64 -> isWhole(in[0], opcode) ? in[0] : null;
            case V_CVT_F32_I32 -> fromInteger(in[0], -1);
            case V_CVT_F32_U32 -> fromInteger(in[0], 0xffffffffL);
            default -> null;
        };
    }

    private @Nullable Node multiply(Opcode opcode, Node a, Node b) {
        if (areOrdinary(a, b)) {
            return ordinary(single(a) * single(b));
        }
        if (isNegated(a) && isNegated(b)) {
            return build.pure(Op.VECTOR, 1, 0, opcode, a.a(), b.a());
        }
        // Most users negate a source for nothing.
        Node opposite = b.isConstant()
                ? build.existing(Op.VECTOR, 1, opcode, a, build.constant((int) b.immediate ^ Integer.MIN_VALUE))
                : null;
        return opposite == null ? null : build.pure(Op.FLOAT_NEGATE, 1, 32, null, opposite);
    }

    private static boolean isWhole(Node value, Opcode truncation) {
        if (value.op != Op.VECTOR) {
            return false;
        }
        Key key = value.detail(Opcode.class).key();
        int bits = FloatOp.TRUNCATE.bitsOf(truncation.key());
        return key == truncation.key()
                || key == FloatOp.FLOOR.find(bits)
                || key == FloatOp.CEILING.find(bits)
                || key == FloatOp.ROUND_TO_EVEN.find(bits);
    }

    private static boolean isNegated(Node single) {
        return single.op == Op.FLOAT_NEGATE && single.immediate == 32;
    }

    private @Nullable Node fromInteger(Node value, long mask) {
        if (value.op == Op.SELECT && value.b().isConstant() && value.c().isConstant()) {
            return build.select(value.a(), converted(value.b(), mask), converted(value.c(), mask));
        }
        return value.isConstant() ? build.constant(converted(value, mask)) : null;
    }

    private static int converted(Node integer, long mask) {
        return Float.floatToRawIntBits((float) (integer.immediate & mask));
    }

    @Nullable
    Node compare(int relation, int bits, Node a, Node b) {
        if (relation == 0 || relation == FloatRelation.ALWAYS) {
            return build.flag(relation != 0);
        }
        if (!isOrdinary(a, bits) || !isOrdinary(b, bits)) {
            return null;
        }
        double left = value(a, bits);
        double right = value(b, bits);
        int outcome = left < right ? FloatRelation.LESS : left > right ? FloatRelation.GREATER : FloatRelation.EQUAL;
        return build.flag((relation & outcome) != 0);
    }

    private static boolean areOrdinary(Node a, Node b) {
        return isOrdinary(a, 32) && isOrdinary(b, 32);
    }

    private static boolean isOrdinary(Node node, int bits) {
        return node.isConstant() && !Double.isNaN(value(node, bits));
    }

    /** A result so small that rounding may have reached it from a denormal is left to the hardware. */
    private @Nullable Node ordinary(float result) {
        return Math.abs(result) > Float.MIN_NORMAL || result == 0
                ? build.constant(Float.floatToRawIntBits(result))
                : null;
    }

    private static float single(Node constant) {
        return Float.intBitsToFloat((int) constant.immediate);
    }

    private static double value(Node constant, int bits) {
        return FloatConstants.value(constant.immediate, bits);
    }
}
