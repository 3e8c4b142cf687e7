package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.TestKernel.STORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"v_mov_b32 v2, v9", "v_mov_b32 v2, s20", "ds_load_b32 v2, v1", "scratch_load_b32 v2, off, off"})
    void whatWasNeverWrittenIsJunk(String read) {
        TestKernel kernel = new TestKernel("gfx1100", read + STORE).lds(128).scratch(4);
        assertThat(kernel.run().word(0)).isNotZero().isEqualTo(kernel.run().word(0));
    }

    @Test
    void partialWorkgroupsNumberTheirOwnWorkItems() {
        // Only the last workgroup stores: it has 2 by 2 of the 4 by 3 work-items.
        String body = "s_cmp_eq_u32 s2, 1 / s_cbranch_scc0 done / v_mov_b32 v2, v0"
                + " / v_mbcnt_lo_u32_b32 v1, -1, 0 / v_lshlrev_b32 v1, 2, v1" + STORE + "done:";
        TestKernel.Run run = new TestKernel("gfx1100", body)
                .with("system_vgpr_workitem_id", 1)
                .size(new Dimensions(6, 2, 1), new Dimensions(4, 3, 1))
                .run();
        assertThat(List.of(run.word(0), run.word(1), run.word(2), run.word(3), run.word(4)))
                .containsExactly(0, 1, 1024, 1025, 0);
    }

    @Test
    void theDescriptorSetsTheDenormalMode() {
        String body = "v_mul_f32 v2, 1, 1.0" + STORE;
        assertThat(new TestKernel("gfx900", body).run().word(0)).isEqualTo(1);
        assertThat(new TestKernel("gfx900", body)
                        .with("float_denorm_mode_32", 0)
                        .run()
                        .word(0))
                .isZero();
    }

    @Test
    void outputModifiersNeedFlushingAndNoIeeeMode() {
        TestKernel kernel =
                new TestKernel("gfx900", "v_add_f32 v2, 1.0, 1.0 div:2" + STORE).with("float_denorm_mode_32", 0);
        assertThat(kernel.run().word(0)).isEqualTo(Float.floatToIntBits(2));
        assertThat(kernel.with("ieee_mode", 0).run().word(0)).isEqualTo(Float.floatToIntBits(1));
    }

    @Test
    void aWaveThatSpinsLetsTheOthersRun() {
        String body =
                "v_mov_b32 v3, 0 / ds_store_b32 v3, v3 / s_waitcnt 0 / s_barrier / v_readfirstlane_b32 s8, v0 / s_cmp_eq_u32 s8, 0"
                        + " / s_cbranch_scc1 spin / ds_max_u32 v3, v0 / s_endpgm"
                        + " / spin: / ds_or_rtn_b32 v2, v3, v3 / s_waitcnt 0 / v_cmp_eq_u32 vcc_lo, 0, v2 / s_cbranch_vccnz spin"
                        + STORE;
        TestKernel.Run run = new TestKernel("gfx1100", body).lds(4).size(1, 64).check();
        assertThat(run.kinds()).isEmpty();
        assertThat(run.word(0)).isEqualTo(63);
    }

    @Test
    void atomicsOfParallelWorkgroupsAllCount() {
        TestKernel.Run run = new TestKernel(
                        "gfx1100", "v_mov_b32 v2, 0 / v_mov_b32 v3, 1 / global_atomic_add_u32 v2, v3, s[4:5]")
                .size(2000, 64)
                .launch(launch -> launch.threads(4))
                .run();
        assertThat(run.word(0)).isEqualTo(128_000);
    }

    @Test
    void theFirstWorkgroupsFaultIsReported() {
        TestKernel.Run run = new TestKernel("gfx1100", "s_cmp_lt_u32 s2, 40 / s_cbranch_scc1 done / s_trap 2 / done:")
                .size(500, 32)
                .launch(launch -> launch.threads(4))
                .run();
        assertThat(run.outcome().completed()).isFalse();
        assertThat(run.onlyFinding().site().workgroup().x()).isEqualTo(40);
    }

    @Test
    void aSeedMovesApproximateResultsByLessThanOneUnit() {
        String body = "v_cvt_f32_u32 v3, v0 / v_add_f32 v3, 1.0, v3 / v_rcp_f32 v2, v3" + STORE;
        TestKernel.Run run =
                new TestKernel("gfx1100", body).launch(launch -> launch.seed(7)).run();
        int moved = 0;
        for (int i = 0; i < 32; i++) {
            float result = Float.intBitsToFloat(run.word(i));
            assertThat(Math.abs(result - 1.0 / (i + 1))).isLessThan(Math.ulp(result));
            moved += result == 1f / (i + 1) ? 0 : 1;
        }
        assertThat(moved).isPositive();
    }

    @Test
    void statisticsCountClassesTrafficAndConflicts() {
        String body = "v_lshlrev_b32 v3, 3, v0 / s_delay_alu 0 / ds_store_b32 v3, v0 / ds_store_b32 v1, v0" + STORE;
        Statistics statistics = new TestKernel("gfx1100", body)
                .lds(256)
                .size(3, 32)
                .launch(launch -> launch.measureTraffic(true))
                .run()
                .outcome()
                .statistics();
        assertThat(statistics.waveInstructions()).isEqualTo(3 * 11);
        assertThat(statistics.instructions(Statistics.Category.LDS)).isEqualTo(3 * 2);
        assertThat(statistics.bytes(Statistics.Traffic.GLOBAL_WRITTEN)).isEqualTo(3 * 128);
        assertThat(statistics.ldsBankConflicts()).isEqualTo(3);
    }

    @Test
    void estimatedCyclesShowStalls() {
        String load = "global_load_b32 v2, v1, s[4:5] / ";
        String wait = "s_waitcnt vmcnt(0) / ";
        assertThat(cycles(load + wait + load + wait) - cycles(load + load + wait + wait))
                .isBetween(315L, 325L);
        assertThat(cycles("v_mov_b32 v2, 0 / v_mov_b32 v3, v2") - cycles("v_mov_b32 v2, 0 / v_mov_b32 v3, 0"))
                .isEqualTo(4);
    }

    private static long cycles(String body) {
        return new TestKernel("gfx1100", body)
                .launch(launch -> launch.measureTraffic(true))
                .run()
                .outcome()
                .statistics()
                .estimatedCycles();
    }

    @Test
    void aTraceFollowsOneWorkItem() {
        List<String> lines = new ArrayList<>();
        new TestKernel("gfx1100", "v_add_nc_u32 v2, s2, v0")
                .size(2, 64)
                .launch(launch -> launch.trace(new Trace(new Dimensions(100, 0, 0), false, lines::add)))
                .run();
        assertThat(lines).hasSize(8);
        assertThat(lines.get(6)).contains("v_add_nc_u32").endsWith("; v2=00000025 (37)");
    }

    @Test
    void anInterruptEndsTheLaunch() {
        TestKernel endless = new TestKernel("gfx1100", "loop: / s_branch loop").size(8, 32);
        endless.launch(launch -> launch.progress(
                        (started, all) -> Thread.currentThread().interrupt())
                .threads(1));
        assertThatThrownBy(endless::run).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aKernelWithTheHeaderOfVersion2Runs() {
        Source source = Source.of("old.s", """
                .globl old
                .amdgpu_hsa_kernel old
                old:
                .amd_kernel_code_t
                  enable_sgpr_kernarg_segment_ptr = 1
                  user_sgpr_count = 2
                  kernarg_segment_byte_size = 8
                .end_amd_kernel_code_t
                  s_load_dwordx2 s[0:1], s[0:1], 0
                  s_waitcnt 0
                  global_store_byte v0, v0, s[0:1]
                  s_endpgm
                """);
        byte[] bytes = Assembler.forSource(source, "amdgcn-mesa-mesa3d", "gfx900", "")
                .toCodeObject(source)
                .bytes();
        Device device = new Device(CodeObject.read("old", bytes));
        Buffer out = device.allocate("out", new byte[3]);
        device.run(new Launch("old", Dimensions.of(3), Dimensions.of(3))
                .arguments(List.of(new KernelArgument.Pointer(out))));
        assertThat(out.read()).containsExactly(0, 1, 2);
    }

    @Test
    void impossibleLaunchesAreRefused() {
        assertThatThrownBy(() -> new TestKernel("gfx1100", "").size(1, 1025).run())
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining("1024");
        assertThatThrownBy(() -> new TestKernel("gfx1100", "")
                        .lds(4)
                        .launch(launch -> launch.dynamicLdsBytes(65536))
                        .run())
                .hasMessageContaining("65540 bytes of LDS");
    }
}
