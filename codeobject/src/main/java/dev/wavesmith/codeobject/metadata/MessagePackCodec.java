package dev.wavesmith.codeobject.metadata;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Metadata;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Converts between metadata trees and MessagePack. The format's own library is not used because its {@code
 * sun.misc.Unsafe} makes Java 24 and later print a warning in the program that uses Wavesmith.
 */
public final class MessagePackCodec {
    /** Real metadata nests five deep; the limit keeps a crafted file from exhausting the stack. */
    static final int DEEPEST_NESTING = 100;

    // The first bytes. A short form holds its size, and the wider forms of a kind follow its narrowest.
    private static final int SHORT_MAP = 0x80;
    private static final int SHORT_ARRAY = 0x90;
    private static final int SHORT_STRING = 0xa0;
    private static final int NIL = 0xc0;
    private static final int FALSE = 0xc2;
    private static final int TRUE = 0xc3;
    private static final int BINARY8 = 0xc4;
    private static final int FLOAT32 = 0xca;
    private static final int FLOAT64 = 0xcb;
    private static final int UNSIGNED8 = 0xcc;
    private static final int SIGNED8 = 0xd0;
    private static final int STRING8 = 0xd9;
    private static final int ARRAY16 = 0xdc;
    private static final int MAP16 = 0xde;

    private MessagePackCodec() {}

    public static byte[] encode(Metadata root) {
        ByteSink out = new ByteSink(2048);
        pack(root, out);
        return out.toArray();
    }

    public static Metadata decode(byte[] bytes) {
        try {
            return unpack(ByteBuffer.wrap(bytes), 0);
        } catch (BufferUnderflowException truncated) {
            throw new IllegalArgumentException("it is not valid MessagePack", truncated);
        }
    }

    private static void pack(Metadata node, ByteSink out) {
        if (node instanceof Metadata.Text text) {
            byte[] bytes = text.value().getBytes(StandardCharsets.UTF_8);
            if (bytes.length < 32) {
                out.put8(SHORT_STRING + bytes.length);
            } else {
                packUnsigned(STRING8, bytes.length, out);
            }
            out.put(bytes);
        } else if (node instanceof Metadata.Int number) {
            packInteger(number, out);
        } else if (node instanceof Metadata.Mapping mapping) {
            packCount(SHORT_MAP, MAP16, mapping.entries().size(), out);
            for (Map.Entry<Metadata, Metadata> entry : mapping.entries().entrySet()) {
                pack(entry.getKey(), out);
                pack(entry.getValue(), out);
            }
        } else if (node instanceof Metadata.Sequence sequence) {
            packCount(SHORT_ARRAY, ARRAY16, sequence.items().size(), out);
            for (Metadata item : sequence.items()) {
                pack(item, out);
            }
        } else if (node instanceof Metadata.Flag flag) {
            out.put8(flag.value() ? TRUE : FALSE);
        } else if (node instanceof Metadata.Real real) {
            // LLVM narrows every number within the range of normal floats, exact or not.
            double magnitude = Math.abs(real.value());
            if (magnitude >= Float.MIN_NORMAL && magnitude <= Float.MAX_VALUE) {
                put(FLOAT32, Float.floatToRawIntBits((float) real.value()), 4, out);
            } else {
                put(FLOAT64, Double.doubleToRawLongBits(real.value()), 8, out);
            }
        } else {
            out.put8(NIL);
        }
    }

    private static void packInteger(Metadata.Int number, ByteSink out) {
        long value = number.value();
        if (value >= (number.unsigned() ? 0 : -32) && value < 128) {
            out.put8((int) value);
        } else if (value >= 0 || number.unsigned()) {
            packUnsigned(UNSIGNED8, value, out);
        } else {
            int form = value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
            put(SIGNED8 + form, value, 1 << form, out);
        }
    }

    private static void packUnsigned(int narrowest, long value, ByteSink out) {
        int form = value >>> 8 == 0 ? 0 : value >>> 16 == 0 ? 1 : value >>> 32 == 0 ? 2 : 3;
        put(narrowest + form, value, 1 << form, out);
    }

    private static void packCount(int shortForm, int narrowest, int count, ByteSink out) {
        if (count < 16) {
            out.put8(shortForm + count);
        } else {
            int form = count >>> 16 == 0 ? 0 : 1;
            put(narrowest + form, count, 2 << form, out);
        }
    }

    private static void put(int first, long value, int size, ByteSink out) {
        out.put8(first);
        for (int shift = 8 * size - 8; shift >= 0; shift -= 8) {
            out.put8((int) (value >> shift));
        }
    }

    private static Metadata unpack(ByteBuffer in, int depth) {
        if (depth > DEEPEST_NESTING) {
            throw new IllegalArgumentException("it nests more than " + DEEPEST_NESTING + " deep");
        }
        int first = in.get() & 0xff;
        if ((byte) first >= -32) {
            return new Metadata.Int((byte) first);
        }
        if (first < NIL) {
            return first < SHORT_ARRAY
                    ? mapping(in, first - SHORT_MAP, depth)
                    : first < SHORT_STRING ? sequence(in, first - SHORT_ARRAY, depth) : text(in, first - SHORT_STRING);
        }
        return switch (first) {
            case NIL -> new Metadata.Nil();
            case FALSE, TRUE -> new Metadata.Flag(first == TRUE);
            case FLOAT32 -> new Metadata.Real(in.getFloat());
            case FLOAT64 -> new Metadata.Real(in.getDouble());
            case UNSIGNED8, UNSIGNED8 + 1, UNSIGNED8 + 2, UNSIGNED8 + 3 ->
                new Metadata.Int(unsigned(in, 1 << first - UNSIGNED8), true);
            case SIGNED8 -> new Metadata.Int(in.get());
            case SIGNED8 + 1 -> new Metadata.Int(in.getShort());
            case SIGNED8 + 2 -> new Metadata.Int(in.getInt());
            case SIGNED8 + 3 -> new Metadata.Int(in.getLong());
            case BINARY8, BINARY8 + 1, BINARY8 + 2 -> text(in, unsigned(in, 1 << first - BINARY8));
            case STRING8, STRING8 + 1, STRING8 + 2 -> text(in, unsigned(in, 1 << first - STRING8));
            case ARRAY16, ARRAY16 + 1 -> sequence(in, unsigned(in, 2 << first - ARRAY16), depth);
            case MAP16, MAP16 + 1 -> mapping(in, unsigned(in, 2 << first - MAP16), depth);
            case NIL + 1 -> throw new IllegalArgumentException("it is not valid MessagePack");
            default -> throw new IllegalArgumentException("it holds a MessagePack extension");
        };
    }

    private static long unsigned(ByteBuffer in, int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | in.get() & 0xff;
        }
        return value;
    }

    private static Metadata text(ByteBuffer in, long length) {
        if (length > in.remaining()) {
            throw new IllegalArgumentException("a string runs past its end");
        }
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return new Metadata.Text(new String(bytes, StandardCharsets.UTF_8));
    }

    private static Metadata sequence(ByteBuffer in, long count, int depth) {
        List<Metadata> items = new ArrayList<>();
        for (long left = count; left > 0; left--) {
            items.add(unpack(in, depth + 1));
        }
        return new Metadata.Sequence(items);
    }

    private static Metadata mapping(ByteBuffer in, long count, int depth) {
        Metadata.Mapping mapping = new Metadata.Mapping();
        for (long left = count; left > 0; left--) {
            mapping.put(unpack(in, depth + 1), unpack(in, depth + 1));
        }
        return mapping;
    }
}
