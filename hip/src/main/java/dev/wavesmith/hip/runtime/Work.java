package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.hip.process.Origin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of an {@link Operation}, which comes after certain others. The device's lock guards it. */
public final class Work {
    public final Operation operation;
    public final Origin origin;

    /** A stream, or a branch of a graph: all work in one lane is ordered. */
    public final Object lane;

    /** Its place among all the work that the process has issued. */
    public final long issued;

    /** How much work had been issued when the host learnt that this has ended. */
    public long settled = Long.MAX_VALUE;

    /** Whether it ran only because the host waited for it, and not because it had waited too long itself. */
    public boolean wasAwaited;

    public long endNanos;
    public Footprint footprint = Footprint.NONE;

    final long issuedNanos = System.nanoTime();
    final List<Work> successors = new ArrayList<>(1);
    List<Work> predecessors;
    int unfinishedPredecessors;
    boolean isRunning;
    boolean isDone;

    Work(Operation operation, Origin origin, Object lane, long issued, List<Work> predecessors) {
        this.operation = operation;
        this.origin = origin;
        this.lane = lane;
        this.issued = issued;
        this.predecessors = predecessors;
    }

    public boolean isDone() {
        return isDone;
    }

    public boolean isSettled() {
        return settled != Long.MAX_VALUE;
    }

    /** Those that were not settled when it was issued. It forgets them once it is settled itself. */
    public List<Work> predecessors() {
        return predecessors;
    }

    /** It, as a party to a problem. */
    public Reporter.Party party(Finding.@Nullable Site site) {
        return new Reporter.Party(
                origin,
                operation instanceof KernelLaunch launch ? launch.kernel().name() : "",
                site);
    }
}
