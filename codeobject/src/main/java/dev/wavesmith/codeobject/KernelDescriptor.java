package dev.wavesmith.codeobject;

import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 64 bytes that tell the hardware how to start a kernel, as named bit fields that hold their raw values. */
public final class KernelDescriptor {
    public static final int SIZE = 64;
    /** Where the distance from the descriptor to the kernel's first instruction is stored. */
    public static final int ENTRY_OFFSET_POSITION = 16;

    static final int SGPR_GRANULE = 8;

    private static final int RSRC3 = 44;
    private static final int RSRC1 = 48;
    private static final int RSRC2 = 52;
    private static final int PROPERTIES = 56;

    /** A bit field. Fields that overlap belong to different generations. */
    public enum Field {
        GROUP_SEGMENT_FIXED_SIZE(0, 0, 32),
        PRIVATE_SEGMENT_FIXED_SIZE(4, 0, 32),
        KERNARG_SIZE(8, 0, 32),

        COMPUTE_PGM_RSRC3(RSRC3, 0, 32),
        /** gfx90a and later CDNA: the first AGPR of the unified file, divided by 4, less 1. */
        ACCUM_OFFSET(RSRC3, 0, 6),
        TG_SPLIT(RSRC3, 16, 1),
        SHARED_VGPR_COUNT(RSRC3, 0, 4),
        INST_PREF_SIZE_GFX11(RSRC3, 4, 6),
        INST_PREF_SIZE_GFX12(RSRC3, 4, 8),
        NAMED_BARRIER_COUNT(RSRC3, 14, 3),

        COMPUTE_PGM_RSRC1(RSRC1, 0, 32),
        /** Blocks of VGPRs, less 1. */
        GRANULATED_VGPR_COUNT(RSRC1, 0, 6),
        /** Blocks of 8 SGPRs, less 1; unused from gfx10 on. */
        GRANULATED_SGPR_COUNT(RSRC1, 6, 4),
        FLOAT_ROUND_MODE_32(RSRC1, 12, 2),
        FLOAT_ROUND_MODE_16_64(RSRC1, 14, 2),
        FLOAT_DENORM_MODE_32(RSRC1, 16, 2),
        FLOAT_DENORM_MODE_16_64(RSRC1, 18, 2),
        /** Before gfx12. */
        DX10_CLAMP(RSRC1, 21, 1),
        /** From gfx12 on. */
        ROUND_ROBIN_SCHEDULING(RSRC1, 21, 1),
        /** Before gfx12. */
        IEEE_MODE(RSRC1, 23, 1),
        FP16_OVERFLOW(RSRC1, 26, 1),
        WORKGROUP_PROCESSOR_MODE(RSRC1, 29, 1),
        MEMORY_ORDERED(RSRC1, 30, 1),
        FORWARD_PROGRESS(RSRC1, 31, 1),

