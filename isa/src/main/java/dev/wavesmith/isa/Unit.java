package dev.wavesmith.isa;

/** The part of a compute unit that executes an instruction. */
public enum Unit {
    SALU,
    /** SOPP: branches, waits, messages, barriers and hints. */
    CONTROL,
    SMEM,
    VALU,
    /** DS and LDSDIR. */
    LDS,
    /** Buffer, image, FLAT, global and scratch. */
    VMEM,
    EXPORT;

    static final Unit[] ALL = values();
}
