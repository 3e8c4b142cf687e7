package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.Llvm;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the compilers and the emulator's memory model against each other. Three ways to synchronise draw no finding as they
 * are built. With any one wait, invalidation, write-back or cache bit deleted they do, unless {@link Needless} says why not.
 */
class MemoryModelMutationTest {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final List<String> PROCESSORS =
            List.of("gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250");

    private static final Pattern WHOLE_LINE =
            Pattern.compile("^(s_waitcnt|s_wait_(load|store|ds|km|sample|bvh|x)cnt|(buffer|global)_\\w*(inv|wb)).*");
    private static final Pattern CACHE_BIT = Pattern.compile(" (glc|dlc|sc0|sc1|scope:SCOPE_[A-Z]+)\\b");

    /** One deletion. {@code deleted} is the whole line or a bit of it. */
    record Mutant(String scope, String processor, List<String> lines, int index, String deleted) {
        String line() {
            return lines.get(index);
        }

        List<String> apply() {
            List<String> changed = new ArrayList<>(lines);
            changed.set(index, line().replace(deleted, ""));
            return changed;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wavesmith", "llc"})
    void everyDeletionIsFoundOrNeedless(String compiler) throws IOException, InterruptedException {
        Map<String, Integer> tally = new TreeMap<>();
        List<String> unexplained = new ArrayList<>();
        for (String kernel : List.of("message", "lock", "reduction")) {
            for (String scope : List.of("workgroup", "agent", "system")) {
                String module =
                        read(kernel).replace("SCOPE", scope.equals("system") ? "" : "syncscope(\"" + scope + "\")");
                for (String processor : PROCESSORS) {
                    String name = kernel + " at " + scope + " scope on " + processor;
                    List<String> lines =
                            build(compiler, module, processor).lines().toList();
                    assertThat(run(lines, scope, processor, true)).as(name).isEmpty();
                    for (Mutant mutant : mutants(scope, processor, lines)) {
                        boolean found =
                                !run(mutant.apply(), scope, processor, false).isEmpty();
                        Needless reason = found ? null : Needless.of(mutant);
                        tally.merge(found ? "found" : String.valueOf(reason), 1, Integer::sum);
                        if (!found && reason == null) {
                            unexplained.add(name + ": '" + mutant.deleted + "' in line " + (mutant.index + 1) + " "
                                    + mutant.line());
                        }
                    }
                }
            }
        }
        System.out.println(compiler + ": " + tally);
        assertThat(unexplained).isEmpty();
        assertThat(tally.get("found")).isGreaterThan(300);
    }

    private static String read(String kernel) throws IOException {
        try (InputStream text = MemoryModelMutationTest.class.getResourceAsStream("/ordering/" + kernel + ".ll")) {
            return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String build(String compiler, String module, String processor)
            throws IOException, InterruptedException {
        if (!compiler.equals("llc")) {
            CompileOptions options = CompileOptions.of(new TargetRequest(TRIPLE, processor, ""), OutputKind.ASSEMBLY);
            return new String(IrCompiler.compile(Source.of("test.ll", module), options), StandardCharsets.UTF_8);
        }
        return Llvm.run(module, "llc", "-mtriple=" + TRIPLE, "-mcpu=" + processor);
    }

    private static List<Mutant> mutants(String scope, String processor, List<String> lines) {
        List<Mutant> mutants = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (WHOLE_LINE.matcher(line).matches()) {
                mutants.add(new Mutant(scope, processor, lines, i, line));
            }
            for (Matcher bit = CACHE_BIT.matcher(line); bit.find() && !line.contains("_prefetch_"); ) {
                // On an atomic these two ask for the old value, and say nothing of caches.
                if (!(line.contains("_atomic_") && List.of("glc", "sc0").contains(bit.group(1)))) {
                    mutants.add(new Mutant(scope, processor, lines, i, bit.group()));
                }
            }
        }
        return mutants;
    }

    /** Three parties of 64 work-items, as far apart as the scope allows. */
    private static List<Finding> run(List<String> lines, String scope, String processor, boolean checksResult) {
        Source source = Source.of("test.s", String.join("\n", lines) + "\n");
        byte[] code = Assembler.forSource(source, TRIPLE, processor, "")
                .toCodeObject(source)
                .bytes();
        Device device = new Device(CodeObject.read("test.hsaco", code));
        int size = scope.equals("workgroup") ? 192 : 64;
        Buffer result = device.allocate("result", 4);
        Outcome outcome = device.run(new Launch("test", Dimensions.of(192), Dimensions.of(size))
                .arguments(List.of(
                        new KernelArgument.Pointer(device.allocate("data", 12)),
                        new KernelArgument.Pointer(device.allocate("flag", 4)),
                        new KernelArgument.Pointer(result),
                        new KernelArgument.ByValue(new byte[] {(byte) size, 0, 0, 0})))
                .threads(1)
                .acrossAgents(scope.equals("system"))
                .check(true));
        assertThat(outcome.completed()).isTrue();
        assertThat(outcome.unchecked()).isEmpty();
        if (checksResult) {
            assertThat(result.read()).containsExactly(42, 0, 0, 0);
        }
        return outcome.findings();
    }
}
