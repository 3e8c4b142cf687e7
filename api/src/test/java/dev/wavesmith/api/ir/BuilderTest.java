package dev.wavesmith.api.ir;

import static dev.wavesmith.api.ir.Type.BF16;
import static dev.wavesmith.api.ir.Type.F16;
import static dev.wavesmith.api.ir.Type.F32;
import static dev.wavesmith.api.ir.Type.F64;
import static dev.wavesmith.api.ir.Type.I32;
import static dev.wavesmith.api.ir.Type.I64;
import static dev.wavesmith.api.ir.Type.I8;
import static dev.wavesmith.api.ir.Type.U32;
import static dev.wavesmith.api.ir.Type.U64;
import static dev.wavesmith.api.ir.Type.U8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.wavesmith.api.GpuCode;
import dev.wavesmith.api.GpuCompiler;
import dev.wavesmith.api.GpuEmulator;
import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.Input;
import dev.wavesmith.api.KernelLaunch;
import dev.wavesmith.api.RunResult;
import dev.wavesmith.api.ir.Pointer.Update;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs what the builder makes, and compares it with Java's arithmetic. */
class BuilderTest {
    private final ModuleBuilder module = new ModuleBuilder("built");
    private final FunctionBuilder f = module.kernel("test");
    private final Pointer<IntValue> data = f.parameter("data", I32.pointer(Space.GLOBAL));
    private final List<Integer> expected = new ArrayList<>();
    private final List<Integer> inputs = new ArrayList<>();

    /** A value that the compiler cannot know. The inputs lie from index 500 on. */
    private IntValue unknown(int value) {
        inputs.add(value);
        return data.at(499L + inputs.size()).load();
    }

    private FloatValue unknownFloat(float value) {
        return unknown(Float.floatToRawIntBits(value)).bitsAs(F32);
    }

    private void expect(IntValue value, int result) {
        data.at(expected.size()).store(value.to(I32));
        expected.add(result);
    }

    private void expectFloat(FloatValue value, float result) {
        expect(value.to(F32).bitsAs(I32), Float.floatToRawIntBits(result));
    }

    private void expectBool(BoolValue value, boolean result) {
        expect(value.select(f.i32(1), f.i32(0)), result ? 1 : 0);
    }

    private void verify() {
        Input built = module.build();
        for (String processor : List.of("gfx803", "gfx942", "gfx1201", "gfx1250")) {
            GpuCode code = GpuCompiler.of(GpuTarget.of(processor))
                    .withOptimization(processor.equals("gfx942"))
                    .compile(built);
            int[] memory = new int[1000];
            for (int i = 0; i < inputs.size(); i++) {
                memory[500 + i] = inputs.get(i);
            }
            RunResult result =
                    GpuEmulator.load(code).check(KernelLaunch.of("test", 1, 1).withDynamicLds(64), memory);
            assertThat(result).hasToString("");
            assertThat(Arrays.stream(memory, 0, expected.size()).boxed())
                    .as(processor)
                    .isEqualTo(expected);
        }
    }

    @Test
    void integersFollowTheirSignedness() {
        int a = -100;
        int b = 7;
        IntValue x = unknown(a);
        IntValue y = unknown(b);
        IntValue ux = x.to(U32);
        IntValue uy = y.to(U32);
        expect(x.add(y).mul(x).sub(y).neg(), -((a + b) * a - b));
        expect(x.and(y).or(x.shl(y)).xor(y.not()), (a & b | a << b) ^ ~b);
        expect(x.div(y), a / b);
        expect(ux.div(uy), Integer.divideUnsigned(a, b));
        expect(x.rem(y), a % b);
        expect(ux.rem(uy), Integer.remainderUnsigned(a, b));
        expect(x.shr(y), a >> b);
        expect(ux.shr(uy), a >>> b);
        expect(x.min(y).sub(x.max(y)), a - b);
        expect(ux.min(uy).sub(ux.max(uy)), b - a);
        expect(x.abs(), -a);
        expect(ux.abs(), a);
        expect(x.to(U8), a & 0xff);
        expect(x.to(I8), a);
        expect(ux.to(I64).shr(f.constant(I64, 32)), 0);
        expect(x.to(U64).shr(f.constant(U64, 32)), -1);
        expectBool(x.lt(y).and(x.le(x)).and(y.gt(x)).and(x.ge(x)).and(x.ne(y)).and(x.eq(x)), true);
        expectBool(
                ux.lt(uy).or(ux.le(uy)).or(uy.gt(ux)).or(uy.ge(ux)).or(x.lt(x)).or(x.gt(x)), false);
        expectBool(x.lt(y).xor(f.bool(true)).not(), true);
        verify();
    }

