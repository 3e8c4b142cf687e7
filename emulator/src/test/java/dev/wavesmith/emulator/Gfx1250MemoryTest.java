package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.TestKernel.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Finding.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The addressing of gfx1250, by chapters 8 to 11 of the CDNA 5 manual. */
class Gfx1250MemoryTest {
    /** Dword i of the buffer holds i, up to 95, and s[8:11] is a descriptor of it with no records. */
    private static final String FILL = """
            v_add_nc_u32 v3, 32, v0 / v_add_nc_u32 v4, 64, v0 / global_store_b32 v1, v0, s[4:5]
            global_store_b32 v1, v3, s[4:5] offset:128 / global_store_b32 v1, v4, s[4:5] offset:256 / s_wait_idle
            s_mov_b64 s[8:9], s[4:5] / s_mov_b64 s[10:11], 0 / v_mov_b32 v2, -1
            """;

    /** The flat address of a work-item's scratch in v[4:5], for the lane in v3. */
    private static final String FLAT_SCRATCH =
            " / v_mov_b32 v4, 0 / v_lshlrev_b32 v5, 20, v3 / v_add_nc_u64 v[4:5], src_flat_scratch_base_lo, v[4:5] / ";

    /** Lanes 0, 1 and 31. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            global_load_b64 v[2:3], v0, s[4:5] offset:4 scale_offset                       | 1 3 63
            global_load_b96 v[2:4], v0, s[4:5] scale_offset                                | 0 3 93
            v_sub_nc_u32 v3, 0, v1 / global_load_b32 v2, v3, s[4:5] offset:160             | 40 39 9
            v_sub_nc_u32 v3, 0, v0 / flat_load_b32 v2, v3, s[4:5] offset:160 scale_offset  | 40 39 9
            global_atomic_add_u64 v[2:3], v0, v[0:1], s[4:5] scale_offset th:TH_ATOMIC_RETURN | 0 2 62
            global_prefetch_b8 v1, s[4:5] offset:100000 / global_load_monitor_b32 v2, v1, s[4:5] / s_monitor_sleep 1 | 0 1 31
            s_mov_b32 s8, 3 / s_load_b96 s[12:14], s[4:5], s8 offset:4 scale_offset / s_wait_idle / v_mov_b32 v2, s12 | 10 10 10
            ds_store_b32 v1, v0 / s_mov_b64 s[8:9], src_shared_base / flat_load_b32 v2, v0, s[8:9] scale_offset | 0 1 31
            # The size starts at bit 57: 8 bytes, and then 2^39 more.
            s_bitset1_b32 s9, 28 / buffer_load_b32 v2, v1, s[8:11], null offen             | 0 1 0
            s_bitset1_b32 s9, 28 / s_mov_b32 s11, 1 / buffer_load_b32 v2, v1, s[8:11], null offen | 0 1 31
            s_mov_b32 s10, 1 / s_mov_b32 s12, 4 / buffer_load_b32 v2, v1, s[8:11], s12 offen | 1 2 0
            s_mov_b32 s10, 1 / s_buffer_load_b64 s[12:13], s[8:11], 124 / s_wait_idle / v_mov_b32 v2, s12 / v_writelane_b32 v2, s13, 1 | 31 0 31
            # Offsets do not wrap at 32 bits.
            s_mov_b32 s10, 1 / v_add_nc_u32 v3, -4, v1 / buffer_load_b32 v2, v3, s[8:11], null offen offset:8 | 0 2 0
            # A stride of 2, times 4. The size is in bytes all the same.
            s_mov_b32 s10, 1 / s_mov_b32 s11, 0x4002000 / buffer_load_b32 v2, v0, s[8:11], null idxen offset:8 | 2 4 0
            s_mov_b32 s10, 9 / s_mov_b32 s11, 0x24002000 / buffer_load_b32 v2, v0, s[8:11], null idxen offset:4 | 1 3 63
            s_mov_b32 s10, 9 / s_mov_b32 s11, 0x24002000 / buffer_load_b32 v2, v0, s[8:11], null idxen offset:8 | 0 0 0
            # Swizzled, in elements of 16 bytes and with no range check.
            s_mov_b32 s11, 0x10020000 / v_and_b32 v3, 15, v0 / buffer_load_b32 v2, v3, s[8:11], null idxen offset:4 | 1 5 61
            s_mov_b32 s10, 9 / s_mov_b32 s11, 0x80000000 / buffer_load_b32 v2, v1, s[8:11], null offen | -1 -1 -1
            """)
    void addresses(String code, String expected) {
        int[] lanes = TestKernel.lanes("gfx1250", FILL + code);
        assertThat(lanes[0] + " " + lanes[1] + " " + lanes[31]).isEqualTo(expected);
    }

    @Test
    void theEstimateChargesACopyAtItsWait() {
        String copy = "global_load_async_to_lds_b32 v1, v1, s[4:5] / ";
        assertThat(cycles(copy + "s_wait_asynccnt 0") - cycles(copy + "s_wait_asynccnt 1"))
                .isBetween(300L, 320L);
    }

    private static long cycles(String body) {
        return new TestKernel("gfx1250", body)
                .lds(128)
                .launch(launch -> launch.measureTraffic(true))
                .run()
                .outcome()
                .statistics()
                .estimatedCycles();
    }

    @Test
    void ldsHas320KiB() {
        String body = """
                s_mov_b32 m0, 0x4ff00 / ds_store_addtid_b32 v0 offset:128
                v_add_nc_u32 v3, 0x4ff80, v1 / ds_load_b32 v2, v3 / s_wait_dscnt 0""";
        TestKernel.Run run =
                new TestKernel("gfx1250", body + STORE).lds(320 << 10).check();
        assertThat(run.kinds()).isEmpty();
        assertThat(run.word(31)).isEqualTo(31);
    }

    @Test
    void aFlatAddressNamesOneLanesScratch() {
        String body = "v_mov_b32 v6, 2 / scratch_store_b32 v6, v0, off scale_offset / v_xor_b32 v3, 1, v0"
                + FLAT_SCRATCH + "flat_load_b32 v2, v[4:5] offset:8 / s_wait_idle";
        TestKernel.Run run = new TestKernel("gfx1250", body + STORE).scratch(16).check();
        assertThat(run.kinds()).isEmpty();
        assertThat(run.word(6)).isEqualTo(7);
    }

    @Test
    void anotherWaveMayUseIt() {
        String body = "scratch_store_b32 off, v0, off / v_and_b32 v3, 31, v0" + FLAT_SCRATCH + """
                v_lshlrev_b32 v6, 3, v0 / ds_store_b64 v6, v[4:5] / s_wait_idle / s_barrier_signal -1 / s_barrier_wait -1
                v_xor_b32 v6, 256, v6 / ds_load_b64 v[4:5], v6 / s_wait_idle / flat_load_b32 v2, v[4:5] / s_wait_idle
                s_barrier_signal -1 / s_barrier_wait -1""";
        TestKernel.Run run = new TestKernel("gfx1250", body + STORE)
                .scratch(16)
                .lds(512)
                .size(1, 64)
                .check();
        assertThat(run.kinds()).isEmpty();
        assertThat(run.word(5)).isEqualTo(37);
        assertThat(run.word(37)).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flat_load_b32 v2, v[4:5] offset:16                | SCRATCH_OUT_OF_BOUNDS   | private address 16
            flat_load_b32 v2, v[4:5] offset:-4                | SCRATCH_OUT_OF_BOUNDS   | private address -4
            v_mov_b32 v4, 0 / flat_load_b32 v2, v[4:5]        | SCRATCH_OUT_OF_BOUNDS   | in no work-item's
            v_xor_b32 v5, 1, v5 / flat_load_b32 v2, v[4:5]    | UNSUPPORTED_INSTRUCTION | another workgroup
            # v_mov_b64 v[3:4], 0
            .long 0x7e063a80                                  | ILLEGAL_INSTRUCTION     | even register
            flat_atomic_add_u64 v[4:5], v[0:1]                | MEMORY_VIOLATION        | in scratch
            global_load_monitor_b64 v[2:3], v1, s[4:5]        | MEMORY_VIOLATION        | misaligned
            s_mov_b64 s[8:9], src_private_base / flat_load_b32 v2, v1, s[8:9] | GLOBAL_OUT_OF_BOUNDS | load
            """)
    void faults(String code, Kind kind, String detail) {
        Finding finding = new TestKernel("gfx1250", "v_mov_b32 v3, v0" + FLAT_SCRATCH + code)
                .scratch(16)
                .run()
                .onlyFinding();
        assertThat(finding.kind()).isEqualTo(kind);
        assertThat(finding.detail()).contains(detail);
    }
}
