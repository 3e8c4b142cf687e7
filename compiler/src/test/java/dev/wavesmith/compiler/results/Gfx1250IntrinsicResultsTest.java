package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The intrinsics that came with gfx1250, against their definitions. */
class Gfx1250IntrinsicResultsTest {
    private static final Gpu GPU = new Gpu("gfx1250", "");
    private static final int WAVE = 32;
    private static final long[] DATA = new Random(5).longs(4 * WAVE).toArray();

    private static final String DWORDS = """
            %low = trunc i64 %in to i32
            %shifted = lshr i64 %in, 32
            %high = trunc i64 %shifted to i32
            """;

    private static final String BARRIER = """
            fence syncscope("workgroup") release
            call void @llvm.amdgcn.s.barrier()
            fence syncscope("workgroup") acquire
            """;

    /** The elements beyond the work-items' own must stay as they were. */
    private static void check(String body, int workItems, IntToLongFunction expected) {
        String module = """
                @shared = addrspace(3) global [256 x i64] poison
                @named = addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
                """ + Gpu.elementwise(DWORDS + body);
        assertThat(GPU.run(module, workItems, DATA))
                .containsExactly(IntStream.range(0, DATA.length)
                        .mapToLong(i -> i < workItems ? expected.applyAsLong(i) : DATA[i])
                        .toArray());
    }

    private static long pair(int low, int high) {
        return (long) high << 32 | low & 0xffffffffL;
    }

    @Test
    void aSumSaturatesBeforeItsMaximum() {
        check("""
                %r = call i32 @llvm.amdgcn.add.max.i32(i32 %low, i32 %high, i32 -1000000000, i1 false)
                %out = sext i32 %r to i64
                """, WAVE, i -> Math.max(-1000000000, Math.min(Integer.MAX_VALUE, (int) DATA[i] + (DATA[i] >> 32))));
    }

    @Test
    void lanesArePermutedWithinGroups() {
        check("""
                %mask = add i32 %group, 5
                %a = call i32 @llvm.amdgcn.permlane.xor(i32 %low, i32 %mask, i32 16)
                %b = call i32 @llvm.amdgcn.permlane.bcast(i32 %high, i32 3, i32 8)
                %sum = add i32 %a, %b
                %out = sext i32 %sum to i64
                """, WAVE, i -> (int) DATA[i ^ 5] + (int) (DATA[i & -8 | 3] >> 32));
    }

    @Test
    void nibblesAreLookedUp() {
        check("""
                %indices = bitcast i64 %in to <2 x i32>
                %r = call <2 x i32> @llvm.amdgcn.perm.pk16.b4.u4(i32 19088743, i32 -1985229329, <2 x i32> %indices)
                %out = bitcast <2 x i32> %r to i64
                """, WAVE, i -> ~DATA[i]);
    }

    /** The scale 4 divides on the way to FP8, and the exponent 128 doubles on the way back. */
    @Test
    void smallFloatsAreScaledBothWays() {
        check("""
                %bytes = bitcast i64 %in to <8 x i8>
                %small = and <8 x i8> %bytes, splat (i8 14)
                %floats = uitofp <8 x i8> %small to <8 x float>
                %packed = call <2 x i32> @llvm.amdgcn.cvt.scalef32.pk8.fp8.f32(<8 x float> %floats, float 4.0)
                %back = call <8 x half> @llvm.amdgcn.cvt.scale.pk8.f16.fp8(<2 x i32> %packed, i32 -2139062144, i32 0)
                %halved = fptoui <8 x half> %back to <8 x i8>
                %out = bitcast <8 x i8> %halved to i64
                """, WAVE, i -> (DATA[i] & 0x0e0e0e0e0e0e0e0eL) >> 1);
    }

    /** 0x40 is 2 in FP8, and 0x48 is 4. */
    @Test
    void aConversionWritesOneByteAndReadsAnother() {
        check("""
                %with = call i32 @llvm.amdgcn.cvt.sr.fp8.f16(half 2.0, i32 0, i32 %low, i32 2)
                %two = call float @llvm.amdgcn.cvt.f32.fp8(i32 %with, i32 2)
                %also = call half @llvm.amdgcn.cvt.f16.fp8(i32 %with, i32 2)
                %wide = fpext half %also to float
                %four = fadd float %two, %wide
                %both = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %four, float %two, i32 %high, i1 true)
                %p0 = insertelement <2 x i32> poison, i32 %with, i32 0
                %p1 = insertelement <2 x i32> %p0, i32 %both, i32 1
                %out = bitcast <2 x i32> %p1 to i64
                """, WAVE, i -> DATA[i] & 0x0000ffff_ff00ffffL | 0x40480000_00400000L);
    }

