package dev.wavesmith.isa;

/** How a {@link Field} is written in assembly text. */
public enum Notation {
    /** A register or a constant. */
    OPERAND,
    /** An image instruction's address: one tuple, or a list in brackets. */
    ADDRESSES,
    /** A scalar access's offset: a register, a number, or a register and {@code offset:}. */
    SCALAR_OFFSET,
    /** Decimal up to 64, else hexadecimal. */
    COUNT,
    /** Decimal, and left out if 0. */
    OPTIONAL_COUNT,
    HEX,
    SIGNED_HEX,
    BRANCH,
    HWREG,
    MESSAGE,
    WAITCNT,
    DEPCTR,
    DELAY,
    GPR_INDEX,
    VERSION,
    EXPORT_TARGET,
    ATTRIBUTE,
    PARAMETER,
    /** Not written, or written as part of an operand, as {@code -v0} is. */
    HIDDEN,
    /** The name alone. This and the notations after it follow the operands. */
    FLAG,
    /** {@code name:12} */
    NUMBER,
    /** {@code name:0xc} */
    HEX_NUMBER,
    /** {@code name:[1,0,1]} */
    BITS,
    /** {@code name:WORD}, from {@link Field#choices}. */
    CHOICE,
    /** {@code mul:2}, {@code mul:4} or {@code div:2} */
    OMOD,
    TRUTH_TABLE,
    BOUND_CONTROL,
    DPP,
    DPP8,
    SWIZZLE,
    BUFFER_FORMAT,
    DIMENSION,
    TEMPORAL_HINT;

    static final Notation[] ALL = values();

    /** Whether the field has a place in the list of operands. */
    public boolean isPositional() {
        return ordinal() < HIDDEN.ordinal();
    }
}
