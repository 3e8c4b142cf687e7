package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Region;
import java.util.Map;

/** A {@link Journal} for putting global memory back as it was before a launch, with or without checks. */
public final class UndoLog {
    private final Journal journal = new Journal();
    private final Ranges ranges = new Ranges();

    /** Comes before the write. */
    public void writing(Region region, int[] offsets, long lanes, int size) {
        ranges.set(offsets, lanes, size);
        journal.writing(region, ranges);
    }

    /** False once it has stopped recording, for want of room. */
    public boolean isWhole() {
        return journal.isWhole();
    }

    public void undo() {
        journal.restore(Map.of());
    }
}
