package dev.wavesmith.isa;

/** How an instruction reads an operand, which decides what its inline constants and literals mean. */
public enum ValueType {
    I16(16, false),
    F16(16, true),
    BF16(16, true),
    I32(32, false),
    F32(32, true),
    I64(64, false),
    F64(64, true),
    PACKED_I16(16, false),
    PACKED_F16(16, true),
    PACKED_BF16(16, true),
    PACKED_F32(32, true),
    /** One bit for each lane: one register in wave32, two in wave64. */
    LANE_MASK(32, false),
    /** Memory data, an address or a descriptor. */
    BITS(32, false);

    static final ValueType[] ALL = values();

    private final int elementBits;
    private final boolean isFloat;

    ValueType(int elementBits, boolean isFloat) {
        this.elementBits = elementBits;
        this.isFloat = isFloat;
    }

    public int elementBits() {
        return elementBits;
    }

    public boolean isFloat() {
        return isFloat;
    }

    public boolean isPacked() {
        return this == PACKED_I16 || this == PACKED_F16 || this == PACKED_BF16 || this == PACKED_F32;
    }

    /** Whether this is one 16-bit value. */
    public boolean isHalf() {
        return this == I16 || this == F16 || this == BF16;
    }
}
