package dev.wavesmith.api;

import dev.wavesmith.codeobject.KernelResources;
import java.util.List;

/** A kernel's parameters and the resources that it takes. Without metadata, register counts are rounded up. */
public final class KernelInfo {
    /**
     * A parameter that the caller supplies.
     *
     * @param name empty if the metadata gives none
     * @param kind the metadata's {@code .value_kind}, such as {@code by_value}, {@code global_buffer} or {@code
     *     dynamic_shared_pointer}
     * @param offset where it lies among the arguments, in bytes
     * @param size in bytes
     */
    public record Parameter(String name, String kind, long offset, long size) {}

    private final String name;
    private final KernelResources resources;

    KernelInfo(String name, KernelResources resources) {
        this.name = name;
        this.resources = resources;
    }

    /** Returns the name that {@code hipModuleGetFunction} and {@link KernelLaunch} take. */
    public String name() {
        return name;
    }

    /** Returns the parameters in order, without those that the runtime supplies. Empty if there is no metadata. */
    public List<Parameter> parameters() {
        return resources.arguments().stream()
                .filter(argument -> !argument.isHidden())
                .map(argument ->
                        new Parameter(argument.name(), argument.valueKind(), argument.offset(), argument.size()))
                .toList();
    }

    /** Returns the number of work-items in a wave. */
    public int waveSize() {
        return resources.waveSize();
    }

    /** Returns the number of vector registers, with the accumulators where the two share a file. */
    public long vgprs() {
        return resources.vgprs();
    }

    /** Returns the number of accumulator registers. */
    public long agprs() {
        return resources.agprs();
    }

    /** Returns the number of scalar registers. */
    public long sgprs() {
        return resources.sgprs();
    }

    /** Returns the LDS that a workgroup takes, without the dynamic part. */
    public long ldsBytes() {
        return resources.ldsBytes();
    }

    /** Returns the scratch memory that a work-item takes, without a stack of unknown size. */
    public long scratchBytes() {
        return resources.scratchBytes();
    }

    /** Returns how many waves fit on one SIMD, with workgroups of the largest size that the kernel allows. */
    public int occupancy() {
        return resources.occupancy().waves();
    }

    /** Returns the name. */
    @Override
    public String toString() {
        return name;
    }
}
