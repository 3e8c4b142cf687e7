package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Replay;
import dev.wavesmith.analysis.modes.ModeFlow;
import dev.wavesmith.analysis.modes.WaveMode;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import java.util.Arrays;

/**
 * Waits for XCNT, which counts the accesses whose addresses are not yet translated. After a page fault the hardware issues
 * those again, so their sources must still be there, and nothing among them may mind being done twice. Vector accesses
 * are translated in order. Every branch waits for all of them by itself, so one walk in the order of the layout will do.
 */
public final class Translations implements Runnable {
    private static final int LARGEST_COUNT = 62;
    private static final int FOREVER = 0x8000;

    /** A translation takes a few cycles, so a wait may as well do for this many instructions. */
    private static final int LOOKAHEAD = 24;

    private static final long DRAINS =
            Facts.BRANCH | Facts.CALL | Facts.SET_PC | Facts.END_PROGRAM | Facts.SETREG | Facts.BARRIER;

    private final Code code;
    private final Mends mends;
    private final int[] counts = new int[Counters.COUNT];

    /** Accesses are stamped from 1 up. By register, the stamp of the latest that reads it. */
    private final int[] readAt;

    /** By stamp, the index of the access, and how many up to it are sure to be counted. */
    private final IntList indices = new IntList();

    private final IntList counted = new IntList();

    /** By counter, the stamps of the accesses that complete in its order. What is complete has been translated. */
    private final IntList[] completions = new IntList[Counters.COUNT];

    private int translated;
    private int latestPlain;
    private boolean areScalar;
    private boolean isRequested;

    public Translations(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        readAt = new int[Operands.limit(code.target())];
        Arrays.setAll(completions, counter -> new IntList());
    }

    @Override
    public void run() {
        boolean mayReplay = Replay.isPossible(code.target())
                && (code.heeds(Evidence.UNDECIDED) || code.target().xnack() == Target.Setting.ON);
        if (mayReplay && code.contains(Facts.VMEM | Facts.SMEM)) {
            walk();
            mends.apply();
        }
        if (!code.linting()) {
            code.removeIf(index -> code.requestedKinds(index) != 0);
        }
    }

    private void walk() {
        Arrays.fill(readAt, 0);
        indices.clear();
        counted.clear();
        indices.add(Mends.NO_CAUSE);
        counted.add(0);
        for (IntList stamps : completions) {
            stamps.clear();
        }
        translated = 0;
        latestPlain = 0;
        isRequested = false;
        ModeFlow flow = code.linting() ? new ModeFlow(code.function()) : null;
        for (int block = 0; block < code.blockCount(); block++) {
            int mode = flow == null ? WaveMode.MULTI_GROUP : flow.atStartOf(block);
            for (int index = code.start(block); index < code.end(block); index++) {
                visit(index, (mode & WaveMode.MULTI_GROUP) != 0);
                mode = flow == null ? mode : flow.after(mode, block, code.instruction(index));
            }
            int[] successors = code.graph().successors(block);
            if (successors.length != 1 || successors[0] != block + 1) {
                translated = latest();
            }
        }
    }

    private int latest() {
        return indices.size() - 1;
    }

    private void visit(int index, boolean runsOn) {
        if (code.requestedKinds(index) != 0) {
            // The waits that follow a request may well serve it.
            isRequested = true;
            return;
        }
        boolean isAccess = isAccess(index);
        if (isAccess && areScalar != code.is(index, Facts.SMEM)) {
            // The hardware finishes with one kind before it starts on the other.
            if (translated < latest() && areScalar && !isCounted(index)) {
                waitFor(latest(), index, Rule.REPLAY_WAIT);
            }
            translated = latest();
            areScalar = !areScalar;
        }
        if (translated < latest()) {
            if (needsAll(index)) {
                waitFor(latest(), index, Rule.REPLAY_WAIT);
            } else if (drains(index) || (!runsOn && !isAccess && !code.is(index, Facts.NOP))) {
                translated = latest();
            } else if (code.is(index, Facts.COUNTER_WAIT)) {
                noteWait(index);
            } else if (isAccess || runsOn) {
                checkResults(index, runsOn);
            }
        }
        if (isAccess) {
            issue(index);
            isRequested &= areScalar;
        }
    }

    /** Cache operations have no address, and the tensor unit retries by itself. */
    private boolean isAccess(int index) {
        return code.is(index, Facts.SMEM | Facts.BUFFER | Facts.FLAT | Facts.SEGMENT)
                && code.is(index, Facts.LOAD | Facts.STORE | Facts.ATOMIC | Facts.PREFETCH);
    }

    /** No manual says that XCNT counts a prefetch or an asynchronous copy. Our own code is right whether it does or not. */
    private boolean isCounted(int index) {
        return code.linting() || !code.is(index, Facts.PREFETCH | Facts.COPY);
    }

    private boolean drains(int index) {
        return code.is(index, DRAINS)
                || switch (code.instruction(index).opcode().key()) {
                    case S_SET_VGPR_MSB,
                            S_GETREG_B32,
                            S_BARRIER_WAIT,
                            S_SENDMSG,
                            S_SENDMSGHALT,
                            S_SENDMSG_RTN_B32,
                            S_SENDMSG_RTN_B64,
                            S_TRAP -> true;
                    default -> false;
                };
    }

