package dev.wavesmith.hip.runtime;

import dev.wavesmith.hip.process.HostProcess;

/** A function of the program's, with up to three arguments. */
public record HostFunction(HostProcess process, long function, long first, long second, long third)
        implements Operation {
    @Override
    public Footprint run(Work work) {
        if (!process.isExiting) {
            process.callBack(function, first, second, third);
        }
        return Footprint.NONE;
    }
}
