package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.LaunchException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, cut into workgroups. The last along each axis may be partial.
 *
 * @param cluster in workgroups; null in a launch without clusters
 */
record Grid(
        Dimensions global,
        Dimensions local,
        int rank,
        @Nullable Dimensions cluster) {
    private static final int LARGEST_WORKGROUP = 1024;

    Grid {
        for (int axis = 0; axis < 3; axis++) {
            if (global.get(axis) < 1 || global.get(axis) > 0xffffffffL) {
                throw new LaunchException(
                        "the global size " + global + " must be from 1 to 4294967295 along each axis");
            }
            if (local.get(axis) < 1 || local.get(axis) > LARGEST_WORKGROUP || local.volume() > LARGEST_WORKGROUP) {
                throw new LaunchException("a workgroup has from 1 to 1024 work-items, so its size cannot be " + local);
            }
        }
        if ((double) global.x() * (double) global.y() * (double) global.z() > 0x1p60) {
            throw new LaunchException("the global size " + global + " has too many work-items");
        }
    }

    Dimensions workgroups() {
        return new Dimensions(count(0), count(1), count(2));
    }

    private long count(int axis) {
        return (global.get(axis) + local.get(axis) - 1) / local.get(axis);
    }

    /** How many workgroups start together. */
    int clusterVolume() {
        return cluster == null ? 1 : (int) cluster.volume();
    }

    /** The places in the order of dispatch of the clusters that hold these workgroups, ascending. */
    long[] clusterIndices(List<Dimensions> positions) {
        return positions.stream()
                .mapToLong(position -> index(position) / clusterVolume())
                .sorted()
                .distinct()
                .toArray();
    }

    /** The workgroup at this place in the order of dispatch, which goes cluster by cluster. */
    Dimensions position(long index) {
        if (cluster == null) {
            return workgroups().position(index);
        }
        Dimensions outer = workgroups().dividedBy(cluster).position(index / cluster.volume());
        Dimensions inner = cluster.position(index % cluster.volume());
        return new Dimensions(
                outer.x() * cluster.x() + inner.x(),
                outer.y() * cluster.y() + inner.y(),
                outer.z() * cluster.z() + inner.z());
    }

    long index(Dimensions workgroup) {
        for (int axis = 0; axis < 3; axis++) {
            if (workgroup.get(axis) < 0 || workgroup.get(axis) >= count(axis)) {
                throw new LaunchException("there is no workgroup " + workgroup + " in a grid of " + workgroups());
            }
        }
        if (cluster == null) {
            return workgroups().index(workgroup);
        }
        long outer = workgroups().dividedBy(cluster).index(workgroup.dividedBy(cluster));
        return outer * cluster.volume() + cluster.index(workgroup.modulo(cluster));
    }

    /** The true size of the workgroup at this position. */
    Dimensions sizeOf(Dimensions workgroup) {
        return new Dimensions(extent(workgroup, 0), extent(workgroup, 1), extent(workgroup, 2));
    }

    private long extent(Dimensions workgroup, int axis) {
        return Math.min(local.get(axis), global.get(axis) - workgroup.get(axis) * local.get(axis));
    }

    boolean hasPartialWorkgroups() {
        return global.x() % local.x() != 0 || global.y() % local.y() != 0 || global.z() % local.z() != 0;
    }
}
