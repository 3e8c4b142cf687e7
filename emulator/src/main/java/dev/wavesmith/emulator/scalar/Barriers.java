package dev.wavesmith.emulator.scalar;

import dev.wavesmith.emulator.machine.Cluster;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The instructions of the workgroup's barrier, and of gfx1250's named and cluster barriers. */
final class Barriers {
    private static final int WORKGROUP = -1;

    /** A constant, or M0 with a named barrier in its low bits and a member count from bit 16 on. */
    private final ScalarOperand source;

    private final boolean hasMany;

    private Barriers(Instruction instruction, Settings settings) {
        this.source = ScalarOperand.of(instruction, Role.SRC0);
        this.hasMany = !settings.isBefore(Generation.GFX12_5);
    }

    /** Null for any other instruction. */
    static @Nullable Operation bind(Instruction instruction, Settings settings) {
        return switch (instruction.opcode().key()) {
            case S_BARRIER ->
                wave -> {
                    wave.group.signalBarrier(wave);
                    wave.group.waitAtBarrier(wave);
                };
            case S_BARRIER_SIGNAL -> new Barriers(instruction, settings).signal(false);
            case S_BARRIER_SIGNAL_ISFIRST -> new Barriers(instruction, settings).signal(true);
            case S_BARRIER_WAIT ->
                new Barriers(instruction, settings).await((short) instruction.get(Modifier.IMMEDIATE));
            case S_BARRIER_INIT, S_BARRIER_JOIN, S_BARRIER_LEAVE, S_GET_BARRIER_STATE, S_WAKEUP_BARRIER ->
                new Barriers(instruction, settings).named(instruction);
            default -> null;
        };
    }

    private @Nullable Operation named(Instruction instruction) {
        if (!hasMany) {
            return null;
        }
        return switch (instruction.opcode().key()) {
            case S_BARRIER_INIT -> wave -> wave.group.namedBarriers().initialise(wave, number(wave), members(wave));
            case S_BARRIER_JOIN -> wave -> wave.group.namedBarriers().join(wave, number(wave));
            case S_BARRIER_LEAVE ->
                wave -> wave.setScc(wave.group.namedBarriers().leave(wave));
            case S_GET_BARRIER_STATE -> {
                ScalarOperand result = ScalarOperand.of(instruction, Role.DST);
                yield wave -> result.write(wave, wave.group.namedBarriers().state(wave, number(wave)));
            }
            // No wave sleeps for longer than a turn.
            default -> Operation.NOTHING;
        };
    }

    private int number(Wave wave) {
        return source.isConstant() ? (int) source.constantValue() : (int) source.read(wave) & 31;
    }

    private int members(Wave wave) {
        return source.isConstant() ? 0 : (int) source.read(wave) >> 16 & 0x7f;
    }

    private Operation signal(boolean tellsIfFirst) {
        int constant = source.isConstant() ? (int) source.constantValue() : 0;
        if (constant == WORKGROUP) {
            return tellsIfFirst
                    ? wave -> wave.setScc(wave.group.signalBarrier(wave))
                    : wave -> wave.group.signalBarrier(wave);
        }
        requireMany();
        // The trap handler's barriers ignore a kernel, as the cluster's does outside one.
        return wave -> {
            boolean first = constant == Cluster.BARRIER && wave.group.cluster != null
                    ? wave.group.cluster.signal(wave)
                    : wave.group.namedBarriers().signal(wave, number(wave), members(wave));
            if (tellsIfFirst) {
                wave.setScc(first);
            }
        };
    }

    private Operation await(int number) {
        if (number == WORKGROUP) {
            return wave -> wave.group.waitAtBarrier(wave);
        }
        requireMany();
        if (number == Cluster.BARRIER) {
            return wave -> {
                if (wave.group.cluster != null) {
                    wave.group.cluster.await(wave);
                }
            };
        }
        return number < 0
                ? Operation.NOTHING
                : wave -> wave.group.namedBarriers().await(wave, number);
    }

    private void requireMany() {
        if (!hasMany) {
            throw Fault.unsupported("barriers other than the workgroup's");
        }
    }
}
