package dev.wavesmith.emulator.host;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The arguments of HIP's printf: each takes 8 bytes, and a string lies in place, padded to a multiple of 8. */
record HipArguments(ByteBuffer bytes) implements PrintfFormat.Arguments {
    @Override
    public ByteBuffer next(boolean isString) {
        int size = isString ? (PrintfFormat.string(bytes).length() + 8) & -8 : 8;
        ByteBuffer argument = bytes.slice(bytes.position(), size).order(ByteOrder.LITTLE_ENDIAN);
        bytes.position(bytes.position() + size);
        return argument;
    }

    /** For a message that starts with its format. */
    String format() {
        return PrintfFormat.apply(PrintfFormat.string(next(true)), this);
    }
}
