package dev.wavesmith.compiler.graph.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.Llvm;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds each {@code llvm.amdgcn} intrinsic with a signature in the table against what llc makes of it in a kernel for gfx1250. */
class Gfx1250IntrinsicsTest {
    /** For shaders, or for LLVM's own lowering. llc takes some in a kernel, even where the processor lacks the instruction. */
    private static final String NOT_FOR_KERNELS =
            "exp(\\..*)?|interp\\..*|init\\..*|kill|wqm.*|softwqm|set.inactive.chain.arg"
                    + "|.*bvh.*|s.wait.event.*|if.*|else|loop|end.cf|lds.kernel.id";

    /** llc fails on the example's comparison, which is never true. */
    private static final String ODD_EXAMPLES = "fcmp";

    private static final String NEW_WITHOUT_NEW_KEY = ".*e5m3|tanh|rcp|rsq|sqrt|sin|cos|log|exp2|cvt.f32.[bf][fp]8"
            + "|s.barrier.*|s.*barrier.state|s.wakeup.barrier|s.cluster.barrier|raw.ptr.buffer.(load|store)";

    /** Moves are followed, and these only serve the others. */
    private static final Pattern SERVANTS = Pattern.compile(
            "s_(wait_(?!async|tensor)|delay|clause|setreg_imm|endpgm|code_end|set_vgpr|c|and|or|bfe|lsh|pack|nop).*"
                    + "|scratch_.*|v_(dual_)?(nop|bitop2|cndmask|cmp|and|or|bfe|lsh).*");

    private static final List<ExampleCall> COMPILED = new ArrayList<>();
    private static final Map<ExampleCall, String> REFUSED = new LinkedHashMap<>();

    @BeforeAll
    static void compileAll() {
        for (String full : Intrinsic.names()) {
            String name = full.substring(Math.min(full.length(), IntrinsicCall.PREFIX.length()));
            if (!full.startsWith(IntrinsicCall.PREFIX)
                    || name.matches(NOT_FOR_KERNELS + "|" + ODD_EXAMPLES)
                    || Intrinsic.of(full).signature().toString().equals("?")) {
                continue;
            }
            for (ExampleCall call : ExampleCall.of(name)) {
                try {
                    compile(call);
                    COMPILED.add(call);
                } catch (InputException refusal) {
                    REFUSED.put(call, String.valueOf(refusal.getMessage()));
                }
            }
        }
    }

    @Test
    void refusalsNameTheIntrinsic() {
        assertThat(REFUSED).hasSizeGreaterThan(200);
        assertThat(REFUSED.entrySet().stream()
                        .filter(refusal -> !refusal.getValue()
                                .contains("error: the intrinsic " + IntrinsicCall.PREFIX
                                        + refusal.getKey().name())))
                .isEmpty();
    }

    @Test
    void llcCompilesWhatWeCompile() throws IOException, InterruptedException {
        List<ExampleCall> calls = COMPILED.stream()
                .map(call -> call.from(ExampleCall.Source.SGPRS))
                .toList();
        assertThat(listingsOfLlc(calls)).hasSameSizeAs(calls).hasSizeGreaterThan(400);
    }

    /** A refusal ends llc, so each takes a process. Those of one family differ only in their shapes and types. */
    @Test
    void llcRefusesWhatWeRefuse() throws IOException, InterruptedException {
        Map<String, ExampleCall> families = new LinkedHashMap<>();
        for (ExampleCall call : REFUSED.keySet()) {
            families.put(call.name().replaceAll("^(mfma|smfmac)\\..*|(?<=\\.)[bf][fp]?\\d+", "$1"), call);
        }
        for (ExampleCall call : families.values()) {
            assertThat(llc(call.kernel("k"))).as("%s", call).containsPattern("(?i)error|stack dump");
        }
    }

