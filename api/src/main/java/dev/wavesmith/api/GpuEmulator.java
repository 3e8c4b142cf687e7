package dev.wavesmith.api;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Profiler;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An emulated GPU: one memory, and the code that is loaded into it. It does one thing at a time, and other threads wait their turn; load the
 * code again for launches side by side.
 *
 * <p>A launch takes one argument for each of the kernel's parameters:
 *
 * <ul>
 *   <li>A {@code boolean}, {@code byte}, {@code short}, {@code int}, {@code long}, {@code float} or {@code double} is
 *       passed by value. Nothing is converted, so write {@code 2f} for a float. {@code 0L} is a null pointer.
 *   <li>An array of one of those numeric types, or what remains of an NIO buffer of one, is copied to global memory, and
 *       back afterwards unless it is read-only. A {@link ByteBuffer}'s bytes go as they are, so give it the little-endian
 *       order. The same object passed twice is one buffer.
 *   <li>A {@link DeviceBuffer} is passed as its address.
 *   <li>An {@link Argument} is a struct, a vector or a {@code local} pointer.
 * </ul>
 *
 * <p>Sizes are always checked. So are the types of scalars, if the code is a {@link GpuCompiler}'s own result; and of
 * scalars and arrays, if it comes from OpenCL or the builder. Bytes and a {@link DeviceBuffer} suit any pointer.
 */
public final class GpuEmulator {
    /** An array must hold it and some padding. */
    static final int LARGEST_BUFFER = Integer.MAX_VALUE - 1024;

    /** An array or NIO buffer while a launch has it. */
    private record Borrowed(HostMemory host, byte[] before, Buffer buffer) {
        /** Memory that the kernel only read is left alone, as other threads may share it. */
        void giveBack() {
            byte[] after = buffer.read();
            if (!host.isReadOnly() && !Arrays.equals(before, after)) {
                host.write(after);
            }
        }
    }

    private final String name;
    private final Device device = new Device();
    /** Guarded by the lock. The first is never removed. */
    private final List<GpuModule> modules = new ArrayList<>();

    private final Lock lock = new ReentrantLock();

    private GpuEmulator(String name) {
        this.name = name;
    }

    /**
     * Loads code, linking it first if need be, and runs its constructors.
     *
     * @throws WavesmithException if it is malformed, lacks a symbol, or a constructor fails
     */
    public static GpuEmulator load(GpuCode code) {
        GpuEmulator gpu = new GpuEmulator(code.name());
        gpu.add(code);
        return gpu;
    }

    /**
     * Loads more code for the same processor, as {@link #load} does. Modules share the memory, but not their symbols.
     *
     * @throws WavesmithException if it is for another processor, or cannot be loaded
     */
    public GpuModule add(GpuCode code) {
        Interruption.check();
        GpuCode linked = code.isLinked() ? code : GpuCode.link(List.of(code));
        return locked(() -> {
            for (GpuModule other : modules) {
                Target ours = other.code.target().target();
                Target theirs = code.target().target();
                if (!theirs.runsOn(ours) && !ours.runsOn(theirs)) {
                    throw new WavesmithException(
                            code.name(),
                            "it is for " + theirs.targetId() + ", but the emulator has code for " + ours.targetId());
                }
            }
            GpuModule module = new GpuModule(this, code, translating(code.name(), () -> device.load(linked.object())));
            modules.add(module);
            return module;
        });
    }

    boolean holds(GpuModule module) {
        return modules.contains(module);
    }

    void remove(GpuModule module) {
        lockedUninterruptibly(held -> {
            if (modules.remove(module)) {
                held.unload(module.loaded);
            }
        });
    }

    /** Makes a queue, for work that runs while the caller goes on. */
    public GpuQueue newQueue() {
        return new GpuQueue(this);
    }

    /** Allocates global memory, filled with zeros. It costs nothing until it is touched. */
    public DeviceBuffer allocate(int bytes) {
        return allocate((long) bytes);
    }

