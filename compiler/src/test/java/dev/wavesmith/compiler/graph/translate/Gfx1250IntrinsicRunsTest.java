package dev.wavesmith.compiler.graph.translate;

import static dev.wavesmith.compiler.graph.translate.ExampleCall.spelled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.Ballast;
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
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs our build of an intrinsic, in the first VGPR banks and beyond them, and llc's on the same random data. */
class Gfx1250IntrinsicRunsTest {
    private static final String TRIPLE = "amdgcn-amd-amdhsa";
    private static final int WAVE = 32;

    /** Each argument has a row of memory, with this many bytes for each lane. The result takes row 0, and LDS row 1. */
    private static final int CELL = 128;

    private static final int ROWS = 12;

    private static final String KERNEL = """
            define amdgpu_kernel void @NAME(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="32,32" {
            OPENING
            %item = call i32 @llvm.amdgcn.workitem.id.x()
            %own = getelementptr [128 x i8], ptr addrspace(1) %data, i32 %item
            %slot = getelementptr <4 x i32>, ptr addrspace(3) @shared, i32 %item
            %row = getelementptr i8, ptr addrspace(1) %own, i32 4096
            %before = load <4 x i32>, ptr addrspace(1) %row
            store <4 x i32> %before, ptr addrspace(3) %slot
            fence syncscope("workgroup") seq_cst
            BODY
            call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
            fence syncscope("workgroup") seq_cst
            %after = load <4 x i32>, ptr addrspace(3) %slot
            store <4 x i32> %after, ptr addrspace(1) %row
            CLOSING
            ret void
            }
            """;

    /** llc lets the result of a conversion overlap a dead source, which the manual forbids. */
    private enum Variant {
        PLAIN,
        WITH_BALLAST,
        WITH_LIVE_SOURCES
    }

    private record Result(List<Finding.Kind> findings, byte[] memory) {}

    @ParameterizedTest
    @CsvSource({"swmmac\\..*, 90", "cvt\\..*, 300", "(ds|global)\\.load\\.tr.*, 20", "ds\\.atomic.*barrier.*, 4"})
    void givesLlcsResults(String names, int least) throws IOException, InterruptedException {
        List<ExampleCall> calls = Intrinsic.names().stream()
                .filter(name -> name.matches(IntrinsicCall.PREFIX + names))
                .flatMap(name -> ExampleCall.of(name.substring(IntrinsicCall.PREFIX.length())).stream())
                .filter(Gfx1250IntrinsicRunsTest::isTaken)
                .flatMap(call -> call.variations().stream())
                .filter(call -> call.raised() == 0 || isTaken(call))
                .toList();
        Device theirs = buildWithLlc(module(calls, Variant.WITH_LIVE_SOURCES));
        List<Device> ours = List.of(
                new Device(build(module(calls, Variant.PLAIN))),
                new Device(build(module(calls, Variant.WITH_BALLAST))));
        SoftAssertions all = new SoftAssertions();
        int compared = 0;
        for (int i = 0; i < calls.size(); i++) {
            Result expected = run(theirs, i);
            // llc asks for negations and selections that the manual does not allow.
            if (expected.findings().contains(Finding.Kind.ILLEGAL_INSTRUCTION)) {
                continue;
            }
            compared++;
            for (Device device : ours) {
                Result found = run(device, i);
                all.assertThat(found.findings()).as("%s", calls.get(i)).isEmpty();
                all.assertThat(Arrays.mismatch(found.memory(), expected.memory()))
                        .as("the first byte that differs, of %s", calls.get(i))
                        .isNegative();
            }
        }
        all.assertAll();
        assertThat(compared).isGreaterThanOrEqualTo(least);
    }

    private static boolean isTaken(ExampleCall call) {
        try {
            build(call.kernel("k"));
            return true;
        } catch (InputException refusal) {
            return false;
        }
    }

