package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrFlags;

/** A liberty that the compiler may take with floats. {@code FastMath.values()} is C's {@code -ffast-math}. */
public enum FastMath {
    /** No operand or result is a NaN. */
    NO_NANS(IrFlags.NNAN),
    /** No operand or result is infinite. */
    NO_INFINITIES(IrFlags.NINF),
    /** The sign of a zero does not matter. */
    NO_SIGNED_ZEROS(IrFlags.NSZ),
    /** A division may multiply by the reciprocal. */
    RECIPROCALS(IrFlags.ARCP),
    /** A product and a sum may be fused, and so rounded once. */
    CONTRACT(IrFlags.CONTRACT),
    /** Roots, quotients, logarithms and their like may be the hardware's approximations. */
    APPROXIMATE(IrFlags.AFN),
    /** Sums and products may be regrouped. */
    REASSOCIATE(IrFlags.REASSOC);

    final int flag;

    FastMath(int flag) {
        this.flag = flag;
    }
}
