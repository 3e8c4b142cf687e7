package dev.wavesmith.compiler.llvm.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What C++ and small front ends write all the time, and the near misses that must stay as they are. */
class FrontEndIdiomsTest {
    private static long count(String text, String part) {
        return text.lines().filter(line -> line.contains(part)).count();
    }

    @Test
    void aRangeOverAnArrayLeavesNoMemory() {
        assertThat(Optimized.text("""
                define i32 @f(i32 %x) {
                entry:
                  %array = alloca [3 x i32], addrspace(5)
                  %begin = addrspacecast ptr addrspace(5) %array to ptr
                  %end = getelementptr inbounds i32, ptr %begin, i64 3
                  br label %head
                head:
                  %p = phi ptr [%begin, %entry], [%next, %body]
                  %more = icmp ne ptr %p, %end
                  br i1 %more, label %body, label %done
                body:
                  store i32 %x, ptr %p
                  %next = getelementptr inbounds i32, ptr %p, i32 1
                  br label %head
                done:
                  %r = load i32, ptr %begin
                  ret i32 %r
                }
                """)).contains("ret i32 %x").doesNotContain("alloca", "br ");
    }

    @ParameterizedTest
    @CsvSource({"add nsw, 4", "add, 1"})
    void aLoopFromAnyStartUnrollsIfItsBoundCannotWrap(String sum, int stores) {
        String result = Optimized.text("""
                define void @f(i32 %start, ptr %p) {
                entry:
                  %end = SUM i32 %start, 4
                  br label %head
                head:
                  %i = phi i32 [%start, %entry], [%next, %body]
                  %more = icmp slt i32 %i, %end
                  br i1 %more, label %body, label %done
                body:
                  store volatile i32 %i, ptr %p
                  %next = add nsw i32 %i, 1
                  br label %head
                done:
                  ret void
                }
                """.replace("SUM", sum));
        assertThat(count(result, "store volatile")).isEqualTo(stores);
    }

    @ParameterizedTest
    @CsvSource({
        "add nsw, sext, 1, true",
        "add nuw, zext, 1, true",
        "add, sext, 1, false",
        "add nsw, zext, 1, false",
        "add, zext, 3, true"
    })
    void neighboursShareAnAddressUnlessTheirIndicesMayWrap(String sum, String extension, int space, boolean shared) {
        String result = Optimized.text(
                """
                define i32 @f(ptr addrspace(SPACE) %base, i32 %x, i32 %y) {
                  %flat = addrspacecast ptr addrspace(SPACE) %base to ptr
                  %i = SUM i32 %x, %y
                  %wide = EXTEND i32 %i to i64
                  %p = getelementptr i32, ptr %flat, i64 %wide
                  %a = load i32, ptr %p
                  %later = SUM i32 %x, 16
                  %j = SUM i32 %later, %y
                  %wider = EXTEND i32 %j to i64
                  %q = getelementptr i32, ptr %flat, i64 %wider
                  %b = load i32, ptr %q
                  %r = xor i32 %a, %b
                  ret i32 %r
                }
                """.replace("SUM", sum).replace("EXTEND", extension).replace("SPACE", "" + space));
        assertThat(result.contains("i8, ptr %p, i64 64") || count(result, "getelementptr i32") == 1)
                .isEqualTo(shared);
    }

    @ParameterizedTest
    @CsvSource({"'', false", "'store i32 1, ptr addrspace(5) %at', true"})
    void aStructArgumentIsReadInPlaceUnlessItIsChanged(String change, boolean copied) {
        String result = Optimized.text("""
                define amdgpu_kernel void @f(ptr addrspace(4) byref([40 x i32]) %shape, i32 %i, i32 %j, ptr %out) {
                  %copy = alloca [40 x i32], addrspace(5)
                  call void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) %copy, ptr addrspace(4) %shape, i64 160, i1 false)
                  %at = getelementptr i32, ptr addrspace(5) %copy, i32 %j
                  CHANGE
                  %p = getelementptr i32, ptr addrspace(5) %copy, i32 %i
                  %v = load i32, ptr addrspace(5) %p
                  store i32 %v, ptr %out
                  ret void
                }
                """.replace("CHANGE", change));
        assertThat(result.contains("alloca")).isEqualTo(copied);
    }

