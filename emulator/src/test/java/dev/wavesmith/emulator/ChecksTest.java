package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.TestKernel.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Finding.Kind;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of finding has a faulty kernel that draws it, and a mended twin that does not. */
class ChecksTest {
    private static final String BARRIER = "s_waitcnt 0 / s_barrier";

    /** {@code kernel} makes a kernel from the text in which the twins differ. Returns the faulty one's finding. */
    private static Finding twins(Kind kind, Function<String, TestKernel> kernel, String faulty, String mended) {
        Outcome clean = kernel.apply(mended).check().outcome();
        assertThat(clean.findings()).isEmpty();
        assertThat(clean.isClean()).isTrue();
        Finding finding = kernel.apply(faulty).check().onlyFinding();
        assertThat(finding.kind()).isEqualTo(kind);
        assertThat(finding.site().kernel()).isEqualTo("test");
        return finding;
    }

    private static TestKernel gfx1100(String body) {
        return new TestKernel("gfx1100", body);
    }

    private static String otherInstruction(Finding finding) {
        return Objects.requireNonNull(finding.other()).instruction();
    }

    @Test
    void globalAccessPastTheEnd() {
        Finding finding = twins(
                Kind.GLOBAL_OUT_OF_BOUNDS,
                offset -> gfx1100("global_store_b32 v1, v0, s[4:5] offset:" + offset),
                "3972",
                "3968");
        assertThat(finding.detail())
                .contains("store of 4 bytes at address 0x", "offset 4096 of the buffer (4096 bytes)");
        assertThat(finding.site().workItem()).isEqualTo(new Dimensions(31, 0, 0));
        assertThat(finding.site().instruction()).startsWith("global_store_b32");
        assertThat(finding.site().symbol()).startsWith("test+0x");
    }

    @Test
    void ldsAccessPastTheEnd() {
        Finding finding = twins(
                Kind.LDS_OUT_OF_BOUNDS,
                offset -> gfx1100("ds_store_b32 v1, v0 offset:" + offset).lds(128),
                "8",
                "0");
        assertThat(finding.site().workItem().x()).isEqualTo(30);
    }

    @Test
    void ldsAccessWithoutM0BeforeGfx9() {
        Finding finding = twins(
                Kind.LDS_OUT_OF_BOUNDS,
                first -> new TestKernel("gfx803", first + " / ds_write_b32 v1, v0").lds(256),
                "s_nop 0",
                "s_mov_b32 m0, -1");
        assertThat(finding.detail()).contains("m0");
    }

    @Test
    void scratchAccessPastTheEnd() {
        twins(
                Kind.SCRATCH_OUT_OF_BOUNDS,
                at -> gfx1100("scratch_store_b32 off, v0, off offset:" + at).scratch(16),
                "16",
                "12");
    }

    @Test
    void misalignedAtomic() {
        twins(Kind.MEMORY_VIOLATION, at -> gfx1100("global_atomic_add_u32 v1, v0, s[4:5] offset:" + at), "2", "4");
    }

    @Test
    void storeToConstantMemory() {
        twins(
                Kind.MEMORY_VIOLATION,
                base -> gfx1100("v_mov_b32 v2, 0 / global_store_b32 v2, v2, " + base),
                "s[0:1]",
                "s[4:5]");
    }

    @Test
    void ldsReadOfAnotherWavesWrite() {
        String body = "ds_store_b32 v1, v0 / %s / v_xor_b32 v3, 128, v1 / ds_load_b32 v2, v3";
        TestKernel.Run run =
                gfx1100(body.formatted("s_nop 0")).lds(256).size(1, 64).check();
        assertThat(run.kinds()).containsOnly(Kind.LDS_RACE);
        Finding read = run.outcome().findings().get(1);
        assertThat(read.site().instruction()).startsWith("ds_load_b32");
        assertThat(read.site().workItem().x()).isEqualTo(32);
        assertThat(otherInstruction(read)).startsWith("ds_store_b32");
        assertThat(Objects.requireNonNull(read.other()).workItem().x()).isZero();
        assertThat(gfx1100(body.formatted(BARRIER)).lds(256).size(1, 64).check().kinds())
                .isEmpty();
    }

    @Test
    void ldsReadBetweenSignalAndWait() {
        // Only the second wave loads, and it has not yet waited for the first one's store.
        String body =
                "ds_store_b32 v1, v0 / s_wait_dscnt 0 / s_barrier_signal -1 / v_xor_b32 v3, 128, v1 / v_cmpx_lt_u32 31, v0 / ";
        twins(
                Kind.LDS_RACE,
                order -> new TestKernel("gfx1200", body + order).lds(256).size(1, 64),
                "ds_load_b32 v2, v3 / s_barrier_wait -1",
                "s_barrier_wait -1 / ds_load_b32 v2, v3");
    }

