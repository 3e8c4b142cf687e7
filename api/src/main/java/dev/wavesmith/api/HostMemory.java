package dev.wavesmith.api;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** A primitive array, or what remains of an NIO buffer, seen as little-endian bytes. No buffer's position moves. */
final class HostMemory {
    private final Buffer elements;
    private final int elementBytes;
    private final Class<?> element;

    private HostMemory(Buffer elements, int elementBytes, Class<?> element) {
        this.element = element;
        this.elements = elements;
        this.elementBytes = elementBytes;
    }

    static HostMemory of(Object memory) {
        HostMemory known = orNull(memory);
        if (known == null) {
            throw new IllegalArgumentException("a " + memory.getClass().getTypeName() + " cannot be passed to the GPU");
        }
        return known;
    }

    static @Nullable HostMemory orNull(Object memory) {
        if (memory instanceof byte[] array) {
            return new HostMemory(ByteBuffer.wrap(array), Byte.BYTES, byte.class);
        } else if (memory instanceof ByteBuffer buffer) {
            return new HostMemory(buffer.slice(), Byte.BYTES, byte.class);
        } else if (memory instanceof short[] array) {
            return new HostMemory(ShortBuffer.wrap(array), Short.BYTES, short.class);
        } else if (memory instanceof ShortBuffer buffer) {
            return new HostMemory(buffer.slice(), Short.BYTES, short.class);
        } else if (memory instanceof int[] array) {
            return new HostMemory(IntBuffer.wrap(array), Integer.BYTES, int.class);
        } else if (memory instanceof IntBuffer buffer) {
            return new HostMemory(buffer.slice(), Integer.BYTES, int.class);
        } else if (memory instanceof long[] array) {
            return new HostMemory(LongBuffer.wrap(array), Long.BYTES, long.class);
        } else if (memory instanceof LongBuffer buffer) {
            return new HostMemory(buffer.slice(), Long.BYTES, long.class);
        } else if (memory instanceof float[] array) {
            return new HostMemory(FloatBuffer.wrap(array), Float.BYTES, float.class);
        } else if (memory instanceof FloatBuffer buffer) {
            return new HostMemory(buffer.slice(), Float.BYTES, float.class);
        } else if (memory instanceof double[] array) {
            return new HostMemory(DoubleBuffer.wrap(array), Double.BYTES, double.class);
        } else if (memory instanceof DoubleBuffer buffer) {
            return new HostMemory(buffer.slice(), Double.BYTES, double.class);
        }
        return null;
    }

    String elementName() {
        return element.getName();
    }

    int size() {
        long size = (long) elements.capacity() * elementBytes;
        if (size > GpuEmulator.LARGEST_BUFFER) {
            throw new IllegalArgumentException(size + " bytes are too many for one buffer");
        }
        return (int) size;
    }

    boolean isReadOnly() {
        return elements.isReadOnly();
    }

    byte[] read() {
        ByteBuffer bytes = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
        copy(elements, view(bytes));
        return bytes.array();
    }

    /** Fills this from the first bytes. */
    void write(byte[] contents) {
        copy(view(ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN)), elements);
    }

    private Buffer view(ByteBuffer bytes) {
        if (elements instanceof ShortBuffer) {
            return bytes.asShortBuffer();
        } else if (elements instanceof IntBuffer) {
            return bytes.asIntBuffer();
        } else if (elements instanceof LongBuffer) {
            return bytes.asLongBuffer();
        } else if (elements instanceof FloatBuffer) {
            return bytes.asFloatBuffer();
        } else if (elements instanceof DoubleBuffer) {
            return bytes.asDoubleBuffer();
        }
        return bytes;
    }

    private void copy(Buffer from, Buffer to) {
        int count = elements.capacity();
        if (to instanceof ByteBuffer target) {
            target.put(0, (ByteBuffer) from, 0, count);
        } else if (to instanceof ShortBuffer target) {
            target.put(0, (ShortBuffer) from, 0, count);
        } else if (to instanceof IntBuffer target) {
            target.put(0, (IntBuffer) from, 0, count);
        } else if (to instanceof LongBuffer target) {
            target.put(0, (LongBuffer) from, 0, count);
        } else if (to instanceof FloatBuffer target) {
            target.put(0, (FloatBuffer) from, 0, count);
        } else if (to instanceof DoubleBuffer target) {
            target.put(0, (DoubleBuffer) from, 0, count);
        }
    }
}
