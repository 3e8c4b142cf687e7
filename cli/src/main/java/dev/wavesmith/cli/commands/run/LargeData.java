package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a buffer that no array can hold: one value over and over, or a raw file.
 *
 * @param type null for a file that has none
 */
record LargeData(
        long size,
        @Nullable ElementType type,
        long value,
        @Nullable Path file) {
    private static final int CHUNK = 1 << 20;

    /** Null if they fit in a {@link Data}, or are of a form that only it has. */
    static @Nullable LargeData parse(String text, boolean isZeros, Context context) {
        String[] words = text.split(":", -1);
        ElementType type = words.length > 1 ? ElementType.find(words[0]) : null;
        if (type != null && (isZeros || (words.length == 4 && words[1].equals("fill")))) {
            double size = Data.count(Data.shape(words[isZeros ? 1 : 2])) * type.size;
            return size > Data.LARGEST
                    ? new LargeData((long) size, type, isZeros ? 0 : type.parse(words[3]), null)
                    : null;
        }
        String name = type == null ? text : text.substring(words[0].length() + 1);
        boolean isRawFile = !isZeros
                && !name.contains(":")
                && !name.contains(",")
                && !name.equals("-")
                && !name.matches("(?i).*\\.np[yz]");
        Path file = isRawFile && !name.isEmpty() ? context.path(name) : null;
        long size = file == null ? 0 : file.toFile().length();
        return size > Data.LARGEST ? new LargeData(size, type, 0, file) : null;
    }

    Buffer allocate(Device device, String name) {
        Buffer buffer = device.allocate(name, size);
        if (file != null) {
            read(file, buffer);
        } else if (type != null && value != 0) {
            byte[] pattern = new byte[type.size];
            type.put(pattern, 0, value);
            buffer.fill(pattern);
        }
        return buffer;
    }

    private void read(Path path, Buffer buffer) {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK);
        try (FileChannel channel = FileChannel.open(path)) {
            for (long done = 0; done < size; done += chunk.limit()) {
                if (channel.read(chunk.clear().limit((int) Math.min(CHUNK, size - done))) < 0) {
                    throw new CommandException(path + " became shorter while it was read");
                }
                if (done == 0 && NumPyFile.isArray(chunk.array())) {
                    throw new CommandException(path + " is a NumPy array of over 2 GiB; write it raw, with tofile");
                }
                buffer.write(done, chunk.flip());
            }
        } catch (IOException failure) {
            throw new CommandException("cannot read " + path + ": " + failure.getMessage());
        }
    }
}
