package dev.wavesmith.emulator;

import dev.wavesmith.emulator.dispatch.Dispatch;
import dev.wavesmith.emulator.dispatch.Runner;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;
import org.jspecify.annotations.Nullable;

/**
 * A launch that has been set up, and is suspended between two instructions. It is for one thread at a time, which need
 * not stay the same. Either finish it or close it.
 */
public final class Execution implements AutoCloseable {
    final Dispatch dispatch;
    final Runner runner;
    private boolean closed;

    Execution(Dispatch dispatch, Runner runner) {
        this.dispatch = dispatch;
        this.runner = runner;
    }

    /** The instruction that comes next, or null if all waves have ended or one has faulted. */
    public Finding.@Nullable Site next() {
        return open().nextSite();
    }

    /** Executes that instruction. */
    public void step() {
        open().advance(1);
    }

    /** A register of the wave that runs next, by its operand code. A scalar register is the same for every lane. */
    public int register(int code, int lane) {
        Wave wave = open().nextWave();
        if (wave == null) {
            throw new IllegalStateException("no wave is left");
        }
        if (!Operands.isVector(code)) {
            return wave.scalar[code];
        }
        if (wave.vector[code] == null) {
            throw new IllegalArgumentException("the kernel has no " + Step.registerName(code));
        }
        return wave.vector[code][lane];
    }

    /** Runs all that is left, and closes. Throws CancellationException if this thread is interrupted. */
    public Outcome finish() {
        try {
            return runToEnd();
        } finally {
            close();
        }
    }

    Outcome runToEnd() {
        Runner.Result result = open().run();
        return new Outcome(
                result.completed(),
                result.findings(),
                result.unchecked(),
                result.printed(),
                new Statistics(result.counts()));
    }

    private Runner open() {
        if (closed) {
            throw new IllegalStateException("the launch is closed");
        }
        return runner;
    }

    /** Drops the waves where they are. */
    @Override
    public void close() {
        closed = true;
        dispatch.close();
    }
}
