package dev.wavesmith.emulator.check;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import java.util.BitSet;

/** What lets the checks take a stretch as a whole, while it runs at full speed. */
final class StretchFacts {
    private static final int REMEMBERED_STATES = 4;

    /** Empty if the stretch has to go step by step. */
    final StepFacts[] steps;

    /** The places of the steps that are counted, and then the number of steps. */
    final int[] counted;

    // The registers that it reads before it writes them, and those that it writes.
    final int[] scalarSources;
    final int[] vectorSources;
    final int[] scalarResults;
    final int[] vectorResults;

    final boolean ignoresExec;
    final boolean hasScalarMemory;

    /** Set once it has loaded junk, which is better followed with the values at hand. */
    boolean loadsJunk;

    /** Which queues a FLAT access joins is only known when it runs. */
    private final boolean hasFlat;

    /** Digests of the outstanding operations with which its waits have been checked. Threads may lose each other's. */
    private final long[] checkedStates = new long[REMEMBERED_STATES];

    private int nextState;

    StretchFacts(Stretch stretch, Checks checks) {
        boolean isWhole = true;
        for (Step step : stretch.steps()) {
            isWhole &= step.instruction() != null && step.operation() != Operation.SKIPPED;
        }
        StepFacts[] all = stretch.steps().stream()
                .limit(isWhole ? Long.MAX_VALUE : 0)
                .map(checks::facts)
                .toArray(StepFacts[]::new);
        IntList places = new IntList();
        BitSet scalarsRead = new BitSet();
        BitSet vectorsRead = new BitSet();
        BitSet scalarsWritten = new BitSet();
        BitSet vectorsWritten = new BitSet();
        boolean execChanged = false;
        boolean anyIgnoresExec = false;
        boolean anyScalar = false;
        boolean anyFlat = false;
        for (int i = 0; i < all.length; i++) {
            Flow flow = all[i].flow();
            isWhole &= !execChanged || flow.vectorSources.length + flow.vectorResults.length == 0;
            read(flow.scalarSources, scalarsRead, scalarsWritten);
            read(flow.vectorSources, vectorsRead, vectorsWritten);
            if (flow.skipsLanes) {
                read(flow.vectorResults, vectorsRead, vectorsWritten);
            }
            for (int register : flow.scalarResults) {
                scalarsWritten.set(register);
                execChanged |= Flow.isExec(register);
            }
            for (int register : flow.vectorResults) {
                vectorsWritten.set(register);
            }
            anyIgnoresExec |= flow.ignoresExec;
            anyScalar |= all[i].isScalar;
            anyFlat |= all[i].counters.isFlat;
            if (all[i].isCounted) {
                places.add(i);
            }
        }
        places.add(all.length);
        this.steps = isWhole ? all : new StepFacts[0];
        this.counted = places.toArray();
        this.scalarSources = scalarsRead.stream().toArray();
        this.vectorSources = vectorsRead.stream().toArray();
        this.scalarResults = scalarsWritten.stream().toArray();
        this.vectorResults = vectorsWritten.stream().toArray();
        this.ignoresExec = anyIgnoresExec;
        this.hasScalarMemory = anyScalar || all.length == 0;
        this.hasFlat = anyFlat;
    }

    private static void read(int[] registers, BitSet read, BitSet written) {
        for (int register : registers) {
            if (!written.get(register)) {
                read.set(register);
            }
        }
    }

    /** Whether its waits have been checked from this state. */
    boolean wasChecked(long state) {
        for (long known : checkedStates) {
            if (known == state) {
                return state != WaitCheck.UNKNOWN_STATE;
            }
        }
        return false;
    }

    void noteChecked(long state) {
        if (!hasFlat) {
            checkedStates[nextState++ & (REMEMBERED_STATES - 1)] = state;
        }
    }
}
