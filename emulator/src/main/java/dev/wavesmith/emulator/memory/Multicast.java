package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Cluster;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import org.jspecify.annotations.Nullable;

/**
 * A multicast load gives data only to the workgroups that make the same load, so each makes its own here. The mask says
 * which they are, and only has to be right.
 */
final class Multicast {
    private Multicast() {}

    /** Any instruction but a {@code cluster_load} is left as it is. That has its mask in M0. */
    static @Nullable Operation around(@Nullable Operation load, Opcode opcode) {
        return load == null
                ? null
                : switch (opcode.key()) {
                    case CLUSTER_LOAD_B32,
                            CLUSTER_LOAD_B64,
                            CLUSTER_LOAD_B128,
                            CLUSTER_LOAD_ASYNC_TO_LDS_B8,
                            CLUSTER_LOAD_ASYNC_TO_LDS_B32,
                            CLUSTER_LOAD_ASYNC_TO_LDS_B64,
                            CLUSTER_LOAD_ASYNC_TO_LDS_B128 -> checked(load);
                    default -> load;
                };
    }

    /** Outside a cluster it is a plain load. */
    private static Operation checked(Operation load) {
        return wave -> {
            if (wave.group.cluster != null && wave.exec() != 0) {
                check(wave, wave.scalar[Operands.M0] & 0xffff);
            }
            load.execute(wave);
        };
    }

    static void check(Wave wave, int mask) {
        Cluster cluster = wave.group.cluster;
        if (mask == 0
                || (cluster != null && mask >> cluster.size == 0 && (mask >> cluster.placeOf(wave.group) & 1) != 0)) {
            return;
        }
        String problem = cluster == null
                ? "must be zero in a launch without clusters"
                : mask >> cluster.size != 0
                        ? "names workgroups beyond the cluster's " + cluster.size
                        : "leaves out the workgroup that loads, number " + cluster.placeOf(wave.group)
                                + " of its cluster";
        String detail = "the multicast mask 0x" + Integer.toHexString(mask) + " " + problem;
        for (Observer observer : wave.group.observers) {
            observer.tolerated(wave, new Fault(Finding.Kind.ILLEGAL_INSTRUCTION, Fault.WHOLE_WAVE, detail));
        }
    }
}
