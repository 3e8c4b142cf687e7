package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.FloatConstants;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import org.jspecify.annotations.Nullable;

/** {@link Fusion}'s rules for floats: clamping, medians, extremes of three, and conversions of bytes. */
final class FloatFusion {
    private static final Key[] FROM_BYTE = {
        Key.V_CVT_F32_UBYTE0, Key.V_CVT_F32_UBYTE1, Key.V_CVT_F32_UBYTE2, Key.V_CVT_F32_UBYTE3
    };

    private final Builder build;
    private final Machine machine;
    private final ThreeSources three;
    private final MixedPrecision mixed;
    private final boolean clampsNanToZero;

    FloatFusion(Builder build, Machine machine, boolean clampsNanToZero) {
        this.build = build;
        this.machine = machine;
        this.clampsNanToZero = clampsNanToZero;
        three = new ThreeSources(build, machine);
        mixed = new MixedPrecision(build, machine);
    }

    @Nullable
    Node fuse(Node node) {
        if (node.op == Op.FLOAT_NEGATE) {
            return negatedProduct(node);
        }
        if (node.op == Op.SELECT) {
            return extremeByChoice(node);
        }
        Key key = node.key();
        if (key == null) {
            return null;
        }
        return switch (key) {
            case V_MIN_F16, V_MIN_F32, V_MIN_F64 -> {
                Node bounded = bounded(node, FloatOp.MIN.bitsOf(key));
                yield bounded != null ? bounded : ofThree(node, key);
            }
            case V_MAX_F16, V_MAX_F32, V_MINIMUM_F16, V_MINIMUM_F32, V_MAXIMUM_F16, V_MAXIMUM_F32 -> ofThree(node, key);
            case V_PK_MIN_F16,
                    V_PK_MAX_F16,
                    V_PK_MINIMUM_F16,
                    V_PK_MAXIMUM_F16,
                    V_PK_MIN_I16,
                    V_PK_MAX_I16,
                    V_PK_MIN_U16,
                    V_PK_MAX_U16 -> ofThree(node, key);
            case V_ADD_F32, V_SUB_F32, V_MUL_F32, V_FMA_F32, V_CVT_F32_F16, V_CVT_F16_F32, V_CVT_PK_BF16_F32 ->
                mixed.fuse(node);
            case V_CVT_F32_U32 -> fromByte(node.a());
            default -> null;
        };
    }

    private @Nullable Node negatedProduct(Node negation) {
        Node product = negation.a();
        if (product.key() != FloatOp.MULTIPLY.key((int) negation.immediate)
                || !Fusion.isAbsorbable(product, negation)) {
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
        return build.pinned(Op.VECTOR, 1, 0, machine.opcode(isMaximum ? Key.V_MAX_F32 : Key.V_MIN_F32), value, bound);
    }

    private static boolean isArithmetic(Node single) {
        Key key = single.key();
        return key != null
                && switch (key) {
                    case V_ADD_F32, V_SUB_F32, V_MUL_F32, V_FMA_F32, V_PK_ADD_F32, V_PK_MUL_F32, V_PK_FMA_F32 -> true;
                    default -> false;
                };
    }

    /** A minimum of a maximum, both with constants. A NaN gives the lower bound either way. */
    private @Nullable Node bounded(Node minimum, int bits) {
        Node maximum = minimum.a();
        if (maximum.key() != FloatOp.MAX.key(bits)
                || !Fusion.isAbsorbable(maximum, minimum)
                || !minimum.b().isConstant()
                || !maximum.b().isConstant()) {
            return null;
        }

        double upper = FloatConstants.value(minimum.b().immediate, bits);
        if (maximum.b().is(0) && upper == 1 && clampsNanToZero) {
            return clamped(maximum.a(), maximum, bits);
        }
        boolean inOrder = FloatConstants.value(maximum.b().immediate, bits) < upper;
        return inOrder ? median(bits, maximum, minimum) : null;
    }

    /** Bounds that several medians share are worth their registers. */
    private @Nullable Node median(int bits, Node maximum, Node minimum) {
        Key key = FloatOp.MEDIAN.find(bits);
        return maximum.b().uses > 2 && minimum.b().uses > 2
                ? three.ifPresent(key, maximum.a(), maximum.b(), minimum.b())
                : three.ifCheap(key, maximum.a(), maximum.b(), minimum.b());
    }

    private Node clamped(Node value, Node maximum, int bits) {
        FloatOp operation = FloatOp.of(value.key());
        boolean takesClamp = operation != null
                && operation.find(bits) == value.key()
                && switch (operation) {
                    case ADD, SUBTRACT, MULTIPLY, FMA, MAD, MAX, MIN -> true;
                    default -> false;
                };
        return takesClamp && Fusion.isAbsorbable(value, maximum)
                ? build.pinned(Op.VECTOR, value.dwords, 1, value.detail, value.inputs)
                : build.pinned(Op.VECTOR, value.dwords, 1, maximum.detail, value, value);
    }

    private @Nullable Node ofThree(Node outer, Key key) {
        for (int side = 0; side < 2; side++) {
            Node inner = outer.inputs[side];
            // The maximum of a value and itself is there to quiet it.
            if (inner.key() == key && inner.a() != inner.b() && Fusion.isAbsorbable(inner, outer)) {
                return three.ifCheap(key.withThreeSources(), inner.a(), inner.b(), outer.inputs[1 - side]);
            }
            Key mixed = inner.op == Op.VECTOR && inner.inputs.length == 2 ? ofOpposites(inner.key(), key) : null;
            if (mixed != null && inner.a() != inner.b() && Fusion.isAbsorbable(inner, outer)) {
                return three.ifCheap(mixed, inner.a(), inner.b(), outer.inputs[1 - side]);
            }
        }
        return null;
    }

    /** The instruction for one extreme of the other. Before gfx12 those that exist treat NaNs in a way of their own. */
    private @Nullable Key ofOpposites(@Nullable Key inner, Key outer) {
        if (!machine.isAtLeast(Generation.GFX12)) {
            return null;
        }
        return switch (outer) {
            case V_MIN_F16 -> inner == Key.V_MAX_F16 ? Key.V_MAXMIN_F16 : null;
            case V_MIN_F32 -> inner == Key.V_MAX_F32 ? Key.V_MAXMIN_F32 : null;
            case V_MAX_F16 -> inner == Key.V_MIN_F16 ? Key.V_MINMAX_F16 : null;
            case V_MAX_F32 -> inner == Key.V_MIN_F32 ? Key.V_MINMAX_F32 : null;
            case V_MINIMUM_F16 -> inner == Key.V_MAXIMUM_F16 ? Key.V_MAXIMUMMINIMUM_F16 : null;
            case V_MINIMUM_F32 -> inner == Key.V_MAXIMUM_F32 ? Key.V_MAXIMUMMINIMUM_F32 : null;
            case V_MAXIMUM_F16 -> inner == Key.V_MINIMUM_F16 ? Key.V_MINIMUMMAXIMUM_F16 : null;
            case V_MAXIMUM_F32 -> inner == Key.V_MINIMUM_F32 ? Key.V_MINIMUMMAXIMUM_F32 : null;
            default -> null;
        };
    }

    private @Nullable Node fromByte(Node integer) {
        ByteSources bytes = integer.fitsUnsigned(8) ? ByteSources.of(integer, 2) : null;
        Node source = bytes == null ? null : bytes.low();
        if (bytes == null || source == null || source == integer) {
            return null;
        }
        return build.pinned(Op.VECTOR, 1, 0, machine.opcode(FROM_BYTE[bytes.selector() & 3]), source);
    }
}
