package dev.wavesmith.emulator.vector;

import static dev.wavesmith.emulator.numeric.FloatFormat.BF16;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Mode;
import org.jspecify.annotations.Nullable;

/** The bf16 arithmetic of gfx1250. Whatever the mode, it rounds to nearest and keeps denormals. */
final class BrainFloats {
    private static final String SUFFIX = "_bf16";

    private BrainFloats() {}

    /** For a key less its {@code v_} or {@code v_pk_}. */
    static @Nullable LaneFunction find(String name, Settings settings) {
        if (!name.endsWith(SUFFIX) || name.startsWith("cvt_")) {
            return null;
        }
        String stem = name.substring(0, name.length() - SUFFIX.length()).replace("_num", "");
        LaneFunction function = new FloatFunctions(BF16, Mode.DEFAULT, settings.seed(), false).find(stem);
        boolean saturates = (settings.mode() & Mode.HALF_OVERFLOW_SATURATES) != 0
                && (stem.equals("add") || stem.equals("mul") || stem.equals("fma"));
        if (function == null || !saturates) {
            return function;
        }
        return (a, b, c) -> {
            long result = function.apply(a, b, c);
            boolean overflows = isInfinite(result) && !isInfinite(a) && !isInfinite(b) && !isInfinite(c);
            return overflows ? result - 1 : result;
        };
    }

    private static boolean isInfinite(long bits) {
        return Double.isInfinite(BF16.decode(bits));
    }
}