    @ParameterizedTest
    @CsvSource({"'%seen = load i32, ptr %p', false", "'%seen = add i32 %x, 1', true"})
    void aChoiceOfReferencesReadsBothOnlyIfBothWereRead(String first, boolean keepsSlot) {
        String result = Optimized.text("""
                define i32 @f(ptr %p, i32 %x) {
                  %slot = alloca i32
                  store i32 %x, ptr %slot
                  FIRST
                  %less = icmp slt i32 %seen, 7
                  %chosen = select i1 %less, ptr %p, ptr %slot
                  %r = load i32, ptr %chosen
                  ret i32 %r
                }
                """.replace("FIRST", first));
        assertThat(result.contains("alloca")).isEqualTo(keepsSlot);
    }

    @Test
    void aFunctionThatIsPassedAsAnArgumentIsInlined() {
        assertThat(Optimized.text("""
                define i32 @f() {
                  %r = call i32 @apply(ptr @twice)
                  ret i32 %r
                }
                define internal i32 @apply(ptr %operation) {
                  %r = call i32 %operation(i32 21)
                  ret i32 %r
                }
                define internal i32 @twice(i32 %x) {
                  %r = add i32 %x, %x
                  ret i32 %r
                }
                """)).contains("ret i32 42").doesNotContain("call");
    }

    @ParameterizedTest
    @CsvSource({"true, ret i1 true", "false, icmp ult"})
    void everyWorkgroupOfAUniformGridIsWhole(String uniform, String expected) {
        assertThat(Optimized.text("""
                target triple = "amdgcn-amd-amdhsa"
                define i1 @f() "uniform-work-group-size"="UNIFORM" {
                  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
                  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 4
                  %count = load i32, ptr addrspace(4) %at
                  %group = call i32 @llvm.amdgcn.workgroup.id.y()
                  %whole = icmp ult i32 %group, %count
                  ret i1 %whole
                }
                !llvm.module.flags = !{!0}
                !0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
                """.replace("UNIFORM", uniform))).contains(expected);
    }

    @ParameterizedTest
    @CsvSource({"ieee, ret i1 false", "preserve-sign, ret i1 true", "dynamic, call i1"})
    void aLibrarysQuestionAboutDenormalsFoldsOnTheMode(String mode, String expected) {
        assertThat(Optimized.text("""
                define i1 @f() "denormal-fp-math-f32"="MODE" {
                  %tiny = call float @llvm.canonicalize.f32(float 0x36A0000000000000)
                  %flushed = call i1 @llvm.is.fpclass.f32(float %tiny, i32 64)
                  ret i1 %flushed
                }
                """.replace("MODE", mode))).contains(expected);
    }

    @ParameterizedTest
    @CsvSource({"gfx942, float, 1", "gfx1100, float, 0", "gfx1100, half, 1", "gfx803, half, 0"})
    void accumulatorsArePackedWhereTheProcessorCan(String processor, String type, int packed) {
        String result = Optimized.text("""
                define void @f(ptr %out, REAL %x, i32 %n) {
                entry:
                  br label %loop
                loop:
                  %i = phi i32 [0, %entry], [%next, %loop]
                  %a = phi REAL [0.0, %entry], [%c, %loop]
                  %b = phi REAL [1.0, %entry], [%d, %loop]
                  %c = call REAL @llvm.fma.REAL(REAL %a, REAL %x, REAL %x)
                  %d = call REAL @llvm.fma.REAL(REAL %b, REAL %x, REAL %x)
                  %next = add i32 %i, 1
                  %more = icmp ult i32 %next, %n
                  br i1 %more, label %loop, label %done
                done:
                  store REAL %c, ptr %out
                  %second = getelementptr REAL, ptr %out, i32 1
                  store REAL %d, ptr %second
                  ret void
                }
                """.replace("REAL", type), processor);
        assertThat(count(result, "call <2 x")).isEqualTo(packed);
    }

    @Test
    void halvesThatArePackedAreLoadedTogether() {
        assertThat(Optimized.text("""
                define void @f(ptr %p, half %x) {
                  %q = getelementptr half, ptr %p, i32 1
                  %a = load half, ptr %p, align 4
                  %b = load half, ptr %q
                  %c = fmul half %a, %x
                  %d = fmul half %b, %x
                  store half %c, ptr %p
                  store half %d, ptr %q
                  ret void
                }
                """))
                .contains("load <2 x half>", "fmul <2 x half>")
                .doesNotContain("load half");
    }

