package dev.wavesmith.cli.commands.profile;

import static dev.wavesmith.cli.commands.profile.ProfileText.format;

import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Says what makes some instructions of a profile slow, and what helps against that. */
final class Advice {
    /** What is wrong, and its remedy. */
    record Remark(String finding, String remedy) {}

    /** Conflicts and stalls are passed over if they make less than this share of a place's heat. */
    private static final double NOTABLE_CONFLICTS = 0.05;

    private static final double NOTABLE_STALLS = 0.3;

    /** An access that touches fewer lines is cheap however little it uses of them, as when all lanes read one value. */
    private static final int SCATTERED_LINES = 4;

    private final Profile profile;
    private final Map<Long, Profile.Entry> byAddress = new HashMap<>();

    Advice(Profile profile) {
        this.profile = profile;
        profile.instructions().forEach(entry -> byAddress.put(entry.address(), entry));
    }

    /** What the estimate of cycles hides or understates, so that it matters in a cool place too. */
    List<Remark> onMemory(List<Profile.Entry> entries, Counters counters) {
        List<Remark> remarks = new ArrayList<>();
        long conflicts = counters.get(Measure.LDS_BANK_CONFLICTS);
        if (conflicts > NOTABLE_CONFLICTS * counters.heat()) {
            long executions = entries.stream()
                    .filter(entry -> entry.counters().get(Measure.LDS_BANK_CONFLICTS) > 0)
                    .mapToLong(entry -> entry.counters().get(Measure.EXECUTIONS))
                    .sum();
            remarks.add(new Remark(
                    format(
                            "LDS bank conflicts cost %,d cycles, %.1f for each execution",
                            conflicts, (double) conflicts / executions),
                    "Pad the rows or swizzle the index, so that neighbouring lanes use different banks."));
        }
        Counters scattered = entries.stream()
                .map(Profile.Entry::counters)
                .filter(this::isScattered)
                .reduce(Counters.ZERO, Counters::plus);
        long touched = scattered.get(Measure.CACHE_LINE_BYTES);
        if (touched > 0) {
            remarks.add(new Remark(
                    format(
                            "Each access touches %.0f cache lines, and uses %.0f%% of their bytes",
                            (double) touched / profile.cacheLineBytes() / scattered.get(Measure.EXECUTIONS),
                            100.0 * scattered.get(Measure.CACHE_LINE_BYTES_USED) / touched),
                    "Give neighbouring lanes neighbouring addresses, or rearrange the data in LDS."));
        }
        long scratch = counters.get(Measure.SCRATCH_READ) + counters.get(Measure.SCRATCH_WRITTEN);
        if (scratch > 0) {
            remarks.add(new Remark(
                    format("%,d bytes go to or come from scratch", scratch),
                    "Keep fewer values alive, and index private arrays only by constants."));
        }
        return remarks;
    }

    private boolean isScattered(Counters counters) {
        long touched = counters.get(Measure.CACHE_LINE_BYTES);
        return counters.get(Measure.EXECUTIONS) > 0
                && touched >= SCATTERED_LINES * counters.get(Measure.EXECUTIONS) * profile.cacheLineBytes()
                && 2 * counters.get(Measure.CACHE_LINE_BYTES_USED) < touched;
    }

    /** There is always at least one. */
    List<Remark> on(List<Profile.Entry> entries, Counters counters) {
        List<Remark> remarks = onMemory(entries, counters);
        if (2 * counters.get(Measure.ACTIVE_LANES) < counters.get(Measure.VECTOR_EXECUTIONS) * profile.waveSize()) {
            remarks.add(new Remark(
                    "Most lanes are inactive",
                    "Fill whole waves, and give the lanes of a wave work that takes the same path."));
        }
        Measure stall = Measure.STALLS.stream()
                .max(Comparator.comparingLong(counters::get))
                .orElseThrow();
        if (counters.get(stall) > NOTABLE_STALLS * counters.heat()) {
            remarks.add(onStall(stall, entries, counters));
        }
        if (remarks.isEmpty()) {
            remarks.add(new Remark(
                    "Its cycles go mostly to issuing instructions",
                    "Do less work here, or do it with packed, wider or matrix instructions."));
        }
        return remarks;
    }

    private Remark onStall(Measure stall, List<Profile.Entry> entries, Counters counters) {
        Remark kind = switch (stall) {
            case VECTOR_MEMORY_STALL ->
                new Remark(
                        "vector memory",
                        "Load earlier or several values at once; more waves on a SIMD hide the wait too.");
            case LDS_STALL ->
                new Remark("LDS", "Start several accesses before using the first, or keep the values in registers.");
            case SCALAR_MEMORY_STALL ->
                new Remark("scalar memory", "Load once, and early; more work for each wave spreads the cost.");
            case MATRIX_UNIT_STALL ->
                new Remark(
                        "the matrix unit",
                        "The unit is kept busy; other work placed between its instructions is free.");
            default -> new Remark("an earlier result", "Interleave independent work, as with several accumulators.");
        };
        Profile.Entry waiter = entries.stream()
                .max(Comparator.comparingLong(entry -> entry.counters().get(stall)))
                .orElseThrow();
        Profile.Entry cause = Objects.requireNonNullElse(byAddress.get(waiter.waitsFor()), waiter);
        return new Remark(
                format(
                        "An estimated %.0f%% is waiting for %s (%s at %s)",
                        100.0 * counters.get(stall) / counters.heat(),
                        kind.finding,
                        cause.text().split(" ", 2)[0],
                        ProfileText.place(cause)),
                kind.remedy);
    }
}
