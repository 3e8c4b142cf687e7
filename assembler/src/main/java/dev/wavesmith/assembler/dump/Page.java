package dev.wavesmith.assembler.dump;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Interruption;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Text on its way to a stream, a block at a time. */
public final class Page {
    private static final int BLOCK = 1 << 16;

    public final ByteSink out = new ByteSink(BLOCK + 1024);

    private final OutputStream stream;

    public Page(OutputStream stream) {
        this.stream = stream;
    }

    void endLine() {
        if (out.put8('\n').size() >= BLOCK) {
            flush();
        }
    }

    /** Appends text and then spaces, up to a width. */
    ByteSink padded(String text, int width) {
        return out.text(text).fill(Math.max(0, width - text.length()), ' ');
    }

    /** Appends a byte as a character if it prints as one. */
    void character(byte value) {
        out.put8(value >= ' ' && value < 0x7f ? value : '.');
    }

    public void flush() {
        Interruption.check();
        try {
            out.writeTo(stream);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        out.truncate(0);
    }
}
