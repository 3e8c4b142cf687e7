package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** DPP: fetches one source from other lanes, and runs the instruction in the lanes that may still write. */
final class DataParallel implements Operation {
    private static final int NO_LANE = -1;

    private final Value source;
    private final Value moved;
    private final Pass[] passes;
    private final int[] sourceLanes;
    private final long enabledLanes;
    private final boolean zeroesInvalid;
    private final boolean fetchesInactive;

    DataParallel(Instruction instruction, Settings settings, Value moved, Pass[] passes) {
        int register = instruction.get(Role.source(movedIndex(instruction, settings)));
        if (!Operands.isVector(register)) {
            throw Fault.unsupported("DPP on a reversed instruction whose second source is no VGPR");
        }
        this.source = Value.rows(register, moved.isWide());
        this.moved = moved;
        this.passes = passes;
        this.sourceLanes = new int[settings.target().waveSize()];
        boolean byEight = instruction.opcode().encoding().isDpp8();
        long enabled = 0;
        for (int lane = 0; lane < sourceLanes.length; lane++) {
            sourceLanes[lane] = byEight
                    ? (lane & ~7) | (instruction.get(Modifier.DPP8) >> 3 * (lane & 7) & 7)
                    : sourceLane(instruction.get(Modifier.DPP_CTRL), lane);
            int row = instruction.get(Modifier.ROW_MASK) >> (lane >> 4);
            int bank = instruction.get(Modifier.BANK_MASK) >> (lane >> 2 & 3);
            enabled |= (long) (byEight ? 1 : row & bank & 1) << lane;
        }
        this.enabledLanes = enabled;
        this.zeroesInvalid = byEight || instruction.get(Modifier.BOUND_CTRL) != 0;
        this.fetchesInactive = instruction.get(Modifier.FETCH_INACTIVE) != 0;
    }

    /**
     * The hardware swaps the sources of a reversed integer subtraction before DPP moves the first, and before gfx11 those
     * of a reversed shift too. The manuals do not say so; it was measured for LLVM and for Mesa.
     */
    static int movedIndex(Instruction instruction, Settings settings) {
        Key key = Key.of(instruction.opcode().key().text());
        if (key.format() != null || !key.stem().contains("rev") || key.stem().equals("bfrev")) {
            return 0;
        }
        return key.stem().startsWith("sub") || settings.isBefore(Generation.GFX11) ? 1 : 0;
    }

    private static int sourceLane(int control, int lane) {
        if (control <= 0xff) {
            return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
        }
        int row = lane & ~15;
        int column = lane & 15;
        int amount = control & 15;
        return switch (control >> 4) {
            case 0x10 -> column + amount < 16 ? lane + amount : NO_LANE;
            case 0x11 -> column >= amount ? lane - amount : NO_LANE;
            case 0x12 -> row | ((column - amount) & 15);
            case 0x15 -> row | amount;
            case 0x16 -> lane ^ amount;
            default ->
                switch (control) {
                    case 0x130 -> lane < 63 ? lane + 1 : NO_LANE;
                    case 0x134 -> (lane + 1) & 63;
                    case 0x138 -> lane > 0 ? lane - 1 : NO_LANE;
                    case 0x13c -> (lane - 1) & 63;
                    case 0x140 -> lane ^ 15;
                    case 0x141 -> lane ^ 7;
                    case 0x142 -> row > 0 ? row - 1 : NO_LANE;
                    case 0x143 -> lane > 31 ? 31 : NO_LANE;
                    default -> throw Fault.unsupported("the DPP control 0x" + Integer.toHexString(control));
                };
        };
    }

    @Override
    public void execute(Wave wave) {
        long exec = wave.exec();
        long readable = fetchesInactive ? wave.allLanes : exec;
        long valid = gather(source.low(wave.vector), moved.low(wave.vector), readable);
        if (moved.isWide()) {
            gather(source.high(wave.vector), moved.high(wave.vector), readable);
        }
        long lanes = exec & enabledLanes & (zeroesInvalid ? -1 : valid);
        for (Pass pass : passes) {
            pass.run(wave, lanes);
        }
    }

    /** Returns the lanes that found a value. */
    private long gather(int[] from, int[] to, long readable) {
        long valid = 0;
        for (int lane = 0; lane < to.length; lane++) {
            int other = sourceLanes[lane];
            boolean found = other != NO_LANE && other < to.length && (readable >>> other & 1) != 0;
            to[lane] = found ? from[other] : 0;
            valid |= found ? 1L << lane : 0;
        }
        return valid;
    }
}
