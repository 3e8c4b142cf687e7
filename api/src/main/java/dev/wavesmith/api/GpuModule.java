package dev.wavesmith.api;

import dev.wavesmith.emulator.LoadedModule;
import java.util.Optional;

/** Code that {@link GpuEmulator#add} loaded beside other code. {@link KernelLaunch#in} picks its kernels. */
public final class GpuModule implements AutoCloseable {
    final GpuCode code;
    final LoadedModule loaded;
    final ArgumentTypes argumentTypes;
    private final GpuEmulator owner;

    GpuModule(GpuEmulator owner, GpuCode code, LoadedModule loaded) {
        this.owner = owner;
        this.code = code;
        this.loaded = loaded;
        argumentTypes = new ArgumentTypes(code.ir());
    }

    /** Finds one of its variables, which lasts as long as the module. */
    public Optional<DeviceBuffer> variable(String symbol) {
        return owner.locked(() -> Optional.ofNullable(on(owner).loaded.global(symbol))
                .map(found -> new DeviceBuffer(owner, found, this)));
    }

    /** Call it with the emulator's lock. */
    GpuModule on(GpuEmulator emulator) {
        if (emulator != owner) {
            throw new IllegalArgumentException("the module belongs to another emulator");
        }
        if (!owner.holds(this)) {
            throw new IllegalStateException("the module " + code.name() + " is closed");
        }
        return this;
    }

    /** Unloads its code and variables. A launch that is running ends first. */
    @Override
    public void close() {
        owner.remove(this);
    }
}
