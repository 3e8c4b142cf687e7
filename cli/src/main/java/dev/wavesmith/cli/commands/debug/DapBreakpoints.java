package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.cli.frame.CommandException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.eclipse.lsp4j.debug.DataBreakpoint;
import org.eclipse.lsp4j.debug.DataBreakpointAccessType;
import org.eclipse.lsp4j.debug.SetBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetDataBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetDataBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetFunctionBreakpointsResponse;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsArguments;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsResponse;
import org.jspecify.annotations.Nullable;

/** A client's breakpoints. Each request replaces all of one kind, or of one file. */
final class DapBreakpoints {
    private final Debugger debugger;
    private final DapCode code;
    private final Map<String, List<Breakpoint>> groups = new HashMap<>();

    DapBreakpoints(Debugger debugger, DapCode code) {
        this.debugger = debugger;
        this.code = code;
    }

    SetBreakpointsResponse onLines(SetBreakpointsArguments arguments) {
        String path = arguments.getSource().getPath();
        SetBreakpointsResponse response = new SetBreakpointsResponse();
        response.setBreakpoints(replace(
                "file " + path,
                arguments.getBreakpoints(),
                each -> add(path + ":" + code.ownLine(each.getLine()), each.getCondition())));
        return response;
    }

    SetFunctionBreakpointsResponse onLabels(SetFunctionBreakpointsArguments arguments) {
        SetFunctionBreakpointsResponse response = new SetFunctionBreakpointsResponse();
        response.setBreakpoints(
                replace("labels", arguments.getBreakpoints(), each -> add(each.getName(), each.getCondition())));
        return response;
    }

    SetInstructionBreakpointsResponse onInstructions(SetInstructionBreakpointsArguments arguments) {
        SetInstructionBreakpointsResponse response = new SetInstructionBreakpointsResponse();
        response.setBreakpoints(replace(
                "instructions",
                arguments.getBreakpoints(),
                each -> add(
                        "*" + code.address(each.getInstructionReference(), each.getOffset()), each.getCondition())));
        return response;
    }

    SetDataBreakpointsResponse onData(SetDataBreakpointsArguments arguments) {
        SetDataBreakpointsResponse response = new SetDataBreakpointsResponse();
        response.setBreakpoints(replace("data", arguments.getBreakpoints(), this::watch));
        return response;
    }

    private Breakpoint watch(DataBreakpoint wanted) {
        Breakpoint.Kind kind =
                switch (Objects.requireNonNullElse(wanted.getAccessType(), DataBreakpointAccessType.WRITE)) {
                    case READ -> Breakpoint.Kind.READ;
                    case WRITE -> Breakpoint.Kind.WRITE;
                    case READ_WRITE -> Breakpoint.Kind.ACCESS;
                };
        return debugger.breakpoints.watch(
                kind, Expression.parse(wanted.getDataId()), condition(wanted.getCondition()), debugger);
    }

    private Breakpoint add(String location, @Nullable String condition) {
        return debugger.breakpoints.add(location, condition(condition), debugger);
    }

    private static @Nullable Expression condition(@Nullable String text) {
        return text == null || text.isBlank() ? null : Expression.parse(text);
    }

    private <T> org.eclipse.lsp4j.debug.Breakpoint[] replace(
            String group, T @Nullable [] wanted, Function<T, Breakpoint> maker) {
        List<Breakpoint> made = groups.computeIfAbsent(group, unused -> new ArrayList<>());
        debugger.breakpoints.all.removeAll(made);
        made.clear();
        var answers = new org.eclipse.lsp4j.debug.Breakpoint[wanted == null ? 0 : wanted.length];
        for (int i = 0; wanted != null && i < answers.length; i++) {
            answers[i] = new org.eclipse.lsp4j.debug.Breakpoint();
            try {
                Breakpoint breakpoint = maker.apply(wanted[i]);
                made.add(breakpoint);
                answers[i].setId(breakpoint.number);
                answers[i].setVerified(true);
                Line line = breakpoint.place == null
                        ? null
                        : debugger.code.sources.at(breakpoint.place.addresses().get(0));
                if (line != null) {
                    answers[i].setSource(DapCode.source(line));
                    answers[i].setLine(code.clientLine(line));
                }
            } catch (CommandException refused) {
                answers[i].setMessage(refused.getMessage());
            }
        }
        return answers;
    }
}
