package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;

/** A load after which the lanes trade elements, so that each has a column of what the others loaded as rows. */
final class TransposingLoad implements Operation {
    private static final int STAGING = 8;
    private static final int COLUMNS = 16;

    private final Operation load;
    private final int destination;
    private final int elementBits;
    private final int perLane;
    private final boolean ignoresExec;

    /** For each lane and each of its elements, the place that it comes from, counted in the same way. */
    private final int[] sources;

    /** {@code load} runs {@link #staging} at the instruction's addresses. */
    TransposingLoad(Operation load, Instruction instruction, Settings settings) {
        boolean isCdna5 = settings.target().generation().atLeast(Generation.GFX12_5);
        this.load = load;
        this.destination = instruction.get(Role.DST);
        this.elementBits = elementBits(instruction, isCdna5);
        this.perLane = 32 * instruction.dwords(Role.DST) / elementBits;
        this.ignoresExec = isCdna5 && instruction.opcode().unit() == Unit.LDS;
        this.sources = new int[settings.target().waveSize() * perLane];
        for (int place = 0; place < sources.length; place++) {
            int lane = place / perLane;
            int row = place % perLane;
            sources[place] = isCdna5
                    ? sourceLane(lane, row) * perLane + lane % perLane
                    : (lane & -COLUMNS) * perLane + row * COLUMNS + lane % COLUMNS;
        }
    }

    /** Brings each lane's own bytes to temporary rows. */
    static Load staging(Instruction instruction, Settings settings) {
        DataType type = new DataType(4 * instruction.dwords(Role.DST), false, false, false);
        return new Load(STAGING, type, Spaces.isCoherent(instruction, settings), settings);
    }

    private static int elementBits(Instruction instruction, boolean isCdna5) {
        if (!isCdna5 && instruction.opcode().unit() != Unit.LDS) {
            throw Fault.unsupported(instruction.opcode().mnemonic());
        }
        return switch (instruction.opcode().key()) {
            case DS_READ_B64_TR_B4, DS_LOAD_TR4_B64, GLOBAL_LOAD_TR4_B64 -> 4;
            case DS_READ_B96_TR_B6, DS_LOAD_TR6_B96, GLOBAL_LOAD_TR6_B96 -> 6;
            case DS_READ_B64_TR_B8, DS_LOAD_TR8_B64, GLOBAL_LOAD_TR_B64 -> 8;
            default -> 16;
        };
    }

    /** On CDNA 5, lanes take turns in groups of four or eight. */
    private int sourceLane(int lane, int row) {
        return switch (elementBits) {
            case 4 -> row / 8 * 16 + lane / 16 * 8 + row % 8;
            case 6 -> row / 4 * 8 + lane / 16 * 4 + row % 4;
            case 8 -> (lane & 16) + row / 4 * 8 + lane / 8 % 2 * 4 + row % 4;
            default -> (lane & -8) + row;
        };
    }

    @Override
    public void execute(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0) {
            return;
        }
        if (lanes != wave.allLanes && !ignoresExec) {
            throw new Fault(
                    Finding.Kind.ILLEGAL_INSTRUCTION,
                    Fault.WHOLE_WAVE,
                    "a transposing read needs all lanes active, but exec is 0x" + Long.toHexString(lanes));
        }
        wave.setMask(Operands.EXEC, wave.allLanes);
        load.execute(wave);
        wave.setMask(Operands.EXEC, lanes);
        int shift = Integer.numberOfTrailingZeros(perLane);
        for (int place = 0; place < sources.length; place++) {
            long value =
                    Elements.get(wave, STAGING, sources[place] >> shift, sources[place] & (perLane - 1), elementBits);
            Elements.put(wave, destination, place >> shift, place & (perLane - 1), elementBits, value);
        }
    }
}
