package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.FloatConstants;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/** {@link Fusion}'s rules for floats: clamping, medians, extremes of three, and conversions of bytes. */
final class FloatFusion {
    private final Builder build;
    private final Machine machine;
    private final ThreeSources three;
    private final boolean clampsNanToZero;

    FloatFusion(Builder build, Machine machine, boolean clampsNanToZero) {
        this.build = build;
        this.machine = machine;
        this.clampsNanToZero = clampsNanToZero;
        three = new ThreeSources(build, machine);
    }

    private static String key(Node node) {
        return node.op == Op.VECTOR && node.immediate == 0
                ? node.detail(Opcode.class).key().text()
                : "";
    }

    @Nullable
    Node fuse(Node node) {
        if (node.op == Op.FLOAT_NEGATE) {
            return negatedProduct(node);
        }
        if (node.op == Op.SELECT) {
            return extremeByChoice(node);
        }
        String key = key(node);
        return switch (key) {
            case "v_min_f16", "v_min_f32", "v_min_f64" -> {
                Node bounded = bounded(node, key.substring("v_min".length()));
                yield bounded != null ? bounded : ofThree(node, key);
            }
            case "v_max_f16", "v_max_f32", "v_minimum_f16", "v_minimum_f32", "v_maximum_f16", "v_maximum_f32" ->
                ofThree(node, key);
            case "v_cvt_f32_u32" -> fromByte(node.a());
            default -> null;
        };
    }

    private @Nullable Node negatedProduct(Node negation) {
        Node product = negation.a();
        if (!key(product).equals("v_mul_f" + negation.immediate) || !Fusion.isAbsorbable(product, negation)) {
            return null;
        }
        Node factor = build.pure(Op.FLOAT_NEGATE, product.dwords, negation.immediate, null, product.b());
        return build.pinned(Op.VECTOR, product.dwords, 0, product.detail, product.a(), factor);
    }

    /** {@code x > c ? x : c} and its mirror, for an {@code x} that arithmetic has left quiet and flushed. */
    private @Nullable Node extremeByChoice(Node choice) {
        Node test = choice.a();
        if (test.op != Op.FLOAT_COMPARE
                || test.immediate >> 8 != 32
                || !test.b().isConstant()) {
            return null;
        }
        Node value = test.a();
        Node bound = test.b();
        boolean keepsIfSet = choice.b() == value && choice.c() == bound;
        if (!keepsIfSet && (choice.b() != bound || choice.c() != value)
                || !isArithmetic(value.op == Op.PART ? value.a() : value)
                || Double.isNaN(FloatConstants.value(bound.immediate, 32))) {
            return null;
        }
        int relation = ((int) test.immediate ^ (keepsIfSet ? 0 : FloatRelation.ALWAYS)) & FloatRelation.ALWAYS;
        // The instructions take -0 to be less than 0, which the comparison does not.
        boolean isZero = FloatConstants.value(bound.immediate, 32) == 0;
        int strict = isZero ? relation : relation & ~FloatRelation.EQUAL;
        boolean isMaximum = strict == FloatRelation.GREATER && (!isZero || bound.is(0));
        if (!isMaximum && (strict != FloatRelation.LESS || bound.is(0))) {
            return null;
        }
        return build.pinned(Op.VECTOR, 1, 0, machine.opcode(isMaximum ? "v_max_f32" : "v_min_f32"), value, bound);
    }

    private static boolean isArithmetic(Node single) {
        return switch (key(single)) {
            case "v_add_f32", "v_sub_f32", "v_mul_f32", "v_fma_f32", "v_pk_add_f32", "v_pk_mul_f32", "v_pk_fma_f32" ->
                true;
            default -> false;
        };
    }

    /** A minimum of a maximum, both with constants. A NaN gives the lower bound either way. */
    private @Nullable Node bounded(Node minimum, String type) {
        Node maximum = minimum.a();
        if (!key(maximum).equals("v_max" + type)
                || !Fusion.isAbsorbable(maximum, minimum)
                || !minimum.b().isConstant()
                || !maximum.b().isConstant()) {
            return null;
        }
        int bits = Integer.parseInt(type.substring("_f".length()));
        double upper = FloatConstants.value(minimum.b().immediate, bits);
        if (maximum.b().is(0) && upper == 1 && clampsNanToZero) {
            return clamped(maximum.a(), maximum, type);
        }
        boolean inOrder = FloatConstants.value(maximum.b().immediate, bits) < upper;
        return inOrder ? three.ifCheap("v_med3" + type, maximum.a(), maximum.b(), minimum.b()) : null;
    }

    private Node clamped(Node value, Node maximum, String type) {
        String key = key(value);
        boolean takesClamp = key.endsWith(type)
                && switch (key.substring(0, key.length() - type.length())) {
                    case "v_add", "v_sub", "v_mul", "v_fma", "v_mad", "v_max", "v_min" -> true;
                    default -> false;
                };
        return takesClamp && Fusion.isAbsorbable(value, maximum)
                ? build.pinned(Op.VECTOR, value.dwords, 1, value.detail, value.inputs)
                : build.pinned(Op.VECTOR, value.dwords, 1, maximum.detail, value, value);
    }

    private @Nullable Node ofThree(Node outer, String key) {
        for (int side = 0; side < 2; side++) {
            Node inner = outer.inputs[side];
            // The maximum of a value and itself is there to quiet it.
            if (key(inner).equals(key) && inner.a() != inner.b() && Fusion.isAbsorbable(inner, outer)) {
                return three.ifCheap(key.replace("_f", "3_f"), inner.a(), inner.b(), outer.inputs[1 - side]);
            }
        }
        return null;
    }

    private @Nullable Node fromByte(Node integer) {
        ByteSources bytes = integer.fitsUnsigned(8) ? ByteSources.of(integer, 2) : null;
        Node source = bytes == null ? null : bytes.low();
        if (bytes == null || source == null || source == integer) {
            return null;
        }
        return build.pinned(Op.VECTOR, 1, 0, machine.opcode("v_cvt_f32_ubyte" + (bytes.selector() & 3)), source);
    }
}
