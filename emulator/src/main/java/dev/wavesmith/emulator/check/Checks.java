package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.CountedBarrier;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks of one launch: what its threads share, and what they have found. */
public final class Checks {
    private static final int MOST_REPORTS = 1000;

    /** How many links between atomics are kept: of most, and of those that scatter and return nothing, as a histogram's. */
    private static final int[] MOST_LINKS = {1 << 22, 1 << 17};

    /** One report is kept for each of these. */
    private record Topic(Finding.Kind kind, long address) {}

    /** A way to run the launch again. */
    public interface Replay {
        /** Runs deterministically, with new observers for each resident workgroup. Returns whether it ran to its end. */
        boolean run(Supplier<List<Observer>> observers);
    }

    final Subject subject;
    final Caches caches;
    final Overflows overflows;
    final Journal journal = new Journal();
    final Shadow shadow = new Shadow();
    final SeedLoads seedLoads = new SeedLoads();
    final Map<Long, ScalarLoadCheck.Load> releasedScalarLoads = new ConcurrentHashMap<>();

    /** Every arrival at a barrier or semaphore of the whole grid. */
    final AtomicReference<History> gridSignals = new AtomicReference<>(History.NONE);

    /** A round is forgotten when no wave can pass it any more. */
    final Map<CountedBarrier.Round, BarrierRounds.Signals> rounds = Collections.synchronizedMap(new WeakHashMap<>());

    private final CheckRequest request;
    private final Map<Topic, Report> reports = new HashMap<>();
    private final Set<String> unchecked = new TreeSet<>();
    private final Map<Integer, Position> junkReads = new TreeMap<>();
    private volatile boolean suspectsJunk;
    private @Nullable Consumer<Report> listener;

    /** By the step's id. They are safe to see without the lock. */
    private volatile @Nullable StepFacts[] facts = new StepFacts[256];

    private volatile @Nullable StretchFacts[] stretches = new StretchFacts[32];

    /** Threads may lose each other's counts, which only moves the limit a little. */
    private final int[] links = new int[2];

    public Checks(Subject subject, CheckRequest request) {
        this.subject = subject;
        this.request = request;
        this.caches = new Caches(subject.target(), subject.descriptor(), request.acrossAgents());
        this.overflows = new Overflows(subject, request.guards());
    }

    /** Who hears of each report as it is made. */
    public synchronized void listen(@Nullable Consumer<Report> hearer) {
        listener = hearer;
    }

    /** The observer for one resident workgroup, and those that follow in its place. */
    public Observer newObserver() {
        return new WorkgroupChecks(this);
    }

    /** If junk may have reached a result, runs the launch again to see whether it did. Null if it cannot be. */
    public void followUninitialisedReads(@Nullable Replay launch) {
        if (!suspectsJunk) {
            return;
        }
        if (launch == null || !journal.isWhole()) {
            giveUp("something uninitialised was used, and whether that matters was not checked: "
                    + (launch == null
                            ? "a launch that grows the heap cannot be repeated"
                            : "the Java heap is too small for these buffers"));
            return;
        }
        Report report = new JunkReplay(this, junkReads, launch).search();
        if (report != null) {
            add(report);
        }
    }

    /** Tells whoever asked what the launch read and wrote. */
    public void listTouches(Function<Position, Finding.Site> sites) {
        if (request.touches() != null) {
            // Finding the symbol and the line is slow, and a launch has many ranges for few instructions.
            Map<Long, Finding.Site> known = new HashMap<>();
            shadow.list(
                    request.touches(),
                    position -> known.computeIfAbsent(position.step().address(), unused -> sites.apply(position)));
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
        Topic topic = new Topic(report.kind(), report.position().step().address());
        Report known = reports.get(topic);
        if (known == null
                ? reports.size() < MOST_REPORTS
                : report.position().workgroup() < known.position().workgroup()) {
            reports.put(topic, report);
            if (listener != null) {
                listener.accept(report);
            }
        }
    }

    synchronized void giveUp(String what) {
        unchecked.add(what);
    }

    void suspectJunk() {
        if (!suspectsJunk) {
            suspectsJunk = true;
        }
    }

    /** The earliest work-item's read of a register is kept. */
    synchronized void noteJunkRead(int register, Position read) {
        junkReads.merge(
                register,
                read,
                BinaryOperator.minBy(
                        Comparator.comparingLong(Position::workgroup).thenComparing(Position::workItem)));
    }

    /** Whether history may grow by a link. Those of a histogram's atomics must not crowd out those of a counter's. */
    boolean mayLink(boolean scattered) {
        int sort = scattered ? 1 : 0;
        return links[sort] < MOST_LINKS[sort] && links[sort]++ < MOST_LINKS[sort];
    }

    /** For a step that has an instruction. */
    StepFacts facts(Step step) {
        @Nullable StepFacts[] known = facts;
        StepFacts found = step.id() < known.length ? known[step.id()] : null;
        return found != null ? found : describe(step);
    }

    private synchronized StepFacts describe(Step step) {
        if (step.id() >= facts.length) {
            facts = Arrays.copyOf(facts, 2 * step.id());
        }
        StepFacts described = new StepFacts(step, subject, caches);
        facts[step.id()] = described;
        return described;
    }

    StretchFacts facts(Stretch stretch) {
        @Nullable StretchFacts[] known = stretches;
        StretchFacts found = stretch.id() < known.length ? known[stretch.id()] : null;
        return found != null ? found : describe(stretch);
    }

    private synchronized StretchFacts describe(Stretch stretch) {
        if (stretch.id() >= stretches.length) {
            stretches = Arrays.copyOf(stretches, 2 * stretch.id());
        }
        StretchFacts described = stretches[stretch.id()];
        if (described == null) {
            described = new StretchFacts(stretch, this);
            stretches[stretch.id()] = described;
        }
        return described;
    }

    StepFacts facts(int id) {
        @Nullable StepFacts[] known = facts;
        StepFacts found = id < known.length ? known[id] : null;
        return found != null ? found : describe(subject.stepById().apply(id));
    }
}
