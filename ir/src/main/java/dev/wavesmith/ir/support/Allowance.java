package dev.wavesmith.ir.support;

import dev.wavesmith.base.Source;

/**
 * Bounds what a short input can stand for: the elements of a splat, the parts that constants share, the fields that a
 * bitcode abbreviation implies. Real modules use a few units for each byte.
 */
public final class Allowance {
    /** Attachments are kept in plain lists, which suits a few kinds and not thousands. */
    public static final int MOST_METADATA_KINDS = 1000;

    private static final long BASE = 1 << 25;
    private static final long PER_BYTE = 64;

    private final Source source;
    private final long total;
    private long used;

    public Allowance(Source source) {
        this.source = source;
        total = BASE + PER_BYTE * source.bytes().length;
    }

    /** Counts elements for what stands at this offset, which is negative in bitcode. */
    public void take(long count, int offset) {
        used += count;
        if (used > total) {
            throw source.error(offset, "written out in full, the module would have more than " + total + " elements");
        }
    }
}
