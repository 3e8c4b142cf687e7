package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IntrinsicTest {
    private static final String GPUS = "dev.wavesmith.compiler.results.Gpu#all";
    private static final int LANES = 24;

    private static long[] randomData() {
        return new Random(7).longs(LANES).toArray();
    }

    /** Defines {@code %buffer}, which describes the bytes from {@code base} on as raw dwords. */
    private static String descriptor(Gpu gpu, String base, int bytes) {
        int format = gpu.processor().length() > "gfx900".length() ? 0x31016000 : 0x27000;
        return "%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) " + base
                + ", i16 0, i64 " + bytes + ", i32 " + format + ")\n";
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void eachLaneMayHaveItsOwnDescriptorAndScalarOffset(Gpu gpu) {
        String kernel = Gpu.elementwise("""
                %odd = and i32 %item, 1
                %even = xor i32 %item, %odd
                %pair = getelementptr i64, ptr addrspace(1) %data, i32 %even
                %offset = shl i32 %odd, 3
                """ + descriptor(gpu, "%pair", 16) + """
                %old = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i64(i64 5, ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
                %new = call i64 @llvm.amdgcn.raw.ptr.buffer.load.i64(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 1)
                %out = add i64 %old, %new
                """);
        long[] data = randomData();
        assertThat(gpu.run(kernel, LANES, data))
                .containsExactly(Arrays.stream(data).map(value -> 2 * value + 5).toArray());
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aFatPointerReadsZeroPastItsBuffer(Gpu gpu) {
        String kernel = Gpu.elementwise(descriptor(gpu, "%data", 24) + """
                %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
                %next = getelementptr [2 x i32], ptr addrspace(7) %fat, i32 %item, i32 2
                %low = load i32, ptr addrspace(7) %next
                %out = zext i32 %low to i64
                """);
        assertThat(gpu.run(kernel, 4, new long[] {10, 20, 30, 40})).containsExactly(20, 30, 0, 0);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void reductionsSeeTheActiveLanesOnly(Gpu gpu) {
        Map<String, LongBinaryOperator> reductions = Map.of(
                "add",
                Long::sum,
                "min",
                Math::min,
                "max",
                Math::max,
                "umin",
                (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b,
                "and",
                (a, b) -> a & b,
                "xor",
                (a, b) -> a ^ b);
        long[] data = randomData();
        reductions.forEach((name, operator) -> {
            String kernel = Gpu.elementwise("""
                      %takesPart = icmp ult i32 %item, 3
                      br i1 %takesPart, label %reduce, label %done
                    reduce:
                      %all = call i64 @llvm.amdgcn.wave.reduce.NAME.i64(i64 %in, i32 0)
                      br label %done
                    done:
                      %out = phi i64 [%all, %reduce], [%in, %entry]
                    """.replace("NAME", name));
            long[] expected = data.clone();
            Arrays.fill(
                    expected, 0, 3, Arrays.stream(data, 0, 3).reduce(operator).orElseThrow());
            assertThat(gpu.run(kernel, LANES, data)).as(name).containsExactly(expected);
        });
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void writelaneChangesOneLane(Gpu gpu) {
        String kernel = Gpu.elementwise("""
                %lane = add i32 %group, 2
                %out = call i64 @llvm.amdgcn.writelane.i64(i64 u0x123456789a, i32 %lane, i64 %in)
                """);
        assertThat(gpu.run(kernel, 4, new long[] {1, 2, 3, 4})).containsExactly(1, 2, 0x123456789aL, 4);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void assemblyHonoursTiedEarlyAndNamedOperandsAndClobbers(Gpu gpu) {
        String kernel = Gpu.elementwise("""
                %low = trunc i64 %in to i32
                %scale = add i32 %group, 3
                %both = call {i32, i32} asm "v_mov_b32 v0, 0\\0Av_mov_b32 v1, $5\\0Av_mov_b32 $1, v1\\0Av_xor_b32 $1, $3, $1\\0Av_mul_lo_u32 $0, $0, $4",
                    "=v,=&v,0,v,{s9},i,~{v0},~{v1}"(i32 %low, i32 %item, i32 %scale, i32 4096)
                %product = extractvalue {i32, i32} %both, 0
                %marked = extractvalue {i32, i32} %both, 1
                %sum = add i32 %product, %marked
                %wide = zext i32 %sum to i64
                %out = add i64 %wide, %in
                """);
        assertThat(gpu.run(kernel, LANES, LongStream.range(100, 100 + LANES).toArray()))
                .containsExactly(LongStream.range(0, LANES)
                        .map(item -> 4 * (100 + item) + 4096 + item)
                        .toArray());
    }

    static List<Gpu> withFlatInstructions() {
        return Gpu.all().stream()
                .filter(gpu -> !gpu.processor().equals("gfx600"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("withFlatInstructions")
    void aLoadInAssemblyIsWaitedFor(Gpu gpu) {
        String kernel = Gpu.elementwise("""
                %loaded = call i64 asm "flat_load_dwordx2 $0, $1", "=&v,v"(ptr addrspace(1) %at)
                %out = add i64 %loaded, 1
                """);
        assertThat(gpu.run(kernel, 2, new long[] {7, 8})).containsExactly(8, 9);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void theGraphicsConventionCallsAndIsCalledByTheOrdinaryOne(Gpu gpu) {
        String module = """
                define internal i32 @plain(i32 %x) {
                  call void asm "s_mov_b32 s4, 0\\0As_mov_b32 s5, 0", "~{s4},~{s5}"()
                  %y = add i32 %x, 1
                  ret i32 %y
                }
                define internal amdgpu_gfx i32 @graphics(i32 inreg %factor, i32 %x) {
                  %y = call i32 @plain(i32 %x)
                  %z = mul i32 %y, %factor
                  ret i32 %z
                }
                """ + Gpu.elementwise("""
                %factor = add i32 %group, 3
                %result = call amdgpu_gfx i32 @graphics(i32 inreg %factor, i32 %item)
                %sum = add i32 %result, %factor
                %out = zext i32 %sum to i64
                """);
        assertThat(gpu.run(module, 3, new long[3])).containsExactly(6, 9, 12);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aKernelStartsRoundingToNearest(Gpu gpu) {
        String kernel = Gpu.elementwise("%mode = call i32 @llvm.get.rounding()\n%out = zext i32 %mode to i64\n");
        assertThat(gpu.run(kernel, 1, new long[1])).containsExactly(1);
    }
}
