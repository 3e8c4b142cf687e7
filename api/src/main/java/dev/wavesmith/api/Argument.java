package dev.wavesmith.api;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.emulator.KernelArgument;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A kernel argument that no Java type stands for. {@link GpuEmulator} lists the others. */
public final class Argument {
    private final KernelArgument argument;

    private Argument(KernelArgument argument) {
        this.argument = argument;
    }

    /** Passes a struct or a vector by value, as the little-endian bytes of a primitive array or an NIO buffer. */
    public static Argument byValue(Object contents) {
        return new Argument(new KernelArgument.ByValue(HostMemory.of(contents).read()));
    }

    /** Gives each workgroup this much LDS, for an OpenCL {@code local} pointer. */
    public static Argument local(int bytes) {
        KernelLaunch.requireAtLeast(0, bytes);
        return new Argument(new KernelArgument.Local(bytes));
    }

    /** What is passed for an {@code Argument} or a boxed primitive; null for anything else. */
    static @Nullable KernelArgument ofValue(Object value) {
        if (value instanceof Argument wrapped) {
            return wrapped.argument;
        } else if (value instanceof Integer number) {
            return bytes(number, Integer.BYTES);
        } else if (value instanceof Long number) {
            return bytes(number, Long.BYTES);
        } else if (value instanceof Float number) {
            return bytes(Float.floatToRawIntBits(number), Float.BYTES);
        } else if (value instanceof Double number) {
            return bytes(Double.doubleToRawLongBits(number), Double.BYTES);
        } else if (value instanceof Short number) {
            return bytes(number, Short.BYTES);
        } else if (value instanceof Byte number) {
            return bytes(number, Byte.BYTES);
        }
        return value instanceof Boolean flag ? bytes(flag ? 1 : 0, Byte.BYTES) : null;
    }

    private static KernelArgument bytes(long bits, int size) {
        return new KernelArgument.ByValue(
                Arrays.copyOf(new ByteSink(Long.BYTES).put64(bits).array(), size));
    }
}
