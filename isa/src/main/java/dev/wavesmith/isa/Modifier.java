package dev.wavesmith.isa;

/** A part of an instruction that is a plain number. Flags are 0 or 1, and defaults are 0 unless stated. */
public enum Modifier {
    /** The 16 raw bits of SOPK and SOPP (for a branch, the signed dwords past the next instruction), or a small immediate. */
    IMMEDIATE,
    /** Bit i takes the absolute value of source i. */
    ABS,
    /** Bit i negates source i; for packed sources, its low half. */
    NEG,
    /** Bit i negates the high half of source i. */
    NEG_HI,
    /** Bit i sign-extends the selected part of source i. */
    SEXT,
    /** Bit i selects the high half of source i, and bit 3 that of the destination, in short encodings too. */
    OP_SEL,
    /** Bit i selects the high half of source i for the high result. All ones by default, but 0 for the mix instructions. */
    OP_SEL_HI,
    CLAMP,
    /** 1 multiplies by 2, 2 by 4, and 3 divides by 2. */
    OMOD,
    /** 1 if text names half registers ({@code v0.l}), 2 if it then leaves out {@code op_sel}. It changes no encoded bit. */
    HALF_NAMES,
    /** 0 to 3 for a byte, 4 and 5 for a word, 6 (the default) for the dword. */
    DST_SEL,
    /** 0 pads, 1 sign-extends, 2 (the default) preserves. */
    DST_UNUSED,
    SRC0_SEL,
    SRC1_SEL,
    /** As the hardware encodes it. The default, 0xe4, moves nothing. */
    DPP_CTRL,
    /** Three bits for each of eight lanes. The default moves nothing. */
    DPP8,
    /** 0xf by default. */
    ROW_MASK,
    /** 0xf by default. */
    BANK_MASK,
    BOUND_CTRL,
    FETCH_INACTIVE,
    BYTE_SEL,
    BITOP3,
    SCALE_SEL,
    CBSZ,
    ABID,
    BLGP,
    INDEX_KEY,
    MATRIX_A_FORMAT,
    MATRIX_B_FORMAT,
    MATRIX_A_SCALE,
    MATRIX_B_SCALE,
    MATRIX_A_SCALE_FORMAT,
    MATRIX_B_SCALE_FORMAT,
    MATRIX_A_REUSE,
    MATRIX_B_REUSE,
    /** In signed bytes, even where the hardware counts dwords. */
    OFFSET,
    /** The first offset of a two-address LDS access, in elements. */
    OFFSET0,
    OFFSET1,
    /**
     * Bit 0 gives a scalar access an immediate offset beside its register even if it is 0, or on gfx7 a literal one even
     * if it is small. Bits 1 and 2 are that literal's top two, for which {@link #OFFSET} has no room.
     */
    LONG_OFFSET,
    SCALE_OFFSET,
    GDS,
    OFFEN,
    IDXEN,
    ADDR64,
    /** The load goes to LDS and has no destination. */
    LDS,
    TFE,
    /** Also CDNA 3's {@code sc0}. It makes an atomic return the old value. */
    GLC,
    /** Also CDNA 3's {@code nt}. */
    SLC,
    DLC,
    /** Also CDNA 2's {@code scc}. */
    SC1,
    /** The temporal hint. Bit 0 makes an atomic return the old value. */
    TH,
    /** 0 for the compute unit, 1 the shader engine, 2 the device, 3 the system. */
    SCOPE,
    NV,
    /** The data format of a typed buffer access, plus 16 times the number format before gfx10. 1 by default. */
    FORMAT,
    DMASK,
    DIM,
    UNORM,
    DA,
    R128,
    A16,
    D16,
    LWE,
    /** The size of an image instruction's address where the encoding does not say it. */
    ADDRESS_DWORDS,
    EXPORT_TARGET,
    COMPRESSED,
    DONE,
    VALID_MASK,
    ROW_ENABLE,
    /** An attribute's number times 4, plus its channel. */
    ATTRIBUTE,
    /** Which parameter {@code v_interp_mov_f32} reads. */
    PARAMETER,
    HIGH,
    WAIT_EXP,
    WAIT_VDST,
    WAIT_VSRC;

    static final Modifier[] ALL = values();
}
