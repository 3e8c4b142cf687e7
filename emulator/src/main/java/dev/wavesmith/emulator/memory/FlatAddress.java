package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** The address operands of a FLAT, global or scratch instruction. */
final class FlatAddress {
    /** The row of its address or offset. */
    final int register;

    final boolean hasBase;
    final ScalarOperand base;
    final int offset;
    final boolean addsLane;

    /** Whether the register beside a base is signed, as on gfx1250. */
    final boolean isSigned;

    /** What that register counts, in bytes. */
    final int scale;

    /** {@code size} is that of the data in each lane, and {@code skippedBytes} is added to the offset. */
    FlatAddress(Instruction instruction, Settings settings, int size, int skippedBytes) {
        int vector = instruction.get(Role.ADDR);
        int scalar = instruction.get(Role.SADDR);
        String key = instruction.opcode().key().text();
        boolean scales = instruction.get(Modifier.SCALE_OFFSET) != 0;
        if (scales && key.endsWith("_block")) {
            throw Fault.unsupported("scale_offset on a block");
        }
        this.register = vector == Operands.OFF ? Wave.ZEROS : vector;
        this.hasBase = scalar != Operands.OFF && scalar != Operands.NULL;
        this.base = ScalarOperand.of(instruction, Role.SADDR);
        this.offset = instruction.get(Modifier.OFFSET) + skippedBytes;
        this.addsLane = key.contains("_addtid_");
        this.isSigned = settings.has(Feature.SIGNED_LANE_OFFSET);
        this.scale = scales ? size : 1;
    }

    /** Fills {@link Wave#addresses}, for a FLAT or global instruction. */
    void locate(Wave wave) {
        long[] addresses = wave.addresses;
        int[] low = wave.vector[register];
        if (hasBase || addsLane) {
            long start = base.read(wave) + offset;
            for (int lane = 0; lane < addresses.length; lane++) {
                long own = isSigned ? (long) low[lane] * scale : low[lane] & 0xffffffffL;
                addresses[lane] = start + (addsLane ? 4L * lane : own);
            }
        } else {
            int[] high = wave.vector[register + 1];
            for (int lane = 0; lane < addresses.length; lane++) {
                addresses[lane] = Wave.join(low[lane], high[lane]) + offset;
            }
        }
    }

    /** Puts each lane's distance from the base in {@link Wave#offsets}. Returns false if an active one is not below 2 GiB. */
    boolean scaleForwards(Wave wave, long lanes) {
        int[] counts = wave.vector[register];
        int[] bytes = wave.offsets;
        int bits = 0;
        for (int lane = 0; lane < bytes.length; lane++) {
            bytes[lane] = counts[lane] * scale;
            bits |= counts[lane] & -(int) (lanes >>> lane & 1);
        }
        return bits >= 0 && (long) bits * scale <= Integer.MAX_VALUE;
    }
}
