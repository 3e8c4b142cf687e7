package example;

import static dev.wavesmith.api.ir.Type.F32;

import dev.wavesmith.api.GpuCode;
import dev.wavesmith.api.GpuCompiler;
import dev.wavesmith.api.GpuEmulator;
import dev.wavesmith.api.GpuLinter;
import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.KernelLaunch;
import dev.wavesmith.api.ir.Axis;
import dev.wavesmith.api.ir.FloatValue;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.IntValue;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.Pointer;
import dev.wavesmith.api.ir.Space;
import java.util.Arrays;

/** Builds a kernel, compiles it, checks its code and runs it. */
public final class Saxpy {
    public static void main(String[] args) {
        ModuleBuilder module = new ModuleBuilder("saxpy");
        FunctionBuilder f = module.kernel("saxpy");
        FloatValue a = f.parameter("a", F32);
        Pointer<FloatValue> x = f.parameter("x", F32.pointer(Space.GLOBAL));
        Pointer<FloatValue> y = f.parameter("y", F32.pointer(Space.GLOBAL));
        IntValue i = f.globalId(Axis.X);
        y.at(i).store(a.fma(x.at(i).load(), y.at(i).load()));

        GpuCode code = GpuCompiler.of(GpuTarget.of("gfx1100")).compile(module.build());
        float[] result = {1, 1, 1, 1};
        GpuEmulator.load(code).run(KernelLaunch.of("saxpy", 4, 4), 2f, new float[] {0, 1, 2, 3}, result);
        System.out.println(Arrays.toString(result) + ", clean: " + GpuLinter.check(code).isClean());
    }
}
