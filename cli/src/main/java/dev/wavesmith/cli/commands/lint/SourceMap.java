package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.base.Source;
import java.util.HashMap;
import java.util.Map;

/** Leads from an assembled instruction back to its statement. */
public final class SourceMap {
    private record Statement(int position, boolean expanded) {}

    private final Source source;
    private final Map<Long, Statement> statements = new HashMap<>();

    public SourceMap(Source source) {
        this.source = source;
    }

    /** Records an instruction. One that is {@code expanded} came from a macro, a repetition or another file. */
    public void add(int sectionIndex, long offset, int position, boolean expanded) {
        statements.put(key(sectionIndex, offset), new Statement(position, expanded));
    }

    private static long key(int sectionIndex, long offset) {
        return (long) sectionIndex << 32 | offset;
    }

    Source source() {
        return source;
    }

    boolean hasInstruction(int sectionIndex, int offset) {
        return statements.containsKey(key(sectionIndex, offset));
    }

    /** The offset in the source, or -1 for an instruction that was written as data. */
    int position(Place place) {
        Statement statement = statements.get(key(place.sectionIndex(), place.address()));
        return statement == null ? -1 : statement.position();
    }

    /** Whether the statement at {@link #position} is this very instruction. */
    boolean isWrittenOut(Place place) {
        Statement statement = statements.get(key(place.sectionIndex(), place.address()));
        return statement != null && !statement.expanded();
    }
}
