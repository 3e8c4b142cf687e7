package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.TensorCopyTest.Tile;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is right as it stands, and draws one finding without the part in angle brackets. */
class CopyChecksTest {
    /** Each wave has 128 bytes of LDS, of input and of output. v3 addresses those of its neighbour. */
    private static final Map<String, String> WORDS = Map.ofEntries(
            Map.entry("FILL", "global_load_async_to_lds_b32 v1, v1, s[4:5]"),
            Map.entry("REFILL", "global_load_async_to_lds_b32 v1, v3, s[4:5]"),
            Map.entry("AHEAD", "global_load_async_to_lds_b32 v1, v1, s[4:5] offset:1024"),
            Map.entry("DRAIN", "global_store_async_from_lds_b32 v1, v1, s[6:7]"),
            Map.entry("TILE", ownTile(4) + TensorCopyTest.LOAD),
            Map.entry("UNTILE", ownTile(6) + TensorCopyTest.STORE),
            Map.entry("READ", "ds_load_b32 v2, v1 / s_wait_dscnt 0"),
            Map.entry("PEEK", "ds_load_b32 v2, v3 / s_wait_dscnt 0"),
            Map.entry("WRITE", "ds_store_b32 v1, v3"),
            Map.entry("POKE", "ds_store_b32 v3, v3"),
            Map.entry("BARRIER", "s_barrier_signal -1 / s_barrier_wait -1"),
            Map.entry(
                    "COUNT",
                    "v_mov_b32 v4, 2048 / v_mov_b32 v6, s8 / v_mov_b32 v7, s8 / ds_store_b64 v4, v[6:7] / s_wait_dscnt 0"),
            Map.entry(
                    "SPIN",
                    "again: / s_sleep 1 / ds_load_b32 v5, v4 / s_wait_dscnt 0 / v_cmp_gt_i32 vcc_lo, 0, v5 / s_cbranch_vccz again"));

    private static String ownTile(int register) {
        return Tile.row(32).at(register)
                + "s_lshl_b32 s17, s2, 7 / s_add_co_u32 s18, s18, s17 / s_add_co_ci_u32 s19, s19, 0 / ";
    }

