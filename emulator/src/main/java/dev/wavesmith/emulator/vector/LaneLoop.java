package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;
import java.util.List;

/** A function with its operands, to be applied to the lanes of a wave. The result may be one of the sources. */
public final class LaneLoop implements Pass.Compute, LaneOperation {
    final LaneFunction function;
    final Value result;
    final Value first;
    final Value second;
    final Value third;
    final boolean wide;
    private final Loops.Choice choice;

    LaneLoop(LaneFunction function, Value result, Value first, Value second, Value third) {
        this.function = function;
        this.result = result;
        this.first = first;
        this.second = second;
        this.third = third;
        this.wide = result.isWide() || first.isWide() || second.isWide() || third.isWide();
        this.choice = Loops.choiceFor(function);
    }

    @Override
    public LaneFunction function() {
        return function;
    }

    @Override
    public Value result() {
        return result;
    }

    @Override
    public List<Value> sources() {
        return List.of(first, second, third);
    }

    @Override
    public List<Pass> passes() {
        return List.of(this);
    }

    @Override
    public void execute(Wave wave) {
        run(wave, wave.exec());
    }

    @Override
    public void run(Wave wave, long lanes) {
        choice.loops().run(this, wave, lanes);
    }

    /** Collects bit 0 of each of these lanes' results, and writes no register. */
    long mask(Wave wave, long lanes) {
        return choice.loops().mask(this, wave, lanes);
    }
}
