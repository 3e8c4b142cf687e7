package dev.wavesmith.cli.commands.debug;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Words;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.debug.Capabilities;
import org.eclipse.lsp4j.debug.ConfigurationDoneArguments;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.ContinueResponse;
import org.eclipse.lsp4j.debug.DataBreakpointInfoArguments;
import org.eclipse.lsp4j.debug.DataBreakpointInfoResponse;
import org.eclipse.lsp4j.debug.DisassembleArguments;
import org.eclipse.lsp4j.debug.DisassembleResponse;
import org.eclipse.lsp4j.debug.DisconnectArguments;
import org.eclipse.lsp4j.debug.EvaluateArguments;
import org.eclipse.lsp4j.debug.EvaluateResponse;
import org.eclipse.lsp4j.debug.ExitedEventArguments;
import org.eclipse.lsp4j.debug.InitializeRequestArguments;
import org.eclipse.lsp4j.debug.NextArguments;
import org.eclipse.lsp4j.debug.OutputEventArguments;
import org.eclipse.lsp4j.debug.PauseArguments;
import org.eclipse.lsp4j.debug.ReadMemoryArguments;
import org.eclipse.lsp4j.debug.ReadMemoryResponse;
import org.eclipse.lsp4j.debug.ReverseContinueArguments;
import org.eclipse.lsp4j.debug.ScopesArguments;
import org.eclipse.lsp4j.debug.ScopesResponse;
import org.eclipse.lsp4j.debug.SetBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetDataBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetDataBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetExceptionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetExceptionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsResponse;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StackTraceResponse;
import org.eclipse.lsp4j.debug.StepBackArguments;
import org.eclipse.lsp4j.debug.StepInArguments;
import org.eclipse.lsp4j.debug.StepOutArguments;
import org.eclipse.lsp4j.debug.SteppingGranularity;
import org.eclipse.lsp4j.debug.StoppedEventArguments;
import org.eclipse.lsp4j.debug.TerminatedEventArguments;
import org.eclipse.lsp4j.debug.ThreadsResponse;
import org.eclipse.lsp4j.debug.VariablesArguments;
import org.eclipse.lsp4j.debug.VariablesResponse;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.debug.services.IDebugProtocolServer;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;

/** The requests of the Debug Adapter Protocol. A thread is a wave. Only {@link #wantPause} is for other threads. */
final class DapServer implements IDebugProtocolServer {
    private final Context context;
    private final Supplier<IDebugProtocolClient> client;

    /** What the session has printed since the last output event. */
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private volatile @Nullable Launched launched;
    private Runnable afterResponse = () -> {};
    private int firstLine = 1;
    private boolean stopsOnEntry;

    private record Launched(
            KernelSession session, Debugger debugger, DapBreakpoints breakpoints, DapCode code, DapData data) {}

    DapServer(Context context, Supplier<IDebugProtocolClient> client) {
        this.context = context;
        this.client = client;
    }

    /** Does what the last request has promised, which may take long. Its events must follow its response. */
    void followUp() {
        Runnable action = afterResponse;
        afterResponse = () -> {};
        action.run();
        flush();
    }

    void wantPause(boolean wanted) {
        Launched now = launched;
        if (now != null) {
            now.debugger.pauseWanted = wanted;
        }
    }

    private Launched launched() {
        Launched now = launched;
        if (now == null) {
            throw new CommandException("nothing has been launched");
        }
        return now;
    }

    private static <T> CompletableFuture<T> answer(Supplier<T> work) {
        try {
            return completedFuture(work.get());
        } catch (CommandException | InputException | LaunchException problem) {
            return CompletableFuture.failedFuture(new ResponseErrorException(
                    new ResponseError(ResponseErrorCode.RequestFailed, String.valueOf(problem.getMessage()), null)));
        }
    }

    private static CompletableFuture<Void> done(Runnable work) {
        return answer(() -> {
                    work.run();
                    return true;
                })
                .thenAccept(unused -> {});
    }

    @Override
    public CompletableFuture<Capabilities> initialize(InitializeRequestArguments arguments) {
        return answer(() -> {
            if ("uri".equals(arguments.getPathFormat())) {
                throw new CommandException("paths as URIs are not supported");
            }
            firstLine = Boolean.FALSE.equals(arguments.getLinesStartAt1()) ? 0 : 1;
            Capabilities can = new Capabilities();
            can.setSupportsConfigurationDoneRequest(true);
            can.setSupportsConditionalBreakpoints(true);
            can.setSupportsFunctionBreakpoints(true);
            can.setSupportsInstructionBreakpoints(true);
            can.setSupportsDataBreakpoints(true);
            can.setSupportsStepBack(true);
            can.setSupportsSteppingGranularity(true);
            can.setSupportsDisassembleRequest(true);
            can.setSupportsReadMemoryRequest(true);
            can.setSupportsEvaluateForHovers(true);
            return can;
        });
    }

