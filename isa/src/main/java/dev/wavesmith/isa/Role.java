package dev.wavesmith.isa;

/** What an operand is for. An opcode has at most one operand in each role. */
public enum Role {
    /** The result, in whichever register file: of arithmetic, a load, a returning atomic or {@code v_readlane}. */
    DST,
    /** The lane mask that a vector compare, a carry or {@code v_div_scale} writes. */
    SDST,
    SRC0,
    SRC1,
    /** The third source; also a carry in, a select's mask, and the accumulator that is tied to {@link #DST}. */
    SRC2,
    /** The fourth source: of an export, a matrix instruction's sparsity index or its first scale. */
    SRC3,
    /** A matrix instruction's second scale. */
    SRC4,
    /** The vector address of a memory access. */
    ADDR,
    /** What a store or atomic sends. */
    DATA0,
    DATA1,
    /** The scalar base address of a global or scratch access. */
    SADDR,
    /** The base address or buffer descriptor of a scalar access. */
    SBASE,
    SOFFSET,
    /** A buffer or image descriptor. */
    RESOURCE,
    SAMPLER,
    /** With {@link #ADDR2} and the rest, an image instruction's further addresses when they are listed one by one. */
    ADDR1,
    ADDR2,
    ADDR3,
    ADDR4,
    ADDR5,
    ADDR6,
    ADDR7,
    ADDR8,
    ADDR9,
    ADDR10,
    ADDR11,
    ADDR12;

    static final Role[] ALL = values();

    /** {@link #SRC0} for 0, and so on. */
    public static Role source(int index) {
        return ALL[SRC0.ordinal() + index];
    }

    /** {@link #ADDR} for 0, {@link #ADDR1} for 1, and so on. */
    public static Role address(int index) {
        return index == 0 ? ADDR : ALL[ADDR1.ordinal() + index - 1];
    }

    /** 0 for {@link #SRC0}, and so on; -1 if this is no source. */
    public int sourceIndex() {
        return ordinal() >= SRC0.ordinal() && ordinal() <= SRC4.ordinal() ? ordinal() - SRC0.ordinal() : -1;
    }
}
