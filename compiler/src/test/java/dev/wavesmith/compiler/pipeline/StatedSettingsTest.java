package dev.wavesmith.compiler.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.Contraction;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.Llvm;
import dev.wavesmith.compiler.ModuleDefaults;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatedSettingsTest {
    private static final String SUMS = """
            define <2 x float> @f(<2 x float> %a, <2 x float> %b, <2 x float> %c) ATTRIBUTES {
              %product = fmul <2 x float> %a, %b
              %sum = fadd <2 x float> %product, %c
              ret <2 x float> %sum
            }
            """;
    private static final String ACCESSES = """
            define void @f(ptr addrspace(1) %from, ptr addrspace(3) %to) {
              %value = load i32, ptr addrspace(1) %from, align 1
              store i32 %value, ptr addrspace(3) %to, align 1
              ret void
            }
            """;

    private final List<String> warnings = new ArrayList<>();

    private String compile(String module, String processor, String features, Contraction contraction) {
        CompileOptions options = CompileOptions.of(new TargetRequest("", processor, features), OutputKind.ASSEMBLY)
                .withDefaults(new ModuleDefaults(6, Map.of(), contraction))
                .withWarnings(warning -> warnings.add(warning.message()));
        return new String(IrCompiler.compile(Source.of("test.ll", module), options), StandardCharsets.UTF_8);
    }

    private String sums(String processor, String features, String attributes) {
        return compile(SUMS.replace("ATTRIBUTES", attributes), processor, features, Contraction.ON);
    }

    @Test
    void everyFeatureOfLlvmHasAVerdict() throws IOException, InterruptedException {
        String help = Llvm.run("", "llc", "-mtriple=amdgcn", "-mattr=help", "-o", "-");
        List<String> features = Pattern.compile("^  (\\S+) +- ", Pattern.MULTILINE)
                .matcher(help.substring(help.indexOf("Available features")))
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(NamedFeature.names()).containsExactlyInAnyOrderElementsOf(features);
    }

    @Test
    void everyFunctionAttributeOfLlvmHasAVerdict() throws IOException {
        List<String> attributes = Pattern.compile("Attr<\"([^\"]+)\"([^;]*FnAttr|>)")
                .matcher(Files.readString(Llvm.header("IR/Attributes.td")))
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(attributes).hasSizeGreaterThan(60).allMatch(StatedSettings::knowsAttribute);
    }

    @Test
    void theInstructionsOfEachFeatureExist() {
        for (String name : NamedFeature.names()) {
            NamedFeature feature = Objects.requireNonNull(NamedFeature.find(name));
            assertThat(feature.keys().size())
                    .as(name)
                    .isGreaterThanOrEqualTo(feature.instructions().size());
        }
    }

    @Test
    void aListOfAllTheProcessorsDefaultsIsAccepted() {
        for (String processor : List.of("gfx803", "gfx942", "gfx1100", "gfx11-generic")) {
            List<String> list = new ArrayList<>();
            for (String name : NamedFeature.names()) {
                list.add((Objects.requireNonNull(NamedFeature.find(name)).isIn(Target.of(processor)) ? "+" : "-")
                        + name);
            }
            assertThat(sums(processor, String.join(",", list), "")).contains("_mul_f32");
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void contractionFollowsTheOption() {
        String plain = SUMS.replace("ATTRIBUTES", "");
        assertThat(compile(plain, "gfx942", "", Contraction.FAST)).contains("v_pk_fma_f32");
        assertThat(compile(plain, "gfx942", "", Contraction.ON)).doesNotContain("_fma");
        String either = plain.replace(
                "fadd <2 x float> %product, %c",
                "call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %a, <2 x float> %b, <2 x float> %c)");
        assertThat(compile(either, "gfx942", "", Contraction.ON)).contains("v_pk_fma_f32");
        assertThat(compile(either, "gfx942", "", Contraction.OFF)).doesNotContain("_fma");
    }

    @Test
    void withheldInstructionsAreNotUsed() {
        String withheld = "\"target-features\"=\"-packed-fp32-ops\"";
        assertThat(sums("gfx950", "", "")).contains("v_pk_mul_f32");
        assertThat(sums("gfx950", "-packed-fp32-ops", "")).doesNotContain("v_pk_");
        assertThat(sums("gfx950", "", withheld)).doesNotContain("v_pk_");
        assertThat(sums("gfx950", "+packed-fp32-ops", withheld)).contains("v_pk_mul_f32");
        assertThat(sums("gfx1100", "-vopd", "")).doesNotContain("v_dual_");
    }

    @Test
    void accessesFollowTheFeatures() {
        assertThat(compile(ACCESSES, "gfx90a", "", Contraction.ON)).contains("global_load_dword");
        assertThat(compile(ACCESSES, "gfx90a", "-unaligned-access-mode", Contraction.ON))
                .contains("global_load_ubyte", "ds_write_b8")
                .doesNotContain("global_load_dword", "ds_write_b32");
        assertThat(compile(ACCESSES, "gfx90a", "-unaligned-access-mode,+precise-memory", Contraction.ON))
                .doesNotContainPattern("global_load.*\n(?!\\s*s_waitcnt vmcnt\\(0\\))")
                .doesNotContainPattern("ds_write.*\n(?!\\s*s_waitcnt.* lgkmcnt\\(0\\))");
    }

    @Test
    void internalizingKeepsKernelsAndUsedFunctions() {
        String module = """
            @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
            define void @kept() { ret void }
            define void @dropped() { ret void }
            define amdgpu_kernel void @launched() { ret void }
            """;
        CompileOptions options = CompileOptions.of(new TargetRequest("", "gfx942", ""), OutputKind.ASSEMBLY)
                .withInternalization(true);
        assertThat(new String(IrCompiler.compile(Source.of("test.ll", module), options), StandardCharsets.UTF_8))
                .contains("kept:", "launched:")
                .doesNotContain("dropped");
    }

    @Test
    void functionsDecideTheTargetId() {
        assertThat(sums("gfx90a", "", "\"target-features\"=\"+xnack,-sramecc\""))
                .contains("gfx90a:sramecc-:xnack+");
    }

    @Test
    void unknownNamesDrawWarnings() {
        sums("gfx1100", "+wavefrontsize_64", "\"target-features\"=\"+nonsense\" \"amdgpu-waves-per-cu\"=\"2\"");
        assertThat(warnings)
                .containsExactly(
                        "ignoring the unknown feature 'wavefrontsize_64'; did you mean 'wavefrontsize64'?",
                        "ignoring the unknown attribute 'amdgpu-waves-per-cu'; did you mean 'amdgpu-waves-per-eu'?",
                        "ignoring the unknown feature 'nonsense'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx900        | +architected-sgprs   | ''                            | +architected-sgprs
            gfx900        | -sdwa                | ''                            | -sdwa
            gfx900        | +sgpr-init-bug       | ''                            | +sgpr-init-bug
            gfx900        | +wavefrontsize32     | ''                            | +wavefrontsize32
            gfx900        | +enable-flat-scratch | ''                            | calling convention
            gfx90a:xnack- | ''                   | "target-features"="+xnack"    | settings of xnack
            gfx900        | ''                   | "patchable-function-entry"="2" | patchable-function-entry
            """)
    void whatCannotBeHonouredIsRefused(String processor, String features, String attributes, String message) {
        assertThatThrownBy(() -> sums(processor, features, attributes))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
