package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import org.jspecify.annotations.Nullable;

/**
 * An instruction's key, taken apart: {@code v_add_nc_u16} has the stem {@code add_nc}, the letter {@code u} and 16 bits.
 * A key that ends in no type is all stem, with 0 bits.
 */
public record Key(String stem, char letter, int bits) {
    /** Takes apart a key, less its first word. */
    public static Key of(String key) {
        String name = key.substring(key.indexOf('_') + 1);
        int split = name.lastIndexOf('_');
        String type = name.substring(split + 1);
        int bits = switch (type.substring(1)) {
            case "8" -> 8;
            case "16" -> 16;
            case "24" -> 24;
            case "32" -> 32;
            case "64" -> 64;
            default -> 0;
        };
        return bits == 0 || split < 0 ? new Key(name, '-', 0) : new Key(name.substring(0, split), type.charAt(0), bits);
    }

    public Key withStem(String other) {
        return new Key(other, letter, bits);
    }

    public boolean isSigned() {
        return letter == 'i';
    }

    /** The floating-point format that the type names, if it names one. */
    public @Nullable FloatFormat format() {
        if (letter != 'f') {
            return null;
        }
        return bits == 16 ? FloatFormat.F16 : bits == 32 ? FloatFormat.F32 : FloatFormat.F64;
    }

    /** The value of an integer operand of this type, of fewer than 64 bits. */
    public long extend(long operand) {
        return isSigned() ? operand << -bits >> -bits : operand << -bits >>> -bits;
    }

    /** The nearest value to this one that the integer type has. */
    public long saturate(long value) {
        long highest = (1L << (isSigned() ? bits - 1 : bits)) - 1;
        return Arithmetic.saturate(value, isSigned() ? ~highest : 0, highest);
    }
}
