package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Has llc mend random code, then holds the linter and the compiler's passes against what it did. */
class LlcAgreementTest {
    private static final int FUNCTIONS = 400;
    private static final Pattern FUNCTION = Pattern.compile("(?ms)^f\\d+:.*?s_endpgm");
    private static final Set<String> FILLERS = Set.of("s_nop", "s_waitcnt_depctr", "v_nop");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gfx900",
                "gfx942",
                "gfx1010",
                "gfx1100",
                "gfx1100,+wavefrontsize64",
                "gfx1200",
                "gfx1200,+wavefrontsize64",
                "gfx1250"
            })
    void findsEachDeletedFix(String spelling, @TempDir Path folder) throws IOException, InterruptedException {
        Target target = Snippets.target(spelling);
        Linter linter = new Linter(target, Policy.STRICT);
        int alarms = 0;
        int fixes = 0;
        int found = 0;
        for (MachineFunction function : mendedByLlc(target, folder)) {
            List<Finding> findings = linter.check(function);
            if (!findings.isEmpty()) {
                alarms += findings.stream().allMatch(finding -> isKnownToLack(target, finding)) ? 0 : 1;
                continue;
            }
            for (int block = 0; block < function.blockCount(); block++) {
                List<Instruction> code = function.block(block);
                for (int i = 0; i < code.size(); i++) {
                    if (isFix(code.get(i)) && !followsMaskWrite(target, code.get(i))) {
                        Instruction deleted = code.remove(i);
                        fixes++;
                        found += linter.check(function).isEmpty() ? 0 : 1;
                        code.add(i, deleted);
                    }
                }
            }
            checkOwnPasses(target, function);
        }
        assertThat(alarms).as("functions of llc's with a finding").isLessThanOrEqualTo(FUNCTIONS / 200);
        assertThat(fixes).isGreaterThan(30);
        assertThat(found).as("of %d deleted fixes", fixes).isGreaterThanOrEqualTo((int) Math.ceil(0.97 * fixes));
    }

    /** On gfx12.5 llc lets a transcendental depend on the one before. */
    private static boolean isKnownToLack(Target target, Finding finding) {
        Instruction cause = finding.cause();
        return target.has(Feature.CO_EXECUTION)
                && cause != null
                && cause.opcode().is(Trait.TRANSCENDENTAL)
                && finding.at().opcode().is(Trait.TRANSCENDENTAL);
    }

    private static void checkOwnPasses(Target target, MachineFunction function) {
        for (int block = 0; block < function.blockCount(); block++) {
            function.block(block)
                    .removeIf(instruction -> isFix(instruction)
                            || instruction.opcode().key().text().matches("s_(wait|clause|delay).*"));
        }
        new LatePasses(target).run(function);
        assertThat(new Linter(target, Policy.STRICT).check(function))
                .as("%s", Snippets.listing(function))
                .isEmpty();
    }

    private static boolean isFix(Instruction instruction) {
        return FILLERS.contains(instruction.opcode().key().text()) || instruction.get(Role.DST) == Operands.NULL;
    }

    /** On gfx11 llc waits after each write of a lane mask, whether or not anything reads it before the next wait. */
    private static boolean followsMaskWrite(Target target, Instruction fix) {
        return target.generation() == Generation.GFX11 && !Snippets.text(fix).contains("va_vdst");
    }

    private static List<MachineFunction> mendedByLlc(Target target, Path folder)
            throws IOException, InterruptedException {
        Path llc = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llc");
        assumeTrue(
                Files.isExecutable(llc) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null, "LLVM 22 is not installed");
        Path input = Files.writeString(folder.resolve("random.mir"), new RandomMachineIr(target, 1).module(FUNCTIONS));
        Process process = new ProcessBuilder(
                        llc.toString(),
                        "-mtriple=amdgcn",
                        "-mcpu=" + target.name(),
                        "-mattr=+wavefrontsize" + target.waveSize(),
                        "-start-before=si-insert-waitcnts",
                        "-o=-",
                        input.toString())
                .redirectErrorStream(true)
                .start();
        String assembly = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as("%.2000s", assembly).isZero();
        List<MachineFunction> functions = new ArrayList<>();
        for (Matcher function = FUNCTION.matcher(assembly); function.find(); ) {
            functions.add(Snippets.decode(target, function.group()).function());
        }
        assertThat(functions).hasSize(FUNCTIONS);
        return functions;
    }
}
