package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;

/** Single-precision exponentials, logarithms and sines, built on the hardware's base-2 instructions. */
final class Transcendentals {
    private final Builder build;
    private final Machine machine;
    private final Floats floats;
    private final boolean keepsDenormals;

    Transcendentals(Builder build, Machine machine, Floats floats, boolean keepsDenormals) {
        this.machine = machine;
        this.build = build;
        this.floats = floats;
        this.keepsDenormals = keepsDenormals;
    }

    /** For arguments and results that are halves, which are zero long before a float is denormal. */
    Transcendentals forHalves() {
        return new Transcendentals(build, machine, floats, false);
    }

    /** The instruction flushes denormal results, so those are computed 2^64 times too large. */
    Node exp2(Node x) {
        if (!keepsDenormals) {
            return floats.vector(Key.V_EXP_F32, x);
        }
        Node isTiny = build.floatCompare(FloatRelation.LESS, 32, x, floats.single(Float.MIN_EXPONENT));
        Node raised = floats.add(32, x, build.select(isTiny, floats.single(64), floats.single(0)));
        return floats.scale(32, floats.vector(Key.V_EXP_F32, raised), build.select(isTiny, -64, 0));
    }

    /** {@code base^x}. The product with log2(base) is kept to twice the precision, as its error is magnified. */
    Node exp(Node x, double base, boolean approximate) {
        double log2OfBase = StrictMath.log(base) / StrictMath.log(2);
        float head = (float) log2OfBase;
        if (approximate) {
            return exp2(floats.multiply(32, x, floats.single(head)));
        }
        // Beyond these bounds the result is zero or infinite. The tail is positive for e and for 10, so its product
        // with x itself only pushes further out, and brings back a NaN.
        Node bounded =
                floats.vector(Key.V_MED3_F32, x, floats.single((float) (-151 / log2OfBase)), floats.single((float)
                        (129 / log2OfBase)));
        Node whole = floats.vector(Key.V_RNDNE_F32, floats.multiply(32, bounded, floats.single(head)));
        Node coarse = floats.fma(32, bounded, floats.single(head), floats.negate(32, whole));
        Node fraction = floats.fma(32, x, floats.single((float) (log2OfBase - head)), coarse);
        return floats.scale(32, floats.vector(Key.V_EXP_F32, fraction), floats.vector(Key.V_CVT_I32_F32, whole));
    }

    /** What {@code product}, the float nearest to {@code x * (float) factor}, lacks of {@code x * factor}. */
    private Node productError(Node x, double factor, Node product) {
        float head = (float) factor;
        Node rounding = floats.fma(32, x, floats.single(head), floats.negate(32, product));
        return floats.fma(32, x, floats.single((float) (factor - head)), rounding);
    }

    Node log(Node x, double base, boolean approximate) {
        double factor = StrictMath.log(2) / StrictMath.log(base);
        if (!keepsDenormals) {
            return timesFactor(floats.vector(Key.V_LOG_F32, x), factor, approximate);
        }
        // The instruction flushes denormal inputs, so those are made 2^32 times larger.
        Node isTiny = build.floatCompare(FloatRelation.LESS, 32, x, floats.single(Float.MIN_NORMAL));
        Node log2 = floats.vector(Key.V_LOG_F32, floats.scale(32, x, build.select(isTiny, 32, 0)));
        Node excess = build.select(isTiny, floats.single((float) (32 * factor)), floats.single(0));
        return floats.subtract(32, timesFactor(log2, factor, approximate), excess);
    }

    private Node timesFactor(Node log2, double factor, boolean approximate) {
        if (factor == 1) {
            return log2;
        }
        Node product = floats.multiply(32, log2, floats.single((float) factor));
        if (approximate) {
            return product;
        }
        Node isFinite = build.floatCompare(
                FloatRelation.LESS, 32, floats.absolute(32, log2), floats.single(Float.POSITIVE_INFINITY));
        return build.select(isFinite, floats.add(32, product, productError(log2, factor, product)), log2);
    }

    /** The instructions take their angle in turns, and before gfx9 no more than 256 of them. */
    Node sineOrCosine(Key key, Node radians) {
        Node turns = floats.multiply(32, radians, floats.single((float) (0.5 / Math.PI)));
        return floats.vector(key, machine.isAtLeast(Generation.GFX9) ? turns : floats.vector(Key.V_FRACT_F32, turns));
    }
}
