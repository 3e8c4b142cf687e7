package dev.wavesmith.assembler.instruction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** llvm-mc assembles our text for every opcode to our bytes. One processor stands for each instruction set. */
class LlvmAgreementTest {
    private static final Path LLVM_MC =
            Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llvm-mc");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gfx600",
                "gfx700",
                "gfx803",
                "gfx810",
                "gfx9-generic",
                "gfx900",
                "gfx904",
                "gfx906",
                "gfx908",
                "gfx90a",
                "gfx9-4-generic",
                "gfx942",
                "gfx950",
                "gfx1010",
                "gfx1011",
                "gfx1013",
                "gfx1030",
                "gfx1100",
                "gfx1150",
                "gfx1200",
                "gfx1250",
                "gfx1251"
            })
    void everyOpcodeHasLlvmsEncoding(String processor, @TempDir Path folder) throws IOException, InterruptedException {
        if (System.getenv("WAVESMITH_REQUIRE_LLVM") == null) {
            assumeTrue(Files.isExecutable(LLVM_MC), "llvm-mc is not installed");
        }
        Target target = Target.of(processor, "+real-true16");
        List<Instruction> samples = new Samples(target, 1).ofEveryOpcode();
        Path source = Files.write(
                folder.resolve("all.s"), samples.stream().map(Samples::text).toList());
        Path listing = folder.resolve("listing");
        Path errors = folder.resolve("errors");
        String attributes = target.true16() ? "-mattr=+real-true16" : "-mattr=";
        new ProcessBuilder(
                        LLVM_MC.toString(),
                        "-triple=amdgcn",
                        "-mcpu=" + processor,
                        attributes,
                        "-show-encoding",
                        source.toString())
                .redirectOutput(listing.toFile())
                .redirectError(errors.toFile())
                .start()
                .waitFor();
        assertThat(Files.readString(errors)).isEmpty();
        List<String> theirs = Files.readAllLines(listing).stream()
                .filter(line -> line.contains("encoding: ["))
                .map(line -> line.substring(line.lastIndexOf('[') + 1, line.length() - 1)
                        .replace("0x", "")
                        .replace(',', ' '))
                .toList();
        assertThat(theirs).hasSameSizeAs(samples);
        List<String> faults = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            if (!theirs.get(i).equals(Samples.hex(samples.get(i)))) {
                faults.add(samples.get(i) + " is " + Samples.hex(samples.get(i)) + " but LLVM has " + theirs.get(i));
            }
        }
        assertThat(faults).isEmpty();
    }
}
