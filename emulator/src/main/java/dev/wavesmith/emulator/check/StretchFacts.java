package dev.wavesmith.emulator.check;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.Arrays;
import java.util.BitSet;

/** What lets the checks take a stretch as a whole, while it runs at full speed. */
final class StretchFacts {
    private static final int REMEMBERED_STATES = 4;

    /** Empty if the stretch has to go step by step. */
    final StepFacts[] steps;

    /** The places of the steps that are counted, and then the number of steps. */
    final int[] counted;

    /** Those that are left if LDS has nothing outstanding before the stretch, and so has nothing after it. */
    final int[] countedFromIdleLds;

    /** The address registers of its LDS loads, if they decide all that it does in LDS. Otherwise none. */
    final int[] ldsAddresses;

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
        this.countedFromIdleLds = anyFlat || !drainsLds(all) || (checks.subject.hasCopies() && storesToLds(all))
                ? counted
                : withoutLds(all, counted);
        this.ldsAddresses = anyFlat ? new int[0] : ldsAddresses(all, checks.subject);
    }

    /** A copy has to wait for such a store, so it needs its number. */
    private static boolean storesToLds(StepFacts[] all) {
        return Arrays.stream(all)
                .anyMatch(facts -> facts.instruction.opcode().unit() == Unit.LDS
                        && !facts.instruction.opcode().is(Trait.LOAD));
    }

    private static boolean drainsLds(StepFacts[] all) {
        boolean isIdle = true;
        for (StepFacts facts : all) {
            isIdle = facts.counters.waits[CounterUse.LDS] == 0
                    || (isIdle && (facts.counters.queues & 1 << CounterUse.LDS) == 0);
        }
        return isIdle;
    }

    private static int[] withoutLds(StepFacts[] all, int[] counted) {
        return Arrays.stream(counted)
                .filter(place -> place == all.length || !concernsOnlyLds(all[place]))
                .toArray();
    }

    private static boolean concernsOnlyLds(StepFacts facts) {
        CounterUse use = facts.counters;
        Opcode opcode = facts.instruction.opcode();
        if (opcode.is(Key.S_WAIT_ASYNCCNT) || opcode.is(Key.S_WAIT_TENSORCNT)) {
            return false;
        }
        // A count of 63 is how an instruction that names several counters leaves one alone.
        return use.isWait
                ? use.waits[CounterUse.VECTOR] >= 63 && use.waits[CounterUse.SCALAR] != 0 && facts.storeWait >= 63
                : use.queues == 1 << CounterUse.LDS;
    }

    private static int[] ldsAddresses(StepFacts[] all, Subject subject) {
        BitSet addresses = new BitSet();
        BitSet written = new BitSet();
        for (StepFacts facts : all) {
            Opcode opcode = facts.instruction.opcode();
            int address = facts.instruction.get(Role.ADDR);
            if (facts.copies != null) {
                return new int[0];
            }
            if (opcode.unit() == Unit.LDS) {
                boolean isFixed = Operands.isVector(address) && !written.get(subject.canonical(address));
                if (!opcode.is(Trait.LOAD) || !isFixed || subject.target().has(Feature.LDS_NEEDS_M0)) {
                    return new int[0];
                }
                addresses.set(address);
            } else if (opcode.unit() == Unit.VMEM && opcode.is(Trait.LOAD) && facts.writtenHalves.length == 0) {
                // It goes straight to LDS.
                return new int[0];
            }
            Arrays.stream(facts.flow().vectorResults).forEach(written::set);
        }
        return addresses.stream().toArray();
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