    @Test
    void ldsStoresOfDifferentValues() {
        twins(
                Kind.LDS_RACE,
                value -> gfx1100("v_mov_b32 v3, 0 / v_lshrrev_b32 v0, 5, v0 / ds_store_b32 v3, " + value)
                        .lds(4)
                        .size(1, 64),
                "v0",
                "v3");
    }

    @Test
    void ldsBytesOfOneDwordDoNotRace() {
        twins(
                Kind.LDS_RACE,
                store -> gfx1100("v_lshrrev_b32 v3, 5, v0 / v_add_nc_u32 v4, 1, v3 / " + store + " v3, v4")
                        .lds(8)
                        .size(1, 64),
                "ds_store_b16",
                "ds_store_b8");
    }

    @Test
    void globalUpdateFromTwoWorkgroups() {
        Finding finding = twins(
                Kind.GLOBAL_RACE,
                update -> gfx1100(update + " v1, v0, s[4:5]").size(2, 32).launch(launch -> launch.threads(1)),
                "global_store_b32",
                "global_atomic_add_u32");
        assertThat(finding.site().workgroup().x()).isEqualTo(1);
        assertThat(Objects.requireNonNull(finding.other()).workgroup().x()).isZero();
    }

    @Test
    void globalDataPassedWithAFlag() {
        String body =
                "s_cmp_eq_u32 s2, 0 / s_cbranch_scc0 reader / global_store_b32 v1, v0, s[4:5] / s_waitcnt_vscnt null, 0"
                        + " / global_atomic_add_u32 v1, v0, s[4:5] offset:256 / s_endpgm / reader: / %s / global_load_b32 v2, v1, s[4:5]";
        twins(
                Kind.GLOBAL_RACE,
                acquire -> gfx1100(body.formatted(acquire)).size(2, 32).launch(launch -> launch.threads(1)),
                "s_nop 0",
                "global_load_b32 v3, v1, s[4:5] offset:256 glc / s_waitcnt 0 / buffer_gl1_inv / buffer_gl0_inv");
    }

    @Test
    void uninitialisedLdsThatReachesAnOutput() {
        // Work-item 31 reads a dword that nobody wrote. In the twin it does too, but the value is masked out.
        String body = "ds_store_b32 v1, v0 / ds_load_b32 v2, v1 offset:4 / s_waitcnt 0"
                + " / v_cmp_gt_u32 vcc_lo, %s, v0 / v_cndmask_b32 v2, 0, v2, vcc_lo" + STORE;
        Finding finding = twins(
                Kind.UNINITIALISED_LDS, limit -> gfx1100(body.formatted(limit)).lds(256), "32", "31");
        assertThat(finding.site().instruction()).startsWith("ds_load_b32");
        assertThat(finding.site().workItem().x()).isEqualTo(31);
    }

    @Test
    void uninitialisedScratchBlamesTheReadThatMatters() {
        String body =
                "%s / scratch_load_b32 v3, off, off / scratch_load_b32 v2, off, off offset:4 / s_waitcnt 0" + STORE;
        Finding finding = twins(
                Kind.UNINITIALISED_SCRATCH,
                first -> gfx1100(body.formatted(first)).scratch(8),
                "s_nop 0",
                "scratch_store_b32 off, v0, off offset:4");
        assertThat(finding.site().instruction()).endsWith("offset:4");
    }

    @Test
    void barrierAfterAnEarlyReturn() {
        String body = "v_cmp_gt_u32 vcc_lo, %s, v0 / s_cbranch_vccz done / s_barrier / done:";
        Finding finding = twins(
                Kind.BARRIER_NOT_REACHED,
                limit -> gfx1100(body.formatted(limit)).size(1, 64),
                "32",
                "64");
        assertThat(finding.site().instruction()).isEqualTo("s_barrier");
        assertThat(otherInstruction(finding)).isEqualTo("s_endpgm");
    }

