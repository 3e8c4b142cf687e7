package dev.wavesmith.emulator;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.emulator.check.UndoLog;
import dev.wavesmith.emulator.debug.Tracker;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.SharedScratch;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A launch that can be moved to any of its moments, for a debugger. Time counts the instructions of all waves. The waves
 * take fixed turns on one thread, so going back is to undo the writes to global memory and run again up to that time.
 * What the checks find in the past is known, so they are off until the launch goes further than it has been.
 */
public final class Timeline implements AutoCloseable {
    /** Private memory is each work-item's own. */
    public enum Space {
        GLOBAL,
        LDS,
        PRIVATE
    }

    /** A place in memory. */
    public record Address(Space space, long offset) {
        /** What a generic pointer leads to. */
        public static Address flat(long address) {
            long aperture = address & -(1L << 32);
            return aperture == Memory.LDS_APERTURE || aperture == Memory.SCRATCH_APERTURE
                    ? new Address(aperture == Memory.LDS_APERTURE ? Space.LDS : Space.PRIVATE, address - aperture)
                    : new Address(Space.GLOBAL, address);
        }

        public Address plus(long bytes) {
            return new Address(space, offset + bytes);
        }
    }

    /** Hears of each lane's access to memory, before it happens. */
    public interface Accesses {
        void before(int lane, Address address, int size, boolean reads, boolean writes);
    }

    /**
     * A finding, and the time just before its instruction.
     *
     * @param time negative if only the end of the launch showed it, as with uninitialised values
     */
    public record Event(Finding finding, long time) {}

    private final LoadedModule module;
    private final Launch launch;
    private final UndoLog writes = new UndoLog();
    private final Map<Wave, WaveView> views = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final Set<List<Object>> topics = new HashSet<>();
    private final boolean checks;
    private final long entry;
    private Execution execution;
    private long now;

    /** The time up to which the findings are known. */
    private long furthest;

    /** False while the past is run again without the checks that the launch asks for. */
    private boolean asAsked = true;

    private @Nullable WaveView next;
    private @Nullable Accesses accesses;
    private @Nullable Outcome outcome;

    /** Stands before the first instruction. Throws LaunchException if the launch cannot start. */
    public Timeline(LoadedModule module, Launch launch) {
        this.module = module;
        this.launch = launch.threads(1);
        this.checks = launch.request().checks() != null;
        this.execution = start();
        lookAhead();
        this.entry = Objects.requireNonNull(next).pc();
    }

    private Execution start() {
        Execution started = module.start(launch.check(checks && asAsked));
        started.runner.observeWith(Watcher::new);
        started.runner.onFinding(finding -> note(finding, now));
        return started;
    }

    private final class Watcher extends Tracker {
        Watcher() {
            super(execution.dispatch.target());
        }

        @Override
        public void workgroupStarted(Workgroup group) {
            super.workgroupStarted(group);
            for (Wave wave : group.waves) {
                views.computeIfAbsent(wave, unused -> new WaveView(wave, trail(wave), execution.dispatch));
            }
        }