    /** 2, 4 and 0.5 would be inline constants, which reach a bfloat operand in the wrong half. */
    @Test
    void bfloatFunctionsTakeConstants() {
        check("""
                %a = call bfloat @llvm.amdgcn.rcp.bf16(bfloat 2.0)
                %b = call afn bfloat @llvm.sqrt.bf16(bfloat 4.0)
                %c = call bfloat @llvm.log2.bf16(bfloat %a)
                %d = call bfloat @llvm.exp2.bf16(bfloat %b)
                %p0 = insertelement <4 x bfloat> poison, bfloat %a, i32 0
                %p1 = insertelement <4 x bfloat> %p0, bfloat %b, i32 1
                %p2 = insertelement <4 x bfloat> %p1, bfloat %c, i32 2
                %p3 = insertelement <4 x bfloat> %p2, bfloat %d, i32 3
                %out = bitcast <4 x bfloat> %p3 to i64
                """, WAVE, i -> 0x4080_bf80_4000_3f00L);
    }

    /** A is all 2, each column of B is its own number, and C is -5. */
    @ParameterizedTest
    @CsvSource({"0,0,0,64,-5", "1,0,1,-64,5", "0,1,2,-64,5", "1,1,3,64,-5"})
    void aProductNegatesItsMatrices(int negatesA, int negatesB, int ofC, int factor, int addend) {
        check(
                """
                %column = and i32 %item, 15
                %number = uitofp i32 %column to half
                %first = insertelement <16 x half> poison, half %number, i32 0
                %b = shufflevector <16 x half> %first, <16 x half> poison, <16 x i32> zeroinitializer
                %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 NEG_A, <16 x half> splat (half 2.0),
                    i1 NEG_B, <16 x half> %b, i16 OF_C, <8 x float> splat (float -5.0), i1 false, i1 false)
                %element = extractelement <8 x float> %d, i32 5
                %out = fptosi float %element to i64
                """.replace("NEG_A", "" + negatesA)
                        .replace("NEG_B", "" + negatesB)
                        .replace("OF_C", "" + ofC),
                WAVE,
                i -> (long) factor * (i % 16) + addend);
    }

    /** Both matrices are all 1: in FP8 a byte of 0x38, and in FP4 a nibble of 2. */
    @ParameterizedTest
    @CsvSource({"0,0,128", "128,127,256", "-2122219135,0,512", "2139062400,127,192"})
    void scalesApplyByBlock(int scaleA, int scaleB, int expected) {
        check("""
                %d = call <8 x float> @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4(i32 0, <16 x i32> splat (i32 943208504),
                    i32 4, <16 x i32> splat (i32 572662306), i16 0, <8 x float> zeroinitializer,
                    i32 0, i32 0, i32 SCALE_A, i32 0, i32 0, i32 SCALE_B, i1 false, i1 false)
                %element = extractelement <8 x float> %d, i32 3
                %out = fptosi float %element to i64
                """.replace("SCALE_A", "" + scaleA).replace("SCALE_B", "" + scaleB), WAVE, i -> expected);
    }

