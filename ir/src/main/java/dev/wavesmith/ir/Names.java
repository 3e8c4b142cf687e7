package dev.wavesmith.ir;

import java.nio.charset.StandardCharsets;

/** The spelling of names and strings in IR text. A name holds one char per byte, so any bytes survive. */
public final class Names {
    private Names() {}

    public static boolean isNameCharacter(int c) {
        return c >= 'a' && c <= 'z'
                || c >= 'A' && c <= 'Z'
                || c >= '0' && c <= '9'
                || c == '.'
                || c == '_'
                || c == '$'
                || c == '-';
    }

    /** The text that a name or string stands for outside the IR. One that is not UTF-8 stays as it is. */
    public static String decoded(String bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            if (bytes.charAt(i) >= 0x80) {
                String text = new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
                return text.indexOf(0xfffd) < 0 ? text : bytes;
            }
        }
        return bytes;
    }

    /** The name as it follows {@code %} or {@code @}. */
    public static String quoteIfNeeded(String name) {
        boolean plain = !name.isEmpty() && !(name.charAt(0) >= '0' && name.charAt(0) <= '9');
        for (int i = 0; plain && i < name.length(); i++) {
            plain = isNameCharacter(name.charAt(i));
        }
        return plain ? name : quote(name);
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c < 127 && c != '"' && c != '\\') {
                quoted.append(c);
            } else {
                quoted.append('\\')
                        .append("0123456789ABCDEF".charAt(c >> 4 & 15))
                        .append("0123456789ABCDEF".charAt(c & 15));
            }
        }
        return quoted.append('"').toString();
    }
}
