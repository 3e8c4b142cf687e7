package dev.wavesmith.codeobject;

import java.util.Locale;

/**
 * A field of {@code amd_kernel_code_t}, the 256 bytes before a kernel's code in code object version 2 and under Mesa.
 * Each is named as assembly names it.
 */
public enum KernelCodeField {
    AMD_CODE_VERSION_MAJOR(0, 0, 32),
    AMD_CODE_VERSION_MINOR(4, 0, 32),
    AMD_MACHINE_KIND(8, 0, 16),
    AMD_MACHINE_VERSION_MAJOR(10, 0, 16),
    AMD_MACHINE_VERSION_MINOR(12, 0, 16),
    AMD_MACHINE_VERSION_STEPPING(14, 0, 16),
    KERNEL_CODE_ENTRY_BYTE_OFFSET(16, 0, 64),
    KERNEL_CODE_PREFETCH_BYTE_SIZE(32, 0, 64),
    GRANULATED_WORKITEM_VGPR_COUNT(48, 0, 6),
    GRANULATED_WAVEFRONT_SGPR_COUNT(48, 6, 4),
    PRIORITY(48, 10, 2),
    FLOAT_MODE(48, 12, 8),
    PRIV(48, 20, 1),
    ENABLE_DX10_CLAMP(48, 21, 1),
    DEBUG_MODE(48, 22, 1),
    ENABLE_IEEE_MODE(48, 23, 1),
    ENABLE_WGP_MODE(48, 29, 1),
    ENABLE_MEM_ORDERED(48, 30, 1),
    ENABLE_FWD_PROGRESS(48, 31, 1),
    ENABLE_SGPR_PRIVATE_SEGMENT_WAVE_BYTE_OFFSET(52, 0, 1),
    USER_SGPR_COUNT(52, 1, 5),
    ENABLE_TRAP_HANDLER(52, 6, 1),
    ENABLE_SGPR_WORKGROUP_ID_X(52, 7, 1),
    ENABLE_SGPR_WORKGROUP_ID_Y(52, 8, 1),
    ENABLE_SGPR_WORKGROUP_ID_Z(52, 9, 1),
    ENABLE_SGPR_WORKGROUP_INFO(52, 10, 1),
    ENABLE_VGPR_WORKITEM_ID(52, 11, 2),
    ENABLE_EXCEPTION_MSB(52, 13, 2),
    GRANULATED_LDS_SIZE(52, 15, 9),
    ENABLE_EXCEPTION(52, 24, 7),
    ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER(56, 0, 1),
    ENABLE_SGPR_DISPATCH_PTR(56, 1, 1),
    ENABLE_SGPR_QUEUE_PTR(56, 2, 1),
    ENABLE_SGPR_KERNARG_SEGMENT_PTR(56, 3, 1),
    ENABLE_SGPR_DISPATCH_ID(56, 4, 1),
    ENABLE_SGPR_FLAT_SCRATCH_INIT(56, 5, 1),
    ENABLE_SGPR_PRIVATE_SEGMENT_SIZE(56, 6, 1),
    ENABLE_SGPR_GRID_WORKGROUP_COUNT_X(56, 7, 1),
    ENABLE_SGPR_GRID_WORKGROUP_COUNT_Y(56, 8, 1),
    ENABLE_SGPR_GRID_WORKGROUP_COUNT_Z(56, 9, 1),
    ENABLE_WAVEFRONT_SIZE32(56, 10, 1),
    ENABLE_ORDERED_APPEND_GDS(56, 16, 1),
    PRIVATE_ELEMENT_SIZE(56, 17, 2),
    IS_PTR64(56, 19, 1),
    IS_DYNAMIC_CALLSTACK(56, 20, 1),
    IS_DEBUG_ENABLED(56, 21, 1),
    IS_XNACK_ENABLED(56, 22, 1),
    WORKITEM_PRIVATE_SEGMENT_BYTE_SIZE(60, 0, 32),
    WORKGROUP_GROUP_SEGMENT_BYTE_SIZE(64, 0, 32),
    GDS_SEGMENT_BYTE_SIZE(68, 0, 32),
    KERNARG_SEGMENT_BYTE_SIZE(72, 0, 64),
    WORKGROUP_FBARRIER_COUNT(80, 0, 32),
    WAVEFRONT_SGPR_COUNT(84, 0, 16),
    WORKITEM_VGPR_COUNT(86, 0, 16),
    RESERVED_VGPR_FIRST(88, 0, 16),
    RESERVED_VGPR_COUNT(90, 0, 16),
    RESERVED_SGPR_FIRST(92, 0, 16),
    RESERVED_SGPR_COUNT(94, 0, 16),
    DEBUG_WAVEFRONT_PRIVATE_SEGMENT_OFFSET_SGPR(96, 0, 16),
    DEBUG_PRIVATE_SEGMENT_BUFFER_SGPR(98, 0, 16),
    KERNARG_SEGMENT_ALIGNMENT(100, 0, 8),
    GROUP_SEGMENT_ALIGNMENT(101, 0, 8),
    PRIVATE_SEGMENT_ALIGNMENT(102, 0, 8),
    WAVEFRONT_SIZE(103, 0, 8),
    CALL_CONVENTION(104, 0, 32),
    RUNTIME_LOADER_KERNEL_SYMBOL(120, 0, 64),
    /** All of both resource registers, for bits that have no name of their own. */
    COMPUTE_PGM_RESOURCE_REGISTERS(48, 0, 64);

    public static final int HEADER_SIZE = 256;

    private final int firstBit;
    private final int width;

    KernelCodeField(int position, int shift, int width) {
        this.firstBit = 8 * position + shift;
        this.width = width;
    }

    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether a value fits, as an unsigned number or, in a field of 32 bits, a signed one. */
    public boolean fits(long value) {
        return width == 64 || value >>> width == 0 || width == 32 && value == (int) value;
    }

    /** The field's bits in the header that starts at {@code start}. */
    public long get(byte[] bytes, int start) {
        long value = 0;
        for (int bit = firstBit + width - 1; bit >= firstBit; bit--) {
            value = value << 1 | bytes[start + bit / 8] >> bit % 8 & 1;
        }
        return value;
    }

    public void set(byte[] bytes, int start, long value) {
        for (int bit = firstBit; bit < firstBit + width; bit++) {
            int others = bytes[start + bit / 8] & ~(1 << bit % 8);
            bytes[start + bit / 8] = (byte) (others | (int) (value >>> bit - firstBit & 1) << bit % 8);
        }
    }
}
