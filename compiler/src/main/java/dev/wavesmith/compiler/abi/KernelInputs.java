package dev.wavesmith.compiler.abi;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.EnumSet;

/** The registers that the hardware fills before a kernel starts: user SGPRs, then system SGPRs, and the work-item ids. */
public final class KernelInputs {
    private static final int INIT16_SGPRS = 16;

    private final EnumSet<HiddenInput> enabled;
    private final int[] registers = new int[HiddenInput.values().length];
    private final KernelArguments arguments;
    private final int userSgprs;
    private final boolean packsWorkitemIds;
    private final boolean hasScratchDescriptor;
    private final int flatScratchInit;
    private int nextSgpr;

    public KernelInputs(FunctionUse kernel, Target target) {
        arguments = new KernelArguments(kernel);
        enabled = EnumSet.copyOf(kernel.inputs);
        enabled.add(HiddenInput.WORKGROUP_ID_X);
        enabled.remove(HiddenInput.IMPLICIT_ARGUMENTS);
        if (arguments.size() > 0) {
            enabled.add(HiddenInput.IMPLICIT_ARGUMENTS);
        }
        packsWorkitemIds = target.has(Feature.PACKED_WORKITEM_IDS);
        hasScratchDescriptor = !target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        nextSgpr = hasScratchDescriptor ? 4 : 0;
        assign(EnumSet.range(HiddenInput.DISPATCH_POINTER, HiddenInput.DISPATCH_ID));
        boolean setsUpFlatScratch = hasScratchDescriptor && kernel.usesFlatScratch && target.has(Feature.FLAT);
        flatScratchInit = setsUpFlatScratch ? Operands.sgpr(nextSgpr) : Operands.OFF;
        nextSgpr += setsUpFlatScratch ? 2 : 0;
        EnumSet<HiddenInput> system = EnumSet.range(HiddenInput.WORKGROUP_ID_X, HiddenInput.WORKGROUP_ID_Z);
        system.retainAll(enabled);
        if (target.has(Feature.USER_SGPR_INIT16_BUG) && target.waveSize() == 32) {
            nextSgpr = INIT16_SGPRS - system.size();
        }
        userSgprs = nextSgpr;
        if (!target.has(Feature.ARCHITECTED_SGPRS)) {
            assign(system);
        }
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
        if (input.isWorkitemId()) {
            return Operands.vgpr(packsWorkitemIds ? 0 : input.ordinal() - HiddenInput.WORKITEM_ID_X.ordinal());
        }
        return registers[input.ordinal()];
    }

    public int userSgprs() {
        return userSgprs;
    }

    public boolean packsWorkitemIds() {
        return packsWorkitemIds;
    }

    /** Whether s[0:3] describe the dispatch's scratch memory, to which the kernel must add its wave's offset. */
    public boolean hasScratchDescriptor() {
        return hasScratchDescriptor;
    }

    /** The pair from which the kernel must set up FLAT_SCRATCH, or OFF. */
    public int flatScratchInit() {
        return flatScratchInit;
    }

    /** Only with a scratch descriptor. It is the last system SGPR. */
    public int waveOffset() {
        return Operands.sgpr(nextSgpr);
    }

    public int sgprs() {
        return nextSgpr + (hasScratchDescriptor ? 1 : 0);
    }

    public int vgprs() {
        return packsWorkitemIds ? 1 : 1 + lastWorkitemDimension();
    }

    /** The last dimension whose work-item id is set up. */
    public int lastWorkitemDimension() {
        return has(HiddenInput.WORKITEM_ID_Z) ? 2 : has(HiddenInput.WORKITEM_ID_Y) ? 1 : 0;
    }
}
