package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One {@code .amdhsa_} directive of a kernel descriptor, named as it is, in the order that LLVM prints them. */
public enum KernelSetting {
    GROUP_SEGMENT_FIXED_SIZE(Field.GROUP_SEGMENT_FIXED_SIZE),
    PRIVATE_SEGMENT_FIXED_SIZE(Field.PRIVATE_SEGMENT_FIXED_SIZE),
    KERNARG_SIZE(Field.KERNARG_SIZE),
    USER_SGPR_COUNT(Field.USER_SGPR_COUNT),
    USER_SGPR_PRIVATE_SEGMENT_BUFFER(Field.ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER),
    USER_SGPR_DISPATCH_PTR(Field.ENABLE_SGPR_DISPATCH_PTR),
    USER_SGPR_QUEUE_PTR(Field.ENABLE_SGPR_QUEUE_PTR),
    USER_SGPR_KERNARG_SEGMENT_PTR(Field.ENABLE_SGPR_KERNARG_SEGMENT_PTR),
    USER_SGPR_DISPATCH_ID(Field.ENABLE_SGPR_DISPATCH_ID),
    USER_SGPR_FLAT_SCRATCH_INIT(Field.ENABLE_SGPR_FLAT_SCRATCH_INIT),
    USER_SGPR_KERNARG_PRELOAD_LENGTH(Field.KERNARG_PRELOAD_LENGTH),
    USER_SGPR_KERNARG_PRELOAD_OFFSET(Field.KERNARG_PRELOAD_OFFSET),
    USER_SGPR_PRIVATE_SEGMENT_SIZE(Field.ENABLE_SGPR_PRIVATE_SEGMENT_SIZE),
    WAVEFRONT_SIZE32(Field.WAVEFRONT_SIZE32),
    USES_DYNAMIC_STACK(Field.USES_DYNAMIC_STACK),
    /** Spelled {@code system_sgpr_private_segment_wavefront_offset} where scratch is not architected. */
    ENABLE_PRIVATE_SEGMENT(Field.ENABLE_PRIVATE_SEGMENT),
    SYSTEM_SGPR_WORKGROUP_ID_X(Field.ENABLE_SGPR_WORKGROUP_ID_X),
    SYSTEM_SGPR_WORKGROUP_ID_Y(Field.ENABLE_SGPR_WORKGROUP_ID_Y),
    SYSTEM_SGPR_WORKGROUP_ID_Z(Field.ENABLE_SGPR_WORKGROUP_ID_Z),
    SYSTEM_SGPR_WORKGROUP_INFO(Field.ENABLE_SGPR_WORKGROUP_INFO),
    SYSTEM_VGPR_WORKITEM_ID(Field.ENABLE_VGPR_WORKITEM_ID),
    NEXT_FREE_VGPR(null),
    NEXT_FREE_SGPR(null),
    /** Wavesmith's own: from gfx10 on the hardware ignores this field, but older compilers filled it in. */
    IGNORED_SGPR_GRANULES(Field.GRANULATED_SGPR_COUNT),
    ACCUM_OFFSET(null),
    NAMED_BARRIER_COUNT(Field.NAMED_BARRIER_COUNT),
    RESERVE_VCC(null),
    RESERVE_FLAT_SCRATCH(null),
    /** Follows from the target id, and may only repeat it. */
    RESERVE_XNACK_MASK(null),
    FLOAT_ROUND_MODE_32(Field.FLOAT_ROUND_MODE_32),
    FLOAT_ROUND_MODE_16_64(Field.FLOAT_ROUND_MODE_16_64),
    FLOAT_DENORM_MODE_32(Field.FLOAT_DENORM_MODE_32),
    FLOAT_DENORM_MODE_16_64(Field.FLOAT_DENORM_MODE_16_64),
    DX10_CLAMP(Field.DX10_CLAMP),
    IEEE_MODE(Field.IEEE_MODE),
    FP16_OVERFLOW(Field.FP16_OVERFLOW),
    TG_SPLIT(Field.TG_SPLIT),
    WORKGROUP_PROCESSOR_MODE(Field.WORKGROUP_PROCESSOR_MODE),
    MEMORY_ORDERED(Field.MEMORY_ORDERED),
    FORWARD_PROGRESS(Field.FORWARD_PROGRESS),
    SHARED_VGPR_COUNT(Field.SHARED_VGPR_COUNT),
    INST_PREF_SIZE(Field.INST_PREF_SIZE_GFX11),
    ROUND_ROBIN_SCHEDULING(Field.ROUND_ROBIN_SCHEDULING),
    EXCEPTION_FP_IEEE_INVALID_OP(Field.EXCEPTION_FP_INVALID_OPERATION),
    EXCEPTION_FP_DENORM_SRC(Field.EXCEPTION_FP_DENORMAL_SOURCE),
    EXCEPTION_FP_IEEE_DIV_ZERO(Field.EXCEPTION_FP_DIVISION_BY_ZERO),
    EXCEPTION_FP_IEEE_OVERFLOW(Field.EXCEPTION_FP_OVERFLOW),
    EXCEPTION_FP_IEEE_UNDERFLOW(Field.EXCEPTION_FP_UNDERFLOW),
    EXCEPTION_FP_IEEE_INEXACT(Field.EXCEPTION_FP_INEXACT),
    EXCEPTION_INT_DIV_ZERO(Field.EXCEPTION_INT_DIVISION_BY_ZERO);

