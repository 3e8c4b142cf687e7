package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Wave;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether uninitialised LDS or scratch reaches an output, by running the launch again with other junk.
 *
 * <p>Reading junk is common and harmless: padding is copied, and loads are widened or hoisted. It matters only if other
 * junk gives other results. Bisection then finds the first read that makes the difference.
 */
final class JunkReplay {
    private final Journal journal;

    private long reads;
    private @Nullable Report lastChanged;

    JunkReplay(Journal journal) {
        this.journal = journal;
    }

    /** Memory is left as it was. */
    @Nullable
    Report search(Checks.Replay launch) {
        journal.removeLimit();
        Map<Journal.Page, byte[]> results = journal.snapshot();
        try {
            boolean completes = run(launch, 0, 0);
            long allReads = reads;
            Map<Journal.Page, byte[]> expected = journal.snapshot();
            // The complement changes every bit, and zero changes what a comparison makes of random bits.
            for (int flipped : new int[] {0xff, 0}) {
                if (run(launch, allReads, flipped) != completes || !journal.matches(expected)) {
                    return bisect(launch, allReads, flipped, completes, expected);
                }
            }
            return null;
        } finally {
            journal.restore(results);
        }
    }

    private @Nullable Report bisect(
            Checks.Replay launch, long allReads, int flipped, boolean completes, Map<Journal.Page, byte[]> expected) {
        Report culprit = lastChanged;
        long harmless = 0;
        long harmful = allReads;
        while (harmful - harmless > 1) {
            // The first read is the likeliest, so the search grows from there.
            long changed = Math.min(2 * harmless + 1, (harmless + harmful) / 2);
            if (run(launch, changed, flipped) != completes || !journal.matches(expected)) {
                harmful = changed;
                culprit = lastChanged;
            } else {
                harmless = changed;
            }
        }
        return culprit;
    }

    /** Runs with other junk for the first {@code changed} uninitialised bytes that are read. */
    private boolean run(Checks.Replay launch, long changed, int flipped) {
        journal.restore(Map.of());
        reads = 0;
        Observer recorder = new Observer() {
            @Override
            public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
                if (access.writes() && region.space == Region.Space.GLOBAL) {
                    journal.writing(access, region, offsets, lanes);
                }
            }
        };
        UninitialisedReads.Listener otherJunk = (wave, lane, region, offset) -> {
            byte junk = Junk.byteAt(offset);
            region.put(offset, 1, reads < changed ? (byte) (~junk & flipped) : junk);
            if (++reads == changed || (reads == 1 && changed > 0)) {
                lastChanged = describe(wave, lane, region, offset);
            }
        };
        return launch.run(() -> List.of(recorder, new UninitialisedReads(otherJunk)));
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
}
