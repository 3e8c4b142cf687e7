package dev.wavesmith.compiler.graph;

/** How two integers are compared. Each relation stands next to its opposite. */
public enum Relation {
    EQ,
    NE,
    ULT,
    UGE,
    UGT,
    ULE,
    SLT,
    SGE,
    SGT,
    SLE;

    private static final Relation[] ALL = values();

    public Relation opposite() {
        return ALL[ordinal() ^ 1];
    }

    /** The relation that holds when the operands change places. */
    public Relation swapped() {
        return switch (this) {
            case EQ, NE -> this;
            case ULT -> UGT;
            case UGE -> ULE;
            case UGT -> ULT;
            case ULE -> UGE;
            case SLT -> SGT;
            case SGE -> SLE;
            case SGT -> SLT;
            case SLE -> SGE;
        };
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    public boolean isSigned() {
        return ordinal() >= SLT.ordinal();
    }

    public Relation unsigned() {
        return isSigned() ? ALL[ordinal() - SLT.ordinal() + ULT.ordinal()] : this;
    }

    /** Evaluates the relation on sign-extended values. */
    public boolean holds(long a, long b) {
        int order = isSigned() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
        return switch (unsigned()) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case ULT -> order < 0;
            case UGE -> order >= 0;
            case UGT -> order > 0;
            default -> order <= 0;
        };
    }
}
