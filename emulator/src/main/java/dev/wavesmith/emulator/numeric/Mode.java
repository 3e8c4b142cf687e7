package dev.wavesmith.emulator.numeric;

/** The fields of a wave's MODE register, which travels as an int. */
public final class Mode {
    public static final int DX10_CLAMP = 1 << 8;
    public static final int IEEE = 1 << 9;
    public static final int HALF_OVERFLOW_SATURATES = 1 << 23;

    /** Rounds to nearest, and keeps all denormals. */
    public static final int DEFAULT = 0xf0;

    /** Vector instructions are skipped. Only before gfx10. */
    public static final int VSKIP = 1 << 28;

    private Mode() {}

    public static int rounding(int mode, FloatFormat format) {
        return mode >> format.modeShift & 3;
    }

    public static boolean flushesInputs(int mode, FloatFormat format) {
        return (mode >> format.modeShift & 0x10) == 0;
    }

    public static boolean flushesResults(int mode, FloatFormat format) {
        return (mode >> format.modeShift & 0x20) == 0;
    }
}
