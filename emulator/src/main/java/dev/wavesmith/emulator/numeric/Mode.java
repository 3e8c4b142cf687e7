package dev.wavesmith.emulator.numeric;

/** The fields of a wave's MODE register, which travels as an int. */
public final class Mode {
    /** Its number among the hardware registers. */
    public static final int REGISTER = 1;

    public static final int DX10_CLAMP = 1 << 8;
    public static final int IEEE = 1 << 9;
    public static final int HALF_OVERFLOW_SATURATES = 1 << 23;

    /** On gfx1250, accesses need not be translated before the next instruction that is none. */
    public static final int MULTI_GROUP_REPLAY = 1 << 25;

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
