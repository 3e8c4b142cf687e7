package dev.wavesmith.codeobject.metadata;

import dev.wavesmith.codeobject.Metadata;
import org.jspecify.annotations.Nullable;

/** How LLVM types an untagged YAML scalar: by its text alone, quoted or not. */
final class YamlScalars {
    private YamlScalars() {}

    static Metadata parse(String text) {
        if (text.equals("true") || text.equals("false")) {
            return new Metadata.Flag(text.equals("true"));
        }
        Metadata number = integer(text);
        number = number != null ? number : real(text);
        return number != null ? number : new Metadata.Text(text);
    }

    /** Whether LLVM would take this text for something other than a string; it takes the empty one for 0.0. */
    static boolean needsTag(String text) {
        return text.isEmpty()
                || !(parse(text) instanceof Metadata.Text)
                || text.equalsIgnoreCase("nan")
                || text.equalsIgnoreCase("inf")
                || text.equalsIgnoreCase("infinity");
    }

    static Metadata.@Nullable Int integer(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        if (start == text.length() || !Character.isDigit(text.charAt(start))) {
            return null;
        }
        int radix = 10;
        int digits = start;
        if (text.charAt(start) == '0' && text.length() > start + 1) {
            char marker = Character.toLowerCase(text.charAt(start + 1));
            radix = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
            digits += Character.isDigit(marker) ? 1 : 2;
            if (radix == 8 && marker != 'o' && !Character.isDigit(marker)) {
                return null;
            }
        }
        try {
            long value = Long.parseUnsignedLong(text.substring(digits), radix);
            return start == 0 ? new Metadata.Int(value, true) : -value <= 0 ? new Metadata.Int(-value) : null;
        } catch (NumberFormatException notAnInteger) {
            return null;
        }
    }

    static Metadata.@Nullable Real real(String text) {
        boolean hasDigit = false;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if ("0123456789+-.eE".indexOf(character) < 0) {
                return null;
            }
            hasDigit |= Character.isDigit(character);
        }
        try {
            return hasDigit ? new Metadata.Real(Double.parseDouble(text)) : null;
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }
}
