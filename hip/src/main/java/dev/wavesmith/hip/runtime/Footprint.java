package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory that a piece of work has used. Both lists are in address order. */
public record Footprint(List<Footprint.Span> read, List<Footprint.Span> written) {
    public static final Footprint NONE = new Footprint(List.of(), List.of());

    /** Bytes from {@code start} up to {@code end}, and the instruction that used them if a kernel did. */
    public record Span(long start, long end, boolean atomic, Finding.@Nullable Site site) {
        public Span(long start, long end) {
            this(start, end, false, null);
        }
    }

    /** Two spans that share bytes, from {@code address} on. */
    public record Overlap(Span one, Span other, long address) {}

    static Footprint writing(Block block) {
        return new Footprint(List.of(), List.of(new Span(block.address, block.address + block.size)));
    }

    /** The first bytes that two ordered lists share, other than between atomics; or null. */
    public static @Nullable Overlap overlap(List<Span> ones, List<Span> others) {
        for (int i = 0, j = 0; i < ones.size() && j < others.size(); ) {
            Span one = ones.get(i);
            Span other = others.get(j);
            if (one.start < other.end && other.start < one.end && !(one.atomic && other.atomic)) {
                return new Overlap(one, other, Math.max(one.start, other.start));
            }
            if (one.end <= other.end) {
                i++;
            } else {
                j++;
            }
        }
        return null;
    }
}
