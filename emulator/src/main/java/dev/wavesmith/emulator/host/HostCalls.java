package dev.wavesmith.emulator.host;

import dev.wavesmith.emulator.Printed;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The host's end of ROCm's host calls. A wave takes a packet from the free stack, fills a slot for each lane, pushes it
 * on the ready stack and interrupts; the host answers in the slots and clears the packet's flag. It serves printf, and the requests of malloc for memory.
 */
final class HostCalls {
    // The buffer's fields, then the doorbell signal and its mailbox, then the packets' headers and payloads.
    private static final int HEADERS_POINTER = 0;
    private static final int PAYLOADS_POINTER = 8;
    private static final int DOORBELL_POINTER = 16;
    private static final int FREE_STACK = 24;
    private static final int READY_STACK = 32;
    private static final int INDEX_MASK = 40;
    private static final int SIGNAL = 64;
    private static final int SIGNAL_MAILBOX_POINTER = SIGNAL + 16;
    private static final int MAILBOX = 128;
    private static final int HEADERS = 192;

    private static final int HEADER_SIZE = 24;
    private static final int HEADER_LANES = 8;
    private static final int HEADER_SERVICE = 16;
    private static final int HEADER_CONTROL = 20;
    private static final int SLOT_SIZE = 64;
    private static final int PAYLOAD_SIZE = 64 * SLOT_SIZE;

    private static final int SERVICE_PRINTF = 2;
    private static final int SERVICE_MEMORY = 3;
    // A long message comes in parts. Each starts with these flags, its length in words, and the message's id.
    private static final int FIRST_PART = 1;
    private static final int LAST_PART = 2;
    private static final int LENGTH_SHIFT = 5;
    private static final int ID_SHIFT = 8;

    final Allocation allocation;
    boolean changedAllocations;

    private final Heap heap;
    private byte[] data = {};

    private final int packets;
    private final int payloads;
    private final Map<Long, ByteArrayOutputStream> messages = new HashMap<>();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder output = new StringBuilder();
    private final StringBuilder errors = new StringBuilder();
    private long lastId;

    HostCalls(Memory memory, Heap heap, int residentWaves) {
        this.heap = heap;
        this.packets = Integer.highestOneBit(2 * residentWaves);
        this.payloads = HEADERS + packets * HEADER_SIZE;
        this.allocation = memory.add(
                "the host call buffer",
                Memory.Placement.RUNTIME,
                payloads + (long) packets * PAYLOAD_SIZE,
                0,
                (offset, length) -> layOut(length));
    }

    private ByteBuffer layOut(int size) {
        data = new byte[size];
        put(HEADERS_POINTER, allocation.base + HEADERS);
        put(PAYLOADS_POINTER, allocation.base + payloads);
        put(DOORBELL_POINTER, allocation.base + SIGNAL);
        put(SIGNAL_MAILBOX_POINTER, allocation.base + MAILBOX);
        put(INDEX_MASK, packets - 1);
        // A link is a packet's index with a tag above it. Zero ends a stack, so packet 0 starts with a tag.
        for (int packet = 1; packet < packets; packet++) {
            put(HEADERS + packet * HEADER_SIZE, packet == 1 ? packets : packet - 1);
        }
        put(FREE_STACK, packets - 1);
        return ByteBuffer.wrap(data);
    }

    Printed text() {
        return new Printed(text.toString(), output.toString(), errors.toString());
    }

    /** Holds the allocation's lock, as the waves' atomics do. */
    void serve() {
        synchronized (allocation) {
            if (!allocation.isTouched()) {
                return;
            }
            long link = get(READY_STACK);
            put(READY_STACK, 0);
            for (int served = 0; link != 0 && served < packets; served++) {
                int packet = (int) link & (packets - 1);
                int header = HEADERS + packet * HEADER_SIZE;
                link = get(header);
                int service = Bytes.getInt(data, header + HEADER_SERVICE);
                if (service != SERVICE_PRINTF && service != SERVICE_MEMORY) {
                    throw Fault.unsupported(
                            "host calls other than those of printf and malloc; this one is number " + service);
                }
                for (long lanes = get(header + HEADER_LANES); lanes != 0; lanes &= lanes - 1) {
                    int lane = Long.numberOfTrailingZeros(lanes);
                    int slot = payloads + packet * PAYLOAD_SIZE + lane * SLOT_SIZE;
                    if (service == SERVICE_PRINTF) {
                        receive(slot);
                    } else {
                        manageMemory(slot, lane);
                    }
                }
                Bytes.putInt(data, header + HEADER_CONTROL, 0);
            }
        }
    }

    /** The slot holds an address to free, or zero and a size to allocate. */
    private void manageMemory(int slot, int lane) {
        changedAllocations = true;
        if (get(slot) != 0) {
            heap.free(get(slot), lane);
        } else {
            put(slot, heap.allocate(get(slot + 8)));
        }
    }

    private void receive(int slot) {
        long descriptor = get(slot);
        long id = (descriptor & FIRST_PART) != 0 ? ++lastId : descriptor >>> ID_SHIFT;
        ByteArrayOutputStream message = messages.computeIfAbsent(id, unused -> new ByteArrayOutputStream());
        message.write(data, slot + 8, 8 * ((int) descriptor >> LENGTH_SHIFT & 7));
        put(slot, id << ID_SHIFT);
        if ((descriptor & LAST_PART) != 0) {
            messages.remove(id);
            // The first word says which stream it is for. Zeros follow, so that every string ends.
            byte[] bytes = Arrays.copyOf(message.toByteArray(), message.size() + 16);
            String line = new HipArguments(ByteBuffer.wrap(bytes).position(8)).format();
            text.append(line);
            ((bytes[0] & 1) == 0 ? output : errors).append(line);
            put(slot, line.length());
        }
    }

    private long get(int offset) {
        return Bytes.get(data, offset, 8);
    }

    private void put(int offset, long value) {
        Bytes.put(data, offset, 8, value);
    }
}
