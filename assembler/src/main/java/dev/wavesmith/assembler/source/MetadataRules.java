package dev.wavesmith.assembler.source;

import dev.wavesmith.codeobject.Metadata;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the HSA runtime needs of the metadata. Keys that it does not know may hold anything. */
public final class MetadataRules {
    private static final List<String> REQUIRED_KERNEL_NUMBERS = List.of(
            ".kernarg_segment_size",
            ".group_segment_fixed_size",
            ".private_segment_fixed_size",
            ".kernarg_segment_align",
            ".wavefront_size",
            ".sgpr_count",
            ".vgpr_count",
            ".max_flat_workgroup_size");

    private static final Set<String> VISIBLE_KINDS =
            Set.of("by_value", "global_buffer", "dynamic_shared_pointer", "sampler", "image", "pipe", "queue");
    private static final Set<String> ADDRESS_SPACES =
            Set.of("private", "global", "constant", "local", "generic", "region");

    private MetadataRules() {}

    /** What is wrong with a tree, or null. */
    public static @Nullable String faultOf(Metadata tree) {
        if (!(tree instanceof Metadata.Mapping root)) {
            return "it must be a map";
        }
        if (root.list("amdhsa.version").size() != 2) {
            return "amdhsa.version must be a list of two integers";
        }
        if (!(root.get("amdhsa.kernels") instanceof Metadata.Sequence kernels)) {
            return "amdhsa.kernels must be a list";
        }
        for (int i = 0; i < kernels.items().size(); i++) {
            String fault = kernels.items().get(i) instanceof Metadata.Mapping kernel
                    ? kernelFault(kernel)
                    : "it must be a map";
            if (fault != null) {
                return "kernel " + (i + 1) + ": " + fault;
            }
        }
        return null;
    }

    private static @Nullable String kernelFault(Metadata.Mapping kernel) {
        for (String key : List.of(".name", ".symbol")) {
            if (!(kernel.get(key) instanceof Metadata.Text)) {
                return key + " must be given, as a string";
            }
        }
        for (String key : REQUIRED_KERNEL_NUMBERS) {
            if (!(kernel.get(key) instanceof Metadata.Int)) {
                return key + " must be given, as an integer";
            }
        }
        List<Metadata> arguments = kernel.list(".args");
        for (int i = 0; i < arguments.size(); i++) {
            String fault = arguments.get(i) instanceof Metadata.Mapping argument
                    ? argumentFault(argument)
                    : "it must be a map";
            if (fault != null) {
                return "argument " + (i + 1) + ": " + fault;
            }
        }
        return null;
    }

    private static @Nullable String argumentFault(Metadata.Mapping argument) {
        if (!(argument.get(".size") instanceof Metadata.Int && argument.get(".offset") instanceof Metadata.Int)) {
            return ".size and .offset must be given, as integers";
        }
        String kind = argument.text(".value_kind");
        if (!VISIBLE_KINDS.contains(kind) && !kind.startsWith("hidden_")) {
            return "'" + kind + "' is no .value_kind";
        }
        String space = argument.text(".address_space");
        return argument.get(".address_space") == null || ADDRESS_SPACES.contains(space)
                ? null
                : "'" + space + "' is no .address_space";
    }
}
