package dev.wavesmith.api;

import static dev.wavesmith.api.ir.Type.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.api.ir.Axis;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.Space;
import org.junit.jupiter.api.Test;

class ClusterLaunchTest {
    @Test
    void aLaunchMayHaveClusters() {
        GpuTarget target = GpuTarget.of("gfx1250");
        ModuleBuilder module = new ModuleBuilder("clusters", target);
        FunctionBuilder f = module.kernel("clusters");
        f.parameter("out", I32.pointer(Space.GLOBAL))
                .at(f.globalId(Axis.X))
                .store(f.call(I32, "llvm.amdgcn.cluster.id.x"));
        int[] out = new int[6];
        GpuEmulator.load(GpuCompiler.of(target).compile(module.build()))
                .run(KernelLaunch.of("clusters", 6, 1).withClusters(new Dim3(3, 1, 1)), out);
        assertThat(out).containsExactly(0, 0, 0, 1, 1, 1);
    }
}
