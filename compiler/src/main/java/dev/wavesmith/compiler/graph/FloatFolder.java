package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Opcode;
import java.util.Set;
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
        return detail instanceof Opcode opcode
                && switch (opcode.key().text()) {
                    case "v_add_f16", "v_add_f32", "v_add_f64", "v_mul_f16", "v_mul_f32", "v_mul_f64" -> true;
                    case "v_fma_f16", "v_fma_f32", "v_fma_f64" -> true;
                    default -> false;
                };
    }

    @Nullable
    Node instruction(Opcode opcode, Node[] in) {
        return switch (opcode.key().text()) {
            case "v_mul_f32" -> multiply(opcode, in[0], in[1]);
            case "v_add_f32" -> areOrdinary(in[0], in[1]) ? ordinary(single(in[0]) + single(in[1])) : null;

            case "v_cvt_f32_f16" -> isOrdinary(in[0], 16) ? ordinary((float) value(in[0], 16)) : null;
            case "v_cvt_f64_f32" ->
                isOrdinary(in[0], 32) ? build.constant64(Double.doubleToRawLongBits(single(in[0]))) : null;
            case "v_trunc_f32", "v_trunc_f64" -> isWhole(in[0], opcode) ? in[0] : null;
            case "v_cvt_f32_i32" -> fromInteger(in[0], -1);
            case "v_cvt_f32_u32" -> fromInteger(in[0], 0xffffffffL);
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
        String key = value.op == Op.VECTOR ? value.detail(Opcode.class).key().text() : "";
        String type = truncation.key().text().substring("v_trunc".length());
        return key.endsWith(type)
                && Set.of("v_floor", "v_ceil", "v_trunc", "v_rndne")
                        .contains(key.substring(0, key.length() - type.length()));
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
