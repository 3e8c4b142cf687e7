package dev.wavesmith.compiler.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcedureTextTest {
    @ParameterizedTest
    @CsvSource({"gfx900, spills", "gfx942, float-atomics", "gfx1100, after-divergent-loops", "gfx1200, whole-wave"})
    void whatThePassesPrintIsReadBack(String processor, String name) throws IOException {
        List<String> texts = new ArrayList<>();
        PassObserver collector = new PassObserver() {
            @Override
            public void passRan(String pass, String function, long nanoseconds, Supplier<String> listing) {
                if (Set.of("select", "schedule", "allocate-vgprs").contains(pass)) {
                    texts.add(listing.get());
                }
            }
        };
        Source source = Source.of(name, Files.readString(Path.of("src/test/resources/results", name + ".ll")));
        CompileOptions options = CompileOptions.of(new TargetRequest("", processor, ""), OutputKind.CODE_OBJECT);
        IrCompiler.compile(source, options.withObserver(collector));
        assertThat(texts).isNotEmpty();
        for (String text : texts) {
            Procedure read = ProcedureText.read(processor, text);
            ProcedureVerifier.verify(read, true);
            assertThat(ProcedurePrinter.print(read)).isEqualTo(text);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dst(%v3) = v_mov_b32 src0(%v9)                              | reads what nothing has defined
            dst(%v0) = v_mov_b32 src0(%s1)                              | defines a register again
            %s3 = copy %v0                                              | copies lanes to a scalar
            %v3 %v4 = copy %v0                                          | has not one source for each result
            dst(%v3) = v_mov_b32 src0(%v2:slot)                         | reads a spill slot
            dst(%s3) = s_mov_b32 src0(%v0)                              | has an operand in the wrong bank
            dst(%a3) = v_add_f32 src0(%v0) src1(%v0)                    | has an operand in the wrong bank
            dst(%v3) = global_load_b32 addr(%v0 %s1)                    | has a tuple in two banks
            dst(%s3) = s_cselect_b32 src0(%s1) src1(%s1)                | does not follow what sets SCC
            """)
    void theVerifierRefuses(String instruction, String complaint) {
        Procedure procedure = ProcedureText.read("gfx942", "b0:\n %v0 %s1 %v2:slot = copy 0 0 0\n" + instruction);
        assertThatIllegalStateException()
                .isThrownBy(() -> ProcedureVerifier.verify(procedure, true))
                .withMessageContaining(complaint);
    }
}