    @Test
    void barrierWaitWithoutASignal() {
        twins(
                Kind.BARRIER_NOT_REACHED,
                first -> new TestKernel("gfx1200", first + " / s_barrier_wait -1").size(1, 64),
                "s_nop 0",
                "s_barrier_signal -1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | global_load_b32 v2, v1, s[4:5] / global_load_b32 v3, v1, s[4:5]     | s_waitcnt vmcnt(2)   | s_waitcnt vmcnt(1)
            gfx1100 | global_load_b32 v2, v1, s[4:5] / global_store_b32 v1, v0, s[4:5]    | s_waitcnt vmcnt(1)   | s_waitcnt vmcnt(0)
            gfx900  | global_load_dword v2, v1, s[4:5] / global_store_dword v1, v0, s[4:5] | s_waitcnt vmcnt(2)  | s_waitcnt vmcnt(1)
            gfx1100 | s_load_b32 s8, s[4:5], 0 / s_load_b32 s9, s[4:5], 4                 | s_waitcnt lgkmcnt(1) | s_waitcnt lgkmcnt(0)
            gfx942  | ds_swizzle_b32 v2, v0 / s_load_dword s9, s[4:5], 4                  | s_waitcnt lgkmcnt(1) | s_waitcnt lgkmcnt(0)
            gfx1200 | global_load_b32 v2, v1, s[4:5]                                      | s_wait_dscnt 0       | s_wait_loadcnt 0
            gfx1200 | s_load_b32 s8, s[4:5], 0                                            | s_wait_dscnt 0       | s_wait_kmcnt 0
            """)
    void registerReadBeforeItsWait(String processor, String loads, String faulty, String mended) {
        Finding finding = twins(
                Kind.MISSING_WAIT,
                wait -> new TestKernel(processor, loads + " / " + wait + " / v_or_b32 v4, s8, v2"),
                faulty,
                mended);
        assertThat(finding.site().instruction()).startsWith("v_or_b32");
        assertThat(otherInstruction(finding)).startsWith(loads.substring(0, loads.indexOf(' ')));
    }

    @Test
    void registerOverwrittenWhileItsLoadIsOutstanding() {
        Finding finding = twins(
                Kind.MISSING_WAIT,
                second -> gfx1100("global_load_b32 v2, v1, s[4:5] / " + second),
                "v_mov_b32 v2, 0",
                "global_load_b32 v2, v1, s[4:5] offset:4");
        assertThat(finding.detail()).startsWith("v2 is overwritten");
    }

    @Test
    void ldsReadBeforeItsDirectLoadIsWaitedFor() {
        String body = "s_mov_b32 m0, 0 / global_load_lds_dword v1, s[4:5] / %s / ds_read_b32 v2, v1";
        Finding finding = twins(
                Kind.MISSING_WAIT,
                wait -> new TestKernel("gfx942", body.formatted(wait)).lds(256),
                "s_nop 0",
                "s_waitcnt vmcnt(0)");
        assertThat(otherInstruction(finding)).startsWith("global_load_lds_dword");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | v_mov_b32 v64, 0                               | v_mov_b32 v63, 0
            gfx900  | v_lshlrev_b64 v[63:64], 0, 0                   | v_lshlrev_b64 v[62:63], 0, 0
            gfx942  | v_mov_b32 v64, 0                               | v_mov_b32 v63, 0
            gfx942  | v_accvgpr_write_b32 a16, 0                     | v_accvgpr_write_b32 a15, 0
            gfx900  | s_mov_b32 s40, 0                               | s_mov_b32 s31, 0
            gfx900  | s_mov_b32 s38, 0 / v_cmp_eq_u32 vcc, 0, v0     | s_mov_b32 s37, 0 / v_cmp_eq_u32 vcc, 0, v0
            gfx1100 | s_mov_b32 m0, 4 / v_movreld_b32 v60, v0        | s_mov_b32 m0, 3 / v_movreld_b32 v60, v0
            gfx1100 | v_mov_b32 v2, v64                              | v_mov_b32 v2, v0
            gfx1250 | v_mov_b32 v2, v200                             | v_mov_b32 v2, v0
            """)
    void registerBeyondTheDescriptor(String processor, String faulty, String mended) {
        twins(Kind.REGISTER_OUT_OF_RANGE, body -> new TestKernel(processor, body), faulty, mended);
    }

    @Test
    void bytesThatAreNoInstruction() {
        twins(Kind.ILLEGAL_INSTRUCTION, word -> gfx1100(".long " + word), "0xffffffff", "0xbf800000");
    }

    @Test
    void trap() {
        twins(Kind.TRAP, number -> gfx1100("s_trap " + number), "2", "3");
    }

    @Test
    void jumpOutOfTheCode() {
        String body = "s_getpc_b64 s[8:9] / s_add_u32 s8, s8, 12 / s_addc_u32 s9, s9, %s / s_setpc_b64 s[8:9]";
        Finding finding = twins(Kind.MEMORY_VIOLATION, high -> gfx1100(body.formatted(high)), "1", "0");
        assertThat(finding.site().instruction()).startsWith("s_setpc_b64");
    }

    @Test
    void endlessLoop() {
        String body = "s_mov_b32 s8, 100 / loop: / s_sub_u32 s8, s8, %s / s_cbranch_scc0 loop";
        Finding finding = twins(
                Kind.STEP_LIMIT,
                step -> gfx1100(body.formatted(step)).launch(launch -> launch.stepLimit(10_000)),
                "0",
                "1");
        assertThat(finding.kind().blamesKernel()).isFalse();
    }

    @Test
    void unsupportedInstructionIsNamed() {
        Finding finding =
                twins(Kind.UNSUPPORTED_INSTRUCTION, ChecksTest::gfx1100, "exp mrt0 v0, v0, v0, v0", "s_nop 0");
        assertThat(finding.detail()).endsWith("does not support exp");
    }
}
