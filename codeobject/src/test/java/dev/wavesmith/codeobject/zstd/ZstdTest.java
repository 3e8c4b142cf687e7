package dev.wavesmith.codeobject.zstd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.zstd.ZstdCompressor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DataFormatException;
import org.junit.jupiter.api.Test;

/** Expands what an independent compressor made. */
class ZstdTest {
    /** Runs, repeats and skewed noise, in a mix that the seed sets. */
    private static byte[] sample(int seed, int size) {
        Random random = new Random(seed);
        int alphabet = 1 << random.nextInt(9);
        int longest = 2 << random.nextInt(12);
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; ) {
            int distance = at == 0 || random.nextBoolean() ? 0 : 1 + random.nextInt(Math.min(at, 1 << seed % 20));
            for (int end = Math.min(size, at + 1 + random.nextInt(longest)); at < end; at++) {
                bytes[at] = distance > 0 ? bytes[at - distance] : (byte) random.nextInt(1 + random.nextInt(alphabet));
            }
        }
        return bytes;
    }

    private static byte[] compress(byte[] plain) {
        ZstdCompressor compressor = new ZstdCompressor();
        byte[] frame = new byte[compressor.maxCompressedLength(plain.length)];
        return Arrays.copyOf(frame, compressor.compress(plain, 0, plain.length, frame, 0, frame.length));
    }

    @Test
    void expandsFramesOfEverySizeAndSaysWhereTheyEnd() throws DataFormatException {
        for (int seed = 0; seed < 200; seed++) {
            byte[] plain = sample(seed, new Random(seed).nextInt(1 + (2 << seed % 19)) + seed % 7);
            byte[] frame = compress(plain);
            byte[] expanded = new byte[plain.length];
            ByteBuffer followed = ByteBuffer.wrap(Arrays.copyOf(frame, frame.length + 9));
            assertThat(Zstd.expand(followed, expanded)).isEqualTo(frame.length);
            assertThat(Arrays.mismatch(expanded, plain)).as("seed %d", seed).isEqualTo(-1);
        }
    }

    @Test
    void refusesAFrameOfAnotherSize() {
        ByteBuffer frame = ByteBuffer.wrap(compress(sample(3, 5000)));
        assertThatThrownBy(() -> Zstd.expand(frame, new byte[4999])).hasMessageContaining("more than");
        assertThatThrownBy(() -> Zstd.expand(frame, new byte[5001])).hasMessageContaining("less than");
    }

    @Test
    void damageIsRefusedOrHarmless() {
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 3000; trial++) {
            byte[] plain = sample(trial / 100, 3000);
            byte[] frame = compress(plain);
            frame[random.nextInt(Math.min(frame.length, trial % 2 == 0 ? 60 : 3000))] = (byte) random.nextInt();
            byte[] expanded = new byte[plain.length];
            try {
                Zstd.expand(ByteBuffer.wrap(frame, 0, frame.length - (trial % 50 == 0 ? 5 : 0)), expanded);
                assertThat(Arrays.mismatch(expanded, plain)).isEqualTo(-1);
            } catch (DataFormatException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(2500);
    }
}
