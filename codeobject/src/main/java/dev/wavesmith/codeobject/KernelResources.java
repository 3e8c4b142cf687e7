package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel takes. The hardware goes by the descriptor, which counts registers in granules; the metadata's exact
 * counts are used where they fit those. Without metadata there are no spills or arguments to tell of.
 *
 * @param vgprs with the AGPRs, where the two share a file
 * @param disagreements a sentence for each thing on which the metadata contradicts the descriptor
 */
public record KernelResources(
        int waveSize,
        long vgprs,
        long agprs,
        long sgprs,
        long ldsBytes,
        long scratchBytes,
        boolean dynamicStack,
        long vgprSpills,
        long sgprSpills,
        Occupancy occupancy,
        List<KernelMetadata.Argument> arguments,
        List<String> disagreements) {
    /** From gfx9 on, SGPRs are allocated in steps of twice those in which they are encoded. */
    private static final int SGPR_SLACK = 16;

    public static KernelResources of(CodeObject.Kernel kernel, Target target) {
        KernelDescriptor descriptor = kernel.descriptor();
        KernelMetadata metadata = kernel.metadata();
        int waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        Target sized = target.with("+wavefrontsize" + waveSize);
        boolean countsSgprs = target.generation().isBefore(Generation.GFX10);
        Comparison figures = new Comparison(metadata, new ArrayList<>());
        long vgprs = figures.of("VGPRs", ".vgpr_count", descriptor.allocatedVgprs(sized), sized.vgprEncodingGranule());
        long sgprs = countsSgprs
                ? figures.of("SGPRs", ".sgpr_count", descriptor.allocatedSgprs(), SGPR_SLACK)
                : metadata != null ? metadata.sgprCount() : target.addressableSgprs();
        long lds = Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        long scratch = Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE));
        long workItems = metadata != null ? Math.max(1, metadata.maxFlatWorkgroupSize()) : waveSize;
        return new KernelResources(
                (int) figures.of("lanes in a wave", ".wavefront_size", waveSize, 0),
                vgprs,
                metadata != null ? metadata.agprCount() : 0,
                sgprs,
                figures.of("bytes of LDS", ".group_segment_fixed_size", lds, 0),
                figures.of("bytes of scratch", ".private_segment_fixed_size", scratch, 0),
                descriptor.has(Field.USES_DYNAMIC_STACK),
                metadata != null ? metadata.vgprSpillCount() : 0,
                metadata != null ? metadata.sgprSpillCount() : 0,
                Occupancy.of(descriptor, sgprs, workItems, sized),
                metadata != null ? metadata.arguments() : List.of(),
                figures.disagreements);
    }

    private record Comparison(@Nullable KernelMetadata metadata, List<String> disagreements) {
        /** The metadata's figure if the descriptor's may be that rounded up, and otherwise the descriptor's. */
        long of(String unit, String key, long allocated, int granule) {
            long stated = metadata == null ? allocated : metadata.tree().integer(key, allocated);
            if (stated <= allocated && stated >= allocated - granule) {
                return stated;
            }
            disagreements.add("its descriptor, which the hardware goes by, gives it " + allocated + " " + unit
                    + ", but its metadata says " + stated);
            return allocated;
        }
    }
}
