package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.compiler.abi.CallGraph;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.finish.RegisterLimits;
import dev.wavesmith.compiler.code.finish.Usage;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What a kernel needs together with everything that it may call. */
final class Resources {
    private static final int AGPR_ALIGNMENT = 4;

    int sgprs;
    int vgprs;
    int agprs;
    boolean usesVcc;
    boolean usesScratch;
    boolean callsForeignAgprs;

    /** The stated size, or less if a workgroup of that size could not start with these registers. */
    final int largestWorkgroup;

    /** The deepest chain of frames that is known. */
    long stackBytes;

    /** Whether recursion, unknown code or allocation at run time may need more stack than that. */
    boolean hasDynamicStack;

    Resources(Signature kernel, Map<FunctionUse, CompiledFunction> compiled, Target target) {
        KernelInputs inputs = kernel.kernelInputs();
        sgprs = inputs == null ? 0 : inputs.sgprs();
        vgprs = inputs == null ? 1 : inputs.vgprs();

        Map<FunctionUse, Long> depths = new HashMap<>();
        for (FunctionUse function : kernel.callGraph().reachableFrom(kernel.use())) {
            Usage usage = Objects.requireNonNull(compiled.get(function)).usage();
            sgprs = Math.max(sgprs, usage.sgprs);
            vgprs = Math.max(vgprs, usage.vgprs);
            agprs = Math.max(agprs, usage.agprs);
            usesVcc |= usage.usesVcc;
            hasDynamicStack |= usage.movesStackTop;
            usesScratch |= usage.setsUpScratch || usage.frameBytes > 0 || function.callsUnknownCode;
            long deepestCallee = 0;
            for (FunctionUse callee : function.callees) {
                hasDynamicStack |= !depths.containsKey(callee);
                deepestCallee = Math.max(deepestCallee, depths.getOrDefault(callee, 0L));
            }
            stackBytes = usage.frameBytes + deepestCallee;
            depths.put(function, stackBytes);
            if (function.callsUnknownCode) {
                callsForeignAgprs |= function.mayCallForeignAgprs;
                hasDynamicStack = true;
                usesVcc = true;
                sgprs = RegisterLimits.numberedSgprs(target);
                vgprs = Math.max(vgprs, FunctionModes.defaultVectorRegisterBudget(target));
            }
        }
        if (callsForeignAgprs && target.has(Feature.MAI)) {
            // In a shared file, LLVM gives a function either its whole budget as VGPRs, or half of it as AGPRs.
            boolean sharesFile = target.has(Feature.GFX90A_INSTS);
            int wanted = FunctionModes.defaultVectorRegisterBudget(target) / (sharesFile ? 2 : 1);
            agprs = Math.max(
                    agprs, sharesFile && CallGraph.deniesAgprs(kernel.function().attributes()) ? 0 : wanted);
        }
        largestWorkgroup = kernel.modes().largestWorkgroupWith(vectorRegisters(target), target);
    }

    /** Where the AGPRs start in a file that they share with the VGPRs. */
    int agprOffset() {
        return vgprs + AGPR_ALIGNMENT - 1 & -AGPR_ALIGNMENT;
    }

    int vectorRegisters(Target target) {
        return vectorRegisters(vgprs, agprs, target);
    }

    static int vectorRegisters(int vgprs, int agprs, Target target) {
        return agprs > 0 && target.has(Feature.GFX90A_INSTS)
                ? (vgprs + AGPR_ALIGNMENT - 1 & -AGPR_ALIGNMENT) + agprs
                : Math.max(vgprs, agprs);
    }
}
