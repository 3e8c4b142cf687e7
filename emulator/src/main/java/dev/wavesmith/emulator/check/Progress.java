package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import org.jspecify.annotations.Nullable;

/**
 * Takes the checks through a wave's steps. Within a stretch that runs at full speed they lag behind, and catch up at each
 * access. They look at every register only if the stretch starts with loads outstanding that it has not met before, or if
 * it loads junk.
 */
final class Progress {
    private final WaitCheck waits;
    private final ScalarLoadCheck scalarLoads;
    private final Ordering ordering;
    private final GlobalRaces globalRaces;
    private final JunkFlow junk;
    private final @Nullable CopyCheck copies;

    private @Nullable StretchFacts stretch;
    private int[] counted = {};
    private long lanes;
    private long startState;
    private boolean checksRegisters;

    // The next step of the stretch to count, as a place in its counted steps, and to check and follow, among all.
    private int nextCounted;
    private int nextChecked;
    private int nextFollowed;

    Progress(
            WaitCheck waits,
            ScalarLoadCheck scalarLoads,
            Ordering ordering,
            GlobalRaces globalRaces,
            JunkFlow junk,
            @Nullable CopyCheck copies) {
        this.waits = waits;
        this.scalarLoads = scalarLoads;
        this.ordering = ordering;
        this.globalRaces = globalRaces;
        this.junk = junk;
        this.copies = copies;
    }

    void leaveStretch() {
        stretch = null;
    }

    void beforeStep(Wave wave, StepFacts facts) {
        checkRegisters(wave, facts);
        junk.beforeStep(wave, facts, wave.exec(), true);
    }

    void afterStep(Wave wave, StepFacts facts) {
        junk.afterStep(wave, facts);
        if (facts.isCounted) {
            count(wave, facts);
        }
    }

    private void checkRegisters(Wave wave, StepFacts facts) {
        waits.checkRegisters(wave, facts);
        scalarLoads.checkRegisters(wave, facts);
    }

    private void count(Wave wave, StepFacts facts) {
        globalRaces.afterRead(wave, facts);
        waits.passed(wave, facts);
        ordering.passed(wave, facts);
        scalarLoads.passed(wave, facts);
        if (copies != null) {
            copies.passed(wave, facts);
        }
    }

    /** Returns whether the checks can lag. If the wave goes step by step all the same, nothing is lost. */
    boolean enter(Wave wave, StretchFacts next) {
        stretch = null;
        lanes = wave.exec();
        if (next.steps.length == 0
                || next.loadsJunk
                || (next.ignoresExec && lanes != wave.allLanes)
                || junk.of(wave).holdsJunk(next.scalarSources, next.vectorSources, lanes)) {
            return false;
        }
        stretch = next;
        startState = waits.state(wave);
        checksRegisters = !next.wasChecked(startState);
        counted = !checksRegisters && waits.isLdsIdle(wave) ? next.countedFromIdleLds : next.counted;
        nextCounted = 0;
        nextChecked = 0;
        nextFollowed = 0;
        return true;
    }

    /** Brings the checks to where they would be before the step that the wave is executing. */
    void catchUp(Wave wave) {
        if (stretch != null) {
            advance(wave, stretch, wave.step().address());
        }
    }

    private void advance(Wave wave, StretchFacts current, long address) {
        StepFacts[] steps = current.steps;
        while (true) {
            int place = counted[nextCounted];
            if (checksRegisters || scalarLoads.holdsRaces(wave)) {
                for (; isDue(steps, nextChecked, place, address); nextChecked++) {
                    checkRegisters(wave, steps[nextChecked]);
                }
            }
            if (place == steps.length || steps[place].step.address() >= address) {
                nextChecked = place < steps.length && steps[place].step.address() == address ? place + 1 : nextChecked;
                break;
            }
            count(wave, steps[place]);
            nextChecked = place + 1;
            nextCounted++;
        }
        if (nextFollowed > 0) {
            follow(wave, steps, address);
        }
    }

    private static boolean isDue(StepFacts[] steps, int index, int last, long address) {
        return index <= last && index < steps.length && steps[index].step.address() <= address;
    }

    /** The step that the wave is executing loads junk. */
    void startFollowing(Wave wave, Step step) {
        if (stretch != null) {
            stretch.loadsJunk = true;
            follow(wave, stretch.steps, step.address());
        }
    }

    private void follow(Wave wave, StepFacts[] steps, long address) {
        for (; isDue(steps, nextFollowed, steps.length, address); nextFollowed++) {
            junk.beforeStep(wave, steps[nextFollowed], lanes, false);
        }
    }

    void finish(Wave wave, StretchFacts finished) {
        advance(wave, finished, Long.MAX_VALUE);
        if (nextFollowed == 0) {
            junk.of(wave).overwrite(finished.scalarResults, finished.vectorResults, lanes);
        }
        junk.endStep();
        waits.endStep();
        if (checksRegisters) {
            finished.noteChecked(startState);
        }
        stretch = null;
    }
}
