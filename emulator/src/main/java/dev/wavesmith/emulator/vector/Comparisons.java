package dev.wavesmith.emulator.vector;

import static dev.wavesmith.emulator.numeric.Arithmetic.single;

import dev.wavesmith.emulator.numeric.FloatFormat;
import org.jspecify.annotations.Nullable;

/** The compare instructions, scalar and vector. */
public final class Comparisons {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    private Comparisons() {}

    /** For a key such as {@code v_cmpx_nlt_f32} or {@code s_cmpk_lg_u32}. The function gives 0 or 1. */
    public static @Nullable LaneFunction find(Key key) {
        String relation = key.stem().substring(key.stem().indexOf('_') + 1);
        FloatFormat format = key.format();
        if (format != null && relation.equals("class")) {
            return (a, b, c) -> b >> format.classify(a) & 1;
        }
        int outcomes = outcomes(relation);
        if (outcomes < 0) {
            return null;
        }
        if (format == FloatFormat.F32) {
            return (a, b, c) -> holds(outcomes, single(a), single(b));
        }
        if (format != null) {
            return (a, b, c) -> holds(outcomes, format.decode(a), format.decode(b));
        }
        // Flipping the sign bits turns one kind of order into the other.
        long signBit = 1L << (key.bits() - 1);
        if (key.bits() == 64) {
            long flip = key.isSigned() ? 0 : signBit;
            return (a, b, c) -> (outcomes & (a == b ? EQUAL : (a ^ flip) < (b ^ flip) ? LESS : GREATER)) != 0 ? 1 : 0;
        }
        long flip = key.isSigned() ? signBit : 0;
        return (a, b, c) -> outcomes >> (Long.signum((a ^ flip) - (b ^ flip)) + 1) & 1;
    }

    private static int outcomes(String relation) {
        return switch (relation) {
            case "f" -> 0;
            case "lt" -> LESS;
            case "eq" -> EQUAL;
            case "le" -> LESS | EQUAL;
            case "gt" -> GREATER;
            case "lg", "ne" -> LESS | GREATER;
            case "ge" -> GREATER | EQUAL;
            case "o" -> LESS | EQUAL | GREATER;
            case "u" -> UNORDERED;
            case "t", "tru" -> LESS | EQUAL | GREATER | UNORDERED;
            case "nlt", "neq", "nle", "ngt", "nlg", "nge" -> outcomes("t") ^ outcomes(relation.substring(1));
            default -> -1;
        };
    }

    private static long holds(int outcomes, double a, double b) {
        int outcome = (a < b ? LESS : 0) | (a == b ? EQUAL : 0) | (a > b ? GREATER : 0);
        return ((outcome == 0 ? UNORDERED : outcome) & outcomes) != 0 ? 1 : 0;
    }
}
