package dev.wavesmith.emulator.debug;

import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Trail} of each wave of one resident workgroup. */
public class Tracker implements Observer {
    private final Target target;
    private Trail[] trails = {};

    /** By the step's id. */
    private Trail.@Nullable Effect[] effects = {};

    public Tracker(Target target) {
        this.target = target;
    }

    public Trail trail(Wave wave) {
        return trails[wave.index];
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        if (trails.length == 0) {
            trails = new Trail[group.waves.length];
            Arrays.setAll(trails, unused -> new Trail());
        }
        for (Trail trail : trails) {
            trail.clear();
        }
    }

    @Override
    public boolean skipsSteps(Wave wave, Stretch stretch) {
        return true;
    }

    @Override
    public void afterStretch(Wave wave, Stretch stretch) {
        for (Step step : stretch.steps()) {
            follow(wave, step);
        }
    }

    @Override
    public void afterStep(Wave wave) {
        follow(wave, wave.step());
    }

    private void follow(Wave wave, Step step) {
        Instruction instruction = step.instruction();
        if (instruction == null || step.operation() == Operation.SKIPPED) {
            return;
        }
        if (step.id() >= effects.length) {
            effects = Arrays.copyOf(effects, 2 * step.id() + 1);
        }
        Trail.Effect effect = effects[step.id()];
        if (effect == null) {
            effect = new Trail.Effect(instruction, target);
            effects[step.id()] = effect;
        }
        trails[wave.index].follow(step, effect, wave.pc);
    }
}