    private boolean needsAll(int index) {
        if (code.is(index, Facts.ATOMIC) && code.is(index, Facts.VMEM)) {
            // The hardware keeps track of a run of atomics, as AMD's kernels expect. llc does so only of buffers.
            return isRequested
                    || latestPlain > translated
                    || (code.heeds(Evidence.CAUTION) && !code.is(index, Facts.BUFFER));
        }
        return (isRequested && code.is(index, Facts.VMEM) && isAccess(index))
                || switch (code.instruction(index).opcode().key()) {
                    case S_SLEEP, S_MONITOR_SLEEP -> (code.immediate(index) & FOREVER) != 0;
                    default -> isScalarPrefetch(index);
                };
    }

    private boolean isScalarPrefetch(int index) {
        return code.is(index, Facts.SMEM) && code.is(index, Facts.PREFETCH);
    }

    private void noteWait(int index) {
        mends.counters().decode(code.instruction(index), counts);
        if (counts[Counters.TRANSLATION] == 0 || (areScalar && counts[Counters.SCALAR] == 0)) {
            translated = latest();
        }
        if (areScalar) {
            return;
        }
        while (translated < latest() && after(translated + 1) >= counts[Counters.TRANSLATION]) {
            translated++;
        }
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            int complete = completions[counter].size() - counts[counter];
            if (counts[counter] <= LARGEST_COUNT && complete > 0) {
                noteComplete(completions[counter].get(complete - 1));
            }
        }
    }

    /** An access that may not be counted proves nothing of the counted ones before it. */
    private void noteComplete(int stamp) {
        if (isCounted(indices.get(stamp))) {
            translated = Math.max(translated, stamp);
        }
        while (translated < stamp && !isCounted(indices.get(translated + 1))) {
            translated++;
        }
    }

    /** How many accesses are sure to be counted after one. */
    private int after(int stamp) {
        return counted.get(latest()) - counted.get(stamp);
    }

    private void checkResults(int index, boolean runsOn) {
        int stamp = latestReaderOfResults(index);
        if (code.is(index, Facts.VMEM)) {
            // A vector result comes after the translations before it, unless it comes from LDS. Only AMD's rules for
            // one group say so, and llc does not heed that.
            boolean mayComeEarly = (code.facts(index) & (Facts.FLAT | Facts.AVOIDS_LDS | Facts.ATOMIC)) == Facts.FLAT
                    && (!runsOn || !code.linting());
            if (!mayComeEarly) {
                // Only llc takes the overwritten access, and those before it, as translated from here on.
                translated = code.linting() ? Math.max(translated, stamp) : translated;
                return;
            }
            stamp = code.touchesResult(index, Access.READ, index, true) ? latest() : stamp;
        }
        if (stamp > translated) {
            for (int later = index + 1; !code.linting() && later < index + LOOKAHEAD && isPlain(later); later++) {
                stamp = Math.max(stamp, latestReaderOfResults(later));
            }
            waitFor(stamp, index, Rule.WRITE_BEFORE_REPLAY);
        }
    }

    private boolean isPlain(int index) {
        return code.is(index, Facts.VALU | Facts.SALU) && !drains(index);
    }

    private int latestReaderOfResults(int index) {
        int stamp = 0;
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            for (int register = Access.first(access);
                    Access.writes(access) && register < Access.end(access);
                    register++) {
                stamp = Math.max(stamp, readAt[register]);
            }
        }
        return stamp;
    }

    private void waitFor(int stamp, int index, Rule rule) {
        int count = areScalar ? 0 : Math.min(after(stamp), LARGEST_COUNT);
        mends.addWait(index, rule, indices.get(stamp), Counters.TRANSLATION, count);
        translated = count == 0 ? latest() : stamp;
    }

    private void issue(int index) {
        if (isScalarPrefetch(index)) {
            return;
        }
        counted.add(counted.get(latest()) + (isCounted(index) ? 1 : 0));
        indices.add(index);
        int stamp = latest();
        // Whether a copy is replayed from its registers is undecided, even with XNACK on.
        if (!code.is(index, Facts.COPY) || code.heeds(Evidence.UNDECIDED)) {
            holdSources(index, stamp);
        }
        latestPlain = code.is(index, Facts.ATOMIC) ? latestPlain : stamp;
        if (areScalar) {
            return;
        }
        if (code.is(index, Facts.COPY)) {
            if (code.is(index, Facts.LOAD)) {
                completions[Counters.ASYNC].add(stamp);
            }
        } else if (!code.is(index, Facts.PREFETCH)) {
            completions[code.instruction(index).uses(Counter.LOAD) ? Counters.LOAD : Counters.STORE].add(stamp);
        }
    }

    private void holdSources(int index, int stamp) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.reads(access) && !Access.hasRole(access, Role.DST)) {
                Arrays.fill(readAt, Access.first(access), Access.end(access), stamp);
            }
        }
        if (!areScalar) {
            readAt[Operands.EXEC] = stamp;
        }
    }
}
