package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** An atomic read-modify-write, lane by lane from the lowest. */
final class Atomic extends Transfer {
    private final AtomicUpdate update;
    private final int result;
    private final int first;
    private final int second;

    /** The registers are operand codes, or OFF. */
    Atomic(AtomicUpdate update, int result, int first, int second) {
        super(new Access(
                result == Operands.OFF ? Access.Kind.ATOMIC : Access.Kind.RETURNING_ATOMIC, update.size(), true));
        this.update = update;
        this.result = result;
        this.first = first;
        this.second = second;
    }

    /** For FLAT and buffer atomics, where a compare-and-swap has both its values in one operand. */
    static @Nullable Atomic ofMemory(Instruction instruction, Settings settings) {
        String key = instruction.opcode().key().text();
        AtomicUpdate update = AtomicUpdate.find(key.substring(key.indexOf("atomic_") + 7), settings, false);
        if (update == null) {
            return null;
        }
        int data = instruction.get(Role.DATA0);
        return new Atomic(
                update,
                instruction.returnsOldValue() ? instruction.get(Role.DST) : Operands.OFF,
                data,
                key.contains("cmpswap") ? data + update.size() / 4 : Operands.OFF);
    }

    @Override
    void run(Wave wave, Region region, int[] offsets, long lanes) {
        int size = access.size();
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            if (((region.base + offsets[lane]) & (size - 1)) != 0) {
                throw new Fault(
                        Finding.Kind.MEMORY_VIOLATION,
                        lane,
                        "misaligned " + access + " at offset " + region.wholeOffset(offsets[lane]) + " of "
                                + region.name);
            }
            long a = operand(wave, first, lane);
            long b = operand(wave, second, lane);
            long old;
            do {
                old = region.get(offsets[lane], size);
            } while (!region.replace(offsets[lane], size, old, update.function().apply(old, a, b)));
            if (result != Operands.OFF) {
                Elements.put(wave, result, lane, 0, 8 * size, old);
            }
        }
    }

    private long operand(Wave wave, int register, int lane) {
        return register == Operands.OFF ? 0 : Elements.get(wave, register, lane, 0, 8 * access.size());
    }

    @Override
    void miss(Wave wave, long lanes) {
        if (result != Operands.OFF) {
            zero(wave, result, access.size() / 4, lanes, 0);
        }
    }
}
