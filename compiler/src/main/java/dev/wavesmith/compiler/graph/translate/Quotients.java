package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.FloatOp;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** Floating-point division and square roots: the hardware's estimates, refined as far as the IR asks. */
final class Quotients {
    /** How close to the exact result an operation must come. */
    enum Accuracy {
        CORRECTLY_ROUNDED,
        /** Within 1 ulp for a reciprocal or root and 2.5 for a quotient, denormals included. */
        NEAR,
        APPROXIMATE
    }

    private final Builder build;
    private final Machine machine;
    private final Floats floats;
    private final FunctionModes modes;

    Quotients(Builder build, Machine machine, Floats floats, FunctionModes modes) {
        this.build = build;
        this.machine = machine;
        this.floats = floats;
        this.modes = modes;
    }

    Node divide(int bits, Node a, Node b, Accuracy accuracy) {
        if (bits == 16) {
            return halfQuotient(a, b, accuracy);
        }
        if (bits == 64 && accuracy == Accuracy.APPROXIMATE) {
            return approximateDoubleQuotient(a, b);
        }
        if (bits == 64 || accuracy == Accuracy.CORRECTLY_ROUNDED) {
            return exactQuotient(bits, a, b);
        }
        boolean isReciprocal = a == floats.single(1);
        if (accuracy == Accuracy.APPROXIMATE || isReciprocal && !modes.keepsSingleDenormals()) {
            Node inverse = floats.vector(Key.V_RCP_F32, b);
            return isReciprocal ? inverse : floats.multiply(32, a, inverse);
        }
        // The reciprocal flushes denormals, so it is given only the mantissa.
        Node inverse = floats.vector(Key.V_RCP_F32, floats.mantissa(b));
        Node exponentOfB = floats.vector(Key.V_FREXP_EXP_I32_F32, b);
        if (isReciprocal) {
            return floats.scale(32, inverse, build.negate(exponentOfB));
        }
        Node mantissa = floats.multiply(32, floats.mantissa(a), inverse);
        return floats.scale(32, mantissa, build.subtract(floats.vector(Key.V_FREXP_EXP_I32_F32, a), exponentOfB));
    }

    /** Single precision has over twice the digits and room for any exponent, so one correction makes it round right. */
    private Node halfQuotient(Node a, Node b, Accuracy accuracy) {
        if (accuracy != Accuracy.CORRECTLY_ROUNDED && a == floats.constant(16, 1)) {
            return floats.vector(Key.V_RCP_F16, b);
        }
        if (accuracy == Accuracy.APPROXIMATE) {
            return floats.multiply(16, a, floats.vector(Key.V_RCP_F16, b));
        }
        Node numerator = floats.vector(Key.V_CVT_F32_F16, a);
        Node denominator = floats.vector(Key.V_CVT_F32_F16, b);
        Node inverse = floats.vector(Key.V_RCP_F32, denominator);
        Node quotient = floats.multiply(32, numerator, inverse);
        if (accuracy != Accuracy.CORRECTLY_ROUNDED) {
            return floats.vector(Key.V_CVT_F16_F32, quotient);
        }
        quotient = floats.fma(32, floats.residual(32, quotient, denominator, numerator), inverse, quotient);
        return floats.vector(Key.V_DIV_FIXUP_F16, floats.vector(Key.V_CVT_F16_F32, quotient), b, a);
    }

    private Node approximateDoubleQuotient(Node a, Node b) {
        Node inverse = floats.vector(Key.V_RCP_F64, b);
        for (int i = 0; i < 2; i++) {
            inverse = floats.fma(64, floats.residual(64, b, inverse, floats.constant(64, 1)), inverse, inverse);
        }
        Node quotient = floats.multiply(64, a, inverse);
        return floats.fma(64, floats.residual(64, b, quotient, a), inverse, quotient);
    }

    /** One over the square root, within 1 ulp; for halves and floats. */
    Node reciprocalRoot(int bits, Node x, Accuracy accuracy) {
        if (bits == 16 || accuracy == Accuracy.APPROXIMATE || !modes.keepsSingleDenormals()) {
            return floats.typed(FloatOp.RECIPROCAL_ROOT, bits, x);
        }
        // The instruction flushes denormal inputs.
        Node isTiny = build.floatCompare(FloatRelation.LESS, 32, x, floats.single(Float.MIN_NORMAL));
        Node root = floats.vector(Key.V_RSQ_F32, floats.scale(32, x, build.select(isTiny, 24, 0)));
        return floats.scale(32, root, build.select(isTiny, 12, 0));
    }