    @Test
    void floatsFollowIeee() {
        FloatValue x = unknownFloat(-7.5f);
        FloatValue y = unknownFloat(0.3f);
        FloatValue nan = unknownFloat(Float.NaN);
        expectFloat(x.add(y).mul(y).sub(x).div(y), ((-7.5f + 0.3f) * 0.3f + 7.5f) / 0.3f);
        expectFloat(x.fma(y, y), Math.fma(-7.5f, 0.3f, 0.3f));
        expectFloat(x.abs().sqrt().neg(), (float) -Math.sqrt(7.5));
        expectFloat(x.rem(f.f32(2)), -1.5f);
        expectFloat(x.min(nan).max(y), 0.3f);
        expectFloat(x.to(F16).to(BF16).to(F64).mul(f.floatConstant(F64, 0.1)), (float) (-7.5 * 0.1));
        expectFloat(unknown(-1).to(U32).to(F32), 0x1p32f);
        expectFloat(unknown(-1).to(F32), -1);
        expect(x.to(I32), -7);
        expect(unknownFloat(3e9f).to(U32), (int) 3_000_000_000L);
        expectBool(nan.ne(nan).and(x.lt(y)).and(x.le(x)).and(y.gt(x)).and(x.ge(x)), true);
        expectBool(nan.eq(nan).or(nan.lt(x)).or(nan.ge(x)), false);
        verify();
    }

    @Test
    void vectorsWorkLaneByLane() {
        IntValue four = unknown(1).splat(4).withLane(1, unknown(2)).withLane(3, unknown(-4));
        IntValue mixed = four.shuffle(four.mul(f.constant(I32.vector(4), 10)), 7, 1, 4);
        expect(mixed.lane(0), -40);
        expect(mixed.lane(unknown(2)), 10);
        expect(mixed.lt(f.constant(mixed.type(), 5)).select(mixed.neg(), mixed).lane(1), -2);
        expect(four.to(I8.vector(4)).bitsAs(I32), 0xfc010201);
        expectFloat(four.to(F32.vector(4)).abs().lane(3), 4);
        verify();
    }

    @Test
    void eachKindOfMemoryHoldsWhatWasStored() {
        List<Pointer<IntValue>> arrays = List.of(
                f.privateArray(I32, 8), f.ldsArray("é", I32, 8), f.dynamicLds(I32), f.globalArray("table", I32, 8));
        for (Pointer<IntValue> array : arrays) {
            int mark = expected.size();
            array.to(I32.vector(4)).at(1).aligned(4).store(unknown(mark).splat(4));
            expect(array.toFlat().at(unknown(6).to(U8)).load(), mark);
            expect(array.at(7).at(unknown(-3).to(I8)).load(), mark);
        }
        expect(f.ldsArray("é", I32, 8).at(4).load(), 2);
        expect(data.bitsAs(U64).add(f.constant(U64, 2000)).bitsAs(data.type()).load(), 0);
        verify();
    }

    @Test
    void atomicsReturnTheOldValue() {
        Pointer<IntValue> cell = f.globalArray("cell", I32, 1);
        expect(cell.atomic(Update.EXCHANGE, f.i32(-3)), 0);
        expect(cell.to(U32).atomic(Update.MAX, f.constant(U32, 5)), -3);
        expect(cell.atomic(Update.MAX, f.i32(5)), -3);
        expect(cell.compareAndSwap(f.i32(4), f.i32(9)), 5);
        expect(cell.compareAndSwap(f.i32(5), f.i32(0)), 5);
        f.fence();
        expectFloat(cell.to(F32).atomic(Update.ADD, f.f32(1.5f)), 0);
        expectFloat(cell.to(F32).atomic(Update.SUB, f.f32(1)), 1.5f);
        assertThatIllegalArgumentException().isThrownBy(() -> cell.to(F32).atomic(Update.XOR, f.f32(1)));
        verify();
    }

