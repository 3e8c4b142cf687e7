package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.WaveView;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import org.eclipse.lsp4j.debug.DisassembleArguments;
import org.eclipse.lsp4j.debug.DisassembleResponse;
import org.eclipse.lsp4j.debug.DisassembledInstruction;
import org.eclipse.lsp4j.debug.DisassembledInstructionPresentationHint;
import org.eclipse.lsp4j.debug.Source;
import org.eclipse.lsp4j.debug.StackFrame;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StackTraceResponse;
import org.eclipse.lsp4j.debug.ThreadsResponse;
import org.jspecify.annotations.Nullable;

/** Waves, their calls and the code, in the protocol's terms. */
final class DapCode {
    /** A frame's id is its wave's number times this, plus its depth. */
    private static final int MOST_FRAMES = 10_000;

    private static final int MOST_INSTRUCTIONS = 100_000;

    private final Debugger debugger;

    /** The number that the client gives the first line of a file. */
    private final int firstLine;

    DapCode(Debugger debugger, int firstLine) {
        this.debugger = debugger;
        this.firstLine = firstLine;
    }

    int clientLine(Line line) {
        return line.number() - 1 + firstLine;
    }

    int ownLine(int clientLine) {
        return clientLine + 1 - firstLine;
    }

    static Source source(Line line) {
        Source source = new Source();
        source.setName(line.file());
        source.setPath(line.path().toString());
        return source;
    }

    /** All frames of a wave show its registers as they are now. */
    Scope scopeOf(@Nullable Integer frame) {
        return frame == null ? debugger.scope() : debugger.scopeOf(debugger.waveNumbered(frame / MOST_FRAMES));
    }

    long address(String reference, @Nullable Integer offset) {
        Scope scope = debugger.scope();
        return scope.integer(Expression.parse(reference).evaluate(scope)) + Objects.requireNonNullElse(offset, 0);
    }

    ThreadsResponse threads() {
        List<WaveView> waves = debugger.timeline.waves();
        var threads = new org.eclipse.lsp4j.debug.Thread[waves.size()];
        for (int i = 0; i < threads.length; i++) {
            WaveView wave = waves.get(i);
            threads[i] = new org.eclipse.lsp4j.debug.Thread();
            threads[i].setId(i + 1);
            threads[i].setName("wave " + (i + 1) + ", workgroup " + wave.workgroup() + ": " + Views.state(wave));
        }
        ThreadsResponse response = new ThreadsResponse();
        response.setThreads(threads);
        return response;
    }

    StackTraceResponse stack(StackTraceArguments arguments) {
        List<StackFrame> frames = new ArrayList<>();
        for (long address : Views.frames(debugger.waveNumbered(arguments.getThreadId()))) {
            StackFrame frame = new StackFrame();
            frame.setId(arguments.getThreadId() * MOST_FRAMES + Math.min(frames.size(), MOST_FRAMES - 1));
            frame.setName(debugger.code.functionAt(address));
            frame.setInstructionPointerReference(hex(address));
            Line line = debugger.code.sources.at(address);
            if (line != null) {
                frame.setSource(source(line));
                frame.setLine(clientLine(line));
                frame.setColumn(1);
            }
            frames.add(frame);
        }
        int levels = Objects.requireNonNullElse(arguments.getLevels(), 0);
        StackTraceResponse response = new StackTraceResponse();
        response.setTotalFrames(frames.size());
        response.setStackFrames(frames.stream()
                .skip(Math.max(0, Objects.requireNonNullElse(arguments.getStartFrame(), 0)))
                .limit(levels > 0 ? levels : frames.size())
                .toArray(StackFrame[]::new));
        return response;
    }

    /** The protocol wants exactly as many instructions as were asked for, so those beyond the code are marked invalid. */
    DisassembleResponse disassemble(DisassembleArguments arguments) {
        int count = arguments.getInstructionCount();
        if (count < 0 || count > MOST_INSTRUCTIONS) {
            throw new CommandException("cannot disassemble " + count + " instructions");
        }
        NavigableSet<Long> code = debugger.code.instructions();
        List<Long> addresses = List.copyOf(code);
        long first = (long) code.headSet(address(arguments.getMemoryReference(), arguments.getOffset()))
                        .size()
                + Objects.requireNonNullElse(arguments.getInstructionOffset(), 0);
        DisassembledInstruction[] rows = new DisassembledInstruction[count];
        for (int i = 0; i < count; i++) {
            int nearest = (int) Math.max(0, Math.min(addresses.size() - 1, first + i));
            long beyond = first + i - nearest;
            long address = addresses.get(nearest);
            rows[i] = new DisassembledInstruction();
            rows[i].setAddress(hex(Math.max(0, address + 4 * beyond)));
            rows[i].setInstruction(beyond == 0 ? debugger.code.text(address) : "");
            Line line = debugger.code.sources.at(address);
            if (beyond != 0) {
                rows[i].setPresentationHint(DisassembledInstructionPresentationHint.INVALID);
            } else if (line != null) {
                rows[i].setLocation(source(line));
                rows[i].setLine(clientLine(line));
            }
        }
        DisassembleResponse response = new DisassembleResponse();
        response.setInstructions(rows);
        return response;
    }

    static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }
}
