package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.GlobalWaveSync;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** The {@code ds_gws} instructions. Each acts once for the wave, with the value of its first active lane. */
final class WaveSyncInstructions {
    private interface Action {
        void apply(GlobalWaveSync sync, Wave wave, int resource, int value);
    }

    private WaveSyncInstructions() {}

    /** Null for any other instruction. */
    static @Nullable Operation bind(Instruction instruction) {
        Action action = switch (instruction.opcode().key()) {
            case DS_GWS_INIT -> (sync, wave, resource, value) -> sync.initialise(resource, value);
            case DS_GWS_BARRIER -> GlobalWaveSync::barrier;
            case DS_GWS_SEMA_V -> (sync, wave, resource, value) -> sync.signal(resource, 1);
            case DS_GWS_SEMA_BR -> (sync, wave, resource, value) -> sync.signal(resource, value);
            case DS_GWS_SEMA_P -> (sync, wave, resource, value) -> sync.acquire(wave, resource);
            case DS_GWS_SEMA_RELEASE_ALL -> (sync, wave, resource, value) -> sync.releaseAll(resource);
            default -> null;
        };
        if (action == null) {
            return null;
        }
        int data = instruction.get(instruction.get(Role.DATA0) == Operands.OFF ? Role.ADDR : Role.DATA0);
        int offset = instruction.get(Modifier.OFFSET);
        boolean signals = !instruction.opcode().is(Key.DS_GWS_INIT)
                && !instruction.opcode().is(Key.DS_GWS_SEMA_P);
        return wave -> {
            GlobalWaveSync sync = wave.group.waveSync;
            if (sync == null) {
                throw new Fault(
                        Finding.Kind.MEMORY_VIOLATION,
                        Fault.WHOLE_WAVE,
                        "only a cooperative launch can synchronise its workgroups with GWS");
            }
            if (signals) {
                for (Observer observer : wave.group.observers) {
                    observer.signalledGrid(wave);
                }
            }
            int resource = ((wave.scalar[Operands.M0] >>> 16) + offset) % GlobalWaveSync.RESOURCES;
            action.apply(sync, wave, resource, data == Operands.OFF ? 0 : wave.vector[data][wave.firstLane()]);
        };
    }
}
