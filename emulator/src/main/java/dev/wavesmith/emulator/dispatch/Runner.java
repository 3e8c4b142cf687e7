package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.check.Checks;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a dispatch on as many threads as it may use, with the observers that it asks for. */
public final class Runner {
    /** What {@link Outcome} is made from. */
    public record Result(
            boolean completed, List<Finding> findings, List<String> unchecked, String printed, Counts counts) {}

    private final Dispatch dispatch;
    private final Request request;
    private final Program program;
    private final WaveSetup setup;
    private final long workgroups;

    public Runner(Dispatch dispatch) {
        this.dispatch = dispatch;
        this.request = dispatch.request;
        this.program = new Program(dispatch);
        this.setup = new WaveSetup(dispatch, program.budget);
        this.workgroups = dispatch.grid.workgroups().volume();
        if (!program.code(setup.mode).contains(setup.entry)) {
            throw new LaunchException("the descriptor of " + dispatch.kernel.name() + " points to no code");
        }
    }

    public Result run() {
        Checks checks =
                request.checks() ? new Checks(dispatch.memory, dispatch.target, workgroups, program::step) : null;
        Schedule schedule = new Schedule(workgroups, request.progress());
        List<Executor> executors = new ArrayList<>();
        for (int i = 0; i < Math.max(1, Math.min(request.threads(), workgroups)); i++) {
            Counts counts = new Counts(dispatch.target);
            List<Observer> observers = new ArrayList<>();
            if (checks != null) {
                observers.add(checks.newObserver());
            }
            if (request.measuresTraffic()) {
                observers.add(counts);
                observers.add(new LatencyModel(dispatch.target, counts));
            }
            if (request.trace() != null) {
                observers.add(new Tracer(dispatch, request.trace()));
            }
            executors.add(new Executor(dispatch, program, setup, schedule, counts, observers));
        }
        runAll(executors, schedule);

        Report fault = schedule.fault();
        String printed = dispatch.host.printed();
        List<Report> reports = new ArrayList<>();
        if (checks != null) {
            if (fault == null) {
                checks.followUninitialisedReads(this::replay);
            }
            reports.addAll(checks.reports());
        }
        if (fault != null) {
            reports.add(fault);
        }
        Counts total = new Counts(dispatch.target);
        for (Executor executor : executors) {
            total.add(executor.counts);
        }
        List<Finding> findings = new ArrayList<>();
        for (Report report : reports) {
            Finding.Site other = report.other() == null ? null : dispatch.site(report.other());
            findings.add(new Finding(report.kind(), report.detail(), dispatch.site(report.position()), other));
        }
        return new Result(
                fault == null, List.copyOf(findings), checks == null ? List.of() : checks.unchecked(), printed, total);
    }

    /** Runs the launch again on this thread alone, which makes it deterministic. Returns whether it ran to its end. */
    private boolean replay(Observer observer) {
        Schedule schedule = new Schedule(workgroups, request.progress());
        runAll(
                List.of(new Executor(
                        dispatch, program, setup, schedule, new Counts(dispatch.target), List.of(observer))),
                schedule);
        return schedule.fault() == null;
    }

    /** The first executor runs on this thread. No other thread outlives the call. */
    private static void runAll(List<Executor> executors, Schedule schedule) {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        List<Thread> helpers = new ArrayList<>();
        try {
            for (Executor executor : executors.subList(1, executors.size())) {
                Thread helper = new Thread(executor::run, "emulator");
                helper.setDaemon(true);
                helper.setUncaughtExceptionHandler((thread, problem) -> {
                    failure.compareAndSet(null, problem);
                    schedule.abandon();
                });
                helper.start();
                helpers.add(helper);
            }
            executors.get(0).run();
        } catch (RuntimeException | Error problem) {
            schedule.abandon();
            throw problem;
        } finally {
            join(helpers, schedule);
        }
        Throwable problem = failure.get();
        if (problem instanceof Error error) {
            throw error;
        }
        if (problem instanceof RuntimeException exception) {
            throw exception;
        }
        Interruption.check();
    }

    private static void join(List<Thread> helpers, Schedule schedule) {
        boolean interrupted = false;
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException interruption) {
                    interrupted = true;
                    schedule.abandon();
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
