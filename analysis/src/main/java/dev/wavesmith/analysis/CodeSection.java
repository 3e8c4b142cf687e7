package dev.wavesmith.analysis;

import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The bytes that hold functions, and what the linker has yet to fill in. */
public final class CodeSection {
    /**
     * The distance from a literal or a branch to what it names.
     *
     * @param symbol empty for a place in this section; otherwise the distance takes the symbol to be at offset 0
     */
    public record Relocated(int distance, String symbol) {}

    private final byte[] bytes;
    private final Map<Integer, Relocated> relocations;
    private IntPredicate closed = offset -> false;

    /** The relocations go by the offset of the literal or branch. */
    public CodeSection(byte[] bytes, Map<Integer, Relocated> relocations) {
        this.bytes = bytes;
        this.relocations = relocations;
    }

    /** From now on no function is followed into these offsets, but for its own entry. */
    public void close(IntPredicate offsets) {
        closed = offsets;
    }

    public boolean isClosed(int offset) {
        return closed.test(offset);
    }

    public byte[] bytes() {
        return bytes;
    }

    public @Nullable Relocated relocated(int offset) {
        return relocations.isEmpty() ? null : relocations.get(offset);
    }
}
