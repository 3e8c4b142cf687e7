package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Copy;
import dev.wavesmith.hip.runtime.Extent;
import dev.wavesmith.hip.runtime.Fill;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Refusal;
import dev.wavesmith.hip.runtime.Reporter;
import dev.wavesmith.hip.runtime.Side;
import dev.wavesmith.hip.runtime.Status;
import java.nio.ByteBuffer;

/** Makes copies and fills from the ways in which HIP describes them, and checks them. An empty one is a marker. */
record Transfers(Call call) {
    static final int HOST_TO_HOST = 0;
    static final int TO_DEVICE = 1;
    static final int TO_HOST = 2;
    static final int WITHIN_DEVICE = 3;
    static final int DEFAULT = 4;
    static final int PARAMETERS_SIZE = 160;

    private static final int WITHIN_DEVICE_BY_ENGINE = 1024;

    /** Where rows start, and how far they and their slices are apart. */
    record Rows(long address, long pitch, long slicePitch) {
        static Rows at(long address) {
            return new Rows(address, 0, 0);
        }

        /** From a position within the rows. */
        static Rows within(long address, long pitch, long rowsInSlice, long x, long y, long z) {
            Status.INVALID_VALUE.unless(address != 0);
            return new Rows(address + x + (y + z * rowsInSlice) * pitch, pitch, pitch * rowsInSlice);
        }
    }

    Side side(Rows rows, Extent extent, String verb) {
        return Side.of(call.gpu, rows.address, rows.pitch, rows.slicePitch, extent, call.origin, verb);
    }

    Operation copy(long to, long from, long bytes, int kind) {
        return copy(Rows.at(to), Rows.at(from), Extent.of(bytes), kind);
    }

    Operation copy(Rows to, Rows from, Extent extent, int kind) {
        Status.INVALID_MEMCPY_DIRECTION.unless(
                (kind >= HOST_TO_HOST && kind <= DEFAULT) || kind == WITHIN_DEVICE_BY_ENGINE);
        if (extent.isEmpty()) {
            return Operation.MARKER;
        }
        Copy copy = new Copy(side(to, extent, "writes"), side(from, extent, "reads"), extent);
        // AMD's runtime goes by the pointers, and minds the kind only if it knows neither.
        boolean knowsNeither = call.gpu.blocks.find(to.address) == null && call.gpu.blocks.find(from.address) == null;
        if (knowsNeither && kind != HOST_TO_HOST && kind != DEFAULT) {
            throw notDevices(kind == TO_HOST ? from.address : to.address);
        }
        if (kind < DEFAULT && call.gpu.settings.checks()) {
            checkDirection(copy.to(), (kind & TO_DEVICE) != 0, "destination");
            checkDirection(copy.from(), (kind & TO_HOST) != 0, "source");
        }
        return copy;
    }

    /** HIP leaves a copy undefined if its kind contradicts its pointers, though AMD's runtime carries it out. */
    private void checkDirection(Side side, boolean saidToBeDevices, String role) {
        if (saidToBeDevices ? call.gpu.blocks.find(side.address()) == null : side.isOnDevice()) {
            String message = "the kind of this " + call.name + " says that its " + role + " is on the "
                    + (saidToBeDevices ? "device, but it is pageable memory" : "host, but it is device memory");
            call.gpu.reporter.report("bad-copy", message, Reporter.Party.of(call.origin), null, "");
        }
    }

    private Refusal notDevices(long address) {
        return call.gpu.reporter.misuse(
                "bad-copy",
                call.origin,
                call.name + " needs the device's memory, and address 0x" + Long.toHexString(address)
                        + " is in nothing that HIP has allocated");
    }

    /** The address of bytes within a variable. */
    long inSymbol(long symbol, long offset, long bytes) {
        Block block = call.gpu.modules.variable(symbol, call.origin);
        if (offset < 0 || !block.contains(block.address + offset, bytes)) {
            throw call.gpu.reporter.misuse(
                    "bad-copy",
                    call.origin,
                    call.name + " is given " + Long.toUnsignedString(bytes) + " bytes at offset "
                            + Long.toUnsignedString(offset) + " of a variable of " + block.size + " bytes");
        }
        return block.address + offset;
    }