    /**
     * Allocates global memory of any size, filled with zeros. It costs nothing until it is touched.
     *
     * @throws WavesmithException if the machine has no room
     */
    public DeviceBuffer allocate(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a buffer cannot have " + bytes + " bytes");
        }
        return locked(() -> new DeviceBuffer(this, device.allocate("a device buffer", bytes), null));
    }

    /** Finds a variable in the first module that has it, as {@code hipModuleGetGlobal} does. */
    public Optional<DeviceBuffer> variable(String symbol) {
        return locked(() -> modules.stream()
                .flatMap(module -> module.variable(symbol).stream())
                .findFirst());
    }

    /**
     * Runs a kernel to its end.
     *
     * @throws WavesmithException if the sizes or arguments do not suit the kernel, or it faults, as on a bad address
     * @throws IllegalArgumentException if an argument is of no type listed above
     */
    public RunResult run(KernelLaunch launch, Object... arguments) {
        RunResult result = launch(launch, false, arguments);
        if (!result.completed()) {
            throw new WavesmithException(name, result.toString());
        }
        return result;
    }

    /**
     * Runs a kernel, several times more slowly, looking for races, uninitialised memory, missing waits and more. What it
     * finds is in the result, faults included.
     *
     * @throws WavesmithException if the sizes or arguments do not suit the kernel
     * @throws IllegalArgumentException if an argument is of no type listed above
     */
    public RunResult check(KernelLaunch launch, Object... arguments) {
        return launch(launch, true, arguments);
    }

    /** If no module has the kernel, the first one's refusal lists those that it does have. */
    private GpuModule home(KernelLaunch launch) {
        return launch.module != null
                ? launch.module.on(this)
                : modules.stream()
                        .filter(module -> module.loaded.hasKernel(launch.kernel))
                        .findFirst()
                        .orElse(modules.get(0));
    }

    private RunResult launch(KernelLaunch request, boolean checks, Object[] arguments) {
        return locked(() -> {
            GpuModule module = home(request);
            IdentityHashMap<Object, Borrowed> borrowed = new IdentityHashMap<>();
            try {
                List<KernelArgument> passed = new ArrayList<>();
                for (Object argument : arguments) {
                    passed.add(pass(argument, "argument " + passed.size(), borrowed));
                }
                String mismatch = module.argumentTypes.mismatch(module.loaded.kernel(request.kernel), arguments);
                if (mismatch != null) {
                    throw new WavesmithException(module.code.name(), mismatch);
                }
                Launch launch = request.launch().check(checks).arguments(passed);
                Profiler profiler = new Profiler();
                if (request.measuring == KernelLaunch.Measuring.PROFILE) {
                    launch.profile(profiler);
                }
                Outcome outcome = module.loaded.run(launch);
                borrowed.values().forEach(Borrowed::giveBack);
                KernelProfile profile = profiler.profiles().stream()
                        .findFirst()
                        .map(KernelProfile::new)
                        .orElse(null);
                return new RunResult(outcome, request.measuring != KernelLaunch.Measuring.NOTHING, profile);
            } finally {
                borrowed.values().forEach(memory -> device.free(memory.buffer));
            }
        });
    }

    private KernelArgument pass(Object argument, String label, IdentityHashMap<Object, Borrowed> borrowed) {
        KernelArgument value = Argument.ofValue(Objects.requireNonNull(argument, label));
        if (value != null) {
            return value;
        }
        if (argument instanceof DeviceBuffer buffer) {
            return new KernelArgument.Pointer(buffer.on(this));
        }
        Borrowed memory = borrowed.computeIfAbsent(argument, unused -> {
            HostMemory host = HostMemory.of(argument);
            byte[] contents = host.read();
            return new Borrowed(host, contents, device.allocate(label, contents));
        });
        return new KernelArgument.Pointer(memory.buffer);
    }

    <T> T locked(Supplier<T> work) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException interruption) {
            throw Calls.cancelled();
        }
        try {
            return translating(name, work);
        } finally {
            lock.unlock();
        }
    }

    void lockedUninterruptibly(Consumer<Device> work) {
        lock.lock();
        try {
            work.accept(device);
        } finally {
            lock.unlock();
        }
    }

    private static <T> T translating(String name, Supplier<T> work) {
        try {
            return Calls.here(work);
        } catch (LaunchException refusal) {
            throw new WavesmithException(name, String.valueOf(refusal.getMessage()));
        }
    }
}
