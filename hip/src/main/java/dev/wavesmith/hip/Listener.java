package dev.wavesmith.hip;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Statistics;

/** Hears what a {@link Session} has to say, from any thread. */
public interface Listener {
    /** Each problem comes once, however often its place is reached. */
    void found(Problem problem);

    /** Something that the emulator could not do or check, and that is not the program's fault. */
    void warn(String message);

    /** A fault of the runtime itself. */
    void failed(Throwable cause);

    /** A launch has ended. This is called only if {@link Settings#measuresLaunches} is set. */
    void launched(String kernel, Dimensions workItems, Dimensions workgroupSize, Statistics statistics);
}
