package dev.wavesmith.emulator.scalar;

import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.VgprBanks;

/** s_getreg and s_setreg. Their immediate holds a register's number, a bit offset and a width. */
final class HardwareRegisters {
    private static final int MEMORY_BASES = 15;
    private static final int FLAT_SCRATCH_LOW = 20;
    private static final int FLAT_SCRATCH_HIGH = 21;
    private static final int SCHEDULING_MODE = 26;
    private static final int CLUSTER_STATE = 28;
    private static final int SHADER_CYCLES = 29;
    private static final int SHADER_CYCLES_HIGH = 30;

    /** The trap status, and gfx12's exception flags. Exceptions are not modelled. */
    private static final long EXCEPTION_REGISTERS = 1L << 3 | 1L << 17 | 1L << 18;
    /** The registers that say where a wave runs: always on the first unit. */
    private static final long PLACE_REGISTERS = 1L << 4 | 1L << 23 | 1L << 24;

    private HardwareRegisters() {}

    static Operation get(int immediate, ScalarOperand result, Settings settings) {
        int register = immediate & 63;
        int offset = immediate >> 6 & 31;
        int mask = mask(immediate);
        if (register == Mode.REGISTER) {
            // gfx12 has no such bit, and always clamps that way.
            int hidden = settings.isBefore(Generation.GFX12) ? 0 : Mode.DX10_CLAMP;
            return wave -> result.write(wave, ((wave.mode | VgprBanks.toMode(wave.banks)) & ~hidden & mask) >>> offset);
        }
        if (isFlatScratch(register, settings)) {
            int half = Operands.FLAT_SCRATCH + register - FLAT_SCRATCH_LOW;
            return wave -> result.write(wave, (wave.scalar[half] & mask) >>> offset);
        }
        if (register == SHADER_CYCLES || register == SHADER_CYCLES_HIGH) {
            int shift = 32 * (register - SHADER_CYCLES);
            return wave -> result.write(wave, ((int) (++wave.group.clock >>> shift) & mask) >>> offset);
        }
        if (register == CLUSTER_STATE && !settings.isBefore(Generation.GFX12_5)) {
            return wave -> result.write(wave, (clusterState(wave.group) & mask) >>> offset);
        }
        if (isSchedulingMode(register, settings)) {
            return wave -> result.write(wave, (wave.schedulingMode & mask) >>> offset);
        }
        if (register == MEMORY_BASES && settings.isBefore(Generation.GFX12_5)) {
            int bases = (int) (Memory.LDS_APERTURE >>> 32 | Memory.SCRATCH_APERTURE >>> 48);
            return wave -> result.write(wave, (bases & mask) >>> offset);
        }
        // CDNA 3 keeps the number of the die where RDNA keeps the scratch base.
        if ((PLACE_REGISTERS >>> register & 1) != 0 || register == FLAT_SCRATCH_LOW) {
            return wave -> result.write(wave, 0);
        }
        boolean exceptions = (EXCEPTION_REGISTERS >>> register & 1) != 0;
        throw Fault.unsupported(exceptions ? "reading the exception flags" : "reading hardware register " + register);
    }

    /** The cluster's id is zero if there is none. Like the other places, it is otherwise always the first. */
    private static int clusterState(Workgroup group) {
        return group.cluster == null ? 0 : group.cluster.placeOf(group) << 21 | 1 << 6;
    }

    static Operation set(Instruction instruction, ScalarOperand source, Settings settings) {
        int immediate = instruction.get(Modifier.IMMEDIATE);
        int register = immediate & 63;
        int offset = immediate >> 6 & 31;
        int mask = mask(immediate);
        if (register == Mode.REGISTER) {
            int writable = settings.isBefore(Generation.GFX12) ? mask : mask & ~(Mode.DX10_CLAMP | Mode.IEEE);
            if (!settings.has(Feature.VGPR_BANKS)) {
                return wave -> setMode(wave, writable, (int) source.read(wave) << offset);
            }
            return wave -> {
                int value = (int) source.read(wave);
                wave.banks = VgprBanks.afterSetreg(instruction, value, wave.banks);
                setMode(wave, writable & ~VgprBanks.MODE_BITS, value << offset);
            };
        }
        if (isSchedulingMode(register, settings)) {
            return wave ->
                    wave.schedulingMode = (wave.schedulingMode & ~mask) | ((int) source.read(wave) << offset & mask);
        }
        // On gfx1250 only a trap handler may move scratch.
        if (isFlatScratch(register, settings) && settings.isBefore(Generation.GFX12_5)) {
            int half = Operands.FLAT_SCRATCH + register - FLAT_SCRATCH_LOW;
            return wave -> wave.scalar[half] = (wave.scalar[half] & ~mask) | ((int) source.read(wave) << offset & mask);
        }
        throw Fault.unsupported("writing hardware register " + register);
    }

    /** The wave yields, so that it carries on in the code that is decoded for the new mode. */
    static void setMode(Wave wave, int mask, int bits) {
        wave.mode = (wave.mode & ~mask) | (bits & mask);
        wave.state = Wave.State.YIELDING;
    }

    private static boolean isFlatScratch(int register, Settings settings) {
        return (register == FLAT_SCRATCH_LOW || register == FLAT_SCRATCH_HIGH) && !settings.isBefore(Generation.GFX10);
    }

    private static boolean isSchedulingMode(int register, Settings settings) {
        return register == SCHEDULING_MODE && !settings.isBefore(Generation.GFX12);
    }

    private static int mask(int immediate) {
        return -1 >>> (31 - (immediate >> 11)) << (immediate >> 6 & 31);
    }
}
