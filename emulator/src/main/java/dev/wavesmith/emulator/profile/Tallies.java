package dev.wavesmith.emulator.profile;

import dev.wavesmith.isa.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The counts of any number of launches, by kernel. */
public final class Tallies {
    private final Map<List<Object>, KernelTally> kernels = new LinkedHashMap<>();

    /** Adds a launch that has ended. */
    public synchronized void add(CodeMap code, String kernel, Target target, List<Recorder> recorders) {
        kernels.computeIfAbsent(List.of(code, kernel), unused -> new KernelTally(code, kernel, target))
                .add(recorders);
    }

    public synchronized List<KernelTally> kernels() {
        return List.copyOf(kernels.values());
    }
}
