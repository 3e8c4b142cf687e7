package dev.wavesmith.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** Compares with the format's own library, at each size where the form changes. */
class MessagePackTest {
    private static final int[] SIZES = {0, 15, 16, 31, 32, 255, 256, 65535, 65536};

    private final MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();

    private void assertPacked(Metadata tree) {
        byte[] expected = packer.toByteArray();
        packer.clear();
        assertThat(Arrays.mismatch(tree.toMessagePack(), expected)).isEqualTo(-1);
        assertThat(Metadata.fromMessagePack(expected)).isEqualTo(tree);
        assertThatThrownBy(() -> Metadata.fromMessagePack(Arrays.copyOf(expected, expected.length - 1)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void scalars() throws IOException {
        for (int bit = 0; bit < 64; bit++) {
            for (long value : new long[] {1L << bit, (1L << bit) - 1, -1L << bit, (-1L << bit) - 1}) {
                packer.packLong(value);
                assertPacked(new Metadata.Int(value));
            }
        }
        packer.packBigInteger(BigInteger.ONE.shiftLeft(64).subtract(BigInteger.ONE));
        assertPacked(new Metadata.Int(-1, true));
        packer.packFloat(1.5f);
        assertPacked(new Metadata.Real(1.5));
        packer.packDouble(1e300);
        assertPacked(new Metadata.Real(1e300));
        packer.packBoolean(true);
        assertPacked(new Metadata.Flag(true));
        packer.packNil();
        assertPacked(new Metadata.Nil());
    }

    @Test
    void stringsListsAndMaps() throws IOException {
        for (int size : SIZES) {
            packer.packString("x".repeat(size));
            assertPacked(new Metadata.Text("x".repeat(size)));

            List<Metadata> items = new ArrayList<>();
            packer.packArrayHeader(size);
            for (int i = 0; i < size; i++) {
                packer.packInt(i);
                items.add(new Metadata.Int(i));
            }
            assertPacked(new Metadata.Sequence(items));

            Metadata.Mapping mapping = new Metadata.Mapping();
            packer.packMapHeader(size);
            for (int i = 0; i < size; i++) {
                packer.packInt(i).packBoolean(false);
                mapping.put(new Metadata.Int(i), new Metadata.Flag(false));
            }
            assertPacked(mapping);
        }
    }
}
