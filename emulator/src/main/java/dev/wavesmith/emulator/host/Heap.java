package dev.wavesmith.emulator.host;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the device library's malloc needs of the runtime: zeroed room for its tables, and slabs on request. */
public final class Heap {
    private static final int TABLES = 128 << 10;

    private final Memory memory;
    private final Map<Long, Allocation> given = new HashMap<>();
    private @Nullable Allocation tables;

    public Heap(Memory memory) {
        this.memory = memory;
    }

    synchronized long address() {
        if (tables == null) {
            tables = memory.add("the tables of malloc", Memory.Placement.RUNTIME, TABLES, 0, Memory.zeros(TABLES));
        }
        return tables.base;
    }

    /** Returns 0 if the machine has no room. */
    synchronized long allocate(long size) {
        try {
            Allocation slab = memory.add("memory from malloc", Memory.Placement.ALIGNED, size, 0, Memory.zeros(size));
            given.put(slab.base, slab);
            return slab.base;
        } catch (LaunchException noRoom) {
            return 0;
        }
    }

    synchronized void free(long address, int lane) {
        Allocation slab = given.remove(address);
        if (slab == null) {
            throw new Fault(
                    Finding.Kind.MEMORY_VIOLATION,
                    lane,
                    "free of address 0x" + Long.toHexString(address) + ", which is not in use from malloc");
        }
        memory.remove(slab);
    }
}
