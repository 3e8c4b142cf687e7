package dev.wavesmith.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An array of {@code i8}, written {@code c"..."}. */
public final class BytesConstant extends Constant {
    private final byte[] bytes;

    public BytesConstant(IrType type, byte[] bytes) {
        super(type);
        this.bytes = bytes;
    }

    /** The contents, not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public Constant element(int index) {
        return IntConstant.of(IrType.I8, bytes[index]);
    }

    @Override
    public boolean isZero() {
        for (byte value : bytes) {
            if (value != 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BytesConstant that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