    @Override
    public CompletableFuture<Void> launch(Map<String, Object> arguments) {
        return done(() -> {
            if (launched != null) {
                throw new CommandException("a session has one launch");
            }
            if (!(arguments.get("program") instanceof String program)
                    || !(arguments.getOrDefault("args", List.of()) instanceof List<?> options)
                    || !(arguments.getOrDefault("cwd", "") instanceof String directory)) {
                throw new CommandException(
                        "a launch needs the text \"program\", and takes the list \"args\" and the text \"cwd\"");
            }
            Context inner = context.forRequest(context.path(directory).toString(), printed, null);
            List<String> words = new ArrayList<>(List.of(program));
            options.forEach(option -> words.add(String.valueOf(option)));
            KernelSession session = new KernelSession(
                    KernelSession.addOptions(new Options("", "")).parse(Words.expandFiles(words, inner)),
                    inner,
                    new Script(inner, null));
            Debugger debugger = session.console.debugger();
            DapCode code = new DapCode(debugger, firstLine);
            launched = new Launched(session, debugger, new DapBreakpoints(debugger, code), code, new DapData(debugger));
            stopsOnEntry = Boolean.TRUE.equals(arguments.get("stopOnEntry"));
            afterResponse = () -> client.get().initialized();
        });
    }

    @Override
    public CompletableFuture<Void> configurationDone(ConfigurationDoneArguments arguments) {
        return done(() -> schedule(
                stopsOnEntry
                        ? launched().debugger::restart
                        : () -> launched().debugger.forwards(Motion.CONTINUE)));
    }

    @Override
    public CompletableFuture<Void> disconnect(DisconnectArguments arguments) {
        return done(() -> {
            Launched now = launched;
            if (now != null) {
                now.session.close();
            }
        });
    }

    @Override
    public CompletableFuture<Void> pause(PauseArguments arguments) {
        return done(this::launched);
    }

    @Override
    public CompletableFuture<ContinueResponse> continue_(ContinueArguments arguments) {
        return move(Motion.CONTINUE, false, 0).thenApply(unused -> new ContinueResponse());
    }

    @Override
    public CompletableFuture<Void> reverseContinue(ReverseContinueArguments arguments) {
        return move(Motion.CONTINUE, true, 0);
    }

    @Override
    public CompletableFuture<Void> next(NextArguments arguments) {
        return move(over(arguments.getGranularity()), false, arguments.getThreadId());
    }

    @Override
    public CompletableFuture<Void> stepBack(StepBackArguments arguments) {
        return move(over(arguments.getGranularity()), true, arguments.getThreadId());
    }

    private static Motion over(@Nullable SteppingGranularity granularity) {
        return granularity == SteppingGranularity.INSTRUCTION ? Motion.NEXTI : Motion.NEXT;
    }

    @Override
    public CompletableFuture<Void> stepIn(StepInArguments arguments) {
        return move(
                arguments.getGranularity() == SteppingGranularity.INSTRUCTION ? Motion.STEPI : Motion.STEP,
                false,
                arguments.getThreadId());
    }

    @Override
    public CompletableFuture<Void> stepOut(StepOutArguments arguments) {
        return move(Motion.FINISH, false, arguments.getThreadId());
    }

    private CompletableFuture<Void> move(Motion motion, boolean backwards, int thread) {
        return done(() -> {
            Debugger debugger = launched().debugger;
            if (debugger.hasEnded() && !backwards) {
                afterResponse = this::terminate;
                return;
            }
            if (motion != Motion.CONTINUE) {
                debugger.focusOn(debugger.waveNumbered(thread));
            }
            schedule(() -> backwards ? debugger.backwards(motion) : debugger.forwards(motion));
        });
    }

    /** A movement that is refused after its response leaves the wave where it is, and the client must hear that. */
    private void schedule(Supplier<Stop> movement) {
        Launched now = launched();
        afterResponse = () -> {
            Stop stop;
            try {
                stop = movement.get();
            } catch (CommandException | LaunchException refused) {
                stop = Stop.of(Stop.Reason.STEP, now.debugger.wave(), refused.getMessage() + "\n");
            }
            try {
                String text = now.session.console.announce(stop);
                if (stop.reason() == Stop.Reason.END
                        || !stop.message().isEmpty()
                        || !stop.findings().isEmpty()) {
                    print(text);
                }
            } catch (CommandException | InputException unsaved) {
                print("error: " + unsaved.getMessage() + "\n");
            }
            now.session.console.takeStop();
            report(stop);
        };
    }

