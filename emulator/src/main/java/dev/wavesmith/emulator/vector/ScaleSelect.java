package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;

/**
 * Where {@code v_cvt_scale} finds each lane's scale. Both halves of the wave read the same sixteen lanes.
 *
 * @param lowByte for lanes 0 to 15
 * @param highByte for lanes 16 to 31
 */
record ScaleSelect(int firstLane, int lowByte, int highByte) {
    /** What {@code scale_sel} means for elements of this width. */
    static ScaleSelect of(int select, int width) {
        int first = select & 1;
        int second = select >> 1 & 1;
        int third = select >> 2 & 1;
        if (width < 8) {
            return third == 0
                    ? new ScaleSelect(16 * first, 2 * second, 2 * second + 1)
                    : new ScaleSelect(16 * first, second, second + 2);
        }
        if (select < 8) {
            return new ScaleSelect(16 * first, 2 * second + third, 2 * second + third);
        }
        if (third != 0) {
            throw new Fault(Finding.Kind.ILLEGAL_INSTRUCTION, Fault.WHOLE_WAVE, "scale_sel:" + select + " is reserved");
        }
        return new ScaleSelect(16 * second, 2 * second, 2 * second + 1);
    }

    /** A lane's scale, as a biased exponent. */
    int exponent(int[] scales, int lane) {
        return scales[firstLane + lane % 16] >>> 8 * (lane < 16 ? lowByte : highByte) & 0xff;
    }
}
