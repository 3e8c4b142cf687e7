package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Role;

/** {@code v_perm_pk16}: sixteen indices of four bits pick elements of a table, whose high part is the first source. */
final class TableLookups {
    private static final int COUNT = 16;

    private TableLookups() {}

    static void addPasses(Pipeline pipeline, Instruction instruction) {
        Value high = read(pipeline, instruction, Role.SRC0);
        Value low = read(pipeline, instruction, Role.SRC1);
        Value indices = read(pipeline, instruction, Role.SRC2);
        int destination = instruction.get(Role.DST);
        int width = 32 * instruction.dwords(Role.DST) / COUNT;
        int lowBits = low.isWide() ? 64 : 32;
        pipeline.add((wave, lanes) -> {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long upper = bits(wave, high, lane);
                long lower = bits(wave, low, lane);
                long picks = bits(wave, indices, lane);
                for (int i = 0; i < COUNT; i++) {
                    int start = width * (int) (picks >>> 4 * i & 15);
                    long element = start >= lowBits
                            ? upper >>> (start - lowBits)
                            : lower >>> start | (start == 0 ? 0 : upper << (lowBits - start));
                    Elements.put(wave, destination, lane, i, width, element & ((1L << width) - 1));
                }
            }
        });
    }

    private static Value read(Pipeline pipeline, Instruction instruction, Role role) {
        return pipeline.read(
                instruction, role, instruction.opcode().operand(role).type());
    }

    private static long bits(Wave wave, Value value, int lane) {
        return Wave.join(value.low(wave.vector)[lane], value.high(wave.vector)[lane]);
    }
}
