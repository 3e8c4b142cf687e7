package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel takes. The hardware goes by the descriptor, which counts registers in granules; the metadata's exact
 * counts are used where they fit those. Without metadata there are no spills or arguments to tell of.
 *
 * @param vgprs with the AGPRs, where the two share a file
 * @param namedBarriers how many a workgroup is given, which is a multiple of 4
 * @param clusterSize the X, Y and Z that every cluster must have, or nothing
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
        int namedBarriers,
        List<Long> clusterSize,
        Occupancy occupancy,
        List<KernelMetadata.Argument> arguments,
        List<String> disagreements) {
    private static final int SGPR_GRANULE = 8;

    public static KernelResources of(CodeObject.Kernel kernel, Target target) {
        KernelDescriptor descriptor = kernel.descriptor();
        KernelMetadata metadata = kernel.metadata();
        int waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        Target sized = target.with("+wavefrontsize" + waveSize);
        boolean countsSgprs = target.generation().isBefore(Generation.GFX10);
        Comparison figures = new Comparison(metadata, new ArrayList<>());
        long vgprs = figures.atMost("VGPRs", ".vgpr_count", descriptor.allocatedVgprs(sized));
        long sgprs = countsSgprs
                ? figures.atMost("SGPRs", ".sgpr_count", descriptor.allocatedSgprs())
                : metadata != null ? metadata.sgprCount() : target.addressableSgprs();
        long lds = Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        long scratch = Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE));
        long workItems = metadata != null ? Math.max(1, metadata.maxFlatWorkgroupSize()) : waveSize;
        return new KernelResources(
                (int) figures.exactly("lanes in a wave", ".wavefront_size", waveSize),
                vgprs,
                metadata != null ? metadata.agprCount() : 0,
                sgprs,
                figures.exactly("bytes of LDS", ".group_segment_fixed_size", lds),
                figures.exactly("bytes of scratch", ".private_segment_fixed_size", scratch),
                descriptor.has(Field.USES_DYNAMIC_STACK),
                metadata != null ? metadata.vgprSpillCount() : 0,
                metadata != null ? metadata.sgprSpillCount() : 0,
                descriptor.namedBarriers(target),
                metadata != null ? metadata.requiredClusterSize() : List.of(),
                Occupancy.of(
                        descriptor, Math.max(sgprs, descriptor.allocatedSgprs() - SGPR_GRANULE + 1L), workItems, sized),
                metadata != null ? metadata.arguments() : List.of(),
                figures.disagreements);
    }

    /** A phrase for each thing that few kernels ask for. */
    public List<String> extras() {
        List<String> extras = new ArrayList<>();
        if (namedBarriers > 0) {
            extras.add(namedBarriers + " named barriers");
        }
        if (!clusterSize.isEmpty()) {
            extras.add(
                    "clusters of " + clusterSize.stream().map(String::valueOf).collect(Collectors.joining("x")));
        }
        return extras;
    }

    private record Comparison(@Nullable KernelMetadata metadata, List<String> disagreements) {
        /** A compiler asks for more registers than it uses where something else limits occupancy already. */
        long atMost(String unit, String key, long allocated) {
            long stated = stated(key, allocated);
            return stated <= allocated ? stated : exactly(unit, key, allocated);
        }

        private long stated(String key, long fallback) {
            return metadata == null ? fallback : metadata.tree().integer(key, fallback);
        }

        long exactly(String unit, String key, long allocated) {
            long stated = stated(key, allocated);
            if (stated == allocated) {
                return stated;
            }
            disagreements.add("its descriptor, which the hardware goes by, gives it " + allocated + " " + unit
                    + ", but its metadata says " + stated);
            return allocated;
        }
    }
}
