package dev.wavesmith.compiler.emit;

import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.finish.RegisterPlan;
import dev.wavesmith.compiler.finish.Usage;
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

    /** The deepest chain of frames that is known. */
    long stackBytes;

    /** Whether recursion, unknown code or allocation at run time may need more stack than that. */
    boolean hasDynamicStack;

    Resources(Signature kernel, Map<FunctionUse, CompiledFunction> compiled, Target target) {
        KernelInputs inputs = kernel.kernelInputs();
        sgprs = inputs == null ? 0 : inputs.sgprs();
        vgprs = inputs == null ? 1 : inputs.vgprs();
        boolean callsUnknownCode = false;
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
                callsUnknownCode = true;
                hasDynamicStack = true;
                usesVcc = true;
                sgprs = RegisterPlan.numberedSgprs(target);
                vgprs = Math.max(
                        vgprs,
                        Math.min(
                                FunctionModes.defaultVectorRegisterBudget(target),
                                kernel.modes().vectorRegisterBudget(target)));
            }
        }
        if (callsUnknownCode) {
            agprs = Math.max(agprs, agprsForUnknownCode(kernel, target));
        }
    }

    /** LLVM's functions may use AGPRs: half their budget, where the two kinds share a file that has the room. */
    private int agprsForUnknownCode(Signature kernel, Target target) {
        int wanted = FunctionModes.defaultVectorRegisterBudget(target);
        int budget = kernel.modes().vectorRegisterBudget(target);
        if (target.has(Feature.GFX90A_INSTS)) {
            return Math.min(wanted / 2, budget - agprOffset());
        }
        return target.has(Feature.MAI) ? Math.min(wanted, budget) : 0;
    }

    /** Where the AGPRs start in a file that they share with the VGPRs. */
    int agprOffset() {
        return vgprs + AGPR_ALIGNMENT - 1 & -AGPR_ALIGNMENT;
    }

    int vectorRegisters(Target target) {
        return agprs > 0 && target.has(Feature.GFX90A_INSTS) ? agprOffset() + agprs : Math.max(vgprs, agprs);
    }
}
