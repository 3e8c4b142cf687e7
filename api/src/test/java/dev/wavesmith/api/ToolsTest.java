package dev.wavesmith.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wavesmith.api.RegisterRange.Bank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolsTest {
    private static final GpuAssembler ASSEMBLER = GpuAssembler.of(Samples.GFX1100);

    private static DecodedInstruction decoded(String line) {
        return GpuDisassembler.decode(ASSEMBLER.assembleToObject(Input.of("one.s", "f:\n" + line + "\ns_endpgm\n")))
                .get("f")
                .get(0);
    }

    @Test
    void targetsAreNormalisedAndChecked() {
        assertThat(GpuTarget.of("fiji")).isEqualTo(GpuTarget.of("gfx803")).hasToString("gfx803 wave64");
        assertThat(GpuTarget.of("gfx90a:xnack-:sramecc+").id()).isEqualTo("gfx90a:sramecc+:xnack-");
        assertThat(Samples.GFX1100.withWaveSize(64).withWaveSize(32)).isEqualTo(Samples.GFX1100);
        assertThat(GpuTarget.processors())
                .contains("gfx600", "gfx1201")
                .allMatch(name -> GpuTarget.of(name).processor().equals(name));
        assertThat(GpuTarget.of("gfx900").withWaveSize(64).waveSize()).isEqualTo(64);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GpuTarget.of("gfx900").withWaveSize(32));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GpuTarget.of("gfx1250").withWaveSize(64));
        assertThatIllegalArgumentException().isThrownBy(() -> GpuTarget.of("gfx1100:xnack+"));
        assertThatIllegalArgumentException().isThrownBy(() -> GpuTarget.of(""));
    }

    @Test
    void codeTellsOfItsTargetAndKernels() {
        GpuTarget target = Samples.GFX1100.withWaveSize(64);
        GpuCode code = GpuCode.read(
                Input.of("saxpy", GpuCompiler.of(target).compile(Samples.SAXPY).bytes()));
        assertThat(code.target()).isEqualTo(target);
        KernelInfo kernel = code.kernels().get(0);
        assertThat(kernel.waveSize()).isEqualTo(64);
        assertThat(kernel.vgprs()).isBetween(2L, 8L);
        assertThat(kernel.parameters()).hasSize(4).endsWith(new KernelInfo.Parameter("y", "global_buffer", 16, 8));
    }

    @Test
    void assemblyObjectsAndSourceAllLeadToTheSameCode() {
        GpuCompiler compiler = GpuCompiler.of(Samples.GFX1100);
        GpuCode code = compiler.compile(Samples.SAXPY);
        GpuCode object = compiler.compileToObject(Samples.SAXPY);
        assertThat(object.isLinked()).isFalse();
        assertThat(GpuCode.link(List.of(object)).bytes()).isEqualTo(code.bytes());
        for (String source : List.of(compiler.compileToAssembly(Samples.SAXPY), GpuDisassembler.toSource(code))) {
            assertThat(GpuDisassembler.decode(ASSEMBLER.assemble(Input.of("again.s", source))))
                    .hasToString(GpuDisassembler.decode(code).toString());
        }
    }

    @Test
    void namesNeedNotBeAscii() {
        Input ir = Input.of("names.ll", """
                @"zähler" = protected addrspace(1) global i32 0, section "daten.ü"
                define amdgpu_kernel void @"größe"(i32 %"é") {
                  store i32 %"é", ptr addrspace(1) @"zähler"
                  ret void
                }""");
        String assembly = GpuCompiler.of(Samples.GFX1100).compileToAssembly(ir);
        assertThat(assembly).contains("daten.ü");
        for (GpuCode code : List.of(
                GpuCompiler.of(Samples.GFX1100).compile(ir), ASSEMBLER.assemble(Input.of("names.s", assembly)))) {
            assertThat(code.kernels().get(0).parameters().get(0).name()).isEqualTo("é");
            GpuEmulator gpu = GpuEmulator.load(code);
            gpu.run(KernelLaunch.of("größe", 1, 1), 7);
            assertThat(gpu.variable("zähler").orElseThrow().read(new int[1])).containsExactly(7);
        }
    }

    @Test
    void badInputHasItsPlace() {
        WavesmithException refusal = catchThrowableOfType(
                WavesmithException.class, () -> Samples.compile("define void @f() {\n  ret i32 %missing\n}"));
        assertThat(refusal).hasMessageStartingWith("test.ll:2:");
        assertThat(refusal.diagnostics().get(0).sourceLine()).isEqualTo("  ret i32 %missing");
        assertThatThrownBy(() -> GpuCode.read(Samples.SAXPY)).isInstanceOf(WavesmithException.class);
        assertThatThrownBy(() -> GpuCode.inFatBinary(Path.of("missing.so"))).isInstanceOf(WavesmithException.class);
        Input truncated = Input.of("cut", Arrays.copyOf(Samples.bundle("gfx900", "gfx1100"), 9000));
        assertThatThrownBy(() -> GpuCode.inFatBinary(truncated).toList()).isInstanceOf(WavesmithException.class);
    }

    @Test
    void theAssemblerReadsFilesOnlyIfAllowed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("part.s"), "f:\ns_nop COUNT\ns_endpgm\n.warning \"mind\"\n");
        Input source = Input.of(folder.resolve("whole.s").toString(), ".include \"part.s\"\n");
        assertThatThrownBy(() -> ASSEMBLER.withSymbol("COUNT", 3).assemble(source))
                .isInstanceOf(WavesmithException.class);
        List<Diagnostic> warnings = new ArrayList<>();
        GpuCode code = ASSEMBLER
                .withIncludeDirectory(folder)
                .withSymbol("COUNT", 3)
                .withWarningListener(warnings::add)
                .assemble(source);
        assertThat(GpuDisassembler.decode(code).get("f").get(0)).hasToString("s_nop 3");
        assertThat(warnings.get(0).message()).isEqualTo("mind");
    }

    @Test
    void inlineAssemblyReadsNoFiles(@TempDir Path folder) throws IOException {
        String part = Files.writeString(folder.resolve("part.s"), "s_nop 0\n")
                .toString()
                .replace('\\', '/');
        Input ir = Input.of("a.ll", "module asm \".include \\22" + part + "\\22\"\n");
        assertThatThrownBy(() -> GpuCompiler.of(Samples.GFX1100).compile(ir))
                .isInstanceOf(WavesmithException.class)
                .hasMessageContaining("may not read files");
    }

    @Test
    void instructionsHaveTheirOperands() {
        DecodedInstruction load = decoded("global_load_b64 v[2:3], v1, s[4:5] offset:-8 glc");
        assertThat(load.writes()).containsExactly(new RegisterRange(Bank.VGPR, 2, 2));
        assertThat(load.reads())
                .containsExactlyInAnyOrder(
                        new RegisterRange(Bank.VGPR, 1, 1),
                        new RegisterRange(Bank.SGPR, 4, 2),
                        new RegisterRange(Bank.EXEC, 0, 1));
        assertThat(load.modifiers())
                .containsEntry("offset", -8)
                .containsEntry("glc", 1)
                .containsEntry("slc", 0);
        assertThat(decoded("v_fma_f32 v0, 1.0, -1, 0x12345678").constants())
                .containsExactly(0x3f800000L, 0xffffffffL, 0x12345678L);
        assertThat(decoded("v_add_f64 v[0:1], 2.5, v[0:1]").constants()).containsExactly(Double.doubleToLongBits(2.5));
        assertThat(decoded("v_dual_mov_b32 v0, 1 :: v_dual_mov_b32 v1, 2").constants())
                .containsExactly(1L, 2L);
        assertThat(decoded("s_cbranch_scc0 f").branchTarget()).hasValue(0);
        assertThat(load.branchTarget()).isEmpty();
    }

    @Test
    void bytesThatAreNoInstructionAreMarked() {
        byte[] code = Arrays.copyOf(decoded("s_mov_b32 s0, 0x12345").bytes(), 12);
        Arrays.fill(code, 8, 12, (byte) 0xff);
        List<DecodedInstruction> all = GpuDisassembler.decode(Samples.GFX1100, code);
        assertThat(all).hasToString("[s_mov_b32 s0, 0x12345, .long 0xffffffff]");
        assertThat(all.get(1).isValid()).isFalse();
        assertThat(all.get(1).address()).isEqualTo(8);
    }

    @Test
    void lintPlacesAFindingByLineOrByAddress() {
        Input source = Input.of("wait.s", "f:\ns_load_b32 s0, s[0:1]\ns_mov_b32 s2, s0\ns_endpgm\n");
        LintFinding finding = GpuLinter.check(ASSEMBLER, source).findings().get(0);
        assertThat(finding.diagnostics()).extracting(Diagnostic::line).startsWith(3, 2);
        LintResult result = GpuLinter.check(ASSEMBLER.assembleToObject(source));
        assertThat(result.isClean()).isFalse();
        assertThat(result.findings().get(0).address()).isEqualTo(8);
        assertThat(result.toString()).startsWith("wait.s:f:0x8: error:");
    }
}
