package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.dispatch.Dispatch;
import dev.wavesmith.emulator.dispatch.Image;
import dev.wavesmith.emulator.dispatch.LoadedKernel;
import dev.wavesmith.emulator.dispatch.Runner;
import dev.wavesmith.emulator.host.Heap;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A code object on a {@link Device}. Its code is decoded when a wave first reaches it, and kept for later launches. */
public final class LoadedModule {
    private final Memory memory;
    private final Heap heap;
    private final CodeObject object;
    private final Image image;
    private final List<CodeObject.Kernel> kernels;
    private final Map<String, CodeObject.Kernel> byName = new HashMap<>();
    private final Map<String, LoadedKernel> prepared = new ConcurrentHashMap<>();
    private final Target target;
    private volatile boolean unloaded;

    LoadedModule(CodeObject object, Memory memory, Heap heap) {
        this.memory = memory;
        this.heap = heap;
        this.object = object;
        this.kernels = object.kernels();
        this.target = object.target();
        for (CodeObject.Kernel kernel : kernels) {
            byName.putIfAbsent(kernel.name(), kernel);
            KernelMetadata metadata = kernel.metadata();
            if (metadata != null) {
                byName.putIfAbsent(metadata.name(), kernel);
            }
        }
        this.image = new Image(object, memory);
    }

    void runConstructors() {
        for (CodeObject.Kernel kernel : kernels) {
            KernelMetadata metadata = kernel.metadata();
            if (metadata != null && metadata.tree().text(".kind").equals("init")) {
                Outcome outcome = run(new Launch(kernel.name(), Dimensions.of(1), Dimensions.of(1)));
                if (!outcome.completed()) {
                    Finding fault = outcome.findings().get(0);
                    throw new LaunchException(
                            "a constructor failed at " + fault.site().symbol() + ": " + fault.detail());
                }
            }
        }
    }

    void unload() {
        unloaded = true;
        memory.remove(image.region.allocation());
    }

    Memory memory() {
        return memory;
    }

    public CodeObject object() {
        return object;
    }

    public List<CodeObject.Kernel> kernels() {
        return kernels;
    }

    public boolean hasKernel(String name) {
        return byName.containsKey(name);
    }

    /** The kernel with this name. Throws LaunchException if there is none. */
    public CodeObject.Kernel kernel(String name) {
        CodeObject.Kernel kernel = byName.get(name);
        if (kernel != null) {
            return kernel;
        }
        List<String> names = kernels.stream().map(CodeObject.Kernel::name).toList();
        String known = names.size() > 10
                ? String.join(", ", names.subList(0, 10)) + " and " + (names.size() - 10) + " more"
                : String.join(", ", names);
        throw new LaunchException(
                "there is no kernel '" + name + "'; the code object has " + (names.isEmpty() ? "none" : known));
    }

    /** Whether an address is in its code or variables. */
    public boolean holds(long address) {
        return image.region.allocation().contains(address, 1);
    }

    /** The variable of this name, or null. */
    public @Nullable Buffer global(String name) {
        Allocation whole = image.region.allocation();
        for (ElfFile.Symbol symbol : object.elf().symbols()) {
            if (symbol.name().equals(name)
                    && symbol.type() == Elf.STT_OBJECT
                    && symbol.isInSection()
                    && whole.contains(whole.base + symbol.value(), symbol.size())) {
                return new Buffer(whole).slice(symbol.value(), symbol.size());
            }
        }
        return null;
    }

    /** Sets a launch up, suspended before its first instruction. Throws LaunchException if it cannot start. */
    public Execution start(Launch launch) {
        if (unloaded) {
            throw new LaunchException("the module of '" + launch.kernel() + "' was unloaded");
        }
        LoadedKernel kernel =
                prepared.computeIfAbsent(launch.kernel(), name -> new LoadedKernel(image, target, kernel(name)));
        Dispatch dispatch = new Dispatch(memory, heap, kernel, launch.request());
        try {
            return new Execution(dispatch, new Runner(dispatch));
        } catch (RuntimeException | Error problem) {
            dispatch.close();
            throw problem;
        }
    }

    /**
     * Runs a kernel on this thread to its end, or to its first fault.
     *
     * @throws LaunchException if it cannot start
     * @throws java.util.concurrent.CancellationException if this thread is interrupted
     */
    public Outcome run(Launch launch) {
        return start(launch).finish();
    }
}