    /** An instruction's offset goes to both addresses, whether the call gives it or it is taken from them. */
    @Test
    void copiesHonourEveryPartOfTheirAddresses() {
        check("""
                %slot = getelementptr i64, ptr addrspace(3) @shared, i32 %item
                %source = getelementptr i64, ptr addrspace(1) %at, i32 32
                %target = getelementptr i64, ptr addrspace(3) %slot, i32 96
                store i64 0, ptr addrspace(3) %target
                %before = load volatile i64, ptr addrspace(3) %target
                call void @llvm.amdgcn.s.wait.dscnt(i16 0)
                call void @llvm.amdgcn.global.load.async.to.lds.b64(ptr addrspace(1) %source, ptr addrspace(3) %target, i32 0, i32 0)
                call void @llvm.amdgcn.global.load.async.to.lds.b64(ptr addrspace(1) %source, ptr addrspace(3) %target, i32 512, i32 0)
                call void @llvm.amdgcn.cluster.load.async.to.lds.b64(ptr addrspace(1) %source, ptr addrspace(3) %slot, i32 256, i32 0, i32 0)
                call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
                %second = getelementptr i64, ptr addrspace(3) %slot, i32 160
                %third = getelementptr i64, ptr addrspace(3) %slot, i32 32
                %a = load i64, ptr addrspace(3) %target
                %b = load i64, ptr addrspace(3) %second
                %c = load i64, ptr addrspace(3) %third
                %difference = sub i64 %a, %b
                %mixed = xor i64 %difference, %c
                %out = add i64 %mixed, %before
                """, WAVE, i -> DATA[i + 32] - DATA[i + 96] ^ DATA[i + 64]);
    }

    @Test
    void aCopyFromLdsIsSeenAfterItsWait() {
        check("""
                %slot = getelementptr i64, ptr addrspace(3) @shared, i32 %item
                %next = add i64 %in, 1
                store i64 %next, ptr addrspace(3) %slot
                call void @llvm.amdgcn.s.wait.dscnt(i16 0)
                call void @llvm.amdgcn.global.store.async.from.lds.b64(ptr addrspace(1) %at, ptr addrspace(3) %slot, i32 0, i32 0)
                call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
                %again = load i64, ptr addrspace(1) %at
                %out = mul i64 %again, 3
                """, WAVE, i -> 3 * (DATA[i] + 1));
    }

    @Test
    void monitoredAndSharedLoadsTakeOffsets() {
        check("""
                %near = getelementptr i64, ptr addrspace(1) %at, i32 32
                %far = getelementptr i64, ptr addrspace(1) %at, i32 64
                %flat = addrspacecast ptr addrspace(1) %far to ptr
                call void @llvm.amdgcn.global.prefetch(ptr addrspace(1) %near, i32 8)
                call void @llvm.prefetch.p0(ptr %flat, i32 0, i32 3, i32 1)
                %a = call i32 @llvm.amdgcn.global.load.monitor.b32.i32(ptr addrspace(1) %near, i32 16)
                %b = call i32 @llvm.amdgcn.flat.load.monitor.b32.i32(ptr %flat, i32 16)
                %c = call i32 @llvm.amdgcn.cluster.load.b32.i32(ptr addrspace(1) %far, i32 0, i32 %group)
                %sum = add i32 %b, %c
                %p0 = insertelement <2 x i32> poison, i32 %a, i32 0
                %p1 = insertelement <2 x i32> %p0, i32 %sum, i32 1
                %out = bitcast <2 x i32> %p1 to i64
                """, WAVE, i -> pair((int) DATA[i + 32], 2 * (int) DATA[i + 64]));
    }

    /** Each pair of waves has a barrier of its own, which is only known at run time. */
    @Test
    void wavesMeetAtNamedBarriers() {
        check("""
                %pair = lshr i32 %item, 6
                %barrier = getelementptr target("amdgcn.named.barrier", 0), ptr addrspace(3) @named, i32 %pair
                call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) %barrier, i32 2)
                call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) %barrier)
                """ + BARRIER + exchange("""
                call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %barrier, i32 2)
                call void @llvm.amdgcn.s.barrier.wait(i16 1)
                """), 4 * WAVE, i -> DATA[i ^ WAVE]);
    }

    @Test
    void aClustersBarrierHoldsTheWorkgroupToo() {
        check(exchange("call void @llvm.amdgcn.s.cluster.barrier()\n"), 4 * WAVE, i -> DATA[i ^ WAVE]);
    }

    private static String exchange(String meeting) {
        return """
                %slot = getelementptr i64, ptr addrspace(3) @shared, i32 %item
                store i64 %in, ptr addrspace(3) %slot
                fence syncscope("workgroup") release
                """ + meeting + """
                fence syncscope("workgroup") acquire
                %partner = xor i32 %item, 32
                %other = getelementptr i64, ptr addrspace(3) @shared, i32 %partner
                %out = load i64, ptr addrspace(3) %other
                """;
    }
}
