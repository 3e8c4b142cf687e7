package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.graph.Capture;
import dev.wavesmith.hip.graph.Graph;
import dev.wavesmith.hip.graph.Shared;
import dev.wavesmith.hip.graph.Task;
import dev.wavesmith.hip.runtime.Acquire;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Extent;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Pool;
import dev.wavesmith.hip.runtime.Release;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.util.function.Predicate;

/** Allocating and freeing, at once or in a stream's order. */
final class MemoryCalls {
    static final int PITCH_ALIGNMENT = 256;

    private static final int SIGNAL_MEMORY = 2;
    private static final int COHERENT_AND_NOT = 0xc000_0000;

    // The values of hipMemPoolAttr after the policies.
    private static final int RELEASE_THRESHOLD = 4;
    private static final int MOST_RESERVED = 6;
    private static final int MOST_USED = 8;

    private MemoryCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipMalloc" -> allocate(call, Block.Kind.DEVICE, call.word(1), 0);
            case "hipExtMallocWithFlags" ->
                allocate(
                        call,
                        call.integer(2) == SIGNAL_MEMORY ? Block.Kind.MANAGED : Block.Kind.DEVICE,
                        call.word(1),
                        call.integer(2));
            case "hipHostMalloc", "hipHostAlloc" -> {
                Status.INVALID_VALUE.unless((call.integer(2) & COHERENT_AND_NOT) != COHERENT_AND_NOT);
                allocate(call, Block.Kind.PINNED, call.word(1), call.integer(2));
            }
            case "hipMallocHost", "hipMemAllocHost" -> allocate(call, Block.Kind.PINNED, call.word(1), 0);
            case "hipMallocManaged" -> {
                Status.INVALID_VALUE.unless(call.integer(2) == 1 || call.integer(2) == 2);
                allocate(call, Block.Kind.MANAGED, call.word(1), call.integer(2));
            }
            case "hipMallocPitch", "hipMemAllocPitch" ->
                allocateRows(call, call.pointer(1), new Extent(call.word(2), call.word(3), 1));
            case "hipMalloc3D" -> {
                allocateRows(call, call.pointer(0) + 8, new Extent(call.word(6), call.word(7), call.word(8)));
                call.memory.putLong(call.word(0) + 16, call.word(6));
                call.memory.putLong(call.word(0) + 24, call.word(7));
            }
            // AMD's hipFree takes pinned memory too.
            case "hipFree" -> free(call, kind -> kind != Block.Kind.REGISTERED && kind != Block.Kind.VARIABLE);
            case "hipHostFree", "hipFreeHost" ->
                free(call, kind -> kind == Block.Kind.PINNED || kind == Block.Kind.MANAGED);
            case "hipHostRegister" -> {
                Status.INVALID_VALUE.unless(call.pointer(0) > 0 && call.word(1) > 0);
                call.gpu.blocks.register(call.word(0), call.word(1), call.origin).flags = call.integer(2);
            }
            case "hipHostUnregister" -> {
                Block block = call.gpu.blocks.find(call.pointer(0));
                Status.HOST_MEMORY_NOT_REGISTERED.unless(
                        block != null && block.kind == Block.Kind.REGISTERED && block.address == call.word(0));
                free(call, kind -> true);
            }
            case "hipMemGetInfo" -> {
                call.putLongIfWanted(0, call.card().memoryBytes() - call.gpu.blocks.deviceBytes());
                call.putLongIfWanted(1, call.card().memoryBytes());
            }
            case "hipMallocAsync" -> allocateInStream(call, call.state.currentPool, call.stream(2));
            case "hipMallocFromPoolAsync" -> allocateInStream(call, call.handle(2, Pool.class), call.stream(3));
            case "hipFreeAsync" -> freeInStream(call, call.stream(1));
            case "hipDeviceGetDefaultMemPool", "hipDeviceGetMemPool" -> {
                call.device(1);
                call.putHandle(0, call.name.contains("Default") ? call.state.defaultPool : call.state.currentPool);
            }
            case "hipDeviceSetMemPool" -> {
                call.device(0);
                call.state.currentPool = call.handle(1, Pool.class);
            }
            case "hipMemPoolCreate" -> {
                requireDevice(call, call.pointer(1) + 8);
                call.putHandle(0, new Pool());
            }
            case "hipMemPoolDestroy" -> destroyPool(call, call.handle(0, Pool.class));
            case "hipMemPoolTrimTo" -> call.handle(0, Pool.class);
            case "hipMemPoolSetAttribute" -> setAttribute(call, call.handle(0, Pool.class), call.integer(1));
            case "hipMemPoolGetAttribute" -> getAttribute(call, call.handle(0, Pool.class), call.integer(1));
            case "hipMemPoolSetAccess" -> {
                call.handle(0, Pool.class);
                for (long i = 0; i < call.word(2); i++) {
                    requireDevice(call, call.word(1) + 12 * i);
                    // A device cannot give up its own pool.
                    Status.INVALID_DEVICE.unless(call.memory.getInt(call.word(1) + 12 * i + 8) == 3);
                }
            }
            case "hipMemPoolGetAccess" -> {
                call.handle(1, Pool.class);
                requireDevice(call, call.pointer(2));
                call.putInt(0, 3);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** For a hipMemLocation. */
    private static void requireDevice(Call call, long location) {
        Status.INVALID_VALUE.unless(call.memory.getInt(location) == 1 && call.memory.getInt(location + 4) == 0);
    }

    /** The address goes where the first argument points. */
    private static void allocate(Call call, Block.Kind kind, long size, int flags) {
        call.requireNoCapture();
        call.putLong(0, 0);
        if (size != 0) {
            Block block = kind == Block.Kind.DEVICE
                    ? call.gpu.blocks.allocateOnDevice(size, call.card(), call.origin)
                    : call.gpu.blocks.allocateShared(kind, size, call.origin);
            block.flags = flags;
            call.putLong(0, block.address);
        }
    }

    private static void allocateRows(Call call, long pitchAddress, Extent extent) {
        long pitch = (extent.width() + PITCH_ALIGNMENT - 1) & -PITCH_ALIGNMENT;
        Status.OUT_OF_MEMORY.unless((extent.width() | pitch | extent.height() | extent.depth()) >= 0
                && (double) pitch * extent.height() * extent.depth() < 0x1p62);
        call.memory.putLong(pitchAddress, pitch);
        allocate(call, Block.Kind.DEVICE, pitch * extent.height() * extent.depth(), 0);
    }

    /** It waits for the whole device first. */
    private static void free(Call call, Predicate<Block.Kind> suits) {
        if (call.word(0) != 0) {
            call.requireNoCapture();
            Block block = call.gpu.blocks.claim(call.word(0), call.origin, suits);
            call.gpu.drain();
            call.gpu.blocks.free(block, call.origin);
        }
    }

    private static void allocateInStream(Call call, Pool pool, Stream stream) {
        call.putLong(0, 0);
        if (call.word(1) == 0) {
            return;
        }
        Capture capture = call.state.captures.forWork(stream);
        Block block = call.gpu.blocks.allocateOnDevice(call.word(1), call.card(), call.origin);
        call.putLong(0, block.address);
        if (capture != null) {
            capture.add(stream, new Task.Allocate(block), call.origin);
        } else {
            call.gpu.streams.issue(stream, new Acquire(block), call.origin);
            block.pool = pool;
            pool.usedBytes += block.size;
            pool.mostUsedBytes = Math.max(pool.mostUsedBytes, pool.usedBytes);
        }
    }

    private static void freeInStream(Call call, Stream stream) {
        if (call.word(0) == 0) {
            return;
        }
        Capture capture = call.state.captures.forWork(stream);
        if (capture != null) {
            capture.add(stream, freeInGraph(call, capture.graph, call.word(0)), call.origin);
        } else {
            Block block = call.gpu.blocks.claim(call.word(0), call.origin, kind -> kind == Block.Kind.DEVICE);
            call.gpu.streams.issue(stream, new Release(call.gpu, block), call.origin);
        }
    }

    /** Every launch uses the same block, so it goes only with the graph and the last of its copies. */
    static Task freeInGraph(Call call, Graph graph, long address) {
        Gpu gpu = call.gpu;
        Block block = Status.INVALID_VALUE.ifNull(gpu.blocks.find(address));
        Status.INVALID_VALUE.unless(block.kind == Block.Kind.DEVICE && block.address == address && !block.isOwned);
        block.isOwned = true;
        graph.hold(new Shared(0, () -> gpu.blocks.free(block, call.origin)));
        return new Task.Free(block);
    }

    private static void destroyPool(Call call, Pool pool) {
        Status.INVALID_VALUE.unless(pool != call.state.defaultPool);
        call.state.handles.remove(pool);
        if (call.state.currentPool == pool) {
            call.state.currentPool = call.state.defaultPool;
        }
    }

    private static void setAttribute(Call call, Pool pool, int attribute) {
        if (attribute >= 1 && attribute <= RELEASE_THRESHOLD) {
            pool.policies[attribute] = attribute == RELEASE_THRESHOLD
                    ? call.memory.getLong(call.word(2))
                    : call.memory.getInt(call.word(2));
        } else {
            Status.INVALID_VALUE.unless(
                    (attribute == MOST_RESERVED || attribute == MOST_USED) && call.memory.getLong(call.word(2)) == 0);
            pool.mostUsedBytes = pool.usedBytes;
        }
    }

    private static void getAttribute(Call call, Pool pool, int attribute) {
        Status.INVALID_VALUE.unless(attribute >= 1 && attribute <= MOST_USED);
        if (attribute < RELEASE_THRESHOLD) {
            call.putInt(2, pool.policies[attribute]);
        } else if (attribute == RELEASE_THRESHOLD) {
            call.putLong(2, pool.policies[attribute]);
        } else {
            call.putLong(2, attribute == MOST_RESERVED || attribute == MOST_USED ? pool.mostUsedBytes : pool.usedBytes);
        }
    }
}
