package dev.wavesmith.compiler;

/** Which products and sums may be fused into one operation, as llc's {@code -fp-contract} says. */
public enum Contraction {
    /** Only those marked {@code contract}. */
    OFF,
    /** Also {@code llvm.fmuladd}. */
    ON,
    /** All. */
    FAST
}