    @Test
    void loopsAndRecursiveCallsOfALaterFunction() {
        Pointer<IntValue> sum = f.variable(f.i32(0));
        f.forLoop(f.i32(1), unknown(7), f.i32(2), i -> sum.store(sum.load().add(f.call(I32, "factorial", i))));
        expect(sum.load(), 1 + 6 + 120);
        expect(f.workgroupSize(Axis.Z).add(f.globalId(Axis.Y)), 1);

        FunctionBuilder g = module.function("factorial", I32);
        IntValue n = g.parameter("n", I32);
        g.ifThenElse(
                n.le(g.i32(1)), () -> g.ret(g.i32(1)), () -> g.ret(n.mul(g.call(I32, "factorial", n.sub(g.i32(1))))));
        verify();
    }

    @Test
    void javaConstantsTakeTheOtherOperandsType() {
        IntValue x = unknown(-100);
        expect(x.add(3).mul(-2).sub(1).div(7).rem(5), ((-100 + 3) * -2 - 1) / 7 % 5);
        expect(
                x.to(U32).mul(0x9e3779b9).shr(3).xor(5).or(64).and(0xfff0).shl(2),
                (((int) (-100L * 0x9e3779b9) >>> 3 ^ 5 | 64) & 0xfff0) << 2);
        expect(x.to(U32).min(3_000_000_000L).max(7), (int) 3_000_000_000L);
        expect(x.splat(2).add(1).lane(1), -99);
        expectBool(
                x.lt(0)
                        .and(x.le(-100))
                        .and(x.gt(-101))
                        .and(x.ge(-100))
                        .and(x.eq(-100))
                        .and(x.ne(1)),
                true);
        FloatValue y = unknownFloat(0.3f);
        expectFloat(y.add(0.1).mul(3).sub(0.5f).div(4).max(-1.5).min(9.5).rem(2.5), ((0.3f + 0.1f) * 3 - 0.5f) / 4);
        expectBool(
                y.eq(0.3)
                        .and(y.ne(0.4))
                        .and(y.lt(0.4))
                        .and(y.le(0.3))
                        .and(y.gt(0.2))
                        .and(y.ge(0.3)),
                true);
        verify();
    }

    private void expectNear(FloatValue value, double result) {
        expectBool(value.sub(result).abs().lt(1e-5), true);
    }

    @Test
    void mathematicalFunctions() {
        FloatValue x = unknownFloat(2.5f);
        expectNear(x.exp(), Math.exp(2.5));
        expectNear(x.exp2(), Math.pow(2, 2.5));
        expectNear(x.log(), Math.log(2.5));
        expectNear(x.log2(), Math.log(2.5) / Math.log(2));
        expectNear(x.log10(), Math.log10(2.5));
        expectNear(x.sin(), Math.sin(2.5));
        expectNear(x.cos(), Math.cos(2.5));
        expectNear(x.pow(x), Math.pow(2.5, 2.5));
        expectNear(x.rsqrt(), 1 / Math.sqrt(2.5));
        expectFloat(x.to(F16).sub(0.5).splat(2).exp2().lane(1), 4);
        expectFloat(x.to(BF16).sub(0.5).log2(), 1);
        expectFloat(x.neg().floor(), -3);
        expectFloat(x.ceil(), 3);
        expectFloat(x.neg().to(F64).trunc(), -2);
        expectFloat(x.rint().copySign(x.neg()), -2);
        expectBool(x.neg().sqrt().isNaN().and(x.isNaN().not()), true);
        IntValue bits = unknown(0x0b00);
        expect(bits.bitCount(), 3);
        expect(bits.leadingZeros(), 20);
        expect(bits.trailingZeros(), 8);
        expect(unknown(0).trailingZeros(), 32);
        expect(bits.reverseBits(), Integer.reverse(0x0b00));
        verify();
    }

