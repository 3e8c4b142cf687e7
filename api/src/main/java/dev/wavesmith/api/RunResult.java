package dev.wavesmith.api;

import dev.wavesmith.emulator.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a launch on a {@link GpuEmulator} went. */
public final class RunResult {
    private final Outcome outcome;
    private final RunStatistics statistics;
    private final @Nullable KernelProfile profile;

    RunResult(Outcome outcome, boolean isMeasured, @Nullable KernelProfile profile) {
        this.profile = profile;
        statistics = new RunStatistics(outcome.statistics(), isMeasured);
        this.outcome = outcome;
    }

    /** Returns whether the kernel ran to its end, and all that was to be checked was checked and found right. */
    public boolean isClean() {
        return outcome.isClean();
    }

    /** Returns whether every workgroup ran to its end. If not, the last finding says why. */
    public boolean completed() {
        return outcome.completed();
    }

    /** Returns what went wrong: at most one finding for each kind and instruction. */
    public List<RunFinding> findings() {
        return outcome.findings().stream().map(RunFinding::new).toList();
    }

    /** Returns a message for each thing that the checks could not cover. */
    public List<String> unchecked() {
        return List.copyOf(outcome.unchecked());
    }

    /** Returns the output of the kernel's {@code printf} calls. */
    public String printed() {
        return outcome.printed();
    }

    /** Returns the number of instructions that all waves executed, without the scheduling hints. */
    public long waveInstructions() {
        return outcome.statistics().waveInstructions();
    }

    /** Returns what the launch executed. */
    public RunStatistics statistics() {
        return statistics;
    }

    /** Returns where the launch spent its time, if it was made {@linkplain KernelLaunch#withProfile with a profile}. */
    public Optional<KernelProfile> profile() {
        return Optional.ofNullable(profile);
    }

    /** Returns the findings and what went unchecked, as text; empty for a clean run. */
    @Override
    public String toString() {
        return Diagnostic.join(
                Stream.concat(findings().stream(), unchecked().stream()).toList());
    }
}
