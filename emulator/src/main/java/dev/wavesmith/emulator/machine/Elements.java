package dev.wavesmith.emulator.machine;

/** The elements of any width that one lane packs densely into a run of vector registers. */
public final class Elements {
    private Elements() {}

    public static long get(Wave wave, int firstRegister, int lane, int index, int width) {
        int register = firstRegister + index * width / 32;
        int shift = index * width % 32;
        int high = shift + width > 32 ? wave.vector[register + 1][lane] : 0;
        return Wave.join(wave.vector[register][lane], high) >>> shift & -1L >>> -width;
    }

    public static void put(Wave wave, int firstRegister, int lane, int index, int width, long value) {
        int register = firstRegister + index * width / 32;
        int shift = index * width % 32;
        long field = -1L >>> -width << shift;
        long bits = value << shift & field;
        wave.vector[register][lane] = (wave.vector[register][lane] & ~(int) field) | (int) bits;
        if (shift + width > 32) {
            int[] next = wave.vector[register + 1];
            next[lane] = (next[lane] & ~(int) (field >>> 32)) | (int) (bits >>> 32);
        }
    }
}
