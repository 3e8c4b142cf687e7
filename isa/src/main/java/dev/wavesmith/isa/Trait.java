package dev.wavesmith.isa;

/** A fact about an opcode. */
public enum Trait {
    /** Reads memory and does not write it. */
    LOAD,
    /** Writes memory and does not read it. */
    STORE,
    ATOMIC,
    /** Jumps by the offset in {@link Modifier#IMMEDIATE}, always or sometimes. */
    BRANCH,
    COMPARE,
    TRANSCENDENTAL,
    /** MFMA, SMFMAC, WMMA and SWMMAC. */
    MATRIX,
    DOT,
    /** Goes through a sampler. */
    SAMPLE,
    /** An image instruction that returns four texels of one channel. */
    GATHER,
    /** Takes each source as f32 or as either f16 half. */
    MIX,
    /** An atomic whose data is twice the size of its result. */
    COMPARE_AND_SWAP,
    /** Takes {@code op_sel} in text that names whole registers. */
    WHOLE_REGISTER_OP_SEL,
    /** The constant bus carries one value for it, even where it carries two for others. */
    ONE_SCALAR_SOURCE,
    /** Its destination may overlap no source. */
    EARLY_CLOBBER,
    /** Its first two sources are swapped, as those of {@code v_subrev_f32}. */
    REVERSED,
    /** Its text must name half registers. */
    ONLY_HALVES
}
