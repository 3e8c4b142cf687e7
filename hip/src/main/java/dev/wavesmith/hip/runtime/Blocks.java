package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Backing;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.hip.process.HostProcess;
import dev.wavesmith.hip.process.Origin;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All the memory that a process has allocated or registered, and what it freed lately. */
public final class Blocks {
    private final Device device;
    private final HostProcess process;
    private final Reporter reporter;
    private final boolean checks;
    private final TreeMap<Long, Block> live = new TreeMap<>();
    private final TreeMap<Long, Block> freed = new TreeMap<>();
    private final Map<Block, Mirror> mirrors = new ConcurrentHashMap<>();
    private long count;
    private long deviceBytes;

    Blocks(Device device, HostProcess process, Reporter reporter, boolean checks) {
        this.device = device;
        this.process = process;
        this.reporter = reporter;
        this.checks = checks;
    }

    /** How much of the card's memory is in use. */
    public long deviceBytes() {
        return deviceBytes;
    }

    public List<Block> all() {
        return List.copyOf(live.values());
    }

    public Block allocateOnDevice(long size, Card card, Origin origin) {
        Status.OUT_OF_MEMORY.unless(size >= 0 && size <= card.memoryBytes() - deviceBytes);
        Buffer buffer;
        try {
            buffer = device.allocate(nextName(), size);
        } catch (LaunchException noRoom) {
            throw Status.OUT_OF_MEMORY.refusal();
        }
        if (checks) {
            buffer.markUnwritten();
        }
        deviceBytes += size;
        return add(Block.Kind.DEVICE, buffer, origin);
    }

    /** Pinned or managed memory. */
    public Block allocateShared(Block.Kind kind, long size, Origin origin) {
        long address = process.arena.allocate(size);
        Status.OUT_OF_MEMORY.unless(address != 0);
        Backing backing = (offset, length) -> process.arena.window(address + offset, length);
        return add(kind, device.map(nextName(), address, size, backing), origin);
    }

    public Block register(long address, long size, Origin origin) {
        Map.Entry<Long, Block> last = live.lowerEntry(address + size);
        Status.HOST_MEMORY_ALREADY_REGISTERED.unless(last == null || last.getKey() + last.getValue().size <= address);
        process.memory.read(address, 1);
        process.memory.read(address + size - 1, 1);
        if (size > Backing.WINDOW) {
            throw reporter.unsupported("hipHostRegister of more than 1 GiB");
        }
        Mirror mirror = new Mirror(process.memory, address);
        try {
            Block block = add(Block.Kind.REGISTERED, device.map(nextName(), address, size, mirror), origin);
            mirrors.put(block, mirror);
            return block;
        } catch (LaunchException taken) {
            throw reporter.unsupported("hipHostRegister of addresses between 16 GiB and 64 TiB");
        }
    }

    /** The same variable gives the same block. */
    Block variable(Buffer buffer, Origin origin) {
        Block known = live.get(buffer.address());
        Block block = known != null ? known : add(Block.Kind.VARIABLE, buffer, origin);
        block.isOwned = true;
        return block;
    }

    private String nextName() {
        return Block.NAME + (count + 1);
    }

    private Block add(Block.Kind kind, Buffer buffer, Origin origin) {
        Block block = new Block(kind, ++count, buffer, origin);
        live.put(block.address, block);
        reporter.allocated(block);
        return block;
    }

    /** The live block that holds an address, or null. */
    public @Nullable Block find(long address) {
        return holder(live, address);
    }

    /** The block that held an address before it was freed, or null. */
    public @Nullable Block findFreed(long address) {
        return holder(freed, address);
    }

    private static @Nullable Block holder(TreeMap<Long, Block> blocks, long address) {
        Map.Entry<Long, Block> below = blocks.floorEntry(address);
        return below != null && below.getValue().contains(address, 1) ? below.getValue() : null;
    }

    /** The block that a call is about to free, which nothing else may free from now on. */
    public Block claim(long address, Origin origin, Predicate<Block.Kind> suits) {
        Block block = find(address);
        block = block != null ? block : findFreed(address);
        String fault;
        if (block == null) {
            fault = "address 0x" + Long.toHexString(address) + ", which HIP has not allocated";
        } else if (block.freedBy != null) {
            fault = block.name() + ", which was freed before";
        } else if (block.address != address) {
            fault = block.describe(address) + ", and not its start";
        } else if (!suits.test(block.kind)) {
            fault = block.name() + ", which is another kind of memory";
        } else {
            block.freedBy = origin;
            return block;
        }
        throw reporter.misuse("invalid-free", origin, origin.function() + " is given " + fault);
    }

    public void free(Block block, Origin origin) {
        if (!live.remove(block.address, block)) {
            return;
        }
        if (block.kind != Block.Kind.VARIABLE) {
            device.free(block.buffer());
        }
        block.discard();
        block.freedBy = origin;
        switch (block.kind) {
            case DEVICE -> deviceBytes -= block.size;
            case PINNED, MANAGED -> process.release(block.address, block.size);
            case REGISTERED -> mirrors.remove(block);
            case VARIABLE -> {}
        }
        if (block.pool != null) {
            block.pool.usedBytes -= block.size;
        }
        // Memory that was only registered is still the program's to use.
        if (block.kind != Block.Kind.REGISTERED) {
            freed.put(block.address, block);
        }
        Block forgotten = reporter.freed(block);
        if (forgotten != null) {
            freed.remove(forgotten.address, forgotten);
        }
    }

    /** It needs no lock. */
    void reconcileMirrors() {
        mirrors.values().forEach(Mirror::reconcile);
    }
}
