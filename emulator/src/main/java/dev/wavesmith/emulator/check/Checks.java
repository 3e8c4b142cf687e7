package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks of one launch: what its threads share, and what they have found. */
public final class Checks {
    private static final int MOST_REPORTS = 1000;

    /** One report is kept for each of these. */
    private record Subject(Finding.Kind kind, long address) {}

    /** A way to run the launch again. */
    public interface Replay {
        /** Runs deterministically, with new observers for each resident workgroup. Returns whether it ran to its end. */
        boolean run(Supplier<List<Observer>> observers);
    }

    final Journal journal = new Journal();
    final SeedLoads seedLoads = new SeedLoads();
    final Map<Long, ScalarLoadCheck.Load> releasedScalarLoads = new ConcurrentHashMap<>();

    private final Target target;
    private final IntFunction<Step> steps;
    private final GlobalRaces globalRaces;

    private final Map<Subject, Report> reports = new HashMap<>();
    private final Set<String> unchecked = new TreeSet<>();
    private volatile boolean sawUninitialisedRead;

    /** {@code steps} finds a step by its id. */
    public Checks(Target target, long workgroups, IntFunction<Step> steps) {
        this.target = target;
        this.steps = steps;
        this.globalRaces = new GlobalRaces(target, workgroups);
    }

    /** The observer for one resident workgroup, and those that follow in its place. */
    public Observer newObserver() {
        return new WorkgroupChecks(this, target, globalRaces);
    }

    /** If any uninitialised memory was read, runs the launch again to see whether that mattered. Null if it cannot be. */
    public void followUninitialisedReads(@Nullable Replay launch) {
        if (!sawUninitialisedRead) {
            return;
        }
        if (launch == null || !journal.isWhole()) {
            giveUp("uninitialised LDS or scratch was read, and whether that matters was not checked: "
                    + (launch == null
                            ? "a launch that grows the heap cannot be repeated"
                            : "the Java heap is too small for these buffers"));
            return;
        }
        Report report = new JunkReplay(journal).search(launch);
        if (report != null) {
            add(report);
        }
    }

    /** In the order of the code. */
    public synchronized List<Report> reports() {
        seedLoads.unexcused().forEach(this::add);
        List<Report> sorted = new ArrayList<>(reports.values());
        sorted.sort(Comparator.comparingLong(
                        (Report report) -> report.position().step().address())
                .thenComparing(Report::kind));
        return sorted;
    }

    public synchronized List<String> unchecked() {
        return List.copyOf(unchecked);
    }

    /** The earliest workgroup's report wins. */
    synchronized void add(Report report) {
        Subject subject = new Subject(report.kind(), report.position().step().address());
        Report known = reports.get(subject);
        if (known == null
                ? reports.size() < MOST_REPORTS
                : report.position().workgroup() < known.position().workgroup()) {
            reports.put(subject, report);
        }
    }

    synchronized void giveUp(String what) {
        unchecked.add(what);
    }

    void noteUninitialisedRead() {
        sawUninitialisedRead = true;
    }

    Step step(int id) {
        return steps.apply(id);
    }
}
