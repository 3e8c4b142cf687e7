package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import org.jspecify.annotations.Nullable;

/** A run of bytes whose size depends on the layout. */
final class Gap {
    enum Kind {
        /** Padding up to a multiple. */
        ALIGNMENT,
        /** The {@code s_nop} after a branch whose offset would be 0x3f, which RDNA 1 gets wrong. */
        BRANCH_PADDING,
        /** A pattern repeated a number of times. */
        FILL,
        /** Padding up to an offset. */
        ORIGIN,
        UNSIGNED_LEB,
        SIGNED_LEB
    }

    final Kind kind;
    final Position start;
    final Expression operand;
    final long pattern;
    final int patternSize;
    /** For an alignment, the most padding that is allowed; with more, there is none. */
    long limit = Long.MAX_VALUE;

    @Nullable
    Origin origin;

    long firstOffset;
    long firstSize;
    long size;
    /** The number that a LEB holds. */
    long value;
    /** How far everything between this gap and the next has moved. */
    long shift;

    Gap(Kind kind, Position start, Expression operand, long pattern, int patternSize) {
        this.kind = kind;
        this.start = start;
        this.operand = operand;
        this.pattern = pattern;
        this.patternSize = patternSize;
        firstOffset = start.offset();
    }
}
