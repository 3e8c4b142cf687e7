package dev.wavesmith.filecheck.text;

import dev.wavesmith.base.ByteSink;
import java.nio.charset.StandardCharsets;

/** Collects a report, with or without ANSI colours. */
public final class Terminal {
    public static final String PLAIN = "0";
    public static final String BOLD = "1";
    public static final String GREY = "0;1;30";
    public static final String RED = "0;1;31";
    public static final String GREEN = "0;1;32";
    public static final String BLUE = "0;1;34";
    public static final String MAGENTA = "0;1;35";
    public static final String CYAN = "0;1;36";
    public static final String ON_CYAN = "0;1;46";

    private final ByteSink bytes = new ByteSink();
    private final boolean colored;

    public Terminal(boolean colored) {
        this.colored = colored;
    }

    public ByteSink bytes() {
        return bytes;
    }

    public Terminal text(String text) {
        bytes.put(text.getBytes(StandardCharsets.ISO_8859_1));
        return this;
    }

    public Terminal repeat(char c, int count) {
        bytes.fill(Math.max(0, count), c);
        return this;
    }

    public Terminal style(String style) {
        return colored ? text("\033[" + style + "m") : this;
    }

    public Terminal styled(String style, String text) {
        return style(style).text(text).style(PLAIN);
    }
}
