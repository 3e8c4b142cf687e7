package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.function.Function;

/** A copy between global memory and LDS with both addresses in each lane. It is done at once; the checks follow the waits. */
final class AsyncCopy implements Operation {
    private static final int STAGING = 8;

    private final Spaces spaces;
    private final Operation global;
    private final Transfer lds;
    private final boolean toLds;
    private final int address;
    private final int offset;

    /** {@code atAddresses} makes a transfer at the instruction's global addresses. */
    AsyncCopy(Instruction instruction, DataType type, Function<Transfer, Operation> atAddresses, Settings settings) {
        boolean coherent = Spaces.isCoherent(instruction, settings);
        this.spaces = new Spaces(settings);
        this.toLds = instruction.opcode().is(Trait.LOAD);
        Transfer load = new Load(STAGING, type, toLds && coherent, settings);
        Transfer store = new Store(STAGING, type, Access.Kind.STORE, !toLds && coherent);
        this.global = atAddresses.apply(toLds ? load : store);
        this.lds = toLds ? store : load;
        this.address = instruction.get(toLds ? Role.DATA1 : Role.DATA0);
        this.offset = instruction.get(Modifier.OFFSET);
    }

    @Override
    public void execute(Wave wave) {
        if (toLds) {
            global.execute(wave);
        }
        for (int lane = 0; lane < wave.lanes; lane++) {
            wave.offsets[lane] = wave.vector[address][lane] + offset;
        }
        spaces.lds(wave, lds, wave.exec());
        if (!toLds) {
            global.execute(wave);
        }
    }
}
