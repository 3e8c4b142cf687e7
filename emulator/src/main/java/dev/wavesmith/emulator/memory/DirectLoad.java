package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;

/** The second half of a load that goes straight to LDS: the data arrives in temporary rows, and is stored from there. */
final class DirectLoad {
    /** The first of the rows that the first half loads into. */
    static final int STAGING = 8;

    private DirectLoad() {}

    static boolean isDirect(Instruction instruction) {
        return instruction.get(Modifier.LDS) != 0
                || instruction.opcode().key().text().contains("_load_lds_");
    }

    static Operation after(Operation load, Instruction instruction, DataType type, Settings settings) {
        Spaces spaces = new Spaces(settings);
        DataType whole = new DataType(4 * type.dwords(), false, false, false);
        Store store = new Store(STAGING, whole, Access.Kind.DIRECT_FILL, false);
        int stride = whole.size() == 4 ? 4 : 16;
        int offset = instruction.get(Modifier.OFFSET);
        int baseBits = settings.has(Feature.GFX950_INSTS) ? 0x3fffc : 0xfffc;
        // Here M0 is an address, so it cannot be the limit too.
        boolean m0Limits = settings.has(Feature.LDS_NEEDS_M0);
        return wave -> {
            load.execute(wave);
            int m0 = wave.scalar[Operands.M0];
            for (int lane = 0; lane < wave.lanes; lane++) {
                wave.offsets[lane] = (m0 & baseBits) + offset + lane * stride;
            }
            wave.scalar[Operands.M0] = m0Limits ? -1 : m0;
            spaces.lds(wave, store, wave.exec());
            wave.scalar[Operands.M0] = m0;
        };
    }
}