    private final @Nullable Field field;
    private final String directive = ".amdhsa_" + name().toLowerCase(Locale.ROOT);

    KernelSetting(@Nullable Field field) {
        this.field = field;
    }

    /** The directive on this target, such as {@code .amdhsa_next_free_vgpr}. */
    public String directive(Target target) {
        return this == ENABLE_PRIVATE_SEGMENT && !target.has(Feature.ARCHITECTED_FLAT_SCRATCH)
                ? ".amdhsa_system_sgpr_private_segment_wavefront_offset"
                : directive;
    }

    public boolean existsOn(Target target) {
        Generation generation = target.generation();
        boolean architectedScratch = target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
        return switch (this) {
            case USER_SGPR_PRIVATE_SEGMENT_BUFFER, USER_SGPR_FLAT_SCRATCH_INIT -> !architectedScratch;
            case USER_SGPR_KERNARG_PRELOAD_LENGTH, USER_SGPR_KERNARG_PRELOAD_OFFSET ->
                target.has(Feature.KERNARG_PRELOAD);
            case WAVEFRONT_SIZE32, MEMORY_ORDERED, FORWARD_PROGRESS, IGNORED_SGPR_GRANULES ->
                generation.atLeast(Generation.GFX10);
            case ACCUM_OFFSET, TG_SPLIT -> target.has(Feature.GFX90A_INSTS);
            case NAMED_BARRIER_COUNT -> generation.atLeast(Generation.GFX12_5);
            case RESERVE_FLAT_SCRATCH -> target.has(Feature.FLAT) && !architectedScratch;
            case RESERVE_XNACK_MASK -> generation.atLeast(Generation.GFX8);
            case DX10_CLAMP, IEEE_MODE -> generation.isBefore(Generation.GFX12);
            case FP16_OVERFLOW -> generation.atLeast(Generation.GFX9);
            case WORKGROUP_PROCESSOR_MODE -> target.has(Feature.WGP_MODE);
            case SHARED_VGPR_COUNT -> generation == Generation.GFX10 || generation == Generation.GFX11;
            case INST_PREF_SIZE -> generation.atLeast(Generation.GFX11);
            case ROUND_ROBIN_SCHEDULING -> generation.atLeast(Generation.GFX12);
            default -> true;
        };
    }

    /** Whether it has no default. */
    public boolean isRequired() {
        return this == NEXT_FREE_VGPR || this == NEXT_FREE_SGPR || this == ACCUM_OFFSET;
    }

    /** The largest value that it can take. */
    public long maximum(Target target) {
        Field bits = field(target);
        return bits != null ? bits.maximum() : isRequired() ? Integer.MAX_VALUE : 1;
    }

    /** The field that holds the value unchanged; null if the value only goes into a calculation. */
    @Nullable
    Field field(Target target) {
        if (this == INST_PREF_SIZE && target.generation().atLeast(Generation.GFX12)) {
            return Field.INST_PREF_SIZE_GFX12;
        }
        return this == USER_SGPR_COUNT && target.generation().atLeast(Generation.GFX12_5)
                ? Field.USER_SGPR_COUNT_GFX125
                : field;
    }

    long defaultOn(Target target) {
        return switch (this) {
            case SYSTEM_SGPR_WORKGROUP_ID_X,
                    RESERVE_VCC,
                    RESERVE_FLAT_SCRATCH,
                    DX10_CLAMP,
                    IEEE_MODE,
                    MEMORY_ORDERED,
                    FORWARD_PROGRESS -> 1;
            case FLOAT_DENORM_MODE_16_64 -> 3;
            case WAVEFRONT_SIZE32 -> target.waveSize() == 32 ? 1 : 0;
            case WORKGROUP_PROCESSOR_MODE -> target.cuMode() ? 0 : 1;
            case RESERVE_XNACK_MASK -> Platform.mayBeOn(target.xnack()) ? 1 : 0;
            default -> 0;
        };
    }
}
