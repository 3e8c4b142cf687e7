package dev.wavesmith.emulator.host;

import dev.wavesmith.emulator.numeric.FloatFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Locale;

/** C's printf, with OpenCL's vector specifiers. Text is in bytes, one to a char. */
final class PrintfFormat {
    private static final int WIDEST = 4096;

    /** The bytes of each argument in turn. A string's end at its first zero. */
    interface Arguments {
        ByteBuffer next(boolean isString);
    }

    private final String format;
    private final Arguments arguments;
    private final StringBuilder out = new StringBuilder();
    private int at;
    private String flags = "";
    private int width;
    private int precision;

    private PrintfFormat(String format, Arguments arguments) {
        this.format = format;
        this.arguments = arguments;
    }

    /** If the arguments run out or a specifier is malformed, the rest of the format is shown as it is. */
    static String apply(String format, Arguments arguments) {
        PrintfFormat printer = new PrintfFormat(format, arguments);
        while (printer.at < format.length()) {
            int start = printer.at;
            try {
                printer.step();
            } catch (IndexOutOfBoundsException | IllegalArgumentException malformed) {
                return printer.out + format.substring(start);
            }
        }
        return printer.out.toString();
    }

    /** The zero-ended string at a buffer's position. */
    static String string(ByteBuffer bytes) {
        StringBuilder text = new StringBuilder();
        for (int i = bytes.position(); i < bytes.limit() && bytes.get(i) != 0; i++) {
            text.append((char) (bytes.get(i) & 0xff));
        }
        return text.toString();
    }

    private void step() {
        char next = format.charAt(at++);
        if (next != '%' || accept('%')) {
            out.append(next);
            return;
        }
        flags = span("-+ #0");
        width = number();
        flags += width < 0 ? "-" : "";
        width = Math.abs(width);
        precision = accept('.') ? number() : -1;
        int count = accept('v') ? number() : 1;
        String length = span("hlzjtL");
        char conversion = format.charAt(at++);
        ByteBuffer value = arguments.next(conversion == 's');
        // A vector of three takes the room of four.
        int size = value.limit() / Math.max(1, count == 3 ? 4 : count);
        for (int i = 0; i < count; i++) {
            out.append(i == 0 ? "" : ",");
            convert(conversion, length, value, i * size, size);
        }
    }

    private boolean accept(char wanted) {
        boolean found = format.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private String span(String characters) {
        int start = at;
        while (characters.indexOf(format.charAt(at)) >= 0) {
            at++;
        }
        return format.substring(start, at);
    }

    private int number() {
        int value = accept('*') ? arguments.next(false).getInt(0) : Integer.parseInt("0" + span("0123456789"));
        return Math.max(-WIDEST, Math.min(WIDEST, value));
    }

    private void convert(char conversion, String length, ByteBuffer value, int offset, int size) {
        if (conversion == 's') {
            String text = string(value);
            pad("", precision < 0 ? text : text.substring(0, Math.min(precision, text.length())), false);
            return;
        }
        long bits = 0;
        for (int i = Math.min(8, size) - 1; i >= 0; i--) {
            bits = bits << 8 | (value.get(offset + i) & 0xff);
        }
        switch (Character.toLowerCase(conversion)) {
            case 'c' -> pad("", String.valueOf((char) (bits & 0xff)), false);
            case 'p' -> pad("0x", Long.toHexString(bits), false);
            case 'd', 'i', 'u', 'x', 'o' -> integer(conversion, bits, Math.min(8 * size, integerBits(length)));
            case 'f', 'e', 'g', 'a' ->
                real(
                        conversion,
                        (size == 2 ? FloatFormat.F16 : size == 4 ? FloatFormat.F32 : FloatFormat.F64).decode(bits));
            default -> throw new IllegalArgumentException("no conversion");
        }
    }

    private static int integerBits(String length) {
        return switch (length) {
            case "hh" -> 8;
            case "h" -> 16;
            case "", "hl" -> 32;
            default -> 64;
        };
    }

    private void integer(char conversion, long bits, int bitCount) {
        boolean signed = conversion == 'd' || conversion == 'i';
        long value = signed ? bits << -bitCount >> -bitCount : bits << -bitCount >>> -bitCount;
        int radix = conversion == 'o' ? 8 : Character.toLowerCase(conversion) == 'x' ? 16 : 10;
        String digits =
                value == 0 && precision == 0 ? "" : Long.toUnsignedString(signed ? Math.abs(value) : value, radix);
        digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
        String prefix = signed ? sign(value < 0) : "";
        if (flags.contains("#") && radix != 10 && value != 0) {
            prefix = radix == 16 ? "0x" : digits.startsWith("0") ? "" : "0";
        }
        pad(inCase(conversion, prefix), inCase(conversion, digits), precision < 0);
    }

    private void real(char conversion, double value) {
        String sign = sign(Math.copySign(1, value) < 0);
        if (!Double.isFinite(value)) {
            pad(sign, inCase(conversion, Double.isNaN(value) ? "nan" : "inf"), false);
            return;
        }
        BigDecimal magnitude = new BigDecimal(Math.abs(value));
        int places = precision < 0 ? 6 : precision;
        String digits = switch (Character.toLowerCase(conversion)) {
            case 'f' -> fixed(magnitude, places);
            case 'e' -> scientific(magnitude, places);
            case 'g' -> shortest(magnitude, Math.max(1, places));
            default ->
                Double.toHexString(Math.abs(value))
                        .replace(".0p", "p")
                        .replace("p", "p+")
                        .replace("+-", "-");
        };
        pad(sign, inCase(conversion, digits), true);
    }

    private String fixed(BigDecimal magnitude, int places) {
        return magnitude.setScale(places, RoundingMode.HALF_EVEN).toPlainString()
                + (places == 0 && flags.contains("#") ? "." : "");
    }

    private static int exponent(BigDecimal magnitude, int significantDigits) {
        BigDecimal rounded = magnitude.round(new MathContext(significantDigits, RoundingMode.HALF_EVEN));
        return rounded.precision() - rounded.scale() - 1;
    }

    private String scientific(BigDecimal magnitude, int places) {
        int exponent = exponent(magnitude, places + 1);
        String power = (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
        return fixed(magnitude.movePointLeft(exponent), places) + (exponent < 0 ? "e-" : "e+") + power;
    }

    private String shortest(BigDecimal magnitude, int significantDigits) {
        int exponent = exponent(magnitude, significantDigits);
        String text = exponent < -4 || exponent >= significantDigits
                ? scientific(magnitude, significantDigits - 1)
                : fixed(magnitude, significantDigits - 1 - exponent);
        return flags.contains("#") || !text.contains(".") ? text : text.replaceFirst("\\.?0*(e.*)?$", "$1");
    }

    private String sign(boolean negative) {
        return negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
    }

    private static String inCase(char conversion, String text) {
        return Character.isUpperCase(conversion) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private void pad(String prefix, String body, boolean takesZeros) {
        int missing = Math.max(0, width - prefix.length() - body.length());
        if (flags.contains("-")) {
            out.append(prefix).append(body).append(" ".repeat(missing));
        } else if (takesZeros && flags.contains("0")) {
            out.append(prefix).append("0".repeat(missing)).append(body);
        } else {
            out.append(" ".repeat(missing)).append(prefix).append(body);
        }
    }
}