    @Test
    void structsAndTablesLieAsInC() {
        StructField<IntValue> tag = I8.field("tag");
        StructField<FloatValue> weight = F64.field("weight");
        StructField<IntValue> links = I32.field("links", 3);
        Type<StructValue> node = Type.struct(tag, weight, links);
        assertThat(List.of(node.offsetOf(weight), node.offsetOf(links), node.byteSize()))
                .containsExactly(8L, 16L, 32L);
        Pointer<StructValue> second = data.at(800).to(node).at(1);
        second.store(f.zero(node).with(tag, unknown(7).to(I8)).with(weight, f.floatConstant(F64, 2)));
        second.field(links)
                .at(2)
                .store(f.table("primes", I32, 2, 3, 5).at(unknown(2)).load());
        expect(data.at(800 + 8 + 6).load(), 5);
        expect(second.load().get(tag), 7);
        expectFloat(second.field(weight).load(), 2);
        expectFloat(f.floatTable("halves", F16, 0.5, 1.5).at(unknown(1)).load(), 1.5f);
        expect(f.table("primes", I32, 2, 3, 5).load(), 2);
        verify();
    }

    @Test
    void scopedAtomicsAndAssembly() {
        Pointer<IntValue> cell = f.globalArray("cell", I32, 1);
        cell.atomicStore(f.i32(4), MemoryScope.SYSTEM, MemoryOrder.RELEASE);
        expect(cell.atomic(Update.ADD, f.i32(1), MemoryScope.WORKGROUP, MemoryOrder.ACQUIRE_RELEASE), 4);
        expect(cell.compareAndSwap(f.i32(5), f.i32(6), MemoryScope.WAVE, MemoryOrder.RELEASE), 5);
        expect(cell.atomicLoad(MemoryScope.DEVICE, MemoryOrder.ACQUIRE), 6);
        expect(f.assembly(I32, "v_xor_b32 $0, $1, $2", "=v,s,v", f.i32(3), unknown(5)), 6);
        StructField<IntValue> high = I32.field("high");
        expect(
                f.assembly(Type.struct(I32.field("low"), high), "v_mov_b32 $0, 1\ns_mov_b32 $1, 2", "=v,=s")
                        .get(high),
                2);
        f.assembly("s_nop 0", "");
        verify();
    }

    @Test
    void aWrongCallIsRefusedAtOnce() {
        IntValue x = unknown(1);
        FunctionBuilder other = module.function("other");
        assertThatIllegalArgumentException().isThrownBy(() -> x.add(x.to(U32))).withMessage("expected i32, not u32");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.store(x.splat(2)))
                .withMessage("expected i32, not i32x2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x.add(other.i32(1)))
                .withMessageContaining("belongs to other");
        assertThatIllegalArgumentException().isThrownBy(() -> other.jump(f.currentBlock()));
        assertThatIllegalArgumentException().isThrownBy(() -> x.bitsAs(F64));
        assertThatIllegalArgumentException().isThrownBy(() -> x.splat(2).lane(2));
        assertThatIllegalArgumentException().isThrownBy(() -> f.ret(x));
        assertThatIllegalArgumentException().isThrownBy(() -> other.call("test", other.i32(1)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> f.call("other", x))
                .withMessageContaining("has the type");
        assertThatIllegalArgumentException().isThrownBy(() -> module.kernel("test"));
        assertThatIllegalStateException().isThrownBy(() -> f.parameter("late", I32));
        f.ret();
        assertThatIllegalStateException().isThrownBy(() -> x.add(x));
        module.build();
        assertThatIllegalStateException().isThrownBy(() -> module.kernel("more"));
    }

    @Test
    void aValueFromABranchCannotBeUsedAfterIt() {
        List<IntValue> inside = new ArrayList<>();
        f.ifThen(unknown(1).eq(f.i32(0)), () -> inside.add(unknown(2)));
        assertThatIllegalStateException()
                .isThrownBy(() -> data.store(inside.get(0)))
                .withMessageContaining("some paths skip");
    }

    @Test
    void aFunctionMustReturnItsResult() {
        module.function("unfinished", F32);
        assertThatIllegalStateException().isThrownBy(module::build).withMessageContaining("unfinished");
    }
}
