package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.WaveView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why the launch stands still, and the work-item that is to be looked at.
 *
 * @param lane {@link #ANY_LANE} if none is singled out
 * @param message any number of whole lines
 */
record Stop(
        Reason reason,
        WaveView.Id wave,
        int lane,
        @Nullable Breakpoint breakpoint,
        String message,
        List<Finding> findings) {
    static final int ANY_LANE = -1;

    enum Reason {
        STEP,
        BREAKPOINT,
        WATCHPOINT,
        FINDING,
        PAUSE,
        START,
        END
    }

    static Stop of(Reason reason, WaveView wave, String message) {
        return new Stop(reason, wave.id(), ANY_LANE, null, message, List.of());
    }
}
