package dev.wavesmith.cli.commands.exec;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The caller's standard input, which the program shares. The supervisor reads a line of it only when asked. */
final class TypedLines extends InputStream {
    /** What the supervisor sends at the end of the input. */
    static final int END = 4;

    private final BlockingQueue<Integer> received = new LinkedBlockingQueue<>();
    private boolean inLine;
    private boolean ended;

    void receive(int value) {
        received.add(value);
    }

    @Override
    public int read() throws IOException {
        if (ended) {
            return -1;
        }
        if (!inLine && received.isEmpty()) {
            new FileOutputStream(FileDescriptor.in).write('?');
        }
        try {
            int value = received.take();
            inLine = value != '\n';
            ended = value == END;
            return ended ? -1 : value;
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** One byte at a time, so that a buffer does not ask for the next line. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return super.read(into, offset, Math.min(length, 1));
    }
}
