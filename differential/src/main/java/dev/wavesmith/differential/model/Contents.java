package dev.wavesmith.differential.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of an area, and which of them the IR leaves open. */
public final class Contents {
    final int space;
    private final byte[] bytes;
    /**
     * Null for a byte that is known. A NaN, or a value that does not fill its bytes, can only be loaded as the type
     * that is noted here. Padding, and what was never written, has the void type.
     */
    private final @Nullable Type[] holders;

    Contents(int space, byte[] bytes) {
        this.space = space;
        this.bytes = bytes;
        holders = new Type[bytes.length];
    }

    static Contents unwritten(int space, int size) {
        Contents contents = new Contents(space, new byte[size]);
        Arrays.fill(contents.holders, Type.VOID);
        return contents;
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean isKnown(int offset) {
        return holders[offset] == null;
    }

    int checked(long offset, long length) {
        Undefined.unless(offset >= 0 && length >= 0 && offset <= bytes.length - length, "an access is out of bounds");
        return (int) offset;
    }

    void store(Type type, long offset, long[] value) {
        store(type, checked(offset, type.storedBytes()), value, 0);
    }

    private void store(Type type, int offset, long[] value, int word) {
        if (hasSeparateMembers(type)) {
            Arrays.fill(holders, offset, offset + type.storedBytes(), Type.VOID);
            for (int i = 0; i < type.members().size(); i++) {
                store(type.members().get(i), offset + type.offsetOf(i), value, word + type.firstWordOf(i));
            }
            return;
        }
        boolean isOpen = type.bits() * type.elements() % 8 != 0
                || (type.isFloat() && Double.isNaN(Reals.decode(type, value[word])));
        Arrays.fill(holders, offset, offset + type.storedBytes(), isOpen ? type : null);
        Arrays.fill(bytes, offset, offset + type.storedBytes(), (byte) 0);
        int step = type.bits() % 8 == 0 ? 8 : 1;
        for (int bit = 0; bit < type.bits() * type.elements(); bit += step) {
            int within = bit % type.bits();
            long piece = value[word + bit / type.bits() + within / 64] >>> within & (1 << step) - 1;
            bytes[offset + bit / 8] |= (byte) (piece << bit % 8);
        }
    }

    long[] load(Type type, long offset) {
        long[] value = new long[type.words()];
        load(type, checked(offset, type.storedBytes()), value, 0, true);
        return value;
    }

    private void load(Type type, int offset, long[] value, int word, boolean checks) {
        if (hasSeparateMembers(type)) {
            for (int i = 0; i < type.members().size(); i++) {
                load(type.members().get(i), offset + type.offsetOf(i), value, word + type.firstWordOf(i), checks);
            }
            return;
        }
        boolean fillsBytes = type.bits() * type.elements() % 8 == 0;
        for (int i = offset; checks && i < offset + type.storedBytes(); i++) {
            Undefined.unless(holders[i] == null ? fillsBytes : type.equals(holders[i]), "open bytes are loaded");
        }
        int step = type.bits() % 8 == 0 ? 8 : 1;
        for (int bit = 0; bit < type.bits() * type.elements(); bit += step) {
            int within = bit % type.bits();
            long piece = bytes[offset + bit / 8] >> bit % 8 & (1 << step) - 1;
            value[word + bit / type.bits() + within / 64] |= piece << within;
        }
    }

    private static boolean hasSeparateMembers(Type type) {
        return type.isAggregate() || (type.elements() > 1 && type.bits() % 8 == 0);
    }

    /** The same bits as another type. */
    static long[] reinterpret(Type from, long[] value, Type to) {
        Contents contents = new Contents(Type.PRIVATE, new byte[from.storedBytes()]);
        contents.store(from, 0, value);
        long[] result = new long[to.words()];
        contents.load(to, 0, result, 0, from.isFloat());
        return result;
    }

    void copy(long offset, Contents source, long sourceOffset, long length) {
        int from = source.checked(sourceOffset, length);
        int to = checked(offset, length);
        System.arraycopy(source.bytes, from, bytes, to, (int) length);
        System.arraycopy(source.holders, from, holders, to, (int) length);
    }

    void fill(long offset, long length, byte value) {
        int start = checked(offset, length);
        Arrays.fill(bytes, start, start + (int) length, value);
        Arrays.fill(holders, start, start + (int) length, null);
    }
}