    @Test
    void newIntrinsicsGetLlcsOperandsAndModifiers() throws IOException, InterruptedException {
        Map<ExampleCall, String> ours = new LinkedHashMap<>();
        for (ExampleCall example : COMPILED) {
            for (ExampleCall call : isNew(example) ? example.variations() : List.<ExampleCall>of()) {
                try {
                    if (!differsOnPurpose(call)) {
                        ours.put(call, compile(call));
                    }
                } catch (InputException tooWide) {
                    assertThat(call.value()).as("%s", tooWide.getMessage()).isGreaterThan(1);
                }
            }
        }
        List<ExampleCall> calls = List.copyOf(ours.keySet());
        List<String> theirs = listingsOfLlc(calls);
        assertThat(theirs).hasSameSizeAs(calls).hasSizeGreaterThan(1000);
        SoftAssertions all = new SoftAssertions();
        for (int i = 0; i < calls.size(); i++) {
            ExampleCall call = calls.get(i);
            all.assertThat(trace(call, ours.getOrDefault(call, "")))
                    .as("%s", call)
                    .isNotEmpty()
                    .isEqualTo(trace(call, theirs.get(i)));
        }
        all.assertAll();
    }

    private static List<List<String>> rows(ExampleCall call) {
        return Intrinsic.of(IntrinsicCall.PREFIX + call.name()).lowerings();
    }

    private static boolean isNew(ExampleCall call) {
        return call.name().matches(NEW_WITHOUT_NEW_KEY)
                || rows(call).stream()
                        .map(row -> InstructionChoice.parse(row).key())
                        .anyMatch(key -> has("gfx1250", key) && !has("gfx1201", key));
    }

    private static boolean has(String processor, String key) {
        return Target.of(processor).instructions().find(key) != null;
    }

    /** Where we choose another instruction or mode, or llc gives nothing to compare with. */
    private static boolean differsOnPurpose(ExampleCall call) {
        String word = call.raised() == 0 || rows(call).isEmpty()
                ? ""
                : rows(call).get(0).get(call.raised());
        boolean narrowsMatrix = word.matches("matrix_._format") && call.value() > 1;
        boolean isFoldedByLlc =
                call.source() != ExampleCall.Source.VGPRS && call.name().matches("rcp|rsq|sqrt|sin|cos|log|exp2");
        boolean isWiderBitwise = call.name().equals("bitop3") && call.types().contains("i16");
        boolean failsInLlc = call.name().equals("s.get.barrier.state") && call.source() == ExampleCall.Source.CONSTANTS;
        boolean takesScalarBase =
                call.source() != ExampleCall.Source.VGPRS && call.name().startsWith("flat.load.monitor");
        return word.equals("negates")
                || takesScalarBase
                || failsInLlc
                || narrowsMatrix
                || isFoldedByLlc
                || isWiderBitwise;
    }

    /** llc may exchange constants that commute. */
    private static List<String> trace(ExampleCall call, String listing) {
        List<String> trace = OperandTrace.of(
                listing,
                SERVANTS.asMatchPredicate().negate(),
                rows(call).stream().anyMatch(row -> row.contains("+dst")));
        return call.source() != ExampleCall.Source.CONSTANTS
                ? trace
                : trace.stream()
                        .map(line -> Arrays.stream(line.split(" ", -1)).sorted().collect(Collectors.joining(" ")))
                        .toList();
    }

    private static List<String> listingsOfLlc(List<ExampleCall> calls) throws IOException, InterruptedException {
        String output = llc(IntStream.range(0, calls.size())
                .mapToObj(i -> calls.get(i).kernel("k" + i))
                .collect(Collectors.joining()));
        assertThat(output.lines().filter(line -> line.matches("(?i).*error.*"))).isEmpty();
        return Arrays.stream(output.split("(?m)^k\\d+:", -1)).skip(1).toList();
    }

    private static String llc(String module) throws IOException, InterruptedException {
        return Llvm.run(module, "llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250", "--disable-symbolication");
    }

    private static String compile(ExampleCall call) {
        CompileOptions options =
                CompileOptions.of(new TargetRequest("amdgcn-amd-amdhsa", "gfx1250", ""), OutputKind.ASSEMBLY);
        return new String(IrCompiler.compile(Source.of("example.ll", call.kernel("k")), options), UTF_8);
    }
}
