package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.compiler.abi.CallGraph;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.schedule.RegisterTargets;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;

/** How many registers of each bank a function may have, by its processor, its attributes and its place among calls. */
public final class RegisterLimits {

    private static final int SGPRS_WITH_INIT_BUG = 96;
    private static final int SPECIAL_SGPRS = 6;
    private static final int UNPRESERVED_AGPRS = 32;

    private final Machine machine;
    private final Signature signature;
    private final Procedure procedure;
    private final int budget;

    RegisterLimits(Machine machine, Signature signature, Procedure procedure) {
        this.machine = machine;
        this.signature = signature;
        this.procedure = procedure;
        budget = signature.modes().vectorRegisterBudget(machine.target());
    }

    /** The oldest processors take VCC, FLAT_SCRATCH and XNACK_MASK from the same allowance. */
    public static int numberedSgprs(Target target) {
        boolean sharesAllowance = target.generation().isBefore(Generation.GFX8) || target.has(Feature.SGPR_INIT_BUG);
        int allowance = target.has(Feature.SGPR_INIT_BUG) ? SGPRS_WITH_INIT_BUG : target.addressableSgprs();
        return allowance - (sharesAllowance ? SPECIAL_SGPRS : 0);
    }

    /** Only a kernel without calls can keep to a wish: the convention spreads over all SGPRs. */
    int scalarBudget() {
        Target target = machine.target();
        if (!signature.isKernel() || signature.isShader() || procedure.makesCalls) {
            return numberedSgprs(target);
        }
        int wished =
                signature.modes().scalarRegisterBudget(target) - KernelSettings.extraSgprs(target, true, true, true);
        return Math.min(numberedSgprs(target), Math.max(wished, RegisterPlan.SCALAR_TEMPORARIES + 2));
    }

    public int vectorBudget() {
        int most = Math.min(budget, Operands.vgprLimit(machine.target()) - Operands.VGPR0);
        return procedure.needsAccumulators ? Math.min(most, signature.modes().budgetOfEachKind()) : most;
    }

    /** The AGPRs that cost nothing. A callee could overwrite them, and a caller may have been promised that there are none. */
    int freeAgprs() {
        if (procedure.makesCalls
                || !signature.isKernel()
                        && CallGraph.deniesAgprs(signature.function().attributes())) {
            return 0;
        }
        if (!machine.has(Feature.GFX90A_INSTS)) {
            return machine.has(Feature.MAI) && signature.isKernel() ? vectorBudget() : 0;
        }
        int spare = budget - vectorBudget();
        return signature.isKernel() ? spare : Math.min(spare, UNPRESERVED_AGPRS);
    }

    int agprBudget() {
        return procedure.needsAccumulators ? Math.max(freeAgprs(), vectorBudget()) : freeAgprs();
    }

    /** What the scheduler may use, less the VGPRs whose lanes will probably hold SGPRs. */
    public RegisterTargets targets(Pressure pressure) {
        Target target = machine.target();
        int sgprs = scalarBudget() - (machine.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? 2 : 6);
        int excess = pressure.peak(Bank.SCALAR) - sgprs;
        int holders = excess > 0 ? excess / target.waveSize() + 1 : 0;
        int vgprs = Math.max(vectorBudget() / 2, vectorBudget() - holders - (Usage.hasShiftErratum(machine) ? 1 : 0));
        int mostWaves = signature.isKernel()
                ? Occupancy.wavesByWorkgroups(
                        signature.lds().size(), signature.modes().largestWorkgroup(), target)
                : target.maxWavesPerSimd();
        int shared = machine.has(Feature.GFX90A_INSTS) ? pressure.peak(Bank.ACCUMULATOR) : 0;
        int waves = Math.max(1, Math.min(mostWaves, signature.modes().mostWaves(target)));
        int reached = new RegisterTargets(target, vgprs, 0, shared, sgprs, waves).wavesWith(pressure.peak(Bank.VECTOR));
        int forWaves = Occupancy.mostSgprs(target, reached) - 2 * SPECIAL_SGPRS;
        return new RegisterTargets(target, vgprs, agprBudget(), shared, Math.min(sgprs, forWaves), waves);
    }
}
