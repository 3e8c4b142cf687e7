package dev.wavesmith.compiler.abi;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.EnumSet;

/** The registers that the hardware fills before a kernel starts: user SGPRs, then system SGPRs, and v0. */
public final class KernelInputs {
    private static final int INIT16_SGPRS = 16;

    private final EnumSet<HiddenInput> enabled;
    private final int[] registers = new int[HiddenInput.values().length];
    private final KernelArguments arguments;
    private final int userSgprs;
    private int nextSgpr;

    public KernelInputs(FunctionUse kernel, Target target) {
        arguments = new KernelArguments(kernel);
        enabled = EnumSet.copyOf(kernel.inputs);
        enabled.add(HiddenInput.WORKGROUP_ID_X);
        enabled.remove(HiddenInput.IMPLICIT_ARGUMENTS);
        if (arguments.size() > 0) {
            enabled.add(HiddenInput.IMPLICIT_ARGUMENTS);
        }
        assign(EnumSet.range(HiddenInput.DISPATCH_POINTER, HiddenInput.DISPATCH_ID));
        EnumSet<HiddenInput> system = EnumSet.range(HiddenInput.WORKGROUP_ID_X, HiddenInput.WORKGROUP_ID_Z);
        system.retainAll(enabled);
        if (target.has(Feature.USER_SGPR_INIT16_BUG) && target.waveSize() == 32) {
            nextSgpr = INIT16_SGPRS - system.size();
        }
        userSgprs = nextSgpr;
        assign(system);
    }

    private void assign(EnumSet<HiddenInput> inputs) {
        for (HiddenInput input : inputs) {
            if (enabled.contains(input)) {
                registers[input.ordinal()] = Operands.sgpr(nextSgpr);
                nextSgpr += input.dwords();
            }
        }
    }

    public KernelArguments arguments() {
        return arguments;
    }

    /** {@link HiddenInput#IMPLICIT_ARGUMENTS} stands for the pointer to the whole argument segment. */
    public boolean has(HiddenInput input) {
        return enabled.contains(input);
    }

    /** The operand code of the input's first register. */
    public int register(HiddenInput input) {
        return input.isWorkitemId() ? Operands.vgpr(0) : registers[input.ordinal()];
    }

    public int userSgprs() {
        return userSgprs;
    }

    public int sgprs() {
        return nextSgpr;
    }

    /** The last dimension whose work-item id is set up. */
    public int lastWorkitemDimension() {
        return has(HiddenInput.WORKITEM_ID_Z) ? 2 : has(HiddenInput.WORKITEM_ID_Y) ? 1 : 0;
    }
}
