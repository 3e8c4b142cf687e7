package dev.wavesmith.compiler.abi;

import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fits each called function's vector registers to the workgroups that run it, which its callers' attributes describe. */
public final class RegisterBudgets {
    /** Arguments, results and the registers that spill code uses lie below this. A wish for many waves stops here. */
    private static final int FEWEST_IN_A_CALLEE = 64;

    private RegisterBudgets() {}

    public static void grant(CallGraph calls, Map<FunctionUse, FunctionModes> modes, Map<FunctionUse, Target> targets) {
        Map<FunctionUse, Integer> byCallers = new HashMap<>();
        List<FunctionUse> functions = calls.calleesFirst();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = functions.size() - 1; i >= 0; i--) {
                FunctionUse caller = functions.get(i);
                FunctionModes own = Objects.requireNonNull(modes.get(caller));
                int budget = budget(caller, own, byCallers.get(caller), Objects.requireNonNull(targets.get(caller)));
                own.grantVectorRegisters(budget);
                int offered = Math.max(budget, FEWEST_IN_A_CALLEE);
                for (FunctionUse callee : caller.callees) {
                    if (callee != caller && offered < byCallers.getOrDefault(callee, Integer.MAX_VALUE)) {
                        byCallers.put(callee, offered);
                        changed = true;
                    }
                }
            }
        }
    }

    private static int budget(FunctionUse use, FunctionModes modes, @Nullable Integer byCallers, Target target) {
        int stated = modes.statedVectorBudget(target);
        // The budget of an amdgpu_gfx function decides how it returns a large result.
        if (byCallers == null
                || use.function.convention().isEntryPoint()
                || use.function.convention() == CallingConvention.AMDGPU_GFX) {
            return stated;
        }
        boolean hasNoOtherCallers = use.function.linkage().isLocal() && !use.isAddressTaken;
        return hasNoOtherCallers && !modes.statesVectorBudget() ? byCallers : Math.min(stated, byCallers);
    }
}
