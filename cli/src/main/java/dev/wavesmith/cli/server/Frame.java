package dev.wavesmith.cli.server;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One message on a server's socket: a kind, a big-endian length of four bytes, and a payload. */
record Frame(byte kind, byte[] payload) {
    // To the server.

    /** Strings: the stamp of the jar and the JVM, the folder, the number of words, the words, and the environment. */
    static final byte REQUEST = 'Q';

    /** A piece of standard input; empty at its end. */
    static final byte INPUT = 'I';

    /** A program's exit status, in one byte. */
    static final byte PROGRAM_ENDED = 'E';

    /** Why a program could not be started. */
    static final byte PROGRAM_FAILED = 'F';

    /** Each is answered by one {@link #OUTPUT}, which describes the server. */
    static final byte STATUS = 'S';

    static final byte STOP = 'T';

    // From the server. If it closes the socket before EXIT, the client runs the command without it.

    static final byte ACCEPTED = 'a';

    /** The stamp differs, and this server has made way for another. */
    static final byte OUTDATED = 'o';

    static final byte OUTPUT = '1';
    static final byte ERROR = '2';
    static final byte WANT_INPUT = 'i';

    /** Strings: the parts of a {@code Program}, its words last. */
    static final byte RUN = 'r';

    /** The same, for a program that takes the client's place. */
    static final byte BECOME = 'b';

    /** The command's exit status, in one byte. */
    static final byte EXIT = 'x';

    private static final int HEADER_SIZE = 5;
    private static final int LARGEST_PAYLOAD = 1 << 24;

    Frame(byte kind) {
        this(kind, new byte[0]);
    }

    /** A frame of strings, each ended by a zero byte. */
    static Frame of(byte kind, List<String> strings) {
        return new Frame(kind, (String.join("\0", strings) + "\0").getBytes(StandardCharsets.UTF_8));
    }

    /** Bytes that are not UTF-8 become U+FFFD, as they do in a JVM's own arguments. */
    List<String> strings() {
        List<String> pieces = List.of(text().split("\0", -1));
        return pieces.subList(0, pieces.size() - 1);
    }

    String text() {
        return new String(payload, StandardCharsets.UTF_8);
    }

    static Frame read(SocketChannel channel) throws IOException {
        ByteBuffer header = fill(channel, HEADER_SIZE);
        int length = header.getInt(1);
        if (length < 0 || length > LARGEST_PAYLOAD) {
            throw new IOException("a frame is too long");
        }
        return new Frame(header.get(0), fill(channel, length).array());
    }

    private static ByteBuffer fill(SocketChannel channel, int size) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(size);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException("the other side has gone");
            }
        }
        return buffer;
    }

    void write(SocketChannel channel) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(HEADER_SIZE + payload.length);
        buffer.put(kind).putInt(payload.length).put(payload).flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
    }
}
