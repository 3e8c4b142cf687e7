package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReaderTest {
    @ParameterizedTest
    @ValueSource(strings = {"language.ll", "language.bc"})
    void readsWhatCodeGenerationNeeds(String file) {
        IrModule module = IrReader.read(Samples.resource(file));
        IrFunction kernel = Samples.function(module, "kernel");
        assertThat(module.moduleFlag("amdhsa_code_object_version", 0)).isEqualTo(500);
        assertThat(kernel.convention().isKernel()).isTrue();
        assertThat(kernel.attributes().value("amdgpu-flat-work-group-size")).isEqualTo("1,256");
        assertThat(kernel.metadata("reqd_work_group_size").integer(0, 0)).isEqualTo(64);
        assertThat(kernel.argument(0).name()).isEqualTo("out");
        assertThat(kernel.argument(1).attributes().type("byref").offsetOf(2)).isEqualTo(12);
        assertThat(kernel.argument(2).attributes().value("range")).isEqualTo("i32 -4, 9");
        IrInstruction exchange = Samples.first(kernel, IrOpcode.CMPXCHG);
        assertThat(exchange.syncScope()).isEqualTo("workgroup");
        assertThat(exchange.failureOrdering()).isEqualTo(AtomicOrdering.ACQUIRE);
        assertThat(Samples.first(kernel, IrOpcode.SHUFFLEVECTOR).indices()).containsExactly(3, -1, 0);
        assertThat(Samples.first(kernel, IrOpcode.FDIV).flags()).isEqualTo(IrFlags.ARCP | IrFlags.CONTRACT);
        assertThat(Samples.first(kernel, IrOpcode.CALL).intrinsic()).isEqualTo("llvm.amdgcn.workitem.id.x");
        assertThat(module.aliases().get(0).aliasee()).isSameAs(module.find("later"));
    }

    @Test
    void vectorsThatStartAlikeKeepTheirOwnElements() {
        IrFunction function = Samples.function(Samples.read("""
                define void @f(<16 x i8> %v) {
                  %a = shufflevector <16 x i8> %v, <16 x i8> %v, <2 x i32> <i32 0, i32 1>
                  %b = shufflevector <16 x i8> %v, <16 x i8> %v, <2 x i32> <i32 0, i32 12>
                  %c = shufflevector <16 x i8> %v, <16 x i8> %v, <3 x i32> <i32 0, i32 1, i32 2>
                  %d = shufflevector <16 x i8> %v, <16 x i8> %v, <2 x i32> <i32 0, i32 1>
                  ret void
                }
                """), "f");
        assertThat(function.entry())
                .map(IrInstruction::indices)
                .containsExactly(
                        new int[] {0, 1}, new int[] {0, 12}, new int[] {0, 1, 2}, new int[] {0, 1}, new int[0]);
    }

    @Test
    void theListOfCallsFollowsChanges() {
        IrFunction function = Samples.function(Samples.read("""
                define void @f() {
                  call void @f()
                  ret void
                unreached:
                  call void @f()
                  ret void
                }
                """), "f");
        IrInstruction first = function.entry().first();
        IrInstruction second = function.blocks().get(1).first();
        assertThat(function.callsLastFirst()).containsExactly(second, first);
        IrInstruction added = function.entry().insert(first.copy(), first);
        assertThat(function.callsLastFirst()).containsExactly(second, first, added);
        first.remove();
        assertThat(function.callsLastFirst()).containsExactly(second, added);
        function.blocks().remove(1);
        assertThat(function.callsLastFirst()).containsExactly(added);
    }

    @Test
    void printedTextReadsBackTheSame() {
        String printed = IrPrinter.toText(IrReader.read(Samples.resource("language.ll")));
        assertThat(IrPrinter.toText(Samples.read(printed))).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"language.ll", "language.bc"})
    void llvmFindsNoChangeInWhatIsPrinted(String file, @TempDir Path folder) throws Exception {
        String original = new String(Samples.resource("language.ll").bytes(), StandardCharsets.UTF_8);
        assertThat(normalized(IrPrinter.toText(IrReader.read(Samples.resource(file))), folder))
                .isEqualTo(normalized(original, folder));
    }

    /** The text as LLVM prints it, without the names of local values. */
    private static String normalized(String text, Path folder) throws IOException, InterruptedException {
        Path tool = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "opt");
        assumeTrue(
                Files.isExecutable(tool) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "LLVM 22 is not installed");
        Path input = Files.writeString(folder.resolve("input.ll"), text);
        Process process = new ProcessBuilder(tool.toString(), "-S", "-passes=strip", input.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @ParameterizedTest
    @ValueSource(strings = {"lines.ll", "lines.bc"})
    void keepsSourceLines(String file) {
        IrFunction function = Samples.function(IrReader.read(Samples.resource(file)), "twice");
        assertThat(DebugLocation.of(function.entry().terminator().metadata("dbg")))
                .isEqualTo(new DebugLocation("twice.cl", "/source", 5, 12));
        assertThat(function.valueCount()).isEqualTo(3);
    }

    @Test
    void declaresIntrinsicsFromTheirCalls() {
        IrModule module = Samples.read("""
                define void @f(float %x, half %y) {
                  call float @llvm.fabs(float %x)
                  call half @llvm.fabs(half %y)
                  call float @llvm.fabs(float %1)
                  ret void
                }
                """);
        assertThat(module.functions())
                .extracting(IrFunction::intrinsic)
                .containsExactly(null, "llvm.fabs", "llvm.fabs");
    }

    @Test
    void upgradesTypedPointersAndOldIntrinsics() {
        String printed = IrPrinter.toText(Samples.read("""
                %node = type { %node addrspace(1)*, void (i32)* }
                declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p1(ptr addrspace(1), i16, i32, i32)
                define void @f(i32 addrspace(1)* %p, i32 %size) {
                  %slot = alloca i8, addrspace(5)
                  call void @llvm.lifetime.start.p5i8(i64 1, i8 addrspace(5)* %slot)
                  call void @llvm.dbg.value(metadata i32 %size, metadata !{}, metadata !DIExpression())
                  %a = call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %p, i32 9, i32 2, i32 0, i1 false)
                  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p1(ptr addrspace(1) %p, i16 0, i32 %size, i32 %a)
                  ret void
                }
                """));
        assertThat(printed)
                .contains(
                        "%node = type { ptr addrspace(1), ptr }",
                        "@llvm.lifetime.start.p5(ptr addrspace(5) %v.2)", "zext i32 %size to i64")
                .contains(
                        "atomicrmw uinc_wrap ptr addrspace(1) %p, i32 9 syncscope(\"agent\") monotonic",
                        "(ptr addrspace(1), i16, i64, i32)")
                .doesNotContain("dbg");
    }

    @Test
    void readsAnInvokeAsACallThatNeverUnwinds() {
        IrModule module = Samples.read("""
                define i32 @f() personality ptr null {
                  %x = invoke i32 @f() to label %fine unwind label %thrown
                fine:
                  ret i32 %x
                thrown:
                  %pad = landingpad { ptr, i32 } cleanup catch ptr null
                  resume { ptr, i32 } %pad
                }
                """);
        assertThat(IrPrinter.toText(Samples.function(module, "f").entry().terminator()))
                .isEqualTo("br i1 true, label %b.1, label %b.2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"language.ll", "language.bc", "lines.ll", "lines.bc"})
    void damagedInputIsReadOrRefusedButNeverCrashes(String file) {
        byte[] whole = Samples.resource(file).bytes();
        Random random = new Random(7);
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            byte[] damaged = Arrays.copyOf(whole, i % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
            try {
                IrPrinter.toText(IrReader.read(new Source(file, damaged)));
            } catch (InputException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(150);
    }
}
