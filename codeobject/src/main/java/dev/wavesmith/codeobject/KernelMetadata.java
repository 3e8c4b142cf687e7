package dev.wavesmith.codeobject;

import java.util.ArrayList;
import java.util.List;

/** A typed view of one entry of {@code amdhsa.kernels}. Absent numbers read as 0, absent strings as empty. */
public record KernelMetadata(Metadata.Mapping tree) {
    /** A typed view of one entry of {@code .args}. */
    public record Argument(Metadata.Mapping tree) {
        public String name() {
            return tree.text(".name");
        }

        public String typeName() {
            return tree.text(".type_name");
        }

        /** The byte offset in the kernarg segment. */
        public long offset() {
            return tree.integer(".offset", 0);
        }

        public long size() {
            return tree.integer(".size", 0);
        }

        /** For example {@code by_value}, {@code global_buffer} or {@code hidden_block_count_x}. */
        public String valueKind() {
            return tree.text(".value_kind");
        }

        public String addressSpace() {
            return tree.text(".address_space");
        }

        public long pointeeAlignment() {
            return tree.integer(".pointee_align", 0);
        }

        /** Whether the runtime supplies it, and not the caller. */
        public boolean isHidden() {
            return valueKind().startsWith("hidden_");
        }
    }

    public String name() {
        return tree.text(".name");
    }

    public List<Argument> arguments() {
        List<Argument> arguments = new ArrayList<>();
        for (Metadata item : tree.list(".args")) {
            if (item instanceof Metadata.Mapping argument) {
                arguments.add(new Argument(argument));
            }
        }
        return arguments;
    }

    public long kernargSegmentSize() {
        return tree.integer(".kernarg_segment_size", 0);
    }

    public long maxFlatWorkgroupSize() {
        return tree.integer(".max_flat_workgroup_size", 0);
    }

    /** The X, Y and Z that every workgroup must have; empty if any will do. */
    public List<Long> requiredWorkgroupSize() {
        return sizes(".reqd_workgroup_size");
    }

    /** The X, Y and Z, in workgroups, that every cluster must have; empty if the kernel does not say. */
    public List<Long> requiredClusterSize() {
        return sizes(".cluster_dims");
    }

    private List<Long> sizes(String key) {
        List<Long> sizes = new ArrayList<>();
        for (Metadata item : tree.list(key)) {
            if (item instanceof Metadata.Int size) {
                sizes.add(size.value());
            }
        }
        return sizes;
    }

    public long sgprCount() {
        return tree.integer(".sgpr_count", 0);
    }

    public long vgprCount() {
        return tree.integer(".vgpr_count", 0);
    }

    public long agprCount() {
        return tree.integer(".agpr_count", 0);
    }

    public long sgprSpillCount() {
        return tree.integer(".sgpr_spill_count", 0);
    }

    public long vgprSpillCount() {
        return tree.integer(".vgpr_spill_count", 0);
    }

    public boolean usesDynamicStack() {
        return tree.flag(".uses_dynamic_stack");
    }
}