    private void report(Stop stop) {
        Debugger debugger = launched().debugger;
        launched().data.forget();
        flush();
        if (stop.reason() == Stop.Reason.END
                && debugger.timeline.events().stream().allMatch(event -> event.time() >= 0)) {
            terminate();
            return;
        }
        StoppedEventArguments event = new StoppedEventArguments();
        event.setReason(
                switch (stop.reason()) {
                    case STEP, BREAKPOINT, PAUSE -> stop.reason().name().toLowerCase(Locale.ROOT);
                    case WATCHPOINT -> "data breakpoint";
                    case FINDING, END -> "exception";
                    case START -> "entry";
                });
        if (!stop.findings().isEmpty()) {
            event.setText(stop.findings().stream().map(Finding::detail).collect(Collectors.joining("\n")));
        }
        if (stop.breakpoint() != null) {
            event.setHitBreakpointIds(new Integer[] {Objects.requireNonNull(stop.breakpoint()).number});
        }
        event.setThreadId(debugger.numberOf(debugger.wave()));
        event.setAllThreadsStopped(true);
        client.get().stopped(event);
    }

    private void terminate() {
        ExitedEventArguments event = new ExitedEventArguments();
        event.setExitCode(launched().session.status());
        client.get().exited(event);
        client.get().terminated(new TerminatedEventArguments());
    }

    private void print(String text) {
        printed.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private void flush() {
        if (printed.size() > 0) {
            OutputEventArguments event = new OutputEventArguments();
            event.setOutput(printed.toString(StandardCharsets.UTF_8));
            printed.reset();
            client.get().output(event);
        }
    }

    /** The debug console takes commands, and all else expressions. */
    @Override
    public CompletableFuture<EvaluateResponse> evaluate(EvaluateArguments arguments) {
        return answer(() -> {
            Launched now = launched();
            if (!"repl".equals(arguments.getContext())) {
                return now.data.evaluate(arguments.getExpression(), now.code.scopeOf(arguments.getFrameId()));
            }
            now.debugger.focusOn(now.code.scopeOf(arguments.getFrameId()).wave());
            Scope before = now.debugger.scope();
            EvaluateResponse response = new EvaluateResponse();
            response.setResult(
                    now.session.console.executeAll(arguments.getExpression()).stripTrailing());
            Stop stop = now.session.console.takeStop();
            if (now.session.console.hasQuit()) {
                afterResponse = this::terminate;
            } else if (stop != null || !before.equals(now.debugger.scope())) {
                afterResponse = () -> report(stop != null ? stop : Stop.of(Stop.Reason.STEP, now.debugger.wave(), ""));
            }
            return response;
        });
    }

    @Override
    public CompletableFuture<SetBreakpointsResponse> setBreakpoints(SetBreakpointsArguments arguments) {
        return answer(() -> launched().breakpoints.onLines(arguments));
    }

    @Override
    public CompletableFuture<SetFunctionBreakpointsResponse> setFunctionBreakpoints(
            SetFunctionBreakpointsArguments arguments) {
        return answer(() -> launched().breakpoints.onLabels(arguments));
    }

    @Override
    public CompletableFuture<SetInstructionBreakpointsResponse> setInstructionBreakpoints(
            SetInstructionBreakpointsArguments arguments) {
        return answer(() -> launched().breakpoints.onInstructions(arguments));
    }

    @Override
    public CompletableFuture<SetDataBreakpointsResponse> setDataBreakpoints(SetDataBreakpointsArguments arguments) {
        return answer(() -> launched().breakpoints.onData(arguments));
    }

    /** Findings always stop the launch, so there are no filters; some clients send the empty list. */
    @Override
    public CompletableFuture<SetExceptionBreakpointsResponse> setExceptionBreakpoints(
            SetExceptionBreakpointsArguments arguments) {
        return completedFuture(new SetExceptionBreakpointsResponse());
    }

    @Override
    public CompletableFuture<DataBreakpointInfoResponse> dataBreakpointInfo(DataBreakpointInfoArguments arguments) {
        return answer(() -> launched().data.watchable(arguments));
    }

    @Override
    public CompletableFuture<ThreadsResponse> threads() {
        return answer(() -> launched().code.threads());
    }

    @Override
    public CompletableFuture<StackTraceResponse> stackTrace(StackTraceArguments arguments) {
        return answer(() -> launched().code.stack(arguments));
    }

    @Override
    public CompletableFuture<DisassembleResponse> disassemble(DisassembleArguments arguments) {
        return answer(() -> launched().code.disassemble(arguments));
    }

    @Override
    public CompletableFuture<ScopesResponse> scopes(ScopesArguments arguments) {
        return answer(() -> launched().data.scopes(launched().code.scopeOf(arguments.getFrameId())));
    }

    @Override
    public CompletableFuture<VariablesResponse> variables(VariablesArguments arguments) {
        return answer(() -> launched().data.variables(arguments));
    }

    @Override
    public CompletableFuture<ReadMemoryResponse> readMemory(ReadMemoryArguments arguments) {
        return answer(() -> launched().data.read(arguments));
    }
}
