package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All about a kernel that is the same for every launch, its decoded code included. Threads share it. */
public final class LoadedKernel {
    /** An argument's metadata, read once. */
    record Parameter(String kind, long offset, long size, long pointeeAlignment) {}

    final Image image;
    final CodeObject.Kernel kernel;
    final KernelDescriptor descriptor;
    final Target target;
    final List<Parameter> explicit = new ArrayList<>();
    final List<Parameter> hidden = new ArrayList<>();

    /** The code for the last seed, which is bound into the approximate instructions. */
    private @Nullable Program program;

    public LoadedKernel(Image image, Target processor, CodeObject.Kernel kernel) {
        this.image = image;
        this.kernel = kernel;
        this.descriptor = kernel.descriptor();
        boolean wave32 = descriptor.has(KernelDescriptor.Field.WAVEFRONT_SIZE32);
        String waves = wave32 ? "-wavefrontsize64,+wavefrontsize32" : "-wavefrontsize32,+wavefrontsize64";
        String placement = descriptor.has(KernelDescriptor.Field.WORKGROUP_PROCESSOR_MODE) ? ",-cumode" : ",+cumode";
        boolean hasChoice = processor.has(Feature.WAVE32) && processor.has(Feature.WAVE64);
        this.target = hasChoice ? processor.with(waves + placement) : processor;
        KernelMetadata metadata = kernel.metadata();
        for (KernelMetadata.Argument argument :
                metadata == null ? List.<KernelMetadata.Argument>of() : metadata.arguments()) {
            (argument.isHidden() ? hidden : explicit)
                    .add(new Parameter(
                            argument.valueKind(), argument.offset(), argument.size(), argument.pointeeAlignment()));
        }
    }

    synchronized Program program(long seed) {
        if (program == null || program.seed != seed) {
            program = new Program(this, seed);
        }
        return program;
    }

    /** Whether the kernel was compiled on the promise that no workgroup is partial. */
    public static boolean needsWholeWorkgroups(CodeObject.Kernel kernel) {
        KernelMetadata metadata = kernel.metadata();
        String key = ".uniform_work_group_size";
        return metadata != null
                && (metadata.tree().integer(key, 0) != 0 || metadata.tree().flag(key));
    }
}
