package dev.wavesmith.filecheck.pattern;

import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a number is written.
 *
 * @param conversion one of {@code u}, {@code d}, {@code x} and {@code X}, as in {@code printf}
 * @param precision the least number of digits
 * @param prefixed whether {@code 0x} comes first
 */
record NumberFormat(char conversion, int precision, boolean prefixed) {
    static final NumberFormat UNSIGNED = new NumberFormat('u', 0, false);

    boolean isHexadecimal() {
        return conversion == 'x' || conversion == 'X';
    }

    /** A record's own {@code equals} costs a cold JVM tens of milliseconds to link. */
    boolean isSameAs(NumberFormat other) {
        return conversion == other.conversion && precision == other.precision && prefixed == other.prefixed;
    }

    /** A regular expression for every number in this format. */
    String wildcard() {
        String letters = conversion == 'x' ? "a-f" : conversion == 'X' ? "A-F" : "";
        String digit = "[0-9" + letters + "]";
        String lead = conversion == 'd' ? "-?" : prefixed ? "0x" : "";
        return precision == 0
                ? lead + digit + "+"
                : lead + "([1-9" + letters + "]" + digit + "*)?" + digit + "{" + precision + "}";
    }

    /** Reads text that {@link #wildcard} matched. */
    BigInteger parse(String text) {
        return new BigInteger(prefixed ? text.substring(2) : text, isHexadecimal() ? 16 : 10);
    }

    /** The value's text, or null for a negative value in an unsigned format. */
    @Nullable
    String print(BigInteger value) {
        if (value.signum() < 0 && conversion != 'd') {
            return null;
        }
        String digits = value.abs().toString(isHexadecimal() ? 16 : 10);
        return (value.signum() < 0 ? "-" : prefixed ? "0x" : "")
                + "0".repeat(Math.max(0, precision - digits.length()))
                + (conversion == 'X' ? digits.toUpperCase(Locale.ROOT) : digits);
    }
}
