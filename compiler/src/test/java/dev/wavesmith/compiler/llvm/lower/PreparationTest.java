package dev.wavesmith.compiler.llvm.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.llvm.Inliner;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.UnusedGlobals;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrVerifier;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that the passes leave. That they keep results is tested on random functions, with the optimiser. */
class PreparationTest {
    private static String afterModulePass(String text, Consumer<IrModule> pass) {
        IrModule module = IrReader.read(Source.of("test.ll", text));
        pass.accept(module);
        IrVerifier.verify(module);
        return IrPrinter.toText(module);
    }

    private static String after(String text, Consumer<IrFunction> pass) {
        return afterModulePass(text, module -> pass.accept((IrFunction) module.find("f")));
    }

    @Test
    void unreachableBlocksGoWithTheirPhiEntries() {
        assertThat(after("""
                define i32 @f() {
                  br i1 false, label %dead, label %end
                dead:
                  br label %end
                cycle:
                  %self = add i32 %self, 1
                  br label %end
                end:
                  %r = phi i32 [7, %0], [1, %dead], [%self, %cycle]
                  ret i32 %r
                }
                """, UnreachableBlocks::run)).contains("ret i32 7").doesNotContain("phi", "add");
    }

    @Test
    void adjacentCasesBecomeOneTest() {
        assertThat(after("""
                define i32 @f(i8 %x) {
                  switch i8 %x, label %other [i8 5, label %end i8 3, label %end i8 4, label %end i8 9, label %other]
                other:
                  br label %end
                end:
                  %r = phi i32 [1, %0], [1, %0], [1, %0], [2, %other]
                  ret i32 %r
                }
                """, SwitchLowering::run))
                .containsOnlyOnce("icmp")
                .contains("sub i8 %x, 3")
                .containsPattern("icmp ule i8 %v.\\d+, 2");
    }

    @Test
    void aShortCopyUsesWideAccessesOfTheTrueAlignment() {
        assertThat(after("""
                define void @f(ptr %to, ptr %from) {
                  call void @llvm.memcpy.p0.p0.i32(ptr align 32 %to, ptr align 2 %from, i32 21, i1 true)
                  ret void
                }
                """, MemoryIntrinsics::run))
                .contains("load volatile <4 x i32>, ptr %from, align 2")
                .containsPattern(
                        "(?s)store volatile <4 x i32>[^\n]*align 32.*store volatile i32[^\n]*align 16.*store volatile i8[^\n]*align 4")
                .doesNotContain("call ", "br ");
    }

    private static final String INDEXED_ARRAY = """
            define float @f(i32 %i, float %x) {
              %array = alloca [8 x float], addrspace(5)
              %flat = addrspacecast ptr addrspace(5) %array to ptr
              call void @llvm.memset.p0.i64(ptr %flat, i8 0, i64 32, i1 false)
              %element = getelementptr inbounds [8 x float], ptr %flat, i64 0, i32 %i
              store float %x, ptr %element
              %first = load float, ptr addrspace(5) %array
              ret float %first
            }
            """;

    @Test
    void aSmallArrayBecomesAVector() {
        assertThat(after(INDEXED_ARRAY, function -> AllocaPromotion.run(function, 8)))
                .contains("float %x, i32 %i")
                .doesNotContain("alloca", "load", "store");
    }

    @Test
    void aLargeArrayStaysInMemory() {
        assertThat(after(INDEXED_ARRAY, function -> AllocaPromotion.run(function, 7)))
                .contains("alloca [8 x float]");
    }

    @Test
    void promotesThroughStoredPointersAndCopiesOfStructs() {
        assertThat(after("""
                define i32 @f({i32, i1} %value) {
                  %a = alloca {i32, i1}
                  %b = alloca {i32, i1}
                  %reference = alloca ptr
                  store {i32, i1} %value, ptr %a
                  store ptr %b, ptr %reference
                  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
                  %p = load ptr, ptr %reference
                  %r = load i32, ptr %p
                  ret i32 %r
                }
                """, function -> AllocaPromotion.run(function, 0)))
                .doesNotContain("alloca", "load", "store", "call ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "store ptr %a, ptr %out",
                "store volatile i32 1, ptr %a",
                "call void @f(ptr %a)",
                "store i64 1, ptr %a"
            })
    void anAllocaThatEscapesStays(String use) {
        assertThat(after(
                        "define void @f(ptr %out) {\n%a = alloca i32\n" + use + "\nret void }",
                        function -> AllocaPromotion.run(function, 16)))
                .contains("alloca i32");
    }

