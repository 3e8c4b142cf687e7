package dev.wavesmith.emulator.host;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Region;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The buffer of OpenCL's printf and of HIP's buffered kind. It starts with the bytes used and its size; the device
 * library appends records, and the formats are in the code object's metadata.
 */
final class PrintfBuffer {
    private static final int SIZE = 4 << 20;
    private static final int HEADER = 8;
    private static final String HIP_PREFIX = "0:0:";
    private static final int HIP_FORMAT_IS_HASHED = 2;

    final Allocation allocation;

    private final CodeObject object;

    private final List<String> formats = new ArrayList<>();

    PrintfBuffer(Memory memory, CodeObject object) {
        this.object = object;
        this.allocation = memory.add(
                "the printf buffer",
                Memory.Placement.RUNTIME,
                SIZE,
                0,
                (offset, length) ->
                        ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN).putInt(4, SIZE - HEADER));
    }

    private void readFormats() {
        formats.clear();
        for (Metadata tree : object.metadata()) {
            for (Metadata item :
                    tree instanceof Metadata.Mapping root ? root.list("amdhsa.printf") : List.<Metadata>of()) {
                if (item instanceof Metadata.Text text) {
                    formats.add(new String(text.value().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
                }
            }
        }
    }

    String text() {
        if (!allocation.isTouched()) {
            return "";
        }
        readFormats();
        Region region = allocation.region(0);
        int used = Math.max(0, Math.min(Bytes.getInt(region.data, 0), SIZE - HEADER));
        ByteBuffer records = ByteBuffer.wrap(region.data, HEADER, used).order(ByteOrder.LITTLE_ENDIAN);
        boolean isHip = !formats.isEmpty() && formats.get(0).startsWith(HIP_PREFIX);
        StringBuilder text = new StringBuilder();
        try {
            while (records.hasRemaining()) {
                text.append(isHip ? hipRecord(records) : openClRecord(records));
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException unfinished) {
            // A fault can stop a work-item between reserving its record and filling it.
            text.append("[the rest of the printf buffer cannot be read]\n");
        }
        return text.toString();
    }

    /** A dword with the record's size and flags, then the format or its hash, then the arguments. */
    private String hipRecord(ByteBuffer records) {
        int control = records.getInt();
        ByteBuffer record = take(records, (control >>> 2) - 4);
        if ((control & HIP_FORMAT_IS_HASHED) == 0) {
            return new HipArguments(record).format();
        }
        return PrintfFormat.apply(
                formatAfter(HIP_PREFIX + Long.toHexString(record.getLong()) + ","), new HipArguments(record));
    }

    /** An id, then the arguments. The metadata reads {@code ID:COUNT:SIZE:...:FORMAT}. */
    private String openClRecord(ByteBuffer records) {
        String description = formatAfter(records.getInt() + ":");
        int count = Integer.parseInt(description.substring(0, description.indexOf(':')));
        String[] fields = description.split(":", count + 2);
        List<ByteBuffer> arguments = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            arguments.add(take(records, Integer.parseInt(fields[i])));
        }
        return PrintfFormat.apply(unescape(fields[count + 1]), isString -> arguments.remove(0));
    }

    private static String unescape(String format) {
        String text = format.replace("\\72", ":");
        for (int i = 0; i < "abfnrv".length(); i++) {
            text = text.replace("\\" + "abfnrv".charAt(i), String.valueOf("\007\b\f\n\r\013".charAt(i)));
        }
        return text;
    }

    private String formatAfter(String prefix) {
        for (String format : formats) {
            if (format.startsWith(prefix)) {
                return format.substring(prefix.length());
            }
        }
        throw new IllegalArgumentException("no format " + prefix);
    }

    private static ByteBuffer take(ByteBuffer from, int size) {
        ByteBuffer part = from.slice(from.position(), size).order(ByteOrder.LITTLE_ENDIAN);
        from.position(from.position() + size);
        return part;
    }
}
