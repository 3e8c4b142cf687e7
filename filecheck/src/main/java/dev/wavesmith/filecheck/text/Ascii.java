package dev.wavesmith.filecheck.text;

/** Character classes of the C locale: no byte above 127 is a letter, a digit or a space. */
public final class Ascii {
    private Ascii() {}

    public static boolean isLetter(int c) {
        return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isBlank(int c) {
        return c == ' ' || c == '\t';
    }

    public static boolean isSpace(int c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    public static boolean isLineBreak(int c) {
        return c == '\n' || c == '\r';
    }

    public static boolean isPrintable(int c) {
        return c >= ' ' && c <= '~';
    }

    public static int otherCase(int c) {
        return isLetter(c) ? c ^ 0x20 : c;
    }
}
