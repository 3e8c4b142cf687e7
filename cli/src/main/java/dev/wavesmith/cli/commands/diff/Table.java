package dev.wavesmith.cli.commands.diff;

import java.util.Locale;
import java.util.function.ToLongFunction;

/** Figures of the two builds, side by side. */
final class Table {
    private final StringBuilder text = new StringBuilder();
    private boolean differs;

    void heading(String title) {
        text.append(String.format(Locale.ROOT, "\n%-40s %13s %13s\n", title, "A", "B"));
    }

    void row(String name, String a, String b) {
        row(name, a, b, "");
    }

    /** A row of two zeros is left out. */
    <T> void row(String name, T a, T b, ToLongFunction<T> figure) {
        long before = figure.applyAsLong(a);
        long after = figure.applyAsLong(b);
        String change = before == after
                ? ""
                : String.format(Locale.ROOT, "%+,d", after - before)
                        + (before == 0
                                ? ""
                                : String.format(Locale.ROOT, " (%+.1f%%)", 100.0 * (after - before) / before));
        if (before != 0 || after != 0) {
            row(name, String.format(Locale.ROOT, "%,d", before), String.format(Locale.ROOT, "%,d", after), change);
        }
    }

    private void row(String name, String a, String b, String change) {
        differs |= !a.equals(b);
        text.append(String.format(Locale.ROOT, "  %-38s %13s %13s  %s", name, a, b, change)
                        .stripTrailing())
                .append('\n');
    }

    boolean differs() {
        return differs;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
