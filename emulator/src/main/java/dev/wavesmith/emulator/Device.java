package dev.wavesmith.emulator;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.emulator.dispatch.KernargSegment;
import dev.wavesmith.emulator.dispatch.LoadedKernel;
import dev.wavesmith.emulator.host.Heap;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Memory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** An emulated GPU: one memory, and the modules that are loaded into it. Any thread may use it. */
public final class Device {
    private final Memory memory = new Memory();
    private final Heap heap = new Heap(memory);
    private final List<LoadedModule> modules = new CopyOnWriteArrayList<>();

    /** A device with these code objects loaded. */
    public Device(CodeObject... objects) {
        for (CodeObject object : objects) {
            load(object);
        }
    }

    /** Loads a linked code object, and runs its constructors. Throws InputException if it is malformed. */
    public LoadedModule load(CodeObject object) {
        LoadedModule module = new LoadedModule(object, memory, heap);
        try {
            module.runConstructors();
        } catch (RuntimeException problem) {
            module.unload();
            throw problem;
        }
        modules.add(module);
        return module;
    }

    /** Frees a module's code and variables. */
    public void unload(LoadedModule module) {
        if (!modules.remove(module)) {
            throw new IllegalArgumentException("the module is not loaded on this device");
        }
        module.unload();
    }

    /** Zeros, which cost nothing until they are touched. Throws LaunchException if the machine has no room. */
    public Buffer allocate(String name, long size) {
        return new Buffer(memory.add(name, Memory.Placement.BUFFER, size, 0, Memory.zeros(size)));
    }

    /** A new buffer with a copy of these contents. Findings call it by its name. */
    public Buffer allocate(String name, byte[] contents) {
        return adopt(name, contents.length <= Backing.WINDOW ? contents.clone() : contents);
    }

    /** The same for contents that the caller has no more use for, which saves copying them. */
    public Buffer adopt(String name, byte[] contents) {
        if (contents.length <= Backing.WINDOW) {
            return new Buffer(memory.add(name, Memory.Placement.BUFFER, contents.length, 0, Memory.over(contents)));
        }
        Buffer buffer = allocate(name, contents.length);
        buffer.write(contents);
        return buffer;
    }

    /**
     * Lets kernels reach a host's memory at the host's own address. The bytes must stay valid until the buffer is freed
     * and the launches that were running then have ended.
     *
     * @throws LaunchException if the range overlaps another, or the device's own addresses from 16 GiB to 64 TiB
     */
    public Buffer map(String name, long address, long size, Backing backing) {
        return new Buffer(memory.addAt(name, address, size, backing));
    }

    /** Gives back all of an allocation or a mapping. A kernel that touches it afterwards faults. */
    public void free(Buffer buffer) {
        if (buffer.size() != buffer.allocation().size || !memory.remove(buffer.allocation())) {
            throw new IllegalArgumentException(
                    "the buffer is only a part of " + buffer.name() + ", or was freed before");
        }
    }

    /** The whole allocation that holds an address, or null. */
    public @Nullable Buffer find(long address) {
        Allocation near = memory.near(address);
        return near != null && (near.contains(address, 1) || near.base == address) ? new Buffer(near) : null;
    }

    /** The variable of this name in the first module that has one, or null. */
    public @Nullable Buffer global(String name) {
        for (LoadedModule module : modules) {
            Buffer variable = module.global(name);
            if (variable != null) {
                return variable;
            }
        }
        return null;
    }

    /** Runs a launch as {@link LoadedModule#run} does, in the first module that has its kernel. */
    public Outcome run(Launch launch) {
        for (LoadedModule module : modules) {
            // A sole module's refusal lists the kernels that it does have.
            if (module.hasKernel(launch.kernel()) || modules.size() == 1) {
                return module.run(launch);
            }
        }
        throw new LaunchException("no module has a kernel '" + launch.kernel() + "'");
    }

    /** A kernel's name and parameters, as messages show them. */
    public static String signature(CodeObject.Kernel kernel) {
        return KernargSegment.signature(kernel);
    }

    /** Whether a launch of this kernel is refused if its last workgroups are partial. */
    public static boolean needsWholeWorkgroups(CodeObject.Kernel kernel) {
        return LoadedKernel.needsWholeWorkgroups(kernel);
    }
}
