package dev.wavesmith.codeobject.metadata;

import dev.wavesmith.codeobject.Metadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** Converts between metadata trees and MessagePack. */
public final class MessagePackCodec {
    /** Real metadata nests five deep; the limit keeps a crafted file from exhausting the stack. */
    static final int DEEPEST_NESTING = 100;

    private static final int BUFFER_SIZE = 2048;

    private MessagePackCodec() {}

    public static byte[] encode(Metadata root) {
        try (MessageBufferPacker packer =
                new MessagePack.PackerConfig().withBufferSize(BUFFER_SIZE).newBufferPacker()) {
            pack(root, packer);
            return packer.toByteArray();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public static Metadata decode(byte[] bytes) {
        try (MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(bytes)) {
            return unpack(unpacker, bytes.length, 0);
        } catch (IOException | MessagePackException malformed) {
            throw new IllegalArgumentException("it is not valid MessagePack", malformed);
        }
    }

    private static void pack(Metadata node, MessagePacker packer) throws IOException {
        if (node instanceof Metadata.Text text) {
            byte[] bytes = text.value().getBytes(StandardCharsets.UTF_8);
            packer.packRawStringHeader(bytes.length).writePayload(bytes);
        } else if (node instanceof Metadata.Int number) {
            if (number.unsigned() && number.value() < 0) {
                packer.packBigInteger(new BigInteger(Long.toUnsignedString(number.value())));
            } else {
                packer.packLong(number.value());
            }
        } else if (node instanceof Metadata.Mapping mapping) {
            packer.packMapHeader(mapping.entries().size());
            for (Map.Entry<Metadata, Metadata> entry : mapping.entries().entrySet()) {
                pack(entry.getKey(), packer);
                pack(entry.getValue(), packer);
            }
        } else if (node instanceof Metadata.Sequence sequence) {
            packer.packArrayHeader(sequence.items().size());
            for (Metadata item : sequence.items()) {
                pack(item, packer);
            }
        } else if (node instanceof Metadata.Flag flag) {
            packer.packBoolean(flag.value());
        } else if (node instanceof Metadata.Real real) {
            // LLVM narrows every number within the range of normal floats, exact or not.
            double magnitude = Math.abs(real.value());
            if (magnitude >= Float.MIN_NORMAL && magnitude <= Float.MAX_VALUE) {
                packer.packFloat((float) real.value());
            } else {
                packer.packDouble(real.value());
            }
        } else {
            packer.packNil();
        }
    }

    private static Metadata unpack(MessageUnpacker unpacker, int total, int depth) throws IOException {
        if (depth > DEEPEST_NESTING) {
            throw new IllegalArgumentException("it nests more than " + DEEPEST_NESTING + " deep");
        }
        MessageFormat format = unpacker.getNextFormat();
        switch (format.getValueType()) {
            case NIL -> {
                unpacker.unpackNil();
                return new Metadata.Nil();
            }
            case BOOLEAN -> {
                return new Metadata.Flag(unpacker.unpackBoolean());
            }
            case INTEGER -> {
                return format == MessageFormat.UINT64
                        ? new Metadata.Int(unpacker.unpackBigInteger().longValue(), true)
                        : new Metadata.Int(unpacker.unpackLong());
            }
            case FLOAT -> {
                return new Metadata.Real(unpacker.unpackDouble());
            }
            case STRING, BINARY -> {
                int length = unpacker.unpackRawStringHeader();
                if (length > total - unpacker.getTotalReadBytes()) {
                    throw new IllegalArgumentException("a string runs past its end");
                }
                return new Metadata.Text(new String(unpacker.readPayload(length), StandardCharsets.UTF_8));
            }
            case ARRAY -> {
                List<Metadata> items = new ArrayList<>();
                for (int left = unpacker.unpackArrayHeader(); left > 0; left--) {
                    items.add(unpack(unpacker, total, depth + 1));
                }
                return new Metadata.Sequence(items);
            }
            case MAP -> {
                Metadata.Mapping mapping = new Metadata.Mapping();
                for (int left = unpacker.unpackMapHeader(); left > 0; left--) {
                    mapping.put(unpack(unpacker, total, depth + 1), unpack(unpacker, total, depth + 1));
                }
                return mapping;
            }
            default -> throw new IllegalArgumentException("it holds a MessagePack extension");
        }
    }
}
