package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The input's dwords count from 1, and LDS starts as -1. */
class TensorCopyTest {
    static final String LOAD = "tensor_load_to_lds s[16:19], s[20:27], s[28:31], s[32:35]";
    static final String STORE = "tensor_store_from_lds s[16:19], s[20:27], s[28:31], s[32:35]";

    /** A descriptor in s[16:35], of dwords. Fields go by their group and their bit in it, as in the manual. */
    static final class Tile {
        private BigInteger bits = BigInteger.ZERO;

        Tile(int width, int height, int stride) {
            with(0, 0, 1)
                    .with(1, 16, 2)
                    .with(1, 112, width)
                    .with(1, 128, height)
                    .with(1, 160, stride);
        }

        /** One row that lies within its tensor. */
        static Tile row(int width) {
            return new Tile(width, 0, 0).within(width, 0);
        }

        Tile within(int width, int height) {
            return with(1, 48, width).with(1, 80, height);
        }

        /** Toggles bits. */
        Tile with(int group, int bit, long value) {
            bits = bits.xor(BigInteger.valueOf(value).shiftLeft(new int[] {0, 128, 384, 512}[group] + bit));
            return this;
        }

        /** For the tensor whose address is in this pair of SGPRs. */
        String at(int register) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 20; i++) {
                text.append("s_mov_b32 s%d, %d / "
                        .formatted(16 + i, bits.shiftRight(32 * i).intValue()));
            }
            return text + "s_mov_b32 s18, s%d / s_or_b32 s19, s%d, 0x80000000 / ".formatted(register, register + 1);
        }
    }

    private static TestKernel.Run loading(Tile tile) {
        return new TileKernel("v_mov_b32 v2, -1 / ds_store_b32 v1, v2 / s_wait_dscnt 0 / " + tile.at(4)
                        + "s_mov_b32 exec_lo, 0 / " + LOAD + " / s_mov_b32 exec_lo, -1 / s_wait_tensorcnt 0"
                        + " / ds_load_b32 v2, v1 / s_wait_dscnt 0 / global_store_b32 v1, v2, s[6:7]")
                .check();
    }

    private static int[] words(TestKernel.Run run) {
        assertThat(run.outcome().findings()).isEmpty();
        return IntStream.range(0, 32).map(run::word).toArray();
    }

    private static int[] loaded(Tile tile) {
        return words(loading(tile));
    }

    @Test
    void rowsComeTogetherAndWhatLiesOutsideIsZero() {
        assertThat(loaded(new Tile(6, 3, 100).within(5, 2).with(0, 32, 4)))
                .startsWith(-1, 1, 2, 3, 4, 5, 0, 101, 102, 103, 104, 105, 0, 0, 0, 0, 0, 0, 0, -1);
    }

    @Test
    void elementsMayBeBytes() {
        assertThat(loaded(new Tile(5, 2, 8).within(9, 9).with(1, 16, 2))).startsWith(1, 0x302, 0xffff0400, -1);
    }

    @Test
    void paddingSkipsLds() {
        Tile tile =
                new Tile(6, 2, 10).within(6, 2).with(1, 20, 1).with(1, 22, 1).with(1, 25, 1);
        assertThat(loaded(tile)).startsWith(1, 2, 3, 4, -1, -1, 5, 6, 11, 12, -1, -1, 13, 14, 15, 16, -1);
    }

    @Test
    void fiveDimensions() {
        Tile tile = new Tile(1, 2, 1).within(1, 2);
        tile.with(1, 144, 2).with(2, 0, 2).with(1, 208, 10);
        tile.with(2, 112, 2).with(2, 32, 1).with(2, 64, 100);
        tile.with(3, 80, 2).with(3, 48, 2).with(3, 0, 1000);
        assertThat(loaded(tile)).startsWith(1, 2, 11, 12, 0, 0, 0, 0, 1001, 1002, 1011, 1012, 0, 0, 0, 0, -1);
    }

    @Test
    void gatheringPicksRows() {
        Tile narrow = new Tile(2, 3, 10).within(2, 8).with(0, 31, 1).with(2, 0, 0x8_0007_0002L);
        assertThat(loaded(narrow)).startsWith(21, 22, 71, 72, 0, 0, -1);
        Tile wide =
                new Tile(1, 5, 10).within(1, 8).with(0, 30, 3).with(2, 32, 3).with(3, 0, 6);
        assertThat(loaded(wide)).startsWith(1, 31, 1, 1, 61, -1);
    }

    @Test
    void iterationRepeatsTheTile() {
        Tile tile = new Tile(1, 2, 20)
                .within(1, 9)
                .with(1, 19, 1)
                .with(2, 32, 3)
                .with(2, 64, 10)
                .with(2, 112, 1);
        assertThat(loaded(tile)).startsWith(1, 21, -1, 11, 31, -1, -1);
    }

    @Test
    void aNullDescriptorMovesNothing() {
        assertThat(loaded(Tile.row(4).with(0, 0, 1))).containsOnly(-1);
        String untyped = Tile.row(4).at(6) + "s_bitset0_b32 s19, 31 / " + STORE;
        assertThat(words(new TileKernel(untyped).check())).containsOnly(0);
    }

    @Test
    void aStoreDropsWhatLiesOutsideAndIgnoresPadding() {
        String body = "ds_store_b32 v1, v0 / s_wait_dscnt 0 / "
                + new Tile(3, 3, 4).within(2, 2).with(1, 20, 1).at(6) + STORE;
        assertThat(words(new TileKernel(body).check())).startsWith(0, 1, 0, 0, 3, 4, 0, 0, 0, 0);
    }

    @Test
    void badDescriptors() {
        assertThat(loading(new Tile(1, 2, 1 << 20).within(1, 2)).kinds())
                .containsExactly(Finding.Kind.GLOBAL_OUT_OF_BOUNDS);
        assertThat(loading(Tile.row(4).with(0, 32, TileKernel.LDS_BYTES - 8)).kinds())
                .containsExactly(Finding.Kind.LDS_OUT_OF_BOUNDS);
        assertThat(loading(Tile.row(4).with(1, 0, 3)).onlyFinding().detail()).contains("without clusters");
        assertThat(loading(new Tile(1, 17, 1).with(0, 31, 1)).onlyFinding().detail())
                .contains("17 rows");
        assertThat(loading(new Tile(65535, 65535, 0)).kinds()).containsExactly(Finding.Kind.UNSUPPORTED_INSTRUCTION);
    }
}
