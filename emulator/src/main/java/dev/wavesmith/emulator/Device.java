package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.dispatch.Dispatch;
import dev.wavesmith.emulator.dispatch.Image;
import dev.wavesmith.emulator.dispatch.KernargSegment;
import dev.wavesmith.emulator.dispatch.Runner;
import dev.wavesmith.emulator.machine.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An emulated GPU with one code object loaded. Its memory lasts from launch to launch. It is for one thread at a time. */
public final class Device {
    private final CodeObject object;
    private final Memory memory = new Memory();
    private final Image image;
    private final List<CodeObject.Kernel> kernels;

    /** Loads a linked code object, and runs its constructors. Throws InputException if it is malformed. */
    public Device(CodeObject object) {
        this.object = object;
        this.image = new Image(object, memory);
        this.kernels = object.kernels();
        runConstructors();
    }

    private void runConstructors() {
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

    public List<CodeObject.Kernel> kernels() {
        return kernels;
    }

    /** A new buffer with these contents. Findings call it by its name. */
    public Buffer allocate(String name, byte[] contents) {
        return new Buffer(memory.addBuffer(name, contents), 0, contents.length);
    }

    /** Gives back a buffer from {@link #allocate}, which must not be used again. */
    public void free(Buffer buffer) {
        memory.remove(buffer.region());
    }

    /** The code object's variable of this name, or null. */
    public @Nullable Buffer global(String name) {
        for (ElfFile.Symbol symbol : object.elf().symbols()) {
            boolean loaded = symbol.size() >= 0
                    && image.region.contains(
                            image.region.base + symbol.value(), (int) Math.min(symbol.size(), Integer.MAX_VALUE));
            if (symbol.name().equals(name) && symbol.type() == Elf.STT_OBJECT && symbol.isInSection() && loaded) {
                return new Buffer(image.region, (int) symbol.value(), (int) symbol.size());
            }
        }
        return null;
    }

    /**
     * Runs a kernel to its end, or to its first fault.
     *
     * @throws LaunchException if it cannot start
     * @throws java.util.concurrent.CancellationException if this thread is interrupted
     */
    public Outcome run(Launch launch) {
        try (Dispatch dispatch =
                new Dispatch(memory, image, object.target(), kernel(launch.kernel()), launch.request())) {
            Runner.Result result = new Runner(dispatch).run();
            return new Outcome(
                    result.completed(),
                    result.findings(),
                    result.unchecked(),
                    result.printed(),
                    new Statistics(result.counts()));
        }
    }

    /** The kernel with this name. Throws LaunchException if there is none. */
    public CodeObject.Kernel kernel(String name) {
        List<String> names = new ArrayList<>();
        for (CodeObject.Kernel kernel : kernels) {
            KernelMetadata metadata = kernel.metadata();
            if (kernel.name().equals(name)
                    || (metadata != null && metadata.name().equals(name))) {
                return kernel;
            }
            names.add(kernel.name());
        }
        String known = names.size() > 10
                ? String.join(", ", names.subList(0, 10)) + " and " + (names.size() - 10) + " more"
                : String.join(", ", names);
        throw new LaunchException(
                "there is no kernel '" + name + "'; the code object has " + (names.isEmpty() ? "none" : known));
    }

    /** A kernel's name and parameters, as messages show them. */
    public static String signature(CodeObject.Kernel kernel) {
        return KernargSegment.signature(kernel);
    }
}
