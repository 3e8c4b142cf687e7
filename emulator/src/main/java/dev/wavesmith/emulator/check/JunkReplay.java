package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Wave;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether uninitialised LDS or scratch reaches an output, by running the launch again with other junk.
 *
 * <p>Reading junk is common and harmless: padding is copied, and loads are widened or hoisted. It matters only if other
 * junk gives other results. Bisection then finds the first read that makes the difference.
 */
final class JunkReplay {
    private final List<Region> regions;
    private final List<byte[]> initial;

    private long reads;
    private @Nullable Report lastChanged;

    /** Remembers the memory as it is before the launch. */
    JunkReplay(Memory memory) {
        this.regions = memory.writableRegions();
        this.initial = snapshot();
    }

    /** {@code launch} runs deterministically, and returns whether it ran to its end. Memory is left as it was. */
    @Nullable
    Report search(Predicate<Observer> launch) {
        List<byte[]> results = snapshot();
        try {
            boolean completes = run(launch, 0, 0);
            long allReads = reads;
            List<byte[]> expected = snapshot();
            // The complement changes every bit, and zero changes what a comparison makes of random bits.
            for (int flipped : new int[] {0xff, 0}) {
                if (run(launch, allReads, flipped) != completes || !matches(expected)) {
                    return bisect(launch, allReads, flipped, completes, expected);
                }
            }
            return null;
        } finally {
            restore(results);
        }
    }

    private @Nullable Report bisect(
            Predicate<Observer> launch, long allReads, int flipped, boolean completes, List<byte[]> expected) {
        Report culprit = lastChanged;
        long harmless = 0;
        long harmful = allReads;
        while (harmful - harmless > 1) {
            // The first read is the likeliest, so the search grows from there.
            long changed = Math.min(2 * harmless + 1, (harmless + harmful) / 2);
            if (run(launch, changed, flipped) != completes || !matches(expected)) {
                harmful = changed;
                culprit = lastChanged;
            } else {
                harmless = changed;
            }
        }
        return culprit;
    }

    /** Runs with other junk for the first {@code changed} uninitialised bytes that are read. */
    private boolean run(Predicate<Observer> launch, long changed, int flipped) {
        restore(initial);
        reads = 0;
        return launch.test(new UninitialisedReads((wave, lane, region, offset) -> {
            byte junk = Junk.byteAt(offset);
            region.data[offset] = reads < changed ? (byte) (~junk & flipped) : junk;
            if (++reads == changed || (reads == 1 && changed > 0)) {
                lastChanged = describe(wave, lane, region, offset);
            }
        }));
    }

    private static Report describe(Wave wave, int lane, Region region, int offset) {
        boolean inLds = region.space == Region.Space.LDS;
        String place = inLds ? "LDS address " + offset : "private address " + offset % wave.group.privateSize;
        return new Report(
                inLds ? Finding.Kind.UNINITIALISED_LDS : Finding.Kind.UNINITIALISED_SCRATCH,
                place + " is read before it is written, and the kernel's results depend on it",
                Position.of(wave, lane),
                null);
    }

    private List<byte[]> snapshot() {
        List<byte[]> copies = new ArrayList<>();
        for (Region region : regions) {
            copies.add(Arrays.copyOfRange(region.data, region.writableFrom, region.size));
        }
        return copies;
    }

    private void restore(List<byte[]> copies) {
        for (int i = 0; i < regions.size(); i++) {
            System.arraycopy(copies.get(i), 0, regions.get(i).data, regions.get(i).writableFrom, copies.get(i).length);
        }
    }

    private boolean matches(List<byte[]> copies) {
        for (int i = 0; i < regions.size(); i++) {
            Region region = regions.get(i);
            if (!Arrays.equals(copies.get(i), 0, copies.get(i).length, region.data, region.writableFrom, region.size)) {
                return false;
            }
        }
        return true;
    }
}