    @ParameterizedTest
    @CsvSource({"%i, 1", "%j, 2"})
    void branchesThatStoreToOnePlaceShareTheStore(String index, int stores) {
        String result = Optimized.text("""
                define void @f(ptr %p, i32 %i, i32 %j, i1 %c) {
                  br i1 %c, label %yes, label %no
                yes:
                  %a = getelementptr inbounds i32, ptr %p, i32 %i
                  store i32 1, ptr %a
                  br label %end
                no:
                  %b = getelementptr i32, ptr %p, i32 INDEX
                  store i32 2, ptr %b
                  br label %end
                end:
                  ret void
                }
                """.replace("INDEX", index));
        assertThat(count(result, "store ")).isEqualTo(stores);
        assertThat(count(result, "inbounds")).isEqualTo(stores - 1);
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "'store i32 0, ptr %q', 2"})
    void branchesThatLoadTheSameFirstShareTheLoad(String before, int loads) {
        String result = Optimized.text("""
                define i32 @f(ptr %p, ptr %q, i1 %c) {
                  br i1 %c, label %yes, label %no
                yes:
                  %a = load i32, ptr %p
                  ret i32 %a
                no:
                  BEFORE
                  %b = load i32, ptr %p
                  %d = add i32 %b, 1
                  ret i32 %d
                }
                """.replace("BEFORE", before));
        assertThat(count(result, "load ")).isEqualTo(loads);
    }

    @Test
    void aFunctionWithAWaveSizeOfItsOwnKeepsAskingForIt() {
        assertThat(Optimized.text("""
                define i32 @f() "target-features"="+wavefrontsize64" {
                  %size = call i32 @llvm.amdgcn.wavefrontsize()
                  ret i32 %size
                }
                """)).contains("call i32 @llvm.amdgcn.wavefrontsize");
    }

    @Test
    void aVirtualCallOfAKnownObjectIsInlined() {
        assertThat(Optimized.text("""
                @table = internal addrspace(1) constant [1 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr @get to ptr addrspace(1))]
                define internal i32 @get(ptr %this) {
                  %member = getelementptr i8, ptr %this, i32 8
                  %value = load i32, ptr %member
                  ret i32 %value
                }
                define i32 @f() {
                  %object = alloca { ptr addrspace(1), i32 }
                  store ptr addrspace(1) @table, ptr %object
                  %member = getelementptr i8, ptr %object, i32 8
                  store i32 7, ptr %member
                  %functions = load ptr addrspace(1), ptr %object
                  %method = load ptr addrspace(1), ptr addrspace(1) %functions
                  %r = call addrspace(1) i32 %method(ptr %object)
                  ret i32 %r
                }
                """)).contains("ret i32 7").doesNotContain("alloca", "call");
    }

    @ParameterizedTest
    @CsvSource({"noalias, false", "'', true"})
    void restrictedParametersCountBeforeTheyAreInlined(String attribute, boolean storesInLoop) {
        String result = Optimized.text("""
                define internal void @add(ptr ATTRIBUTE %total, ptr %values, i32 %n) {
                entry:
                  br label %loop
                loop:
                  %i = phi i32 [0, %entry], [%next, %loop]
                  %at = getelementptr i32, ptr %values, i32 %i
                  %value = load i32, ptr %at
                  %old = load i32, ptr %total
                  %new = mul i32 %old, %value
                  store i32 %new, ptr %total
                  %next = add i32 %i, 1
                  %more = icmp ult i32 %next, %n
                  br i1 %more, label %loop, label %done
                done:
                  ret void
                }
                define void @f(ptr %p, ptr %q, i32 %n) {
                  call void @add(ptr %p, ptr %q, i32 %n)
                  ret void
                }
                """.replace("ATTRIBUTE", attribute));
        assertThat(result.indexOf("store ") < result.lastIndexOf("br i1")).isEqualTo(storesInLoop);
    }

    @Test
    void nestedLoopsKeepTheirOwnHeaders() {
        IrModule module = IrReader.read(Source.of("test.ll", """
                define void @f(ptr %p) {
                  br label %outer
                outer:
                  br label %inner
                inner:
                  %again = load volatile i1, ptr %p
                  br i1 %again, label %inner, label %meet
                meet:
                  call void @llvm.amdgcn.s.barrier()
                  %more = load volatile i1, ptr %p
                  br i1 %more, label %outer, label %done
                done:
                  ret void
                }
                """));
        Optimized.run(module, "gfx1100");
        assertThat(LoopForest.find(module.functions().get(0)).loops).hasSize(2);
    }

    @Test
    void aLoadThatStandsForAnotherLosesTheRangeThatTheOtherLacks() {
        assertThat(Optimized.text("""
                define i32 @f(ptr addrspace(1) %p) {
                  %first = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
                  store i32 %first, ptr addrspace(3) null
                  %global = load i32, ptr addrspace(1) %p
                  %r = and i32 %global, 1
                  ret i32 %r
                }
                """)).contains("and i32").doesNotContain("!range");
    }
}