        @Override
        public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            if (access.writes() && region.space == Region.Space.GLOBAL) {
                writes.writing(region, offsets, lanes, access.size());
            }
            for (long rest = lanes; accesses != null && rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                Address address = switch (region.space) {
                    case GLOBAL -> new Address(Space.GLOBAL, region.base + offsets[lane]);
                    case LDS -> new Address(Space.LDS, offsets[lane]);
                    case SCRATCH -> inScratch(wave, lane, region, offsets[lane]);
                };
                accesses.before(lane, address, access.size(), access.reads(), access.writes());
            }
        }
    }

    /** Another work-item's scratch goes by its flat address. */
    private static Address inScratch(Wave wave, int lane, Region scratch, int offset) {
        int size = wave.group.privateSize;
        Wave owner = wave.group.waves[wave.group.ownerOf(scratch)];
        return owner.equals(wave) && offset / size == lane
                ? new Address(Space.PRIVATE, offset % size)
                : new Address(Space.GLOBAL, SharedScratch.address(owner, offset / size, offset % size));
    }

    private static List<Object> topic(Finding finding) {
        return List.of(finding.kind(), finding.site().address());
    }

    private void note(Finding finding, long time) {
        if (topics.add(topic(finding))) {
            events.add(new Event(finding, time));
        }
    }

    private void lookAhead() {
        Wave wave = execution.runner.nextWave();
        next = wave == null ? null : views.get(wave);
        if (wave == null && outcome == null) {
            outcome = execution.runToEnd();
            List<Finding> findings = outcome.findings();
            for (int i = 0; i < findings.size(); i++) {
                note(findings.get(i), !outcome.completed() && i == findings.size() - 1 ? now - 1 : -1);
            }
        }
    }

    public long now() {
        return now;
    }

    /** The wave that executes the next instruction, or null if all have ended or one has faulted. */
    public @Nullable WaveView next() {
        return next;
    }

    /** The same, before a step that may go further than the launch has been. All other views may be void afterwards. */
    public WaveView prepareStep() {
        if (!asAsked && now == furthest) {
            replay(now, true);
        }
        return Objects.requireNonNull(next);
    }

    /** Executes that instruction. */
    public void step(@Nullable Accesses listener) {
        prepareStep();
        accesses = listener;
        try {
            advance(1);
        } finally {
            accesses = null;
        }
    }

    /**
     * Executes the rest of a wave's turn, which is much faster than steps. If that draws a finding, it goes back and
     * stops just after the instruction at fault.
     */
    public void takeTurn() {
        prepareStep();
        long start = now;
        int known = events.size();
        advance(Long.MAX_VALUE);
        List<Event> fresh = events.subList(known, events.size());
        if (fresh.stream().anyMatch(event -> event.time >= 0) && whyIrreversible() == null) {
            fresh.forEach(event -> topics.remove(topic(event.finding)));
            fresh.clear();
            outcome = null;
            furthest = start;
            replay(start, true);
            while (next != null && events.size() == known) {
                advance(1);
            }
        }
    }

    private void advance(long most) {
        WaveView running = Objects.requireNonNull(next);
        now += execution.runner.advance(asAsked ? most : Math.min(most, furthest - now));
        furthest = Math.max(furthest, now);
        lookAhead();
        if (next == null) {
            running.standAtLastInstruction();
        }
    }

    /** Why time cannot go back, or null if it can. */
    public @Nullable String whyIrreversible() {
        if (execution.dispatch.changedAllocations()) {
            return "the kernel has grown the heap of malloc";
        }
        return writes.isWhole() ? null : "the kernel has written more than the Java heap can remember";
    }

    /** Goes to a time that it has been at. Throws LaunchException if it cannot. */
    public void seek(long time) {
        if (time < now) {
            replay(time, !checks);
        } else {
            runTo(Math.min(time, furthest));
        }
    }

    private void replay(long time, boolean withAllAskedFor) {
        String obstacle = whyIrreversible();
        if (obstacle != null) {
            throw new LaunchException("cannot go back: " + obstacle);
        }
        writes.undo();
        execution.close();
        views.clear();
        now = 0;
        asAsked = withAllAskedFor;
        execution = start();
        lookAhead();
        runTo(time);
    }

    private void runTo(long time) {
        while (now < time && next != null) {
            Interruption.check();
            advance(time - now);
        }
    }

    /** How the launch went. It must have reached its end, now or before. */
    public Outcome outcome() {
        return Objects.requireNonNull(outcome);
    }

    /** Runs what is left at full speed, and leaves the device as a plain run would. */
    public Outcome finish() {
        // Only a checked run marks what it writes as initialised, and later launches go by that.
        if (!asAsked) {
            replay(0, true);
        }
        runTo(Long.MAX_VALUE);
        return outcome();
    }

    /** The waves of the resident workgroups. */
    public List<WaveView> waves() {
        return views.values().stream().filter(WaveView::exists).toList();
    }

    /** All that has been found so far, at any time, in the order of finding. The list grows. */
    public List<Event> events() {
        return events;
    }

    public LoadedModule module() {
        return module;
    }

    public CodeObject.Kernel kernel() {
        return module.kernel(launch.kernel());
    }

    /** The address of the kernel's arguments. */
    public long arguments() {
        return execution.dispatch.kernargAddress();
    }

    /** The whole allocation that holds an address, or null. */
    public @Nullable Buffer allocationAt(long address) {
        Region region = module.memory().find(address);
        return region == null ? null : new Buffer(region.allocation());
    }

    /** An instruction of the code, and its size in bytes. It is null where the bytes hold none that can run. */
    public record Decoded(@Nullable Instruction instruction, int size, String text, boolean branches) {}

    /** The address at which waves start. Like the two below, it is as a disassembly shows it. */
    public long entry() {
        return entry;
    }

    public boolean isCode(long address) {
        return execution.runner.isCode(execution.dispatch.codeBase() + address);
    }

    /** {@code banks} is the setting of {@code s_set_vgpr_msb} there. */
    public Decoded decode(long address, int banks) {
        Step step = execution.runner.peek(execution.dispatch.codeBase() + address, banks);
        return step == null
                ? new Decoded(null, 4, "(no instruction that can run)", false)
                : new Decoded(
                        step.instruction(),
                        step.size(),
                        step.text(),
                        step.category() == Statistics.Category.BRANCH.ordinal());
    }

    @Override
    public void close() {
        execution.close();
    }
}
