package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.machine.Cluster;
import dev.wavesmith.isa.Generation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a launch groups its workgroups into clusters. */
final class Clusters {
    private Clusters() {}

    /** What the launch or the kernel asks for; null if neither does. */
    static @Nullable Dimensions size(LoadedKernel loaded, Request request) {
        Dimensions given = request.clusterSize();
        if (loaded.target.generation().isBefore(Generation.GFX12_5)) {
            if (given != null) {
                throw new LaunchException(loaded.target.name() + " has no clusters");
            }
            return null;
        }
        KernelMetadata metadata = loaded.kernel.metadata();
        List<Long> sizes = metadata == null ? List.of() : metadata.requiredClusterSize();
        if (sizes.size() != 3 || sizes.get(0) == 0) {
            return given;
        }
        Dimensions required = new Dimensions(sizes.get(0), sizes.get(1), sizes.get(2));
        if (given != null && !given.equals(required)) {
            throw new LaunchException(loaded.kernel.name() + " requires clusters of " + required + ", not " + given);
        }
        return required;
    }

    static void check(Grid grid) {
        Dimensions size = grid.cluster();
        if (size == null) {
            return;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (size.get(axis) < 1 || size.get(axis) > Cluster.LARGEST || size.volume() > Cluster.LARGEST) {
                throw new LaunchException(
                        "a cluster has from 1 to " + Cluster.LARGEST + " workgroups, so its size cannot be " + size);
            }
        }
        if (!grid.workgroups().modulo(size).equals(new Dimensions(0, 0, 0))) {
            throw new LaunchException(
                    "a grid of " + grid.workgroups() + " workgroups cannot be cut into clusters of " + size);
        }
        if (grid.hasPartialWorkgroups()) {
            throw new LaunchException("the workgroups of a cluster have one size, so the global size " + grid.global()
                    + " must be a multiple of " + grid.local());
        }
    }

    /** TTMP6, four bits each: a workgroup's position in its cluster, the last position, and the last index. */
    static int ids(Dimensions size, Dimensions position) {
        long bits = (size.volume() - 1) << 24;
        for (int axis = 0; axis < 3; axis++) {
            bits |= (position.get(axis) | (size.get(axis) - 1) << 12) << 4 * axis;
        }
        return (int) bits;
    }
}
