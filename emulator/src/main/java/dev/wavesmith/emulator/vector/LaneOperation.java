package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Operation;
import java.util.List;

/** An instruction whose lanes do not depend on each other, as passes that are all of the kinds in {@link Pass}. */
public interface LaneOperation extends Operation {
    List<Pass> passes();
}
