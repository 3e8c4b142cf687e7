package dev.wavesmith.assembler.emit;

import org.jspecify.annotations.Nullable;

/** A place in a section. It moves when a gap before it changes size. */
public final class Position {
    private final SectionBuffer section;
    private final long firstOffset;
    private final @Nullable Gap gapBefore;

    Position(SectionBuffer section, long firstOffset, @Nullable Gap gapBefore) {
        this.section = section;
        this.firstOffset = firstOffset;
        this.gapBefore = gapBefore;
    }

    public SectionBuffer section() {
        return section.whole();
    }

    public long offset() {
        return gapBefore == null ? firstOffset : section.start + firstOffset + gapBefore.shift;
    }

    /** The place some bytes on, with no gap in between. */
    public Position plus(long bytes) {
        return new Position(section, firstOffset + bytes, gapBefore);
    }

    /** Whether the distance to another place in the section is final before the layout is. */
    boolean hasFixedDistanceTo(Position other) {
        return gapBefore == other.gapBefore;
    }
}
