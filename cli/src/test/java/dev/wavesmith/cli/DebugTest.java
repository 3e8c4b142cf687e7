package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions of {@code wavesmith debug}. Each wave of the kernel executes 19 + 4n instructions. */
class DebugTest {
    private static final Path KERNEL = Path.of("src/test/resources/debug/rotate.s");
    private static final String LAUNCH = "--grid 2 --block 64 --arg out=f32:128 --arg i32=3";

    private final Path folder;

    DebugTest(@TempDir Path folder) {
        this.folder = folder;
    }

    /** Semicolons part the commands. */
    private static Outcome debug(Path file, String options, String commands) {
        List<String> words = new ArrayList<>(List.of("debug", file.toString(), "--batch"));
        words.addAll(List.of(options.split(" ", -1)));
        for (String command : commands.split(";", -1)) {
            words.add("--ex=" + command);
        }
        return Outcome.of(new byte[0], words.toArray(new String[0]));
    }

    /** The kernel with one text replaced. */
    private Path changed(String from, String to) throws IOException {
        return Files.writeString(
                folder.resolve("changed.s"), Files.readString(KERNEL).replace(from, to));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '"', textBlock = """
            b rotate; c                                   ! Breakpoint 1, ; [wave 1, lane 0
            b 19 if threadIdx.x == 37; c; p $v2.f32       ! [wave 2, lane 5; $v2.f32 = 10.0
            b rotate.s:18; c                              ! rotate.s:19
            b .Lloop if $s6 == 1 && $wave == 0; c; p $v2.f32[1] ! = 68.0
            b store if $gid.x == 100; c                   ! workgroup (1,0,0), work-item (36,0,0)
            b *twice+4; c; bt                             ! #0  0x; <twice+0x4>; #1; rotate.s:11
            b 19; ignore 1 2; c; p $s6; i b               ! $s6 = 1; hits: 3
            b 19; c 3; p $s6                              ! $s6 = 1
            tbreak 19; c; c                               ! Temporary breakpoint 1,; ended after 124 instructions
            b 19; disable; c                              ! ended after 124
            b 19 if 0; cond 1 $s6 == 2; c; p $s6          ! $s6 = 2
            b 19 if out[999]; c                           ! The condition of breakpoint 1 failed
            b 19; commands; silent; p $s6; c; end; c      ! $s6 = 3; $s6 = 2; $s6 = 1; $s6 = 3; ended
            s 4; finish                                   ! 34\t; 12\t
            n 4; reverse-step; reverse-finish             ! 12\t; 36\t; 11\t
            n 4; rn                                       ! 12\t; 11\t
            ni 4; rni; si; rsi                            ! 12\t; 11\t; 34\t; 11\t
            si; rsi; rsi                                  ! This is the start
            advance 15; info threads                      ! * 1 ; running; 2 ; ended
            b 11 if $wave == 1; c; i waves; t 1           ! at a barrier; * 2; [wave 1,
            t 2; si; info record                          ! Instructions executed: 11
            advance 29; si                                ! The wave has ended; workgroup (1,0,0)
            si 2; i waits; advance 15; i waits            ! lgkmcnt: 2; s_load_b64; s_load_b32; lgkmcnt: 0
            advance 26; i waits; advance 29; i waits      ! vmcnt: 1; vmcnt: 0; vscnt: 1
            watch out[70]; c; p out[70]; rc; p out[70]    ! <out[70]> is written; New value = 79.0; out[70] = 79.0; 28\t; out[70] = 0.0
            watch out if threadIdx.x == 9; c              ! <out[9]> is written
            rwatch out[3]; c                              ! is read by; global_load_b32; Value = 0.0
            awatch *(f32*)local#132; c; c                 ! is written; New value = 66.0; work-item (33,0,0); is read; work-item (1,0,0)
            advance 15; x/3f (f32*)local#8; x/2xb local#6 ! local#0x8:  4.0  6.0  8.0; 0x0  0x40
            si 3; i r v1 exec; lane 2; i lanes $v1 + 1    ! 24:  96  100; 0xffffffff; * 2; (2,0,0); 9
            display $pc - 0x1500; si; x/2i $pc            ! = 0; = 8; => ; v_lshlrev
            list 20; list; disassemble /s twice           ! 15\t; 24\t; 25\t; 34\t; <twice+0x8>
            i args; i all-registers                       ! out = f32[128]; n = 3; exec; s15; v3
            c; run; p out[0]                              ! ended after 124; ended after 124; out[0] = 67.0
            """)
    void showsInOrder(String commands, String expected) {
        Outcome outcome = debug(KERNEL, LAUNCH, commands);
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out().replace('\t', '~'))
                .containsSubsequence(expected.replace("\t", "~").split("; ", -1));
        assertThat(outcome.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            1 + 2 * 3 << 1 | 1        ; 15
            -7 / 2 + -7 % 2           ; -4
            !0 && ~0 < 0 || 1 / 0     ; 1
            0xffffffffffffffff > 1    ; 1
            (u8) -1 + (i32) 2.9       ; 257
            (0x3f800000).f32 / 4      ; 0.25
            $v2[2].h.bf16             ; 68.0
            $s[4:5] == &out[0]        ; 1
            &out[9] - (out + 2)       ; 7
            out[1]@2                  ; {0.0, 0.0}
            arg1 * blockDim.x         ; 192
            *(float*)0x1000000000004  ; 2.0
            """)
    void evaluates(String expression, String value) {
        assertThat(debug(KERNEL, LAUNCH, "advance 19;p " + expression).out()).endsWith(" = " + value + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '"', textBlock = """
            frobnicate        ! there is no command 'frobnicate'
            re                ! could be reverse-continue
            print             ! usage: print
            info              ! usage: info
            bt 3              ! usage: backtrace
            p 1 +             ! expected a value
            p $v0 = 1         ! changes no register
            p $v200           ! declares no such register
            p $s106           ! there is no register
            p $v0[32]         ! no lane 32
            p 1 % 0           ! division by zero
            p out[128]        ! cannot access memory
            p *private#0      ! cannot access memory at private#0x0
            p/q 1             ! 'q' is no format
            b nowhere         ! no function or label 'nowhere'
            b 900             ! no code at or after
            b other.c:1       ! no code of the kernel comes from 'other.c'
            b *2              ! no instruction of the kernel starts at 0x2
            b 19 if i == 1    ! no parameter, buffer or device global 'i'
            watch $v0         ! not in memory
            watch *local#256  ! cannot access memory
            delete 4          ! there is no breakpoint 4
            b 19;commands     ! has no 'end'
            thread 3          ! there is no wave 3
            lane 32           ! lanes 0 to 31
            finish            ! in no call
            c;c               ! the launch has ended
            source absent     ! absent
            """)
    void refusesAndEndsTheScript(String commands, String message) {
        Outcome outcome = debug(KERNEL, LAUNCH, commands + ";echo went on");
        assertThat(outcome.err()).contains("error: ", message);
        assertThat(outcome.out()).doesNotContain("went on");
        assertThat(outcome.status()).isEqualTo(2);
    }

    @Test
    void filesComeFirstAndTypedErrorsAreForgiven() throws IOException {
        Path script = Files.writeString(folder.resolve("script"), "# a comment\nsi\n");
        String line = "debug " + KERNEL + " " + LAUNCH + " --ex si -x " + script;
        Outcome outcome = Outcome.of("wrong\nsi\n\ninfo record\n".getBytes(UTF_8), line.split(" ", -1));
        assertThat(outcome.out()).contains("(wavesmith) Instructions executed: 4");
        assertThat(outcome.status()).isZero();
        Files.writeString(script, "si\nsource " + script);
        assertThat(debug(KERNEL, LAUNCH + " -x " + script, "").err()).startsWith(script + ":2:1: error: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "b 29 if 0;c"})
    void stopsBeforeAFault(String commands) {
        Outcome outcome = debug(KERNEL, LAUNCH.replace("128", "100"), commands + ";p $v1;c;rc;rsi");
        assertThat(outcome.out())
                .containsSubsequence("[global-out-of-bounds]", "[wave 2, lane 4", "25\t", "$v1 = 400", "has failed")
                .containsSubsequence("has failed", "[global-out-of-bounds]", "25\t", "24\t");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void aFailedLaunchStandsAtItsFault() {
        assertThat(debug(KERNEL, LAUNCH.replace("128", "100"), "c;c;frame").out())
                .containsSubsequence("has failed", "25\t");
    }

    @Test
    void stopsAtEachFindingOnceInEitherDirection() throws IOException {
        Outcome outcome = debug(changed("s_barrier", "s_nop 0"), LAUNCH + " --check", "c;echo one;starti;c;echo two");
        assertThat(outcome.out()).containsSubsequence("[lds-race]", "one", "[lds-race]", "two");
        outcome = debug(changed("s_waitcnt vmcnt(0)", "s_nop 0"), LAUNCH + " --check", "c;i waits;c;rc");
        assertThat(outcome.out())
                .containsSubsequence("[missing-wait]", "27\t", "vmcnt: 1", "ended after 124", "[missing-wait]", "27\t");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"si 5;rsi 3;c", "si 5;rsi;b 29 if 0;c", "advance 25;starti;c"})
    void theChecksResumeWhereTheLaunchGoesFurtherThanBefore(String commands) throws IOException {
        Outcome outcome = debug(changed("s_waitcnt vmcnt(0)", "s_nop 0"), LAUNCH + " --check", commands + ";c");
        assertThat(outcome.out()).containsSubsequence("[missing-wait]", "27\t", "ended after 124");
    }

    @Test
    void labelsStandForNamesThatTheMetadataLacks() throws IOException {
        Outcome outcome = debug(changed(".name: n, ", ""), LAUNCH, "i args");
        assertThat(outcome.out()).contains("arg1 = 3");
        Path nameless = Files.writeString(
                folder.resolve("nameless.s"), Files.readString(KERNEL).replaceAll("\\.name: \\w+, ", ""));
        outcome = debug(nameless, "--grid 1 --block 64 --arg c:out=f32:64 --arg rounds:i32=3", "i args;p arg1");
        assertThat(outcome.out())
                .containsSubsequence("c = f32[64]", "rounds = 3", "arg1 = 3")
                .doesNotContain("arg0");
    }

    @Test
    void goesBackToWhatOnlyTheEndShows() throws IOException {
        Outcome outcome = debug(changed("ds_store_b32 v1, v2", "s_nop 0"), LAUNCH + " --check", "c;rc");
        assertThat(outcome.out())
                .containsSubsequence("[uninitialised-lds]", "Only the end", "[uninitialised-lds]", "16\t");
    }

    @Test
    void stopsAtTheStepLimitAndAtAJumpOutOfTheCode() throws IOException {
        Outcome outcome = debug(KERNEL, LAUNCH.replace("i32=3", "i32=-1 --max-steps 9000"), "c;i record;rsi;c;c");
        assertThat(outcome.out()).containsSubsequence("[step-limit]", "executed: 9000", "[step-limit]", "has failed");
        assertThat(outcome.status()).isEqualTo(2);
        outcome = debug(changed("s_setpc_b64 s[8:9]", "s_setpc_b64 s[0:1]"), LAUNCH, "c;bt;rsi");
        assertThat(outcome.out()).containsSubsequence("[memory-violation]", "(no code)", "#1", "36\t");
    }

    @Test
    void expectationsDecideTheStatus() {
        assertThat(debug(KERNEL, LAUNCH + " --expect out[0..2]=f32:67,69", "c").status())
                .isZero();
        assertThat(debug(KERNEL, LAUNCH + " --expect out[0..2]=f32:67,0", "c").status())
                .isEqualTo(1);
    }

    /** Going back runs whole blocks where going forwards took single steps; even the clock must not tell them apart. */
    @ParameterizedTest
    @ValueSource(strings = {"--seed=0", "--check", "--cooperative"})
    void thePastIsAsItWasAMillionInstructionsIn(String option) throws IOException {
        Path kernel = changed(
                "s_sub_u32 s6", "s_getreg_b32 s7, hwreg(HW_REG_SHADER_CYCLES)\ns_xor_b32 s8, s8, s7\ns_sub_u32 s6");
        String look = "echo @@;i record;i threads;i all-registers;i waits;x/64x local#0;p out;echo @@";
        String[] parts = debug(
                        kernel,
                        LAUNCH.replace("i32=3", "i32=50000 " + option),
                        "b 19 if $s6 == 77 && blockIdx.x == 1;c;d;" + look + ";si;rsi;" + look)
                .out()
                .split("@@", -1);
        assertThat(parts[1]).containsPattern("executed: 1\\d{6}\n").isEqualTo(parts[3]);
    }

    @ParameterizedTest
    @CsvSource({"gfx900, vmcnt", "gfx1200, storecnt"})
    void followsTheLineTablesOfCompiledCode(String processor, String counter) throws IOException {
        Files.writeString(
                folder.resolve("k.cl"),
                "kernel void k(global int* out, float x) {\n  int i = id;\n\n  out[i] = x;\n}\n");
        Path source = Files.writeString(
                folder.resolve("k.ll"), """
                target triple = "amdgcn-amd-amdhsa"
                define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) !dbg !3 {
                  %slot = alloca i32, addrspace(5)
                  %i = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !4
                  store volatile i32 %i, ptr addrspace(5) %slot, !dbg !4
                  %at = getelementptr float, ptr addrspace(1) %out, i32 %i, !dbg !5
                  store volatile float %x, ptr addrspace(1) %at, !dbg !5
                  ret void, !dbg !6
                }
                !llvm.dbg.cu = !{!0}
                !llvm.module.flags = !{!2}
                !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
                !1 = !DIFile(filename: "k.cl", directory: "FOLDER")
                !2 = !{i32 2, !"Debug Info Version", i32 3}
                !3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
                !4 = !DILocation(line: 2, column: 3, scope: !3)
                !5 = !DILocation(line: 4, column: 3, scope: !3)
                !6 = !DILocation(line: 5, column: 1, scope: !3)
                !7 = !DISubroutineType(types: !{})
                """.replace("FOLDER", folder.toString().replace('\\', '/')));
        Outcome outcome = debug(
                source,
                "-mcpu=" + processor + " --global-size 4 --arg out=f32:4 --arg f32=2.5",
                "b k.cl:3 if threadIdx.x == 2;c;d;p x;watch out[3];c;i waits;p *private#0;i lanes");
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out())
                .containsSubsequence("k.cl:4", "lane 2", "out[i] = x;", "x = 2.5", "New value = 2.5", counter + ": 1")
                .containsSubsequence("*private#0 = 3", "* 3")
                .doesNotContain("(4,0,0)");
    }

    @Test
    void showsTheRealRegistersAndSharedScratchOfGfx1250() throws IOException {
        Path source = Files.writeString(folder.resolve("banks.s"), """
                .amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
                .globl k
                .type k,@function
                k:  scratch_store_b32 off, v0, off
                    s_setreg_imm32_b32 hwreg(1, 25, 1), 0x3001
                    v_mov_b32 v232, 7
                    s_set_vgpr_msb 0x03
                    v_add_nc_u32 v1, v232, v0
                    s_set_vgpr_msb 0
                    v_mov_b64 v[2:3], src_flat_scratch_base_lo
                    global_load_async_to_lds_b32 v2, v[2:3], off
                    s_endpgm
                .rodata
                .amdhsa_kernel k
                .amdhsa_next_free_vgpr 1024
                .amdhsa_next_free_sgpr 8
                .amdhsa_enable_private_segment 1
                .amdhsa_private_segment_fixed_size 4
                .end_amdhsa_kernel
                """);
        Outcome outcome = debug(
                source,
                "--global-size 4",
                "disassemble;si 7;p $v1000;p *$v[2:3];p *($v[2:3] + 0x30000000000000);i waits");
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out())
                .containsSubsequence("v232 /*v1000*/, 7", "v1, v232 /*v1000*/, v0", "$v1000 = 7", " = 0\n", " = 3\n")
                .contains("asynccnt: 0");
    }
}