    /** From the arguments at an index on: symbol, source, bytes, offset and kind. */
    Operation toSymbol(int index) {
        int kind = call.integer(index + 4);
        Status.INVALID_MEMCPY_DIRECTION.unless(kind != HOST_TO_HOST && kind != TO_HOST);
        long bytes = call.word(index + 2);
        return copy(inSymbol(call.word(index), call.word(index + 3), bytes), call.word(index + 1), bytes, kind);
    }

    /** Likewise: destination, symbol, bytes, offset and kind. */
    Operation fromSymbol(int index) {
        int kind = call.integer(index + 4);
        Status.INVALID_MEMCPY_DIRECTION.unless(kind != HOST_TO_HOST && kind != TO_DEVICE);
        long bytes = call.word(index + 2);
        return copy(call.word(index), inSymbol(call.word(index + 1), call.word(index + 3), bytes), bytes, kind);
    }

    /** From a hipMemcpy3DParms: two of an array, a position and a hipPitchedPtr; then the extent and the kind. */
    Operation copy3D(long parameters) {
        long[] words = call.memory.getLongs(parameters, PARAMETERS_SIZE / 8);
        // No array can have been made.
        Status.INVALID_VALUE.unless(words[0] == 0 && words[8] == 0);
        Extent extent = new Extent(words[16], words[17], words[18]);
        return copy(pitched(words, 9), pitched(words, 1), extent, (int) words[19]);
    }

    private static Rows pitched(long[] words, int at) {
        return Rows.within(words[at + 3], words[at + 4], words[at + 6], words[at], words[at + 1], words[at + 2]);
    }

    /** From a hip_Memcpy2D: two of x, y, a type, three pointers and a pitch; then the width and the height. */
    Operation driverCopy2D(long parameters) {
        long[] words = call.memory.getLongs(parameters, 16);
        Rows[] sides = new Rows[2];
        for (int side = 0, at = 0; side < 2; side++, at += 7) {
            long pitch = words[at + 6] != 0 ? words[at + 6] : words[14];
            sides[side] = Rows.within(typed(words, at + 2), pitch, 0, words[at], words[at + 1], 0);
        }
        return copy(sides[1], sides[0], new Extent(words[14], words[15], 1), DEFAULT);
    }

    /** From a HIP_MEMCPY3D: two of x, y, z, a level, a type, three pointers, a pitch and a height; then the extent. */
    Operation driverCopy3D(long parameters) {
        long[] words = call.version() >= 6 ? call.memory.getLongs(parameters, 23) : widened(parameters);
        Rows[] sides = new Rows[2];
        for (int side = 0, at = 0; side < 2; side++, at += 10) {
            long pitch = words[at + 8] != 0 ? words[at + 8] : words[20];
            long height = words[at + 9] != 0 ? words[at + 9] : words[21];
            sides[side] = Rows.within(typed(words, at + 4), pitch, height, words[at], words[at + 1], words[at + 2]);
        }
        return copy(sides[1], sides[0], new Extent(words[20], words[21], words[22]), DEFAULT);
    }

    /** In HIP 5 only that structure's pointers have 64 bits. */
    private long[] widened(long parameters) {
        ByteBuffer bytes = call.memory.read(parameters, 124);
        long[] words = new long[23];
        for (int i = 0; i < words.length; i++) {
            boolean isPointer = i % 10 >= 5 && i % 10 <= 7;
            words[i] = isPointer
                    ? bytes.position((bytes.position() + 7) & -8).getLong()
                    : Integer.toUnsignedLong(bytes.getInt());
        }
        return words;
    }

    /** A hipMemoryType, and the host's or the device's pointer after it. */
    private long typed(long[] words, int at) {
        return words[(int) words[at] == (call.version() < 6 ? 0 : 1) ? at + 1 : at + 2];
    }

    /** The extent's width counts elements. */
    Operation fill(Rows to, long value, int elementSize, Extent elements) {
        if (elements.isEmpty()) {
            return Operation.MARKER;
        }
        long width = elements.width() >>> 56 != 0 ? -1 : elements.width() * elementSize;
        Extent extent = new Extent(width, elements.height(), elements.depth());
        Side side = side(to, extent, "writes");
        if (side.isPageable()) {
            throw notDevices(to.address);
        }
        return new Fill(side, value, elementSize, extent);
    }
}
