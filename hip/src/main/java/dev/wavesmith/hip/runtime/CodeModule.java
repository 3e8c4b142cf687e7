package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A code object on the device. */
public final class CodeModule {
    final LoadedModule loaded;
    final List<Block> variables = new ArrayList<>();

    private final Target target;
    private final Map<String, Kernel> kernels = new HashMap<>();

    CodeModule(LoadedModule loaded, Target target) {
        this.loaded = loaded;
        this.target = target;
    }

    public int kernelCount() {
        return loaded.kernels().size();
    }

    /** The same name gives the same object. */
    public @Nullable Kernel kernel(String name) {
        return loaded.hasKernel(name)
                ? kernels.computeIfAbsent(name, unused -> new Kernel(loaded, loaded.kernel(name), target))
                : null;
    }

    /** Those that have been asked for. */
    public Collection<Kernel> knownKernels() {
        return kernels.values();
    }
}
