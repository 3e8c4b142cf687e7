package dev.wavesmith.analysis.waits;

import dev.wavesmith.isa.Counter;

/**
 * Operations that share a counter and an order of completion.
 *
 * <p>If an operation in an ordered queue is outstanding, so are all later ones of that queue. A count of at most their
 * number therefore proves it complete, whatever else shares the counter.
 */
enum Queue {
    /** Before gfx10, stores too. */
    VECTOR(Counter.LOAD, true),
    SAMPLE(Counter.SAMPLE, true),
    BVH(Counter.BVH, true),
    STORE(Counter.STORE, true),
    LDS(Counter.LDS, true),
    GDS(Counter.LDS, true),
    /** Scalar memory and messages. */
    SCALAR(Counter.SCALAR, false),
    /** Before gfx10, either half of a FLAT access may report completion early. */
    FLAT_VECTOR(Counter.LOAD, false),
    FLAT_LDS(Counter.LDS, false),
    PARAMETER(Counter.EXPORT, true),
    ASYNC_LOAD(Counter.ASYNC, true),
    TENSOR(Counter.TENSOR, true),
    // The rest hold registers that are still to be read, not written.
    COLOR_EXPORT(Counter.EXPORT, true),
    POSITION_EXPORT(Counter.EXPORT, true),
    OTHER_EXPORT(Counter.EXPORT, true),
    GDS_DATA(Counter.EXPORT, true),
    /** Only gfx6 reads the data of a store late. */
    STORE_DATA(Counter.EXPORT, true);

    static final Queue[] ALL = values();
    static final int EXPORTS = COLOR_EXPORT.bit | POSITION_EXPORT.bit | OTHER_EXPORT.bit;
    static final int SENDING = EXPORTS | GDS_DATA.bit | STORE_DATA.bit;
    static final int COPIES = ASYNC_LOAD.bit | TENSOR.bit;
    static final int VECTOR_READS = VECTOR.bit | SAMPLE.bit | BVH.bit;

    final Counter kind;
    final boolean ordered;
    final int bit = 1 << ordinal();

    Queue(Counter kind, boolean ordered) {
        this.kind = kind;
        this.ordered = ordered;
    }
}
