package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Status;
import java.nio.ByteBuffer;

/** Questions about a pointer, and advice on managed memory. */
final class PointerCalls {
    private static final int NO_DEVICE = -2;

    // The values of hipMemRangeAttribute.
    private static final int READ_MOSTLY = 1;
    private static final int ACCESSED_BY = 3;
    private static final int LAST_PREFETCH = 4;
    private static final int COHERENCY = 100;

    private PointerCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipPointerGetAttributes" -> describe(call);
            case "hipPointerGetAttribute" -> putAttribute(call, call.word(0), call.integer(1), call.word(2));
            case "hipDrvPointerGetAttributes" -> {
                long[] places = call.memory.getLongs(call.word(2), call.unsigned(0));
                for (int i = 0; i < places.length; i++) {
                    putAttribute(call, places[i], call.memory.getInt(call.word(1) + 4L * i), call.word(3));
                }
            }
            case "hipMemGetAddressRange" -> {
                Block block = Status.NOT_FOUND.ifNull(call.gpu.blocks.find(call.word(2)));
                call.putLongIfWanted(0, block.address);
                call.putLongIfWanted(1, block.size);
            }
            case "hipMemPtrGetInfo" -> call.putLong(1, block(call, call.word(0)).size);
            case "hipHostGetDevicePointer" -> {
                Status.INVALID_VALUE.unless(block(call, call.word(1)).isHostVisible() && call.integer(2) == 0);
                call.putLong(0, call.word(1));
            }
            case "hipHostGetFlags" -> {
                Status.INVALID_VALUE.unless(block(call, call.word(1)).isHostVisible());
                call.putInt(0, block(call, call.word(1)).flags);
            }
            case "hipMemAdvise" -> advise(range(call, 0), call.integer(2), location(call, 3));
            case "hipMemPrefetchAsync" -> {
                call.stream(3);
                range(call, 0).advice.put(LAST_PREFETCH, location(call, 2));
            }
            case "hipStreamAttachMemAsync" -> {
                call.stream(0);
                block(call, call.word(1));
            }
            case "hipMemRangeGetAttribute" ->
                putAdvice(call, range(call, 3), call.word(0), call.word(1), call.integer(2));
            case "hipMemRangeGetAttributes" -> {
                long[] places = call.memory.getLongs(call.word(0), call.word(3));
                long[] sizes = call.memory.getLongs(call.word(1), call.word(3));
                for (int i = 0; i < places.length; i++) {
                    putAdvice(call, range(call, 4), places[i], sizes[i], call.memory.getInt(call.word(2) + 4L * i));
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Block block(Call call, long address) {
        return Status.INVALID_VALUE.ifNull(call.gpu.blocks.find(address));
    }

    /** The block of a pointer and a length that follow each other. */
    private static Block range(Call call, int index) {
        Block block = block(call, call.word(index));
        Status.INVALID_VALUE.unless(call.word(index + 1) > 0 && block.contains(call.word(index), call.word(index + 1)));
        return block;
    }

    /** The device, or -1 for the host. */
    private static int location(Call call, int index) {
        Status.INVALID_DEVICE.unless(call.integer(index) == 0 || call.integer(index) == -1);
        return call.integer(index);
    }

    /** HIP 6 renumbered hipMemoryType, and gave managed memory a type of its own. */
    private static int memoryType(Call call, Block block) {
        if (call.version() < 6) {
            return block.isHostVisible() ? 0 : 1;
        }
        return block.kind == Block.Kind.MANAGED ? 3 : block.isHostVisible() ? 1 : 2;
    }

    private static void describe(Call call) {
        long pointer = call.pointer(1);
        Block block = call.gpu.blocks.find(pointer);
        ByteBuffer attributes = HostMemory.structure(32);
        if (block == null) {
            attributes.putInt(4, NO_DEVICE);
        } else {
            attributes.putInt(0, memoryType(call, block)).putLong(8, pointer);
            attributes.putLong(16, block.isHostVisible() ? pointer : 0);
            attributes.putInt(24, block.kind == Block.Kind.MANAGED ? 1 : 0).putInt(28, block.flags);
        }
        call.memory.write(call.word(0), attributes);
        Status.INVALID_VALUE.unless(block != null || call.version() >= 6);
    }

    /** By the numbers of hipPointer_attribute. */
    private static void putAttribute(Call call, long place, int attribute, long pointer) {
        Block block = block(call, pointer);
        HostMemory memory = call.memory;
        switch (attribute) {
            case 1 -> memory.putLong(place, call.state.handles.of(call.gpu));
            case 2 -> memory.putInt(place, memoryType(call, block));
            case 3 -> memory.putLong(place, pointer);
            case 4 -> {
                Status.INVALID_VALUE.unless(block.isHostVisible());
                memory.putLong(place, pointer);
            }
            case 7 -> memory.putInt(place, block.number);
            case 8 -> memory.putInt(place, block.kind == Block.Kind.MANAGED ? 1 : 0);
            case 9 -> memory.putInt(place, 0);
            case 11 -> memory.putLong(place, block.address);
            case 12 -> memory.putLong(place, block.size);
            case 13 -> memory.putInt(place, 1);
            case 16 -> memory.putInt(place, block.flags);
            case 17 -> memory.putLong(place, block.pool == null ? 0 : call.state.handles.of(block.pool));
            default -> throw call.gpu.reporter.unsupported(call.name + " of attribute " + attribute);
        }
    }

    /** Each attribute has a pair of values of hipMemoryAdvise, which set and unset it. */
    private static void advise(Block block, int advice, int location) {
        boolean isGrain = advice == COHERENCY || advice == COHERENCY + 1;
        Status.INVALID_VALUE.unless(isGrain || (advice >= 1 && advice <= 2 * ACCESSED_BY));
        int attribute = isGrain ? COHERENCY : (advice + 1) / 2;
        if (isGrain ? advice == COHERENCY : advice % 2 == 1) {
            block.advice.put(attribute, isGrain || attribute == READ_MOSTLY ? 1 : location);
        } else {
            block.advice.remove(attribute);
        }
    }

    private static void putAdvice(Call call, Block block, long place, long size, int attribute) {
        Status.INVALID_VALUE.unless((attribute >= READ_MOSTLY && attribute <= LAST_PREFETCH) || attribute == COHERENCY);
        Status.INVALID_VALUE.unless(size == 4 || (attribute == ACCESSED_BY && size > 0 && size % 4 == 0));
        int absent = attribute == READ_MOSTLY || attribute == COHERENCY ? 0 : NO_DEVICE;
        for (long at = 0; at < size; at += 4) {
            call.memory.putInt(place + at, at == 0 ? block.advice.getOrDefault(attribute, absent) : NO_DEVICE);
        }
    }
}
