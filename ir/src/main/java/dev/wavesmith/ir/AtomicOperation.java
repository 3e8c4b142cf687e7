package dev.wavesmith.ir;

import java.util.Locale;

/** The operations of {@code atomicrmw}, in the order of their numbers in bitcode. */
public enum AtomicOperation {
    XCHG,
    ADD,
    SUB,
    AND,
    NAND,
    OR,
    XOR,
    MAX,
    MIN,
    UMAX,
    UMIN,
    FADD,
    FSUB,
    FMAX,
    FMIN,
    UINC_WRAP,
    UDEC_WRAP,
    USUB_COND,
    USUB_SAT,
    FMAXIMUM,
    FMINIMUM;

    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isFloatingPoint() {
        return name().charAt(0) == 'F';
    }
}
