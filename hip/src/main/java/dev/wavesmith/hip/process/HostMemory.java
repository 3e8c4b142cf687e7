package dev.wavesmith.hip.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;

/** Another process's memory. A wild address gives {@link BadAddress}, and harms neither process. */
public final class HostMemory {
    private static final int PAGE = 4096;
    private static final int CHUNK = 1 << 18;
    private static final int LONGEST_TEXT = 1 << 20;

    private final FileChannel file;

    HostMemory(FileChannel file) {
        this.file = file;
    }

    /** Fills what remains of a buffer. */
    public void read(long address, ByteBuffer into) {
        transfer(address, into, false);
    }

    /** Takes what remains of a buffer. */
    public void write(long address, ByteBuffer from) {
        transfer(address, from, true);
    }

    private void transfer(long address, ByteBuffer bytes, boolean writes) {
        long at = address;
        try {
            while (bytes.hasRemaining()) {
                // The JDK stages a heap buffer in a direct one of the same size, which it keeps.
                ByteBuffer part = bytes.slice(bytes.position(), Math.min(CHUNK, bytes.remaining()));
                int done = at <= 0 ? 0 : writes ? file.write(part, at) : file.read(part, at);
                if (done <= 0) {
                    throw new BadAddress(at);
                }
                bytes.position(bytes.position() + done);
                at += done;
            }
        } catch (IOException unmapped) {
            throw new BadAddress(at);
        }
    }

    /** A little-endian buffer of zeros, as for a structure. */
    public static ByteBuffer structure(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    public ByteBuffer read(long address, int size) {
        ByteBuffer bytes = structure(size);
        read(address, bytes);
        return bytes.clear();
    }

    public byte[] getBytes(long address, int size) {
        byte[] bytes = new byte[size];
        read(address, ByteBuffer.wrap(bytes));
        return bytes;
    }

    public long getLong(long address) {
        return read(address, 8).getLong();
    }

    public int getInt(long address) {
        return read(address, 4).getInt();
    }

    public long[] getLongs(long address, long count) {
        if (count < 0 || count > 1 << 24) {
            throw new BadAddress(address + 8 * count);
        }
        long[] words = new long[(int) count];
        read(address, 8 * words.length).asLongBuffer().get(words);
        return words;
    }

    public void putLong(long address, long value) {
        write(address, structure(8).putLong(0, value));
    }

    public void putInt(long address, long value) {
        write(address, structure(4).putInt(0, (int) value));
    }

    /** A C string. It is read page by page, as the next page may not be there. */
    public String getText(long address) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        while (text.size() < LONGEST_TEXT) {
            long at = address + text.size();
            byte[] page = getBytes(at, PAGE - (int) (at & (PAGE - 1)));
            for (int i = 0; i < page.length; i++) {
                if (page[i] == 0) {
                    text.write(page, 0, i);
                    return text.toString(StandardCharsets.UTF_8);
                }
            }
            text.writeBytes(page);
        }
        throw new BadAddress(address + LONGEST_TEXT);
    }

    /** Writes a C string, cut to fit in this many bytes. */
    public void putText(long address, String text, int room) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(bytes.length, room - 1);
        write(address, ByteBuffer.allocate(length + 1).put(0, bytes, 0, length));
    }
}