    @Test
    void inlinesWithACopyForByValueAndStopsAtRecursion() {
        String result = afterModulePass(
                """
                define i32 @f(ptr addrspace(5) %p) {
                  %r = call i32 @g(ptr addrspace(5) byval(i32) %p)
                  call void @forever()
                  ret i32 %r
                }
                define internal i32 @g(ptr addrspace(5) byval(i32) %p) alwaysinline {
                  %x = load i32, ptr addrspace(5) %p
                  %zero = icmp eq i32 %x, 0
                  br i1 %zero, label %a, label %b
                a:
                  ret i32 1
                b:
                  ret i32 %x
                }
                define internal void @forever() alwaysinline {
                  call void @forever()
                  ret void
                }
                @unused = internal global ptr @g
                define linkonce_odr void @kept() {
                  ret void
                }
                """,
                module -> {
                    Inliner.run(module);
                    UnusedGlobals.run(module, false);
                });
        assertThat(result)
                .contains("alloca i32", "@llvm.memcpy", "phi i32", "define internal void @forever", "@kept")
                .doesNotContain("@g", "@unused");
    }

    @ParameterizedTest
    @CsvSource({"'', 4096, true", "8192, 4096, true", "8192, 0, true", "0x1000, 4096, false", "8192, '', false"})
    void aCalleeKeepsTheHighAddressBitsThatItStates(String callers, String callees, boolean staysACall) {
        String name = "\"amdgpu-32bit-address-high-bits\"";
        String text = """
                define i32 @f(ptr addrspace(6) %%p) %s {
                  %%r = call i32 @g(ptr addrspace(6) %%p)
                  ret i32 %%r
                }
                define i32 @g(ptr addrspace(6) %%p) alwaysinline %s {
                  %%r = load i32, ptr addrspace(6) %%p
                  ret i32 %%r
                }
                """.formatted(stated(name, callers), stated(name, callees));
        assertThat(afterModulePass(text, Inliner::run).contains("call i32 @g")).isEqualTo(staysACall);
    }

    @ParameterizedTest
    @CsvSource({
        "true, '', fadd, float, true",
        "true, false, fmax, double, true",
        "true, true, fadd, float, false",
        "'', true, fadd, float, false",
        "true, '', add, i32, false"
    })
    void aCalleesAtomicsDoNotTakeItsCallersRisks(
            String callers, String callees, String operation, String type, boolean staysACall) {
        String name = "\"amdgpu-unsafe-fp-atomics\"";
        String text = """
                define void @f(ptr %%p) %s {
                  call void @g(ptr %%p)
                  ret void
                }
                define void @g(ptr %%p) alwaysinline %s {
                  %%old = atomicrmw %s ptr %%p, %s zeroinitializer monotonic
                  ret void
                }
                """.formatted(stated(name, callers), stated(name, callees), operation, type);
        assertThat(afterModulePass(text, Inliner::run).contains("call void @g")).isEqualTo(staysACall);
    }

    private static String stated(String attribute, String value) {
        return value.isEmpty() ? "" : attribute + "=\"" + value + "\"";
    }

    @Test
    void flatPointersFindTheirSpaces() {
        String result = after("""
                @lds = addrspace(3) global [8 x i32] poison
                define amdgpu_kernel void @f(ptr %out, i1 %c) {
                  %slot = alloca i8
                  br label %loop
                loop:
                  %p = phi ptr [getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i64 4), %0], [%next, %loop]
                  %next = getelementptr i32, ptr %p, i64 1
                  %nullable = select i1 %c, ptr %p, ptr null
                  %mixed = select i1 %c, ptr %p, ptr %out
                  store i32 1, ptr %nullable
                  store i32 2, ptr %mixed
                  store i8 3, ptr %slot
                  store ptr %next, ptr %out
                  br label %loop
                }
                """, AddressSpaceInference::run);
        assertThat(result)
                .contains(
                        "phi ptr addrspace(3)",
                        "store i32 1, ptr addrspace(3) %",
                        "store i32 2, ptr %",
                        "store i8 3, ptr addrspace(5) %")
                .contains("addrspacecast (ptr null to ptr addrspace(3))")
                .containsPattern("store ptr %v.\\d+, ptr addrspace\\(1\\)");
    }

    @Test
    void theArgumentsOfOtherFunctionsStayFlat() {
        assertThat(after("define void @f(ptr %p) { store i8 0, ptr %p\nret void }", AddressSpaceInference::run))
                .contains("store i8 0, ptr %p");
    }

    @Test
    void onlyMissingAtomicsBecomeLoops() {
        String result = after(
                """
                define void @f(ptr addrspace(1) %p, ptr addrspace(5) %private) {
                  %a = atomicrmw or ptr addrspace(1) %p, i8 1 monotonic
                  %b = atomicrmw fadd ptr addrspace(1) %p, float 1.0 syncscope("agent") release
                  %c = atomicrmw nand ptr addrspace(5) %private, i32 1 seq_cst
                  ret void
                }
                """,
                function -> AtomicExpansion.run(function, atomic -> atomic.atomicOperation() == AtomicOperation.OR));
        assertThat(result)
                .containsOnlyOnce("atomicrmw")
                .containsOnlyOnce("cmpxchg")
                .contains("syncscope(\"agent\") release monotonic")
                .containsPattern("atomicrmw or [^,]*, i32");
    }
}
