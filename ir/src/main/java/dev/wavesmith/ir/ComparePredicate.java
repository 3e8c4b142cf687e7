package dev.wavesmith.ir;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The conditions of {@code fcmp} and {@code icmp}. */
public enum ComparePredicate {
    // The ordinal of a floating-point predicate is a mask of outcomes: 1 equal, 2 greater, 4 less, 8 unordered.
    F_FALSE,
    F_OEQ,
    F_OGT,
    F_OGE,
    F_OLT,
    F_OLE,
    F_ONE,
    F_ORD,
    F_UNO,
    F_UEQ,
    F_UGT,
    F_UGE,
    F_ULT,
    F_ULE,
    F_UNE,
    F_TRUE,
    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE;

    private static final ComparePredicate[] ALL = values();

    /** By LLVM's numbering, which bitcode and {@code llvm.amdgcn.icmp} use: 0 to 15, and 32 to 41. */
    public static @Nullable ComparePredicate ofNumber(long number) {
        if (number >= 0 && number < 16) {
            return ALL[(int) number];
        }
        return number >= 32 && number < 42 ? ALL[(int) number - 16] : null;
    }

    public String keyword() {
        return name().substring(isFloatingPoint() ? 2 : 0).toLowerCase(Locale.ROOT);
    }

    public boolean isFloatingPoint() {
        return ordinal() < 16;
    }

    public boolean isSigned() {
        return ordinal() >= SGT.ordinal();
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    /** The predicate that holds exactly when this one does not. */
    public ComparePredicate inverse() {
        if (isFloatingPoint() || isEquality()) {
            return ALL[ordinal() ^ (isEquality() ? 1 : 15)];
        }
        return ALL[UGT.ordinal() + (ordinal() - UGT.ordinal() ^ 3)];
    }

    /** The predicate that gives the same answer with the operands exchanged. */
    public ComparePredicate swapped() {
        if (isFloatingPoint()) {
            return ALL[ordinal() & 9 | (ordinal() & 2) << 1 | (ordinal() & 4) >> 1];
        }
        return isEquality() ? this : ALL[UGT.ordinal() + (ordinal() - UGT.ordinal() ^ 2)];
    }
}
