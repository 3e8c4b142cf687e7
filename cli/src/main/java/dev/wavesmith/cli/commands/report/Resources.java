package dev.wavesmith.cli.commands.report;

import dev.wavesmith.analysis.Linter;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel takes, and how many of its waves fit on one SIMD.
 *
 * @param vgprs with the AGPRs, where the two share a file
 * @param limitedBy the resource that keeps more waves out; empty if the SIMD is full
 */
record Resources(long sgprs, long vgprs, long ldsBytes, long scratchBytes, long spills, int waves, String limitedBy) {
    private static final int LARGEST_WORKGROUP = 1024;
    private static final int SMALLEST_LDS_PER_UNIT = 65536;

    static Resources of(
            Target target,
            KernelDescriptor descriptor,
            Linter.Allocation allocation,
            @Nullable KernelMetadata metadata) {
        int vectors = allocation.vgprs() + (target.has(Feature.GFX90A_INSTS) ? allocation.agprs() : 0);
        long sgprs = metadata == null ? allocation.sgprs() : metadata.sgprCount();
        long lds = Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        boolean rdna = target.generation().atLeast(Generation.GFX10);

        long byVgprs = target.totalVgprs() / roundUp(vectors, target.vgprAllocationGranule());
        long bySgprs = rdna
                ? Long.MAX_VALUE
                : target.totalSgprs() / roundUp(allocation.sgprs(), target.sgprAllocationGranule());
        long workgroup = metadata == null || metadata.maxFlatWorkgroupSize() <= 0
                ? LARGEST_WORKGROUP
                : metadata.maxFlatWorkgroupSize();
        long byLds = lds == 0 ? Long.MAX_VALUE : wavesByLds(target, descriptor, lds, workgroup);
        long waves = Math.min(Math.min(byVgprs, bySgprs), Math.min(byLds, target.maxWavesPerSimd()));
        return new Resources(
                sgprs,
                metadata == null ? vectors : metadata.vgprCount(),
                lds,
                Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE)),
                metadata == null ? 0 : metadata.sgprSpillCount() + metadata.vgprSpillCount(),
                (int) waves,
                waves == target.maxWavesPerSimd() ? "" : waves == byVgprs ? "VGPRs" : waves == byLds ? "LDS" : "SGPRs");
    }

    /** A compute unit has four SIMDs, or two on RDNA, where a pair of units may pool its LDS. */
    private static long wavesByLds(Target target, KernelDescriptor descriptor, long lds, long workgroupSize) {
        boolean rdna = target.generation().atLeast(Generation.GFX10);
        boolean pooled = rdna && descriptor.has(Field.WORKGROUP_PROCESSOR_MODE);
        long workgroups = Math.max(target.ldsBytes(), SMALLEST_LDS_PER_UNIT) * (pooled ? 2L : 1L) / lds;
        int simds = rdna && !pooled ? 2 : 4;
        return roundUp(workgroups * (roundUp(workgroupSize, target.waveSize()) / target.waveSize()), simds) / simds;
    }

    private static long roundUp(long value, int step) {
        return (value + step - 1) / step * step;
    }
}
