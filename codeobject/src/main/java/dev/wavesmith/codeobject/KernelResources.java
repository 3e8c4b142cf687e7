package dev.wavesmith.codeobject;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.List;

/**
 * What a kernel takes. Without metadata, registers are counted in the descriptor's granules, and there are no spills or
 * arguments to tell of.
 *
 * @param vgprs with the AGPRs, where the two share a file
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
        List<KernelMetadata.Argument> arguments) {

    public static KernelResources of(CodeObject.Kernel kernel, Target target) {
        KernelDescriptor descriptor = kernel.descriptor();
        KernelMetadata metadata = kernel.metadata();
        int waveSize = descriptor.has(Field.WAVEFRONT_SIZE32) ? 32 : 64;
        long allocatedVgprs = descriptor.allocatedVgprs(target.with("+wavefrontsize" + waveSize));
        long allocatedSgprs =
                target.generation().atLeast(Generation.GFX10) ? target.addressableSgprs() : descriptor.allocatedSgprs();
        return new KernelResources(
                waveSize,
                metadata != null ? metadata.vgprCount() : allocatedVgprs,
                metadata != null ? metadata.agprCount() : 0,
                metadata != null ? metadata.sgprCount() : allocatedSgprs,
                Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE)),
                Integer.toUnsignedLong(descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE)),
                descriptor.has(Field.USES_DYNAMIC_STACK),
                metadata != null ? metadata.vgprSpillCount() : 0,
                metadata != null ? metadata.sgprSpillCount() : 0,
                Occupancy.of(kernel, target),
                metadata != null ? metadata.arguments() : List.of());
    }
}
