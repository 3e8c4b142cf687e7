package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.check.ReplayFacts.Queue;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.emulator.memory.MemoryInstructions;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Follows XCNT, which counts the accesses whose addresses are not yet translated. After a page fault gfx1250 issues those
 * again, so their sources must still be in their registers, and no atomic may join them.
 *
 * <p>They are all scalar or all vector accesses, as the hardware finishes with one kind before it starts on the other.
 * Vector accesses are translated in order. In single-group mode any other instruction waits for them too.
 */
final class ReplayCheck {
    /** An instruction stalls until its counter has room. */
    private static final int MOST_OUTSTANDING = 63;

    private final Reporter reporter;

    /** For each wave its untranslated accesses, oldest first, with the cache operations among them. */
    private final List<List<StepFacts>> waves = new ArrayList<>();

    /** The stretches that have been checked from nothing outstanding, and leave nothing. */
    private final BitSet settled = new BitSet();

    private boolean runsOn;

    ReplayCheck(Reporter reporter) {
        this.reporter = reporter;
    }

    static boolean appliesTo(Target target) {
        return target.has(Feature.REPLAY_MODE) && target.xnack() != Target.Setting.OFF;
    }

    void start(Workgroup group) {
        waves.forEach(List::clear);
        while (waves.size() < group.waves.length) {
            waves.add(new ArrayList<>());
        }
    }

    /** Comes before a step or a stretch, whose last step may change the mode. */
    void noteMode(Wave wave) {
        runsOn = (wave.mode & Mode.MULTI_GROUP_REPLAY) != 0;
    }

    void passed(Wave wave, Stretch stretch, StepFacts[] steps) {
        List<StepFacts> group = waves.get(wave.index);
        boolean startsEmpty = group.isEmpty();
        if (startsEmpty && settled.get(stretch.id())) {
            return;
        }
        for (StepFacts facts : steps) {
            passed(wave, facts);
        }
        if (startsEmpty && group.isEmpty()) {
            settled.set(stretch.id());
        }
    }

    void passed(Wave wave, StepFacts facts) {
        List<StepFacts> group = waves.get(wave.index);
        ReplayFacts replay = facts.replay();
        if (!group.isEmpty()) {
            boolean changesKind = replay.isAccess && facts.isScalar != group.get(0).isScalar;
            if (replay.drains || changesKind || (!runsOn && !replay.isAccess && !isFiller(facts))) {
                group.clear();
            } else if (facts.counters.isWait) {
                waitFor(group, facts);
            } else {
                check(wave, group, facts);
            }
        }
        if (replay.isAccess || (replay.queue != Queue.NONE && !group.isEmpty() && !group.get(0).isScalar)) {
            group.add(facts);
        }
        if (group.size() > MOST_OUTSTANDING) {
            group.remove(0);
        }
    }

    private static boolean isFiller(StepFacts facts) {
        Key key = facts.instruction.opcode().key();
        return key == Key.S_NOP || key == Key.S_CLAUSE || key == Key.S_DELAY_ALU;
    }

    private static void waitFor(List<StepFacts> group, StepFacts wait) {
        int count = wait.instruction.get(Modifier.IMMEDIATE);
        boolean namesXcnt = wait.instruction.opcode().is(Key.S_WAIT_XCNT);
        if (group.get(0).isScalar) {
            if ((namesXcnt && count == 0) || wait.counters.waits[CounterUse.SCALAR] == 0) {
                group.clear();
            }
            return;
        }
        int[] allowed = {
            wait.counters.waits[CounterUse.VECTOR],
            wait.storeWait,
            wait.instruction.opcode().is(Key.S_WAIT_ASYNCCNT) ? count : CounterUse.NO_WAIT,
            CounterUse.NO_WAIT
        };
        int untranslated = namesXcnt ? count : CounterUse.NO_WAIT;
        for (int i = group.size() - 1; i >= 0; i--) {
            StepFacts facts = group.get(i);
            boolean hasFinished = allowed[facts.replay().queue.ordinal()]-- <= 0
                    || (facts.copies != null
                            && count == 0
                            && wait.instruction.opcode().is(Key.S_WAIT_ASYNCCNT));
            if (facts.replay().isAccess && (untranslated-- <= 0 || hasFinished)) {
                group.subList(0, i + 1).clear();
                return;
            }
        }
    }

    private void check(Wave wave, List<StepFacts> group, StepFacts facts) {
        ReplayFacts replay = facts.replay();
        boolean isVectorAccess = replay.isAccess && !facts.isScalar;
        for (int i = group.size() - 1; i >= 0; i--) {
            StepFacts earlier = group.get(i);
            // Only LLVM says which sources a replay needs, and it protects none of an asynchronous copy.
            // A prefetch of another address does no harm, and AMD's kernels do not wait for one.
            if (!earlier.replay().isAccess
                    || earlier.copies != null
                    || MemoryInstructions.prefetches(earlier.instruction.opcode())) {
                continue;
            }
            int register = common(replay.results, earlier.replay().sources);
            boolean repeatsAtomic = isVectorAccess && facts.isAtomic && !earlier.isAtomic;
            if (register >= 0 && isVectorAccess && !facts.isAtomic) {
                // As LLVM has it, a vector access waits by itself for those whose sources it replaces.
                group.subList(0, i + 1).clear();
                return;
            }
            if ((register >= 0 && !isVectorAccess) || repeatsAtomic) {
                String detail = !repeatsAtomic
                        ? Step.registerName(register) + " is overwritten while an access that reads it may be replayed"
                        : "an atomic follows an access that may be replayed, and would then be done twice";
                int workItem = wave.workItem(Fault.WHOLE_WAVE);
                reporter.report(new Report(
                        Finding.Kind.MISSING_WAIT,
                        detail + " (xcnt)",
                        new Position(facts.step, wave.group.index, workItem),
                        new Position(earlier.step, wave.group.index, workItem)));
                // One finding for each missing wait is enough.
                group.clear();
                return;
            }
        }
    }

    private static int common(int[] results, int[] sources) {
        for (int result : results) {
            for (int source : sources) {
                if (result == source) {
                    return result;
                }
            }
        }
        return -1;
    }
}
