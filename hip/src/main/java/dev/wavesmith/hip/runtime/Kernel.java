package dev.wavesmith.hip.runtime;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.codeobject.Occupancy;
import dev.wavesmith.emulator.Device;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/** A kernel of a loaded module: the layout of its arguments, and what it needs of the device. */
public final class Kernel {
    /** Where each argument that is not hidden lies in the argument block. */
    public final int[] offsets;

    public final int[] sizes;
    public final int argumentBytes;
    public final int largestWorkgroup;

    final LoadedModule module;
    final boolean needsWholeWorkgroups;

    private final CodeObject.Kernel code;
    private final KernelMetadata metadata;
    private final Target target;

    Kernel(LoadedModule module, CodeObject.Kernel code, Target target) {
        this.module = module;
        this.code = code;
        this.metadata = Status.INVALID_IMAGE.ifNull(code.metadata());
        this.target = target.has(Feature.WAVE32) && target.has(Feature.WAVE64)
                ? target.with(
                        code.descriptor().has(KernelDescriptor.Field.WAVEFRONT_SIZE32)
                                ? "-wavefrontsize64,+wavefrontsize32"
                                : "-wavefrontsize32,+wavefrontsize64")
                : target;
        List<KernelMetadata.Argument> arguments = new ArrayList<>(metadata.arguments());
        arguments.removeIf(KernelMetadata.Argument::isHidden);
        this.offsets = new int[arguments.size()];
        this.sizes = new int[arguments.size()];
        int end = 0;
        for (int i = 0; i < offsets.length; i++) {
            KernelMetadata.Argument argument = arguments.get(i);
            Status.INVALID_IMAGE.unless((argument.offset() | argument.size()) >>> 20 == 0);
            offsets[i] = (int) argument.offset();
            sizes[i] = (int) argument.size();
            end = Math.max(end, offsets[i] + sizes[i]);
        }
        this.argumentBytes = end;
        long stated = metadata.maxFlatWorkgroupSize();
        this.largestWorkgroup = (int) (stated > 0 ? Math.min(stated, Card.LARGEST_WORKGROUP) : Card.LARGEST_WORKGROUP);
        this.needsWholeWorkgroups = Device.needsWholeWorkgroups(code);
    }

    public String name() {
        return code.name();
    }

    public int waveSize() {
        return target.waveSize();
    }

    public int ldsBytes() {
        return code.descriptor().get(KernelDescriptor.Field.GROUP_SEGMENT_FIXED_SIZE);
    }

    public int mostDynamicLdsBytes() {
        return target.ldsBytes() - ldsBytes();
    }

    public int scratchBytes() {
        return code.descriptor().get(KernelDescriptor.Field.PRIVATE_SEGMENT_FIXED_SIZE);
    }

    public int registers() {
        return (int) metadata.vgprCount();
    }

    /** How many workgroups fit on one of HIP's multiprocessors, which has four SIMDs. */
    public int workgroupsPerUnit(long workItems, long dynamicLdsBytes) {
        if (workItems > largestWorkgroup || Long.compareUnsigned(dynamicLdsBytes, mostDynamicLdsBytes()) > 0) {
            return 0;
        }
        long waves = (workItems + waveSize() - 1) / waveSize();
        long room = 4L
                * Occupancy.of(code.descriptor(), metadata.sgprCount(), workItems, target)
                        .waves();
        long lds = ldsBytes() + dynamicLdsBytes;
        long groups = Math.min(room, Card.WORK_ITEMS_PER_UNIT / waveSize()) / waves;
        return (int) Math.max(1, lds == 0 ? groups : Math.min(groups, target.ldsBytes() / lds));
    }
}
