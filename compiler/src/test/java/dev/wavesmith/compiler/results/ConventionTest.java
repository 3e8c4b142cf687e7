package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What called functions share with their kernels: LDS, registers, and the ways in which values travel. */
class ConventionTest {
    private static final String GPUS = "dev.wavesmith.compiler.results.Gpu#all";

    static List<Gpu> withFlatPointers() {
        return Gpu.all().stream()
                .filter(gpu -> !gpu.processor().equals("gfx600"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aFunctionFindsDynamicLdsAfterTheFixedVariablesOfEveryKernel(Gpu gpu) {
        String module = """
                @dynamic = external addrspace(3) global [0 x i64], align 8
                @small = internal addrspace(3) global i32 poison
                @large = internal addrspace(3) global [25 x i32] poison
                define internal i64 @start() noinline {
                  %size = call i32 @llvm.amdgcn.groupstaticsize()
                  %wide = zext i32 %size to i64
                  %high = shl i64 %wide, 32
                  %both = or i64 %high, ptrtoint (ptr addrspace(3) @dynamic to i64)
                  ret i64 %both
                }
                define amdgpu_kernel void @other() {
                  %start = call i64 @start()
                  store volatile i64 %start, ptr addrspace(3) @large, align 4
                  ret void
                }
                """ + Gpu.elementwise("""
                store volatile i32 1, ptr addrspace(3) @small
                %theirs = call i64 @start()
                %out = add i64 %theirs, ptrtoint (ptr addrspace(3) @dynamic to i64)
                """);
        assertThat(gpu.run(module, 1, new long[1])).containsExactly(104L << 32 | 2 * 104);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void functionsOfDifferentKernelsShareTheirLds(Gpu gpu) {
        StringBuilder module = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            module.append("""
                    @tile# = internal addrspace(3) global [3000 x i64] poison
                    define internal i64 @keep#(i64 %value) {
                      store volatile i64 %value, ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @tile#, i32 2999)
                      %kept = load volatile i64, ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @tile#, i32 2999)
                      ret i64 %kept
                    }
                    define amdgpu_kernel void @kernel#() {
                      call i64 @keep#(i64 1)
                      ret void
                    }
                    """.replace("#", Integer.toString(i)));
        }
        module.append("""
                @own = internal addrspace(3) global i64 poison
                @address = internal addrspace(1) constant ptr addrspace(3) @own
                """).append(Gpu.elementwise("""
                store volatile i64 5, ptr addrspace(3) @own
                %kept = call i64 @keep3(i64 %in)
                %place = load volatile ptr addrspace(3), ptr addrspace(1) @address
                %five = load volatile i64, ptr addrspace(3) %place
                %out = add i64 %kept, %five
                """));
        assertThat(gpu.run(module.toString(), 1, new long[] {37})).containsExactly(42);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void ldsThatLlvmHasLoweredKeepsItsAddresses(Gpu gpu) {
        String module = """
                @frame = internal addrspace(3) global [4 x i32] poison, !absolute_symbol !{i32 64, i32 65}
                @table = internal addrspace(4) constant [2 x i32] [i32 poison, i32 ptrtoint (ptr addrspace(3) @frame to i32)]
                define internal i32 @lookup() {
                  %id = call i32 @llvm.amdgcn.lds.kernel.id()
                  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %id
                  %address = load i32, ptr addrspace(4) %entry
                  %place = inttoptr i32 %address to ptr addrspace(3)
                  store i32 7, ptr addrspace(3) %place
                  ret i32 %address
                }
                define amdgpu_kernel void @test(ptr addrspace(1) %data) "amdgpu-lds-size"="80" !llvm.amdgcn.lds.kernel.id !{i32 1} {
                  %address = call i32 @lookup()
                  %stored = load i32, ptr addrspace(3) @frame
                  %sum = add i32 %address, %stored
                  store i32 %sum, ptr addrspace(1) %data
                  ret void
                }
                """;
        assertThat(gpu.run(module, 1, new long[1])).containsExactly(71);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aCalleeFitsTheWorkgroupOfItsCaller(Gpu gpu) {
        String module = """
                define void @greedy(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="1,64" {
                  %values = load volatile <100 x i64>, ptr addrspace(1) %data, align 8
                  %more = add <100 x i64> %values, splat (i64 1)
                  store volatile <100 x i64> %more, ptr addrspace(1) %data, align 8
                  ret void
                }
                define amdgpu_kernel void @test(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="1024,1024" {
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %first = icmp eq i32 %item, 0
                  br i1 %first, label %work, label %done
                work:
                  call void @greedy(ptr addrspace(1) %data)
                  br label %done
                done:
                  ret void
                }
                """;
        assertThat(gpu.run(module, 1024, LongStream.range(0, 100).toArray()))
                .containsExactly(LongStream.rangeClosed(1, 100).toArray());
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aGraphicsFunctionReturnsMoreThan32Dwords(Gpu gpu) {
        String module =
                """
                define internal amdgpu_gfx <N x i64> @spread(i64 %value) {
                  %one = insertelement <N x i64> poison, i64 %value, i32 0
                  %all = shufflevector <N x i64> %one, <N x i64> poison, <N x i32> zeroinitializer
                  %steps = call <N x i64> @llvm.stepvector()
                  %result = add <N x i64> %all, %steps
                  ret <N x i64> %result
                }
                define internal amdgpu_gfx i64 @total(i64 %value) {
                  %all = call amdgpu_gfx <N x i64> @spread(i64 %value)
                  %sum = call i64 @llvm.vector.reduce.add(<N x i64> %all)
                  ret i64 %sum
                }
                define internal amdgpu_gfx i64 @forward(i64 %value) {
                  %sum = musttail call amdgpu_gfx i64 @total(i64 %value)
                  ret i64 %sum
                }
                """ + Gpu.elementwise("%sum = call amdgpu_gfx i64 @forward(i64 %in)\n%out = add i64 %sum, %in\n");
        assertThat(gpu.run(module.replace("<N ", "<25 "), 2, new long[] {1, 2})).containsExactly(326, 352);
        assertThat(gpu.run(module.replace("<N ", "<70 "), 2, new long[] {1, 2})).containsExactly(2486, 2557);
    }

    @ParameterizedTest
    @MethodSource("withFlatPointers")
    void aVariadicFunctionReadsItsExtraArguments(Gpu gpu) {
        String module = """
                define internal i64 @weigh(i64 %first, ...) {
                  %list = alloca ptr, addrspace(5)
                  call void @llvm.va_start(ptr addrspace(5) %list)
                  %narrow = va_arg ptr addrspace(5) %list, i32
                  %wide = va_arg ptr addrspace(5) %list, i64
                  %second = zext i32 %narrow to i64
                  %product = mul i64 %first, %second
                  %sum = add i64 %product, %wide
                  ret i64 %sum
                }
                """ + Gpu.elementwise("%out = call i64 (i64, ...) @weigh(i64 %in, i32 10, i64 4294967296)\n");
        assertThat(gpu.run(module, 2, new long[] {1, 2})).containsExactly(4294967306L, 4294967316L);
    }

    @ParameterizedTest
    @MethodSource("withFlatPointers")
    void aFlatAtomicReachesEveryKindOfMemory(Gpu gpu) {
        String module = """
                @shared = internal addrspace(3) global i64 poison
                define internal i64 @update(ptr %place) {
                  store i64 1065353216, ptr %place
                  %old = atomicrmw add ptr %place, i64 4294967296 monotonic
                  %float = atomicrmw fadd ptr %place, float 1.0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
                  %new = load i64, ptr %place
                  ret i64 %new
                }
                """ + Gpu.elementwise("""
                %slot = alloca i64, addrspace(5)
                %private = addrspacecast ptr addrspace(5) %slot to ptr
                %global = addrspacecast ptr addrspace(1) %at to ptr
                %isFirst = icmp eq i32 %item, 0
                %isSecond = icmp eq i32 %item, 1
                %other = select i1 %isSecond, ptr %private, ptr %global
                %place = select i1 %isFirst, ptr addrspacecast (ptr addrspace(3) @shared to ptr), ptr %other
                %out = call i64 @update(ptr %place)
                """);
        for (Gpu each : List.of(gpu, new Gpu("gfx90a", ""))) {
            assertThat(each.run(module, 3, new long[3])).containsOnly(0x140000000L);
        }
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void theReturnAddressLiesInTheCaller(Gpu gpu) {
        String module = """
                define internal i64 @whence() noinline {
                  %address = call ptr @llvm.returnaddress(i32 0)
                  %number = ptrtoint ptr %address to i64
                  ret i64 %number
                }
                """ + Gpu.elementwise("""
                %address = call i64 @whence()
                %out = sub i64 %address, ptrtoint (ptr @test to i64)
                """);
        assertThat(gpu.run(module, 1, new long[1])[0]).isBetween(4L, 256L);
    }

    @Test
    void aFunctionPreservesTheUpperAgprs() {
        String module = """
                define internal void @spoil() noinline {
                  call void asm sideeffect "v_accvgpr_write_b32 a40, 0", "~{a40}"()
                  ret void
                }
                """ + Gpu.elementwise("""
                call void asm sideeffect "v_accvgpr_write_b32 a40, 9", "~{a40}"()
                call void @spoil()
                %kept = call i32 asm sideeffect "v_accvgpr_read_b32 $0, a40", "=v"()
                %out = zext i32 %kept to i64
                """);
        assertThat(new Gpu("gfx942", "").run(module, 1, new long[1])).containsExactly(9);
    }

    @Test
    void eachKernelHasItsOwnWaveSize() {
        String module = """
                define amdgpu_kernel void @NAME(ptr addrspace(1) %data) "target-features"="+wavefrontsizeSIZE" {
                  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
                  %count = call i64 @llvm.ctpop(i64 %lanes)
                  %old = atomicrmw umax ptr addrspace(1) %data, i64 %count monotonic
                  ret void
                }
                """;
        for (int size : new int[] {32, 64}) {
            String both = module.replace("NAME", "test").replace("SIZE", Integer.toString(size))
                    + module.replace("NAME", "other").replace("SIZE", Integer.toString(96 - size));
            assertThat(new Gpu("gfx1100", "").run(both, 64, new long[1])).containsExactly(size);
        }
    }
}
