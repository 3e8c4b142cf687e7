package dev.wavesmith.emulator.memory;

import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;

/**
 * A barrier in eight bytes of LDS: the arrivals that are pending, less one; above them the phase; and in the second
 * dword the count that each phase starts with.
 */
public final class LdsBarrier {
    /** The manual leaves this to the driver. */
    private static final int COUNT_BITS = 29;

    private static final int COUNT_MASK = (1 << COUNT_BITS) - 1;

    private LdsBarrier() {}

    public static boolean isArrival(Opcode opcode) {
        return opcode.is(Key.DS_ATOMIC_BARRIER_ARRIVE_RTN_B64) || opcode.is(Key.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64);
    }

    /** Each lane arrives as often as {@code count} says, or once if that is OFF. */
    static Atomic arrival(int result, int count) {
        return new Atomic(
                new AtomicUpdate(8, (old, a, b) -> arrive(old, count == Operands.OFF ? 1 : (int) a)),
                result,
                count,
                Operands.OFF);
    }

    private static long arrive(long barrier, int count) {
        int state = (int) barrier - count;
        if ((state >> (COUNT_BITS - 1) & 1) != 0) {
            state = (state & ~COUNT_MASK) | (char) (barrier >> 32);
        }
        return (barrier & ~0xffffffffL) | Integer.toUnsignedLong(state);
    }
}