    private static String module(List<ExampleCall> calls, Variant variant) {
        boolean hasBallast = variant == Variant.WITH_BALLAST;
        return IntStream.range(0, calls.size())
                .mapToObj(i -> KERNEL.replace("NAME", "k" + i)
                        .replace("BODY", body(calls.get(i), variant))
                        .replace("OPENING", hasBallast ? Ballast.OPENING : "")
                        .replace("CLOSING", hasBallast ? Ballast.CLOSING : ""))
                .collect(Collectors.joining("", "@shared = addrspace(3) global [32 x <4 x i32>] poison\n", ""));
    }

    private static String body(ExampleCall call, Variant variant) {
        StringBuilder uses = new StringBuilder();
        StringBuilder text = new StringBuilder();
        List<String> arguments = new ArrayList<>();
        boolean varies = call.source() == ExampleCall.Source.VGPRS;
        for (int i = 1; i < call.types().size(); i++) {
            String type = call.types().get(i);
            if (type.startsWith("#")) {
                arguments.add(spelled(type.substring(1)) + " " + (i == call.raised() ? call.value() : 0));
                continue;
            }
            text.append("%%at%d = getelementptr i8, ptr addrspace(1) %s, i32 %d\n"
                    .formatted(i, varies ? "%own" : "%data", (i + 1) * WAVE * CELL));
            if (type.startsWith("p")) {
                arguments.add(spelled(type) + (type.equals("p1") ? " %at" + i : varies ? " %slot" : " @shared"));
            } else if (call.source() == ExampleCall.Source.CONSTANTS) {
                String one = type.contains("f") ? "2.0" : "2";
                String element = spelled(type.replaceFirst("^v\\d+", ""));
                arguments.add(
                        spelled(type) + (type.startsWith("v") ? " splat (" + element + " " + one + ")" : " " + one));
            } else {
                text.append("%%a%d = load %s, ptr addrspace(1) %%at%d\n".formatted(i, spelled(type), i));
                arguments.add(spelled(type) + " %a" + i);
                uses.append("store volatile %s %%a%d, ptr addrspace(1) %%at%d\n".formatted(spelled(type), i, i));
            }
        }
        String result = spelled(call.types().get(0));
        String invocation = "call " + result + " @" + IntrinsicCall.PREFIX + call.name() + "("
                + String.join(", ", arguments) + ")\n";
        return text
                + (result.equals("void")
                        ? invocation
                        : "%r = " + invocation + "store " + result + " %r, ptr addrspace(1) %own\n")
                + (variant == Variant.WITH_LIVE_SOURCES ? uses : "");
    }

    private static CodeObject build(String module) {
        CompileOptions options = CompileOptions.of(new TargetRequest(TRIPLE, "gfx1250", ""), OutputKind.CODE_OBJECT);
        return CodeObject.read("ours", IrCompiler.compile(Source.of("example.ll", module), options));
    }

    private static Device buildWithLlc(String module) throws IOException, InterruptedException {
        String listing = Llvm.run(module, "llc", "-mtriple=" + TRIPLE, "-mcpu=gfx1250", "--disable-symbolication");
        Assembler assembler =
                new Assembler(Target.of("gfx1250"), Platform.of(TRIPLE, Platform.DEFAULT_CODE_OBJECT_VERSION));
        assertThat(listing.lines().filter(line -> line.matches("(?i).*error.*")))
                .isEmpty();
        return new Device(CodeObject.read(
                "llc", assembler.toCodeObject(Source.of("llc.s", listing)).bytes()));
    }

    /** The data is finite in every float format, and its halves and floats are of moderate size. */
    private static Result run(Device device, int number) {
        byte[] data = new byte[ROWS * WAVE * CELL];
        new Random(number).nextBytes(data);
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) (i % 2 == 0 ? data[i] & 0xbf : data[i] & 0x83 | 0x3c);
        }
        Buffer buffer = device.allocate("data", data);
        Launch launch = new Launch("k" + number, Dimensions.of(WAVE), Dimensions.of(WAVE))
                .arguments(List.of(new KernelArgument.Pointer(buffer)))
                .check(true);
        return new Result(
                device.run(launch).findings().stream().map(Finding::kind).toList(), buffer.read());
    }
}
