package dev.wavesmith.cli.frame;

import dev.wavesmith.base.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Standard output or standard error. Unlike a {@code PrintStream}, it stops the command when a write fails. */
public final class Output extends OutputStream {
    /** Thrown when the reader of a pipe has gone, which ends a command without a message. */
    public static final class ClosedException extends RuntimeException {
        ClosedException() {
            super(null, null, false, false);
        }
    }

    /** The JDK copies each write to native memory, so a huge one goes in pieces. */
    static final int LARGEST_WRITE = 1 << 18;

    private final OutputStream stream;
    private final String name;

    /** Once set, nothing is flushed again, so that the failure can still be reported on the other stream. */
    private boolean failed;

    Output(OutputStream stream, String name) {
        this.stream = stream;
        this.name = name;
    }

    public void print(String text) {
        write(text.getBytes(StandardCharsets.UTF_8));
    }

    public void println(String line) {
        print(line + "\n");
    }

    public void write(ByteSink bytes) {
        write(bytes.array(), 0, bytes.size());
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            writeInPieces(stream, bytes, offset, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void flush() {
        if (failed) {
            return;
        }
        try {
            stream.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    static void writeInPieces(OutputStream stream, byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += Math.min(LARGEST_WRITE, length - done)) {
            stream.write(bytes, offset + done, Math.min(LARGEST_WRITE, length - done));
        }
    }

    /** Java has no exception of its own for this, on any system. */
    static boolean isClosedPipe(IOException cause) {
        return FileAccess.reason(cause).contains("pipe");
    }

    private RuntimeException failure(IOException cause) {
        failed = true;
        return isClosedPipe(cause)
                ? new ClosedException()
                : new CommandException("cannot write to " + name + ": " + FileAccess.reason(cause));
    }
}