    /** Newton's method between the instructions that the hardware has for scaling and for special cases. */
    private Node exactQuotient(int bits, Node a, Node b) {
        Node denominator = floats.typed(FloatOp.DIVISION_SCALE, bits, b, b, a);
        Node numerator = floats.typed(FloatOp.DIVISION_SCALE, bits, a, b, a);
        // For doubles, gfx6 does not set the flag reliably; it is whether just one of the two was scaled.
        Node wasScaled = bits == 64 && !machine.isAtLeast(Generation.GFX7)
                ? build.xor(
                        build.compare(Relation.EQ, build.high(a), build.high(numerator)),
                        build.compare(Relation.EQ, build.high(b), build.high(denominator)))
                : build.pure(Op.SECOND_RESULT, Node.FLAG, 0, null, numerator);
        Node inverse = floats.typed(FloatOp.RECIPROCAL, bits, denominator);
        Node minusDenominator = floats.negate(bits, denominator);
        Node one = floats.constant(bits, 1);
        // The residuals are tiny, and must not be flushed.
        boolean switchesMode = bits == 32 && modes.mayFlushSingleDenormals();
        Node callersMode = switchesMode ? keepDenormals() : null;
        for (int i = 0; i < bits / 32; i++) {
            inverse =
                    fma(bits, switchesMode, fma(bits, switchesMode, minusDenominator, inverse, one), inverse, inverse);
        }
        Node quotient = switchesMode
                ? build.pinned(Op.ORDERED_VECTOR, 1, 0, machine.opcode(Key.V_MUL_F32), numerator, inverse)
                : floats.multiply(bits, numerator, inverse);
        Node residual = fma(bits, switchesMode, minusDenominator, quotient, numerator);
        if (bits == 32) {
            quotient = fma(bits, switchesMode, residual, inverse, quotient);
            residual = fma(bits, switchesMode, minusDenominator, quotient, numerator);
        }
        if (switchesMode) {
            restoreDenormals(callersMode);
        }
        return floats.typed(
                FloatOp.DIVISION_FIXUP,
                bits,
                floats.typed(FloatOp.DIVISION_FMA, bits, residual, inverse, quotient, wasScaled),
                b,
                a);
    }

    /** Returns the mode to go back to, if that is known only at run time. */
    private @Nullable Node keepDenormals() {
        if (!modes.hasDynamicDenormals()) {
            build.pinned(Op.DENORMAL_MODE, 0, 1, null);
            return null;
        }
        Node saved = singleDenormalField(Key.S_GETREG_B32).effect(1);
        singleDenormalField(Key.S_SETREG_B32)
                .read(Role.SRC0, build.constant(FunctionModes.FLUSH_NOTHING))
                .effect(0);
        return saved;
    }

    private void restoreDenormals(@Nullable Node saved) {
        if (saved == null) {
            build.pinned(Op.DENORMAL_MODE, 0, 0, null);
        } else {
            singleDenormalField(Key.S_SETREG_B32).read(Role.SRC0, saved).effect(0);
        }
    }

    private Emission singleDenormalField(Key key) {
        return new Emission(build, machine.instruction(key))
                .set(Modifier.IMMEDIATE, FunctionModes.SINGLE_DENORMAL_FIELD);
    }

    private Node fma(int bits, boolean ordered, Node a, Node b, Node c) {
        return ordered
                ? build.pinned(Op.ORDERED_VECTOR, 1, 0, machine.opcode(Key.V_FMA_F32), a, b, c)
                : floats.fma(bits, a, b, c);
    }

    Node squareRoot(int bits, Node x, Accuracy accuracy) {
        if (bits == 64) {
            return doubleRoot(x);
        }
        if (bits == 16
                || accuracy == Accuracy.APPROXIMATE
                || accuracy == Accuracy.NEAR && !modes.keepsSingleDenormals()) {
            return floats.typed(FloatOp.ROOT, bits, x);
        }
        // Small inputs are scaled up: the instruction flushes denormals, and the residuals must not underflow.
        Node isSmall = build.floatCompare(FloatRelation.LESS, 32, x, floats.single(0x1p-96f));
        Node scaled = floats.scale(32, x, build.select(isSmall, 32, 0));
        Node root = floats.vector(Key.V_SQRT_F32, scaled);
        Node down = build.select(isSmall, -16, 0);
        if (accuracy == Accuracy.NEAR) {
            return floats.scale(32, root, down);
        }
        if (modes.mayFlushSingleDenormals()) {
            return refinedRoot(32, scaled, down);
        }
        // The estimate is within one ulp: see whether a neighbour is closer.
        Node below = build.binary(Op.ADD, root, -1);
        Node above = build.binary(Op.ADD, root, 1);
        Node zero = build.constant(0);
        Node tooHigh = build.floatCompare(
                FloatRelation.LESS | FloatRelation.EQUAL, 32, floats.residual(32, below, root, scaled), zero);
        Node tooLow = build.floatCompare(FloatRelation.GREATER, 32, floats.residual(32, above, root, scaled), zero);
        Node best = build.select(tooLow, above, build.select(tooHigh, below, root));
        return unlessOwnRoot(32, x, floats.scale(32, best, down));
    }

    private Node doubleRoot(Node x) {
        Node isSmall = build.floatCompare(FloatRelation.LESS, 64, x, floats.constant(64, 0x1p-767));
        return refinedRoot(64, floats.scale(64, x, build.select(isSmall, 256, 0)), build.select(isSmall, -128, 0));
    }

    /** One step of Goldschmidt's method on the reciprocal root, then Newton's on the root. */
    private Node refinedRoot(int bits, Node scaled, Node down) {
        Node half = floats.constant(bits, 0.5);
        Node estimate = floats.typed(FloatOp.RECIPROCAL_ROOT, bits, scaled);
        Node root = floats.multiply(bits, scaled, estimate);
        Node halfInverse = floats.multiply(bits, estimate, half);
        Node error = floats.residual(bits, halfInverse, root, half);
        root = floats.fma(bits, root, error, root);
        halfInverse = floats.fma(bits, halfInverse, error, halfInverse);
        for (int i = 0; i < bits / 32; i++) {
            root = floats.fma(bits, floats.residual(bits, root, root, scaled), halfInverse, root);
        }
        return unlessOwnRoot(bits, scaled, floats.scale(bits, root, down));
    }

    private Node unlessOwnRoot(int bits, Node x, Node root) {
        return build.select(floats.isInClass(bits, x, Floats.CLASS_ZERO | Floats.CLASS_POSITIVE_INFINITY), x, root);
    }
}
