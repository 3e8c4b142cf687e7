package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Printed;
import dev.wavesmith.emulator.check.Checks;
import dev.wavesmith.emulator.check.Subject;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.profile.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a dispatch on as many threads as it may use, with the observers that it asks for. */
public final class Runner {
    /** What {@link Outcome} is made from. */
    public record Result(
            boolean completed, List<Finding> findings, List<String> unchecked, Printed printed, Counts counts) {}

    private final Dispatch dispatch;
    private final Request request;
    private final Program program;
    private final WaveSetup setup;
    private final @Nullable Checks checks;
    private final Schedule schedule;
    private final Crew crew;
    private final List<Recorder> recorders = new ArrayList<>();
    private @Nullable Supplier<Observer> debugger;

    public Runner(Dispatch dispatch) {
        this.dispatch = dispatch;
        this.request = dispatch.request;
        this.program = dispatch.loaded.program(request.seed());
        this.setup = new WaveSetup(dispatch, program.budget);
        if (!program.code(setup.mode, 0).contains(setup.entry)) {
            throw new LaunchException("the descriptor of " + dispatch.kernel.name() + " points to no code");
        }
        this.checks = request.checks() == null ? null : new Checks(subject(), request.checks());
        this.schedule = newSchedule();
        this.crew = new Crew(schedule, this::newExecutor, request.threads(), request.progress());
    }

    private Schedule newSchedule() {
        if (request.chosenWorkgroups().isEmpty()) {
            return new Schedule(
                    dispatch.grid.workgroups().volume(), dispatch.grid.clusterVolume(), request.cooperative());
        }
        if (request.cooperative()) {
            throw new LaunchException("the workgroups of a cooperative launch cannot run alone");
        }
        return new Schedule(dispatch.grid.clusterIndices(request.chosenWorkgroups()), dispatch.grid.clusterVolume());
    }

    private Subject subject() {
        Code code = program.code(setup.mode, 0);
        return new Subject(
                dispatch.target,
                dispatch.descriptor,
                dispatch.image.object,
                dispatch.image.region,
                program.budget.ownVgprs,
                dispatch.grid.clusterVolume(),
                dispatch.host::servesCallsIn,
                program::step,
                (address, banks) ->
                        code.contains(address) ? code.withBanks(banks).step(address) : null);
    }

    private Executor newExecutor() {
        return new Executor(dispatch, program, setup, schedule, new Counts(), this::newObservers);
    }

    private List<Observer> newObservers() {
        List<Observer> observers = new ArrayList<>();
        if (checks != null) {
            observers.add(checks.newObserver());
        }
        if (request.measuresTraffic() || request.tallies() != null) {
            Recorder recorder = new Recorder(dispatch.target);
            recorders.add(recorder);
            observers.add(recorder);
        }
        if (request.storeWatch() != null) {
            observers.add(new StoreWatcher(dispatch, request.storeWatch()));
        }
        if (request.trace() != null) {
            observers.add(new Tracer(dispatch, request.trace()));
        }
        if (debugger != null) {
            observers.add(debugger.get());
        }
        return observers;
    }

    /** Gives each resident workgroup one more observer. It must come before all else. */
    public void observeWith(Supplier<Observer> observers) {
        debugger = observers;
    }

    /** Tells of what the checks find while an instruction executes. Faults and later verdicts are only in the result. */
    public void onFinding(Consumer<Finding> listener) {
        if (checks != null) {
            checks.listen(report -> listener.accept(finding(report)));
        }
    }

    /**
     * Executes up to this many instructions of one wave, and returns how many. The order of all instructions does not
     * depend on how a launch is cut into such calls.
     */
    public long advance(long most) {
        return crew.advance(most);
    }

    public boolean isCode(long address) {
        return program.code(setup.mode, 0).contains(address);
    }

    /** The instruction at an address of the code, or null if it could not run. */
    public @Nullable Step peek(long address, int banks) {
        return program.peek(address, setup.mode, banks);
    }

    /** The wave that takes the next step, or null if the launch is over. */
    public @Nullable Wave nextWave() {
        Executor executor = crew.current();
        return executor == null ? null : executor.nextRunnable();
    }

    /** The instruction of the next step, or null if the launch is over. */
    public Finding.@Nullable Site nextSite() {
        Executor executor = crew.current();
        Wave wave = nextWave();
        return executor == null || wave == null ? null : dispatch.site(executor.position(wave));
    }

    /** Runs what is left of the launch. */
    public Result run() {
        if (checks != null) {
            checks.listen(null);
        }
        crew.run();
        Report fault = schedule.fault();
        Printed printed = dispatch.host.printed();
        List<Report> reports = new ArrayList<>();
        if (checks != null) {
            if (fault == null) {
                checks.followUninitialisedReads(dispatch.host.changedAllocations() ? null : this::replay);
            }
            reports.addAll(checks.reports());
            checks.listTouches(dispatch::site);
        }
        if (fault != null) {
            reports.add(fault);
        }
        Counts total = new Counts();
        for (Executor executor : crew.executors) {
            total.add(executor.counts);
        }
        for (Recorder recorder : recorders) {
            total.add(recorder.total());
        }
        if (request.tallies() != null) {
            request.tallies().add(dispatch.image, dispatch.kernel.name(), dispatch.target, recorders);
        }
        List<Finding> findings = new ArrayList<>();
        for (Report report : reports) {
            findings.add(finding(report));
        }
        return new Result(
                fault == null, List.copyOf(findings), checks == null ? List.of() : checks.unchecked(), printed, total);
    }

    private Finding finding(Report report) {
        Finding.Site other = report.other() == null ? null : dispatch.site(report.other());
        return new Finding(report.kind(), report.detail(), dispatch.site(report.position()), other);
    }

    /** Runs the launch again on this thread alone, which makes it deterministic. Returns whether it ran to its end. */
    private boolean replay(Supplier<List<Observer>> observers) {
        Schedule again = newSchedule();
        Supplier<Executor> executors = () -> new Executor(dispatch, program, setup, again, new Counts(), observers);
        new Crew(again, executors, 1, request.progress()).run();
        return again.fault() == null;
    }
}
