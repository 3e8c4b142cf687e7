package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.codeobject.KernelSetting;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.HiddenInput;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.Objects;

/** What the hardware must be told to start a kernel. */
final class KernelDescriptors {
    private static final int CACHE_LINE = 128;
    private static final int MOST_PREFETCHED_LINES = 63;
    private static final int BARRIER_GRANULE = 4;

    private KernelDescriptors() {}

    static KernelSettings settings(Signature kernel, Resources resources, int codeBytes, Target target) {
        KernelInputs inputs = Objects.requireNonNull(kernel.kernelInputs());
        return common(kernel, resources, target)
                .set(KernelSetting.GROUP_SEGMENT_FIXED_SIZE, kernel.lds().size())
                .set(KernelSetting.PRIVATE_SEGMENT_FIXED_SIZE, resources.stackBytes)
                .set(KernelSetting.KERNARG_SIZE, inputs.arguments().size())
                .set(KernelSetting.USER_SGPR_COUNT, inputs.userSgprs())
                .setWhereSupported(KernelSetting.USER_SGPR_KERNARG_PRELOAD_LENGTH, inputs.preloadedDwords())
                .setWhereSupported(
                        KernelSetting.USER_SGPR_PRIVATE_SEGMENT_BUFFER, bit(inputs.receivesScratchDescriptor()))
                .setWhereSupported(
                        KernelSetting.USER_SGPR_FLAT_SCRATCH_INIT, bit(inputs.flatScratchInit() != Operands.OFF))
                .setWhereSupported(
                        KernelSetting.RESERVE_FLAT_SCRATCH,
                        bit(kernel.use().usesFlatScratch && target.has(Feature.FLAT)))
                .set(KernelSetting.USER_SGPR_DISPATCH_PTR, bit(inputs.has(HiddenInput.DISPATCH_POINTER)))
                .set(KernelSetting.USER_SGPR_QUEUE_PTR, bit(inputs.has(HiddenInput.QUEUE_POINTER)))
                .set(KernelSetting.USER_SGPR_KERNARG_SEGMENT_PTR, bit(inputs.has(HiddenInput.IMPLICIT_ARGUMENTS)))
                .set(KernelSetting.USER_SGPR_DISPATCH_ID, bit(inputs.has(HiddenInput.DISPATCH_ID)))
                .setWhereSupported(
                        KernelSetting.NAMED_BARRIER_COUNT,
                        (kernel.lds().namedBarriers() + BARRIER_GRANULE - 1) / BARRIER_GRANULE)
                .set(KernelSetting.USES_DYNAMIC_STACK, bit(resources.hasDynamicStack))
                .set(KernelSetting.SYSTEM_SGPR_WORKGROUP_ID_X, bit(inputs.has(HiddenInput.WORKGROUP_ID_X)))
                .set(KernelSetting.SYSTEM_SGPR_WORKGROUP_ID_Y, bit(inputs.has(HiddenInput.WORKGROUP_ID_Y)))
                .set(KernelSetting.SYSTEM_SGPR_WORKGROUP_ID_Z, bit(inputs.has(HiddenInput.WORKGROUP_ID_Z)))
                .set(KernelSetting.SYSTEM_VGPR_WORKITEM_ID, inputs.lastWorkitemDimension())
                .setWhereSupported(
                        KernelSetting.TG_SPLIT,
                        bit(FunctionModes.splitsWorkgroups(kernel.function()) && !usesLds(kernel)))
                .setWhereSupported(
                        KernelSetting.INST_PREF_SIZE,
                        Math.min((codeBytes + CACHE_LINE - 1) / CACHE_LINE, MOST_PREFETCHED_LINES));
    }

    /** What a graphics function needs of the shader that calls it. */
    static KernelSettings ofFunction(Signature function, Resources resources, Target target) {
        return common(function, resources, target)
                .setWhereSupported(KernelSetting.RESERVE_FLAT_SCRATCH, 0)
                .set(KernelSetting.SYSTEM_SGPR_WORKGROUP_ID_X, 0);
    }

    private static KernelSettings common(Signature function, Resources resources, Target target) {
        FunctionModes modes = function.modes();
        return new KernelSettings(target)
                .set(KernelSetting.ENABLE_PRIVATE_SEGMENT, bit(resources.usesScratch || resources.hasDynamicStack))
                .set(KernelSetting.NEXT_FREE_VGPR, resources.vectorRegisters(target))
                .set(KernelSetting.NEXT_FREE_SGPR, resources.sgprs)
                .set(KernelSetting.RESERVE_VCC, bit(resources.usesVcc))
                .set(KernelSetting.FLOAT_DENORM_MODE_32, modes.singleDenormalMode())
                .set(KernelSetting.FLOAT_DENORM_MODE_16_64, modes.otherDenormalMode())
                .setWhereSupported(KernelSetting.ACCUM_OFFSET, resources.agprOffset())
                .setWhereSupported(KernelSetting.IEEE_MODE, bit(modes.ieeeMode()))
                .setWhereSupported(KernelSetting.DX10_CLAMP, bit(modes.dx10Clamp()));
    }

    /** A workgroup that shares LDS must stay on one compute unit. */
    private static boolean usesLds(Signature kernel) {
        boolean uses = kernel.lds().size() > 0 || kernel.lds().hasDynamicPart();
        for (int i = 0; i < kernel.function().argumentCount(); i++) {
            IrType type = kernel.function().argument(i).type();
            uses |= type.isPointer() && type.addressSpace() == AddressSpace.LOCAL;
        }
        return uses;
    }

    private static int bit(boolean value) {
        return value ? 1 : 0;
    }
}
