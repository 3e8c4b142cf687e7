package dev.wavesmith.emulator.host;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.emulator.Printed;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Region;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runtime's side of one launch. What the hidden arguments ask for has an address, and no bytes until it is used. */
public final class Host implements AutoCloseable {
    // What the device library knows of a cooperative launch. A counter for all grids and one for this grid end it.
    private static final int GRID_INFO_SIZE = 64;
    private static final int ALL_GRIDS_COUNTER = 56;
    private static final int GRID_COUNT = 12;
    private static final int ALL_WORK_ITEMS = 24;
    private static final int WORKGROUP_COUNT = 40;

    private final Memory memory;
    private final Heap heap;
    private final CodeObject object;
    private final int residentWaves;
    private final List<Allocation> allocations = new ArrayList<>();
    private @Nullable PrintfBuffer printfBuffer;
    private @Nullable HostCalls hostCalls;

    public Host(Memory memory, Heap heap, CodeObject object, int residentWaves) {
        this.memory = memory;
        this.heap = heap;
        this.object = object;
        this.residentWaves = residentWaves;
    }

    /** Constant memory that lasts as long as the launch. */
    public Region addConstant(String name, byte[] contents) {
        return keep(memory.add(name, Memory.Placement.RUNTIME, contents.length, contents.length, Memory.over(contents)))
                .region(0);
    }

    private Allocation keep(Allocation allocation) {
        allocations.add(allocation);
        return allocation;
    }

    public long printfBufferAddress() {
        if (printfBuffer == null) {
            printfBuffer = new PrintfBuffer(memory, object);
            keep(printfBuffer.allocation);
        }
        return printfBuffer.allocation.base;
    }

    public long hostCallBufferAddress() {
        if (hostCalls == null) {
            hostCalls = new HostCalls(memory, heap, residentWaves);
            keep(hostCalls.allocation);
        }
        return hostCalls.allocation.base;
    }

    public long heapAddress() {
        return heap.address();
    }

    public long gridInfoAddress(long workgroups, long workItems) {
        byte[] info = new byte[GRID_INFO_SIZE];
        long base = keep(memory.add("the grid's barrier", Memory.Placement.RUNTIME, info.length, 0, Memory.over(info)))
                .base;
        Bytes.put(info, 0, 8, base + ALL_GRIDS_COUNTER);
        Bytes.put(info, GRID_COUNT, 4, 1);
        Bytes.put(info, ALL_WORK_ITEMS, 8, workItems);
        Bytes.put(info, WORKGROUP_COUNT, 4, workgroups);
        return base;
    }

    /** A wave has sent an interrupt. */
    public void interrupt() {
        if (hostCalls == null) {
            throw Fault.unsupported("interrupts other than those of host calls");
        }
        hostCalls.serve();
    }

    /** Whether it is the buffer of host calls, whose order the host has a part in. */
    public boolean servesCallsIn(Allocation allocation) {
        return hostCalls != null && hostCalls.allocation.equals(allocation);
    }

    /** Whether the launch has had memory allocated or freed, which cannot be undone. */
    public boolean changedAllocations() {
        return hostCalls != null && hostCalls.changedAllocations;
    }

    /** What the kernel has printed so far. */
    public Printed printed() {
        String buffered = printfBuffer == null ? "" : printfBuffer.text();
        Printed called = hostCalls == null ? new Printed("", "", "") : hostCalls.text();
        return new Printed(
                decode(called.all() + buffered), decode(called.output() + buffered), decode(called.errors()));
    }

    private static String decode(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        allocations.forEach(memory::remove);
    }
}
