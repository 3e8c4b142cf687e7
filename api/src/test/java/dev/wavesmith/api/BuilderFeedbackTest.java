package dev.wavesmith.api;

import static dev.wavesmith.api.ir.Type.F32;
import static dev.wavesmith.api.ir.Type.F64;
import static dev.wavesmith.api.ir.Type.I32;
import static dev.wavesmith.api.ir.Type.U32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.api.ir.Block;
import dev.wavesmith.api.ir.FastMath;
import dev.wavesmith.api.ir.FloatValue;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.IntValue;
import dev.wavesmith.api.ir.MemoryOrder;
import dev.wavesmith.api.ir.MemoryScope;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.Pointer;
import dev.wavesmith.api.ir.Space;
import dev.wavesmith.api.ir.Unroll;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What the builder tells its user and the compiler: mistakes, lines and hints. It calls from outside the builder's package. */
class BuilderFeedbackTest {
    private static final String FILE = "dev/wavesmith/api/BuilderFeedbackTest.java:";

    private final ModuleBuilder module = new ModuleBuilder("built", Samples.GFX1100);
    private final FunctionBuilder f = module.kernel("test");
    private final Pointer<FloatValue> data = f.parameter("data", F32.pointer(Space.GLOBAL));
    private final IntValue n = f.parameter("n", I32);

    private static String lineBefore() {
        return FILE + (new Throwable().getStackTrace()[1].getLineNumber() - 1);
    }

    private static void refused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    private GpuCode compile() {
        return GpuCompiler.of(Samples.GFX1100).withOptimization(true).compile(module.build());
    }

    @Test
    void aFindingNamesTheLineOfJava() {
        List.of(f.f32(1)).forEach(data.at(n)::store);
        String line = lineBefore();
        RunResult result = GpuEmulator.load(compile()).check(KernelLaunch.of("test", 1, 1), new float[1], 1);
        assertThat(result.findings().get(0).site().sourceLine().orElseThrow()).startsWith(line);
    }

    @Test
    void linesCanBeLeftOut() {
        module.omitSourceLines();
        data.store(f.f32(1));
        assertThat(module.build().text()).doesNotContain("dbg");
    }

    @Test
    void mistakesThrowAtTheCallAndLeaveTheModuleSound() {
        refused(() -> n.add(1L << 32), "4294967296 does not fit in i32");
        refused(() -> n.to(U32).lt(-1), "-1 does not fit in u32");
        refused(() -> n.div(0), "divided by zero");
        refused(() -> n.shl(32), "i32 cannot be shifted by 32");
        refused(() -> n.to(F64).sin(), "no sin of f64");
        refused(() -> f.call(I32, "llvm.amdgcn.workitem.idx"), "there is no intrinsic");
        refused(() -> f.call(F32, "llvm.exp2.f32", n), "cannot take [i32] and give f32");
        refused(() -> f.call("llvm.amdgcn.s.sleep", n), "argument 0 of llvm.amdgcn.s.sleep must be a constant");
        refused(() -> f.assembly(I32, "v_mov_b32 $0, $1", "=v", n), "1 outputs and 1 inputs");
        refused(() -> f.assembly(I32, "v_mov_b32 $0, $2", "=v,v", n), "no operand $2");
        refused(() -> f.assembly(I32, "v_move_b32 $0, $1", "=v,v", n), "instruction");
        refused(() -> data.atomicLoad(MemoryScope.DEVICE, MemoryOrder.RELEASE), "a load cannot");
        refused(() -> f.fence(MemoryScope.DEVICE, MemoryOrder.RELAXED), "a fence cannot");
        refused(() -> data.field(I32.field("x")), "f32 has no field i32 x");
        refused(() -> f.jump(f.currentBlock()), "first block");
        refused(() -> f.forLoop(0, n, 0, i -> {}), "must be positive");
        refused(() -> f.requireWorkgroupSize(64, 32, 1), "64 by 32 by 1");
        refused(() -> f.wave().shuffleXor(n, 32), "out of the wave");
        assertThat(compile().kernels()).hasSize(1);
    }

    @Test
    void aValueFromALoopIsRefusedWhereItIsUsed() {
        List<IntValue> inside = new ArrayList<>();
        f.forLoop(0, n, 1, i -> inside.add(i.mul(2)));
        String line = lineBefore();
        assertThatIllegalStateException()
                .isThrownBy(() -> data.at(inside.get(0)))
                .withMessageContaining("made at " + line);
    }

    @Test
    void aValueFromTheOnlyArmThatGoesOnMayBeUsed() {
        List<FloatValue> inside = new ArrayList<>();
        f.ifThenElse(n.eq(0), f::ret, () -> inside.add(n.to(F32)));
        data.store(inside.get(0));
        float[] out = new float[1];
        GpuEmulator.load(compile()).run(KernelLaunch.of("test", 1, 1), out, 3);
        assertThat(out).containsExactly(3);
    }

    @Test
    void aMissingEntryNamesThePhiAndTheJump() {
        Block next = f.newBlock();
        f.jump(next);
        String jump = lineBefore();
        f.moveTo(next);
        f.phi(I32);
        String phi = lineBefore();
        assertThatIllegalStateException()
                .isThrownBy(module::build)
                .withMessage("the phi made at " + phi + " has no entry for the jump at " + jump);
    }

    @Test
    void hintsReachTheCode() {
        f.requireWorkgroupSize(32, 2, 1);
        f.forLoop(0, f.i32(3), 1, Unroll.NEVER, i -> f.assembly("s_sleep 1", ""));
        f.forLoop(0, f.i32(100), 1, Unroll.FULLY, i -> f.assembly("s_sleep 2", ""));
        f.forLoop(0, f.i32(1000), 1, Unroll.times(5), i -> f.assembly("s_sleep 3", ""));
        data.store(data.load().mul(data.at(1).load()).add(1));
        f.setFastMath(FastMath.CONTRACT);
        data.at(2).store(data.at(2).load().mul(data.at(3).load()).add(1));
        GpuCode code = compile();
        List<String> text = GpuDisassembler.decode(code).get("test").stream()
                .map(Object::toString)
                .toList();
        assertThat(IntStream.of(1, 2, 3).map(i -> Collections.frequency(text, "s_sleep " + i)))
                .containsExactly(1, 100, 5);
        assertThat(text).filteredOn(line -> line.contains("fma")).hasSize(1);
        assertThatThrownBy(() -> GpuEmulator.load(code).run(KernelLaunch.of("test", 64, 64), new float[4], 0))
                .isInstanceOf(WavesmithException.class);
    }
}
