package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;

/**
 * All that an instruction's operation depends on, besides the instruction.
 *
 * @param mode the MODE register; code is decoded again for each value that it takes
 * @param seed if nonzero, moves approximate results within their error
 */
public record Settings(Target target, int mode, long seed) {
    public boolean isBefore(Generation generation) {
        return target.generation().isBefore(generation);
    }

    public boolean has(Feature feature) {
        return target.has(feature);
    }
}