    private static TileKernel kernel(String words) {
        StringBuilder body = new StringBuilder("v_xor_b32 v3, 128, v1");
        for (String word : words.split(";", -1)) {
            body.append(" / ").append(WORDS.getOrDefault(word.strip(), word));
        }
        return new TileKernel(body.toString()).waves(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FILL; <s_wait_asynccnt 0>; READ                                | is read before the asynchronous load into it
            FILL; AHEAD; s_wait_asynccnt 1; READ; <s_wait_asynccnt 0>; ds_load_b32 v2, v1 offset:1024 | LDS address 1024 is read
            FILL; s_wait_loadcnt 0; s_wait_tensorcnt 0; <s_wait_idle>; WRITE | is overwritten before the asynchronous load
            FILL; <s_wait_asynccnt 0>; REFILL                              | is overwritten before the asynchronous load
            FILL; <s_wait_asynccnt 0>; BARRIER; s_wait_asynccnt 0; PEEK    | (s_wait_asynccnt, and then a barrier)
            FILL; BARRIER; s_wait_asynccnt 0; <BARRIER>; PEEK              | (s_wait_asynccnt, and then a barrier)
            FILL; s_wait_asynccnt 0; BARRIER; PEEK; <BARRIER>; REFILL      | races with
            FILL; <s_wait_asynccnt 0>; DRAIN                               | is read before the asynchronous load
            WRITE; s_wait_dscnt 0; AHEAD; DRAIN; s_wait_asynccnt 1; <s_wait_asynccnt 0>; ds_load_b32 v2, v1 offset:1024 | is read before
            WRITE; <s_wait_dscnt 0>; DRAIN                                 | before the store into it was waited for (s_wait_dscnt)
            POKE; <s_wait_dscnt 0>; BARRIER; UNTILE                        | (s_wait_dscnt, and then a barrier)
            WRITE; s_wait_dscnt 0; DRAIN; READ; <s_wait_asynccnt 0>; WRITE | is overwritten before the asynchronous store from it
            WRITE; s_wait_dscnt 0; UNTILE; <s_wait_tensorcnt 0>; BARRIER; POKE | tensor copy from it
            TILE; s_wait_asynccnt 0; <s_wait_tensorcnt 0>; READ            | (s_wait_tensorcnt)
            TILE; UNTILE; TILE; <s_wait_tensorcnt 0>; BARRIER; PEEK        | (s_wait_tensorcnt, and then a barrier)
            FILL; <s_wait_asynccnt 0>; global_store_b32 v1, v1, s[4:5]     | can overtake its own wave's asynchronous load
            TILE; <s_wait_tensorcnt 0>; BARRIER; global_store_b32 v3, v1, s[4:5] | it was not waited for (s_wait_tensorcnt)
            TILE; UNTILE; <s_wait_tensorcnt 0>; global_load_b32 v2, v1, s[6:7] | may not see its own wave's tensor copy
            WRITE; s_wait_dscnt 0; DRAIN; <s_wait_asynccnt 0>; BARRIER; global_load_b32 v2, v3, s[6:7] | (s_wait_asynccnt)
            global_store_b32 v1, v1, s[4:5]; <s_wait_storecnt 0>; TILE     | may not see its own wave's store
            s_mov_b32 s8, 63; COUNT; BARRIER; FILL; ds_atomic_async_barrier_arrive_b64 v4; <SPIN>; BARRIER; PEEK | s_wait_asynccnt
            """)
    void findsWhatIsMissing(String words, String detail) {
        assertThat(kernel(words.replaceAll("[<>]", "")).check().outcome().findings())
                .isEmpty();
        assertThat(kernel(words.replaceAll("<.*>", "")).check().outcome().findings())
                .isNotEmpty()
                .anyMatch(finding -> finding.detail().contains(detail));
    }

    @Test
    void aTensorCopyArrivesAtABarrierInLds() {
        String arriving = ownTile(4) + "s_bitset1_b32 s20, 18 / s_or_b32 s21, s21, 256 / " + TensorCopyTest.LOAD;
        String words = "s_mov_b32 s8, 1; COUNT; BARRIER; " + arriving + "; SPIN; PEEK; global_store_b32 v1, v2, s[6:7]";
        TestKernel.Run run = kernel(words).check();
        assertThat(run.outcome().findings()).isEmpty();
        assertThat(run.word(0)).isEqualTo(33);
        assertThat(run.word(32)).isEqualTo(1);
        assertThat(kernel(words.replace("SPIN", "BARRIER")).check().kinds()).containsExactly(Finding.Kind.MISSING_WAIT);
    }

    @Test
    void anArrivalCountsDownAndStartsTheNextPhase() {
        String words = "s_mov_b32 s8, 5; COUNT; v_mov_b32 v8, 2; ds_atomic_barrier_arrive_rtn_b64 v[6:7], v4, v[8:9];"
                + " s_wait_dscnt 0; global_store_b32 v1, v6, s[6:7]";
        TestKernel.Run run = kernel(words).waves(1).run();
        assertThat(new int[] {run.word(0), run.word(1), run.word(2), run.word(3), run.word(6)})
                .containsExactly(5, 3, 1, 0xe0000005, 0xc0000005);
    }

    @Test
    void theOffsetCountsOnBothSidesAndBytesAreTheirOwn() {
        String words = "global_load_async_to_lds_b8 v0, v1, s[4:5] offset:8; s_wait_asynccnt 0; BARRIER;"
                + " global_store_async_from_lds_b8 v0, v0, s[6:7] offset:8";
        TestKernel.Run run = kernel(words).check();
        assertThat(run.outcome().findings()).isEmpty();
        assertThat(run.word(2)).isEqualTo(0x06050403);
    }

    @Test
    void wavesThatCopyTensorsKeepInStepButTheirRaceIsFound() {
        String words =
                "TILE; s_wait_tensorcnt 0; BARRIER; PEEK; s_movk_i32 s9, 200; top:; s_sub_co_u32 s9, s9, 1; s_cbranch_scc0 top;"
                        + " WRITE; global_store_b32 v1, v2, s[6:7]";
        TestKernel.Run run = kernel(words).run();
        assertThat(new int[] {run.word(0), run.word(32)}).containsExactly(33, 1);
        assertThat(kernel(words).check().kinds()).containsExactly(Finding.Kind.LDS_RACE);
    }

    @Test
    void aHotLoopIsCheckedToo() {
        String words =
                "s_movk_i32 s9, 3000; top:; FILL; s_cmp_eq_u32 s9, LAST; s_cbranch_scc1 late; s_wait_asynccnt 0; late:; READ;"
                        + " s_sub_co_u32 s9, s9, 1; s_cbranch_scc0 top";
        assertThat(kernel(words.replace("LAST", "-1")).check().kinds()).isEmpty();
        assertThat(kernel(words.replace("LAST", "0")).check().kinds()).containsExactly(Finding.Kind.MISSING_WAIT);
    }
}
