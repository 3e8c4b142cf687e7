package dev.wavesmith.hip.process;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;

/** Messages of 64-bit words, as the library's protocol.h describes them. It is for one thread at a time. */
public final class Connection {
    private static final int MOST_WORDS = 32;

    private final SocketChannel channel;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(8 * MOST_WORDS).order(ByteOrder.LITTLE_ENDIAN);

    public Connection(SocketChannel channel) {
        this.channel = channel;
    }

    public long[] receive(int count) throws IOException {
        bytes.clear().limit(8 * count);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new IOException("the connection is closed");
            }
        }
        long[] words = new long[count];
        bytes.flip().asLongBuffer().get(words);
        return words;
    }

    public void send(long... words) throws IOException {
        bytes.clear().limit(8 * words.length).asLongBuffer().put(words);
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    public void close() {
        try {
            channel.close();
        } catch (IOException ignored) {
            // Nothing was left to send.
        }
    }
}
