package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import java.nio.ByteBuffer;

/** Part of a file, read only through checked offsets. */
final class Region {
    private static final int LONGEST_TEXT = 4096;

    private final String file;
    private final ByteBuffer bytes;

    Region(String file, ByteBuffer bytes) {
        this.file = file;
        this.bytes = bytes;
    }

    int size() {
        return bytes.limit();
    }

    Region from(long offset) {
        return new Region(file, slice(offset, size() - offset));
    }

    Region afterZeros() {
        int at = 0;
        while (at < size() && bytes.get(at) == 0) {
            at++;
        }
        return from(at);
    }

    boolean startsWith(String magic) {
        return size() >= magic.length() && text(0, magic.length()).equals(magic);
    }

    ByteBuffer slice(long offset, long length) {
        if (offset < 0 || length < 0 || offset > size() || length > size() - offset) {
            throw error("an offload bundle runs past its end; the file is truncated or corrupt");
        }
        return bytes.slice((int) offset, (int) length);
    }

    /** An unsigned little-endian number. */
    long number(long offset, int length) {
        ByteBuffer digits = slice(offset, length);
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << 8 | digits.get(i) & 0xff;
        }
        return value;
    }

    /** Text that is safe to print: any byte but printable ASCII becomes a question mark. */
    String text(long offset, long length) {
        ByteBuffer characters = slice(offset, length);
        if (length > LONGEST_TEXT) {
            throw error("a name in an offload bundle is longer than " + LONGEST_TEXT + " bytes");
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) {
            byte character = characters.get(i);
            text.append(character >= ' ' && character < 0x7f ? (char) character : '?');
        }
        return text.toString();
    }

    String terminatedText(long offset) {
        int length = 0;
        while (length < LONGEST_TEXT && number(offset + length, 1) != 0) {
            length++;
        }
        return text(offset, length);
    }

    InputException error(String message) {
        return new InputException(Diagnostic.error(file, message));
    }
}
