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
    /** An integer product that takes four times as long as other arithmetic. */
    QUARTER_RATE,
    /** Goes through a sampler. */
    SAMPLE,
    /** An image instruction that returns four texels of one channel. */
    GATHER,
    /** Takes each source as f32 or as either f16 half. */
    MIX,
    /** An atomic whose data is twice the size of its result. */
    COMPARE_AND_SWAP,
    /** An atomic that cannot return the old value. */
    NEVER_RETURNS,
    /** Takes {@code op_sel} in text that names whole registers. */
    WHOLE_REGISTER_OP_SEL,
    /** Runs on the double-precision unit although no operand has 64 bits, which limits its DPP controls. */
    DOUBLE_UNIT,
    /** The constant bus carries one value for it, even where it carries two for others. */
    ONE_SCALAR_SOURCE,
    /** Its destination may overlap no source. */
    EARLY_CLOBBER,
    /** Its first two sources are swapped, as those of {@code v_subrev_f32}. */
    REVERSED,
    /** Its text must name half registers. */
    ONLY_HALVES,
    /** Text gives its 16-bit source as an integer of 32 bits, which is never taken for an f16 inline constant. */
    WIDE_LITERAL,
    /** A float inline constant fills both halves of its packed source, not the low one alone. */
    SPLAT_CONSTANTS,
    /** Does the same to both elements of its sources, each of which {@code op_sel} picks. */
    PACKED,
    /** A load whose lanes then exchange elements. */
    TRANSPOSING,
    /** Assemblers still take it, but the processor's manual has dropped it. */
    WITHDRAWN,
    /** A conversion with a scale. */
    SCALING,
    /** A conversion that rounds by a random number. */
    STOCHASTIC
}