        COMPUTE_PGM_RSRC2(RSRC2, 0, 32),
        ENABLE_PRIVATE_SEGMENT(RSRC2, 0, 1),
        USER_SGPR_COUNT(RSRC2, 1, 5),
        USER_SGPR_COUNT_GFX125(RSRC2, 1, 6),
        ENABLE_SGPR_WORKGROUP_ID_X(RSRC2, 7, 1),
        ENABLE_SGPR_WORKGROUP_ID_Y(RSRC2, 8, 1),
        ENABLE_SGPR_WORKGROUP_ID_Z(RSRC2, 9, 1),
        ENABLE_SGPR_WORKGROUP_INFO(RSRC2, 10, 1),
        /** 0 sets up the work-item's X, 1 also Y, 2 also Z. */
        ENABLE_VGPR_WORKITEM_ID(RSRC2, 11, 2),
        EXCEPTION_FP_INVALID_OPERATION(RSRC2, 24, 1),
        EXCEPTION_FP_DENORMAL_SOURCE(RSRC2, 25, 1),
        EXCEPTION_FP_DIVISION_BY_ZERO(RSRC2, 26, 1),
        EXCEPTION_FP_OVERFLOW(RSRC2, 27, 1),
        EXCEPTION_FP_UNDERFLOW(RSRC2, 28, 1),
        EXCEPTION_FP_INEXACT(RSRC2, 29, 1),
        EXCEPTION_INT_DIVISION_BY_ZERO(RSRC2, 30, 1),

        ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER(PROPERTIES, 0, 1),
        ENABLE_SGPR_DISPATCH_PTR(PROPERTIES, 1, 1),
        ENABLE_SGPR_QUEUE_PTR(PROPERTIES, 2, 1),
        ENABLE_SGPR_KERNARG_SEGMENT_PTR(PROPERTIES, 3, 1),
        ENABLE_SGPR_DISPATCH_ID(PROPERTIES, 4, 1),
        ENABLE_SGPR_FLAT_SCRATCH_INIT(PROPERTIES, 5, 1),
        ENABLE_SGPR_PRIVATE_SEGMENT_SIZE(PROPERTIES, 6, 1),
        WAVEFRONT_SIZE32(PROPERTIES, 10, 1),
        USES_DYNAMIC_STACK(PROPERTIES, 11, 1),
        /** In dwords. */
        KERNARG_PRELOAD_LENGTH(PROPERTIES, 16, 7),
        /** In dwords. */
        KERNARG_PRELOAD_OFFSET(PROPERTIES, 23, 9);

        private final int position;
        private final int shift;
        private final int width;

        Field(int position, int shift, int width) {
            this.position = position;
            this.shift = shift;
            this.width = width;
        }

        /** The largest value that fits. */
        public long maximum() {
            return (1L << width) - 1;
        }
    }

    private final ByteBuffer bytes = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);

    /** A descriptor whose every field is zero. */
    public KernelDescriptor() {}

    /** Copies the 64 bytes at this index. */
    public static KernelDescriptor decode(ByteBuffer source, int index) {
        KernelDescriptor descriptor = new KernelDescriptor();
        source.get(index, descriptor.bytes.array());
        return descriptor;
    }

    public byte[] encode() {
        return bytes.array().clone();
    }

    /** A field's bits; a 32-bit field is to be read as unsigned. */
    public int get(Field field) {
        return bytes.getInt(field.position) >>> field.shift & (int) field.maximum();
    }

    public boolean has(Field field) {
        return get(field) != 0;
    }

    /** Sets a field to a value that fits in it. */
    public KernelDescriptor set(Field field, long value) {
        if (value < 0 || value > field.maximum()) {
            throw new IllegalArgumentException(value + " does not fit in " + field);
        }
        int others = bytes.getInt(field.position) & ~((int) field.maximum() << field.shift);
        bytes.putInt(field.position, others | (int) value << field.shift);
        return this;
    }

    /** The distance from the descriptor to the kernel's first instruction; a relocation supplies it in an object. */
    public long entryOffset() {
        return bytes.getLong(ENTRY_OFFSET_POSITION);
    }

    public KernelDescriptor setEntryOffset(long offset) {
        bytes.putLong(ENTRY_OFFSET_POSITION, offset);
        return this;
    }

    /** The VGPRs that a wave is given, on a target that has the kernel's wave size. */
    public int allocatedVgprs(Target target) {
        return (get(Field.GRANULATED_VGPR_COUNT) + 1) * target.vgprEncodingGranule();
    }

    /** The named barriers of a workgroup, which come in fours. */
    public int namedBarriers(Target target) {
        return KernelSetting.NAMED_BARRIER_COUNT.existsOn(target) ? 4 * get(Field.NAMED_BARRIER_COUNT) : 0;
    }

    /** The SGPRs that a wave is given before gfx10. */
    public int allocatedSgprs() {
        return (get(Field.GRANULATED_SGPR_COUNT) + 1) * SGPR_GRANULE;
    }
}
