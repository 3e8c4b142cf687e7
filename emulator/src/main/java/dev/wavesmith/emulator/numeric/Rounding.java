package dev.wavesmith.emulator.numeric;

/** The rounding modes, numbered as in the MODE register. */
public final class Rounding {
    public static final int NEAREST_EVEN = 0;
    public static final int UP = 1;
    public static final int DOWN = 2;
    public static final int TOWARD_ZERO = 3;

    private Rounding() {}

    /** Whether a directed mode moves an inexact value of this sign away from zero. */
    static boolean awayFromZero(int rounding, boolean negative) {
        return rounding == (negative ? DOWN : UP);
    }
}
