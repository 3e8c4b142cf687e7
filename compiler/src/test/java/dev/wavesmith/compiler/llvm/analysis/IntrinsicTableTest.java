package dev.wavesmith.compiler.llvm.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.Llvm;
import dev.wavesmith.ir.Attributes;
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.ir.Intrinsic.Effect;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class IntrinsicTableTest {
    /** Types that stand in for the open ones of a signature.  */
    private static final Map<Character, String> EXAMPLES =
            Map.of('I', "i32", 'F', "float", 'P', "ptr", 'V', "<4 x i32>", 'T', "i32");

    @Test
    void theTableIsSortedAndEveryRowIsFound() {
        assertThat(Intrinsic.names()).isSorted().doesNotHaveDuplicates();
        for (String name : Intrinsic.names()) {
            assertThat(Intrinsic.of(name)).as(name).isNotSameAs(Intrinsic.UNKNOWN);
            assertThat(IntrinsicNames.baseName(name)).isEqualTo(name);
        }
    }

    @Test
    void everyIntrinsicOfTheTargetHasARow() throws IOException {
        List<String> names = Pattern.compile("// (llvm\\.amdgcn\\.\\S+)")
                .matcher(Files.readString(Llvm.header("IR/IntrinsicsAMDGPU.h")))
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(names).hasSizeGreaterThan(1000).allMatch(name -> Intrinsic.of(name) != Intrinsic.UNKNOWN);
    }

    /** LLVM gives a declaration the attributes of its intrinsic only if it has a signature of that. */
    @Test
    void effectsAreNoWeakerThanLlvmSays() throws IOException, InterruptedException {
        StringBuilder declarations = new StringBuilder();
        for (String name : Intrinsic.names()) {
            String signature = Intrinsic.of(name).signature().toString();
            int open = signature.indexOf('(');
            // Without a suffix, LLVM takes this one for an old name of llvm.vector.extract.
            if (open >= 0 && !name.equals("llvm.experimental.vector.extract.last.active")) {
                declarations.append("declare " + types(signature.substring(0, open)) + " @" + name
                        + types(signature.substring(open)) + "\n");
            }
        }
        IrModule module =
                IrReader.read(Source.of("opt", Llvm.run(declarations.toString(), "opt", "-S", "-disable-verify")));
        int compared = 0;
        for (IrFunction function : module.functions()) {
            if (function.attributes().size() > 0) {
                compare(function);
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(Intrinsic.names().size() * 9 / 10);
    }

    private static void compare(IrFunction function) {
        Attributes said = function.attributes();
        Effect least = said.mayWriteMemory()
                ? Effect.STATE
                : !"none".equals(said.value("memory"))
                        ? Effect.READS
                        : said.has("convergent") ? Effect.LANES : Effect.PURE;
        Intrinsic row = function.intrinsicDefinition();
        if (row.effect() != Effect.HINT) {
            assertThat(row.effect()).as(function.name()).isGreaterThanOrEqualTo(least);
        }
        for (int i = 0; i < function.argumentCount(); i++) {
            assertThat(row.signature().isImmediate(i))
                    .as(function.name())
                    .isEqualTo(function.attributeList().parameter(i).has("immarg"));
        }
    }

    private static String types(String patterns) {
        String concrete = patterns.replace("#", "")
                .replaceAll("\\|\\*?\\w+", "")
                .replace("*", "v8")
                .replaceAll("v(\\d+)(\\w+)", "<$1 x $2>")
                .replaceAll("p(\\d+)", "ptr addrspace($1)")
                .replace("bf16", "bfloat")
                .replace("f16", "half")
                .replace("f32", "float")
                .replace("f64", "double");
        return Pattern.compile("[A-Z]\\d?")
                .matcher(concrete)
                .replaceAll(found -> EXAMPLES.get(found.group().charAt(0)));
    }
}
