package dev.wavesmith.compiler.abi;

import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** The registers that the hardware fills before a kernel starts: user SGPRs, then system SGPRs, and the work-item ids. */
public final class KernelInputs {
    private static final int INIT16_SGPRS = 16;

    private static final int MERGED_WAVE_OFFSET = 5;

    /** Above the stack pointer and the SGPRs that spill code uses. */
    private static final int HIGH_SPARE_SGPRS = 48;

    private final EnumSet<HiddenInput> enabled;
    private final int[] registers = new int[HiddenInput.values().length];
    private final KernelArguments arguments;
    private final int userSgprs;
    private final boolean packsWorkitemIds;
    private final boolean hasScratchDescriptor;
    private final boolean receivesScratchDescriptor;
    private final @Nullable ShaderInputs shader;
    private final int flatScratchInit;
    private int firstPreloaded;
    private int preloadedDwords;
    private int nextSgpr;

    public KernelInputs(FunctionUse kernel, Machine machine) {
        Target target = machine.target();
        boolean isKernel = kernel.function.convention().isKernel();
        shader = isKernel ? null : new ShaderInputs(kernel.function, machine);
        arguments = new KernelArguments(kernel, machine);
        packsWorkitemIds = target.has(Feature.PACKED_WORKITEM_IDS);
        hasScratchDescriptor = !target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        receivesScratchDescriptor = hasScratchDescriptor && isKernel && (machine.isHsa() || machine.isMesa());
        enabled = EnumSet.copyOf(kernel.inputs);
        if (shader != null) {
            enabled.clear();
            for (HiddenInput input : HiddenInput.values()) {
                boolean isWanted = kernel.inputs.contains(input)
                        || kernel.function.convention() == CallingConvention.AMDGPU_CS
                                && !kernel.function.attributes().has(input.denyingAttribute());
                if (input.isWorkgroupId() && isWanted && target.has(Feature.ARCHITECTED_SGPRS)) {
                    enabled.add(input);
                }
            }
            flatScratchInit = Operands.OFF;
            userSgprs = machine.isMesa() ? 2 : 0;
            nextSgpr = shader.isMerged() ? Math.max(shader.sgprs(), MERGED_WAVE_OFFSET + 1) : shader.sgprs();
            return;
        }
        enabled.add(HiddenInput.WORKGROUP_ID_X);
        enabled.remove(HiddenInput.IMPLICIT_ARGUMENTS);
        if (arguments.size() > 0) {
            enabled.add(HiddenInput.IMPLICIT_ARGUMENTS);
        }
        EnumSet<HiddenInput> user = EnumSet.range(HiddenInput.DISPATCH_POINTER, HiddenInput.DISPATCH_ID);
        if (!machine.isHsa() && !machine.isMesa()) {
            // Nothing tells the driver which of these there are, so they must be the ones that it expects of LLVM.
            user.stream()
                    .filter(input -> !kernel.function.attributes().has(input.denyingAttribute()))
                    .forEach(enabled::add);
        }
        nextSgpr = receivesScratchDescriptor ? 4 : 0;
        assign(user);
        boolean setsUpFlatScratch = receivesScratchDescriptor && kernel.usesFlatScratch && target.has(Feature.FLAT);
        flatScratchInit = setsUpFlatScratch ? Operands.sgpr(nextSgpr) : Operands.OFF;
        nextSgpr += setsUpFlatScratch ? 2 : 0;
        if (machine.isHsa() && target.has(Feature.KERNARG_PRELOAD)) {
            firstPreloaded = Operands.sgpr(nextSgpr);
            preloadedDwords =
                    arguments.leadingInRegisterDwords(kernel.function, KernelSettings.mostUserSgprs(target) - nextSgpr);
            nextSgpr += preloadedDwords;
        }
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
        return relocated(registers[input.ordinal()]);
    }

    /** How many dwords from the start of the argument segment arrive in SGPRs. */
    public int preloadedDwords() {
        return preloadedDwords;
    }

    public int preloadedRegister(int dword) {
        return firstPreloaded + dword;
    }

    public int userSgprs() {
        return userSgprs;
    }

    public boolean packsWorkitemIds() {
        return packsWorkitemIds;
    }

    /** Null for a compute kernel. */
    public @Nullable ShaderInputs shader() {
        return shader;
    }

    private int firstSpareSgpr() {
        return sgprs() <= CallConvention.STACK_POINTER - 8 ? Math.max(4, sgprs() + 3 & -4) : HIGH_SPARE_SGPRS;
    }

    /** Where an input is once the first instructions have cleared s[0:3] for the scratch descriptor. */
    public int relocated(int register) {
        return hasScratchDescriptor && !receivesScratchDescriptor && register < 4
                ? firstSpareSgpr() + register
                : register;
    }

    /** Where a shader in whole-quad mode finds the lanes that it started with. */
    public int liveLanes() {
        return firstSpareSgpr() + 4;
    }

    /** Whether s[0:3] describe the dispatch's scratch memory from the start. */
    public boolean receivesScratchDescriptor() {
        return receivesScratchDescriptor;
    }

    /** Whether scratch memory is reached through s[0:3], to which the kernel must add its wave's offset. */
    public boolean hasScratchDescriptor() {
        return hasScratchDescriptor;
    }

    /** The pair from which the kernel must set up FLAT_SCRATCH, or OFF. */
    public int flatScratchInit() {
        return flatScratchInit;
    }

    /** Only with a scratch descriptor. It is the last system SGPR. */
    public int waveOffset() {
        return Operands.sgpr(shader != null && shader.isMerged() ? MERGED_WAVE_OFFSET : nextSgpr);
    }

    public int sgprs() {
        return nextSgpr + (hasScratchDescriptor ? 1 : 0);
    }

    public int vgprs() {
        if (shader != null) {
            return Math.max(1, shader.vgprs());
        }
        return packsWorkitemIds ? 1 : 1 + lastWorkitemDimension();
    }

    /** The last dimension whose work-item id is set up. */
    public int lastWorkitemDimension() {
        return has(HiddenInput.WORKITEM_ID_Z) ? 2 : has(HiddenInput.WORKITEM_ID_Y) ? 1 : 0;
    }
}
