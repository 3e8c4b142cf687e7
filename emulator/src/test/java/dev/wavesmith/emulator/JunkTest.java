package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.TestKernel.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Finding.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What nothing wrote is a finding if it reaches a result, and only then. */
class JunkTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_add_u32 v2, v0, v9                                                              | v9
            v_add_u32 v3, v0, v8 / v_add_u32 v2, s20, v0                                      | s20
            v_mov_b32 v2, v0 / s_cbranch_scc1 done / v_mov_b32 v2, 0 / done:                  | scc
            s_mov_b32 exec_hi, 0 / v_mov_b32 v2, v0 / s_mov_b32 exec_hi, -1                   | v2
            s_nop 1 / v_mov_b32 v2, v0 row_shr:1                                              | v2
            s_nop 1 / v_mov_b32 v2, v0 row_shr:1 bound_ctrl:1                                 |
            v_cmp_gt_u32 vcc, 63, v0 / v_cndmask_b32 v2, v9, v0, vcc                          | v9
            v_cmp_gt_u32 vcc, 64, v0 / v_cndmask_b32 v2, v9, v0, vcc                          |
            v_writelane_b32 v9, 5, 3 / v_readlane_b32 s8, v9, 4 / v_mov_b32 v2, s8            | v9
            v_writelane_b32 v9, 5, 3 / v_readlane_b32 s8, v9, 3 / v_mov_b32 v2, s8            |
            s_andn2_b64 s[8:9], s[20:21], 1 / v_cndmask_b32 v2, 0, 1, s[8:9]                  | s20
            s_andn2_b64 s[8:9], s[20:21], exec / v_cndmask_b32 v2, 0, 1, s[8:9]               |
            v_mad_u64_u32 v[2:3], vcc, v0, v0, v[8:9]                                         | v8
            v_mov_b32 v8, 0 / v_mad_u64_u32 v[2:3], vcc, v0, v0, v[8:9]                       |
            v_sub_u32 v2, v9, v9                                                              |
            ds_write_b32 v1, v9 / ds_read_b32 v2, v1 / s_waitcnt 0                            | v9
            """)
    void aRegisterThatNothingWrote(String body, @Nullable String culprit) {
        TestKernel.Run run = new TestKernel("gfx900", body + STORE).lds(256).check();
        assertThat(run.kinds()).isEqualTo(culprit == null ? List.of() : List.of(Kind.UNINITIALISED_REGISTER));
        if (culprit != null) {
            assertThat(run.onlyFinding().detail()).startsWith(culprit + " is read before it is written");
        }
    }

    @ParameterizedTest
    @CsvSource({"s9, true", "s8, false"})
    void aScalarLoadPastTheEnd(String used, boolean found) {
        Device device = new Device(new TestKernel(
                        "gfx900", "s_load_dwordx2 s[8:9], s[4:5], 256 / s_waitcnt 0 / v_mov_b32 v2, " + used + STORE)
                .build());
        assertThat(check(device, device.allocate("short", 260)))
                .extracting(Finding::kind)
                .isEqualTo(found ? List.of(Kind.GLOBAL_OUT_OF_BOUNDS) : List.of());
    }

    private static List<Finding> check(Device device, Buffer buffer) {
        Launch launch = new Launch("test", Dimensions.of(64), Dimensions.of(64));
        return device.run(launch.arguments(List.of(new KernelArgument.Pointer(buffer)))
                        .check(true))
                .findings();
    }

    private static Device loading(int offset, String then) {
        String body = "global_load_dword v2, v1, s[4:5] offset:" + offset + " / s_waitcnt 0 / " + then;
        return new Device(new TestKernel("gfx900", body).build());
    }

    @Test
    void aBufferThatIsOnlyPartlyWritten() {
        Device device = loading(0, "v_add_u32 v2, 1, v2" + STORE);
        Buffer sums = device.allocate("sums", 256);
        sums.markUnwritten();
        sums.write(new byte[64]);
        assertThat(check(device, sums)).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Kind.UNINITIALISED_GLOBAL);
            assertThat(finding.detail()).startsWith("offset 64 of sums");
            assertThat(finding.site().workItem().x()).isEqualTo(16);
        });
        assertThat(sums.read()[252]).isEqualTo((byte) 1);
        assertThat(check(device, sums)).isEmpty();
    }

    @Test
    void copiesOfUnwrittenBytesStayUnwritten() {
        Device device = loading(256, STORE);
        Buffer first = device.allocate("first", 512);
        first.markUnwritten();
        assertThat(check(device, first)).isEmpty();

        Device other = loading(0, "v_add_u32 v2, 1, v2" + STORE);
        Buffer second = other.allocate("second", 512);
        second.markUnwritten();
        second.fill(new byte[] {1});
        second.copyFrom(first);
        assertThat(check(other, second)).extracting(Finding::kind).containsExactly(Kind.UNINITIALISED_GLOBAL);
    }
}
