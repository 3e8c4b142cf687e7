package dev.wavesmith.hip;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Statistics;

/** Hears what a {@link Session} has to say, from any thread. */
public interface Listener {
    /** Each problem comes once, however often its place is reached. */
    void found(Problem problem);

    /** Something that the emulator could not do or check, and that is not the program's fault. */
    void warn(String message);

    /** A fault of the runtime itself. */
    void failed(Throwable cause);

    /** Runs a launch to its end. A debugger takes it over here. */
    default Outcome run(LoadedModule module, Launch launch) {
        return module.run(launch);
    }

    /** A launch has ended. This is called only if {@link Settings#measuresLaunches} is set. */
    void launched(String kernel, Dimensions workItems, Dimensions workgroupSize, Statistics statistics);
}
