package dev.wavesmith.isa;

/** A kind of outstanding operation, split as gfx12 splits them. Older processors count several kinds together. */
public enum Counter {
    /** {@code vmcnt} before gfx12. */
    LOAD,
    /** {@code vscnt} on gfx10 and gfx11, {@code vmcnt} before. */
    STORE,
    /** {@code vmcnt} before gfx12. */
    SAMPLE,
    /** {@code vmcnt} before gfx12. */
    BVH,
    /** {@code lgkmcnt} before gfx12. */
    LDS,
    /** Scalar memory and messages: {@code lgkmcnt} before gfx12. */
    SCALAR,
    EXPORT,
    ASYNC,
    TENSOR
}
