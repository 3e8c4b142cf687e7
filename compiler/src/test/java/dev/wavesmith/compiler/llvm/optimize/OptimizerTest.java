package dev.wavesmith.compiler.llvm.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the optimiser achieves, and what it must leave alone. */
class OptimizerTest {
    /** The body has {@code %x} and {@code %y} of the type, a slash for each line break, and returns {@code %r}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i32   | %a = add i32 %x, 3 / %r = sub i32 %a, 3                                  | ret i32 %x
            i32   | %a = mul i32 %x, %y / %b = mul i32 %y, %x / %r = xor i32 %a, %b          | ret i32 0
            i32   | %a = and i32 %x, 255 / %r = sdiv i32 %a, 16                              | lshr i32
            i32   | %r = sdiv i32 %x, 16                                                     | sdiv i32 %x, 16
            i32   | %r = udiv i32 1, 0                                                       | udiv i32 1, 0
            i32   | %a = shl i32 %x, 7 / %b = lshr i32 %x, 25 / %r = or i32 %b, %a           | @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
            i32   | %c = icmp ult i32 %x, %y / %r = select i1 %c, i32 %y, i32 %x             | @llvm.umax.i32(i32 %x, i32 %y)
            i32   | %a = sext i32 %x to i64 / %b = mul i64 %a, 5 / %r = trunc i64 %b to i32  | mul i32 %x, 5
            i32   | %r = load i32, ptr getelementptr (i8, ptr @table, i64 1)                 | ret i32 83886592
            i32   | %a = add nsw i32 %x, %y / %b = add i32 %x, %y / %r = mul i32 %a, %b      | = add i32 %x, %y
            i32   | %a = shl i32 %x, 7 / %b = lshr i32 %x, 25 / %r = add i32 %b, %a          | @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
            i32   | %a = shl i32 1, %y / %r = udiv i32 %x, %a                                | lshr i32 %x, %y
            i32   | %a = shl i32 %x, 2 / %r = add i32 %a, 3                                  | add nuw nsw
            i32   | %a = shl i32 %x, 2 / %r = add i32 %a, 4                                  | = add i32
            i32   | %a = add nsw i32 %x, 1 / %c = trunc i32 %y to i1 / %r = select i1 %c, i32 %a, i32 undef | select
            i32   | %r = call i32 @llvm.amdgcn.wavefrontsize()                               | ret i32 32
            float | %a = fneg float %x / %b = fneg float %y / %r = fmul float %a, %b         | fmul float %x, %y
            float | %r = fadd float %x, 0.0                                                  | fadd float %x
            float | %r = fadd float %x, -0.0                                                 | ret float %x
            float | %r = fmul float %x, 0.0                                                  | fmul float %x
            float | %r = fdiv float %x, 4.0                                                  | fmul float %x, 0x3fd0000000000000
            float | %r = fdiv float %x, 3.0                                                  | fdiv float %x
            float | %r = fmul float 0x3810000000000000, 0.5                                  | fmul float
            """)
    void combines(String type, String body, String expected) {
        String head = "@table = constant { i16, i16, i8 } { i16 1, i16 2, i8 5 }\ndefine T @f(T %x, T %y) {\n"
                .replace("T", type);
        assertThat(Optimized.text(head + body.replace(" / ", "\n") + "\nret " + type + " %r\n}"))
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            store i32 2, ptr %restricted                      | true
            store i32 2, ptr addrspace(3) null                | true
            store i32 2, ptr %next                            | true
            store i64 2, ptr %p                               | false
            store i32 2, ptr %q                               | false
            store float 2.0, ptr %q, !tbaa !5                 | true
            store i8 2, ptr %q, !tbaa !6                      | false
            fence acquire                                     | false
            call void @llvm.amdgcn.s.barrier()                | false
            """)
    void forwardsAStorePastWhatCannotChangeIt(String between, boolean forwarded) {
        String result = Optimized.text("""
                define i32 @f(ptr %flat, ptr %q, ptr noalias %restricted, i1 %c) {
                  %global = addrspacecast ptr %flat to ptr addrspace(1)
                  %p = getelementptr i8, ptr %flat, i64 0
                  %next = getelementptr i32, ptr %p, i64 1
                  store i32 1, ptr addrspace(1) %global, !tbaa !4
                  br i1 %c, label %between, label %end
                between:
                  BETWEEN
                  br label %end
                end:
                  %r = load i32, ptr addrspace(1) %global, !tbaa !4
                  ret i32 %r
                }
                !0 = !{!"root"}
                !1 = !{!"char", !0, i64 0}
                !2 = !{!"int", !1, i64 0}
                !3 = !{!"float", !1, i64 0}
                !4 = !{!2, !2, i64 0}
                !5 = !{!3, !3, i64 0}
                !6 = !{!1, !1, i64 0}
                """.replace("BETWEEN", between));
        assertThat(result.contains("ret i32 1\n")).isEqualTo(forwarded);
    }

    private static String loop(String bound, String body, String hint) {
        return Optimized.text("""
                define i32 @f(ptr noalias %p, ptr noalias %q, i32 %n) {
                  %array = alloca [40 x i32]
                  br label %head
                head:
                  %i = phi i32 [0, %0], [%next, %body]
                  %more = icmp slt i32 %i, BOUND
                  br i1 %more, label %body, label %end
                body:
                  BODY
                  %next = add nsw i32 %i, 1
                  br label %head, !llvm.loop !0
                end:
                  %last = getelementptr i32, ptr %array, i32 39
                  %r = load i32, ptr %last
                  ret i32 %r
                }
                !0 = distinct !{!0, !{HINT}}
                """.replace("BOUND", bound).replace("BODY", body).replace("HINT", hint));
    }

    @Test
    void unrollsWhatKeepsAnArrayInRegisters() {
        assertThat(loop("40", "%e = getelementptr i32, ptr %array, i32 %i\nstore i32 %i, ptr %e", ""))
                .contains("ret i32 39")
                .doesNotContain("alloca", "br ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4    | ''                               | 4   | 0
            500  | ''                               | 25  | 1
            500  | !"llvm.loop.unroll.enable"       | 500 | 0
            4    | !"llvm.loop.unroll.disable"      | 1   | 1
            500  | !"llvm.loop.unroll.count", i32 4 | 4   | 1
            %n   | !"llvm.loop.unroll.count", i32 4 | 5   | 5
            499  | ''                               | 8   | 1
            %n   | ''                               | 1   | 2
            %n   | !"llvm.loop.unroll.enable"       | 9   | 5
            """)
    void unrollsAsHintsAsk(String bound, String hint, int copies, int tests) {
        String result = loop(bound, "store volatile i32 %i, ptr %p", hint);
        assertThat(result.lines().filter(line -> line.contains("store volatile")))
                .hasSize(copies);
        assertThat(result.lines().filter(line -> line.contains("br i1"))).hasSize(tests);
    }

    @Test
    void anAccumulatorLeavesMemoryForTheLoop() {
        String result = loop(
                "%n", "%a = load i32, ptr %p\n%b = load i32, ptr %q\n%c = mul i32 %a, %b\nstore i32 %c, ptr %p", "");
        List<String> blocks = List.of(result.split("b\\.\\d+:", -1));
        assertThat(blocks)
                .filteredOn(block -> block.contains("mul "))
                .singleElement()
                .asString()
                .contains("br i1")
                .doesNotContain("load", "store");
    }

    @Test
    void inlinesAndMakesASelectOfAChoiceOfReferences() {
        String result = Optimized.text("""
                define internal ptr @larger(ptr %a, ptr %b) {
                  %x = load i32, ptr %a
                  %y = load i32, ptr %b
                  %less = icmp slt i32 %x, %y
                  br i1 %less, label %second, label %first
                first:
                  ret ptr %a
                second:
                  ret ptr %b
                }
                define internal i32 @apart(i32 %x) noinline {
                  ret i32 %x
                }
                define i32 @f(i32 %x, i32 %y) {
                  %a = alloca i32
                  %b = alloca i32
                  store i32 %x, ptr %a
                  store i32 %y, ptr %b
                  %p = call ptr @larger(ptr %a, ptr %b)
                  %v = load i32, ptr %p
                  %r = call i32 @apart(i32 %v)
                  ret i32 %r
                }
                """);
        assertThat(result)
                .contains("@llvm.smax.i32(i32 %x, i32 %y)", "call i32 @apart")
                .doesNotContain("alloca", "@larger", "br ");
    }

    @ParameterizedTest
    @CsvSource({"gfx90a, 9010", "gfx1100, -1"})
    void librariesFoldOnTheTarget(String processor, int expected) {
        IrModule module = IrReader.read(Source.of(
                "test.ll", "declare i32 @version()\ndefine i32 @f() { %r = call i32 @version()\nret i32 %r }"));
        Source library = Source.of("library.ll", """
                @__oclc_ISA_version = external addrspace(4) constant i32
                @__oclc_wavefrontsize64 = external addrspace(4) constant i8
                define linkonce_odr i32 @version() {
                  %wide = load i8, ptr addrspace(4) @__oclc_wavefrontsize64
                  %narrow = icmp eq i8 %wide, 0
                  br i1 %narrow, label %wave32, label %wave64
                wave32:
                  ret i32 -1
                wave64:
                  %version = load i32, ptr addrspace(4) @__oclc_ISA_version
                  ret i32 %version
                }
                """);
        DeviceLibraries.inline(module, DeviceLibraries.link(module, List.of(library), Target.of(processor)));
        assertThat(IrPrinter.toText(module)).contains("ret i32 " + expected).doesNotContain("oclc", "@version");
    }
}
