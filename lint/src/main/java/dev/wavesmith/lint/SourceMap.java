package dev.wavesmith.lint;

import dev.wavesmith.assembler.Assembly.Position;
import dev.wavesmith.base.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Leads from an assembled instruction back to its statement. */
public final class SourceMap {
    private static final Comparator<Position> BY_PLACE =
            Comparator.comparing(Position::section).thenComparingLong(Position::offset);

    private final Source source;
    private final List<Position> positions;
    private final Set<String> sections = new HashSet<>();

    SourceMap(Source source, List<Position> positions) {
        this.source = source;
        this.positions = new ArrayList<>(positions);
        this.positions.sort(BY_PLACE);
        positions.forEach(position -> sections.add(position.section()));
    }

    Source source() {
        return source;
    }

    /** By section and offset. */
    List<Position> positions() {
        return positions;
    }

    boolean hasInstructions(String section) {
        return sections.contains(section);
    }

    @Nullable
    Position find(String section, long offset) {
        int index = Collections.binarySearch(positions, new Position(section, offset, 0, false), BY_PLACE);
        return index < 0 ? null : positions.get(index);
    }

    boolean hasInstruction(String section, int offset) {
        return find(section, offset) != null;
    }

    /** The offset in the source, or -1 for an instruction that was written as data. */
    int position(Place place) {
        Position found = find(place.section(), place.address());
        return found == null ? -1 : found.sourceOffset();
    }

    /** Whether the statement at {@link #position} is this very instruction, and no macro call or the like. */
    boolean isWrittenOut(Place place) {
        Position found = find(place.section(), place.address());
        return found != null && !found.expanded();
    }
}
