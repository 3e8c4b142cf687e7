package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.emulator.vector.Key;
import dev.wavesmith.emulator.vector.LaneFunction;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import org.jspecify.annotations.Nullable;

/**
 * What an atomic makes of the old value and its one or two operands.
 *
 * @param size in bytes
 */
record AtomicUpdate(int size, LaneFunction function) {
    /** For the part of a key that names the operation, such as {@code add_u32}, {@code smin_x2} or {@code pk_add_f16}. */
    static @Nullable AtomicUpdate find(String name, Settings settings, boolean inLds) {
        Key key = Key.of("_" + withType(name));
        // Floating-point atomics always round to nearest.
        int mode = settings.mode() & ~0xf;
        LaneFunction function;
        if (name.startsWith("pk_add")) {
            FloatFormat half = name.endsWith("bf16") ? FloatFormat.BF16 : FloatFormat.F16;
            function =
                    (old, a, b) -> Arithmetic.add(half, 0, old, a) | Arithmetic.add(half, 0, old >> 16, a >> 16) << 16;
        } else if (key.format() != null) {
            boolean addKeepsDenormals = settings.has(Feature.GFX940_INSTS) || !settings.isBefore(Generation.GFX12);
            if (!inLds && key.stem().equals("add")) {
                mode = key.bits() == 64 || addKeepsDenormals ? Mode.DEFAULT : 0;
            }
            if (!settings.isBefore(Generation.GFX12_5)
                    && (!inLds || (key.bits() == 64 && key.stem().equals("add")))) {
                mode = Mode.DEFAULT;
            }
            function = floatingPoint(key.stem(), key.format(), mode);
        } else {
            function = integer(key);
        }
        return function == null ? null : new AtomicUpdate(key.bits() == 64 ? 8 : 4, function);
    }

    /** Gives an old name, whose type is in its first letter and an {@code _x2}, the form of a new one. */
    private static String withType(String name) {
        if (Key.of("_" + name).bits() != 0 || name.startsWith("pk_")) {
            return name;
        }
        String stem = name.replace("_x2", "");
        String bits = name.endsWith("_x2") ? "64" : "32";
        return switch (stem) {
            case "smin", "smax" -> stem.substring(1) + "_i" + bits;
            case "umin", "umax" -> stem.substring(1) + "_u" + bits;
            case "fmin", "fmax", "fcmpswap" -> stem.substring(1) + "_f" + bits;
            default -> stem + "_u" + bits;
        };
    }

    private static @Nullable LaneFunction integer(Key key) {
        return switch (key.stem()) {
            case "swap", "storexchg" -> (old, a, b) -> a;
            case "cmpswap", "cmpstore" -> (old, a, b) -> old == b ? a : old;
            case "cmpst" -> (old, a, b) -> old == a ? b : old;
            case "add" -> (old, a, b) -> old + a;
            case "sub" -> (old, a, b) -> old - a;
            case "rsub" -> (old, a, b) -> a - old;
            case "csub", "sub_clamp" -> (old, a, b) -> Math.max(0, old - a);
            case "cond_sub" -> (old, a, b) -> old >= a ? old - a : old;
            case "wrap" -> (old, a, b) -> old >= a ? old - a : old + b;
            case "min" -> (old, a, b) -> isLess(key, a, old) ? a : old;
            case "max" -> (old, a, b) -> isLess(key, old, a) ? a : old;
            case "inc" -> (old, a, b) -> isLess(key, old, a) ? old + 1 : 0;
            case "dec" -> (old, a, b) -> old == 0 || isLess(key, a, old) ? a : old - 1;
            case "and" -> (old, a, b) -> old & a;
            case "or" -> (old, a, b) -> old | a;
            case "xor" -> (old, a, b) -> old ^ a;
            case "mskor" -> (old, a, b) -> (old & ~a) | b;
            case "condxchg32" ->
                (old, a, b) -> {
                    long exchanged = (a >>> 31 & 0x1_0000_0001L) * 0xffffffffL;
                    return (old & ~exchanged) | (a & exchanged & 0x7fffffff_7fffffffL);
                };
            default -> null;
        };
    }

    private static boolean isLess(Key key, long a, long b) {
        return key.isSigned() ? key.extend(a) < key.extend(b) : Long.compareUnsigned(a, b) < 0;
    }

    private static @Nullable LaneFunction floatingPoint(String stem, FloatFormat format, int mode) {
        boolean flushesInputs = Mode.flushesInputs(mode, format);
        LaneFunction plain = switch (stem) {
            case "add" ->
                (old, a, b) -> {
                    long sum = Arithmetic.add(format, mode, old, a);
                    return Mode.flushesResults(mode, format) ? format.flush(sum) : sum;
                };
            case "min" -> (old, a, b) -> Arithmetic.min(format, mode, old, a);
            case "max" -> (old, a, b) -> Arithmetic.max(format, mode, old, a);
            case "cmpswap", "cmpstore" -> (old, a, b) -> format.decode(old) == format.decode(b) ? a : old;
            case "cmpst" -> (old, a, b) -> format.decode(old) == format.decode(a) ? b : old;
            default -> null;
        };
        if (plain == null || !flushesInputs) {
            return plain;
        }
        boolean selects = stem.equals("min") || stem.equals("max");
        return (old, a, b) -> {
            long result = plain.apply(format.flush(old), format.flush(a), format.flush(b));
            // Minimum and maximum flush only to compare.
            return selects && result == format.flush(old) ? old : selects && result == format.flush(a) ? a : result;
        };
    }
}
