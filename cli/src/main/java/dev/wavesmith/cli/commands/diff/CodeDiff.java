package dev.wavesmith.cli.commands.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import dev.wavesmith.base.Interruption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The instructions that differ by more than the numbers of their registers and labels. */
public final class CodeDiff {
    private static final int CONTEXT = 2;
    private static final Pattern NAMES =
            Pattern.compile("(?<![\\w.$])(?:([vsa])(?:\\d+\\b|\\[(\\d+):(\\d+)])|\\.L\\p{XDigit}+$)");

    /** Some rows of A, and those of B that stand in their place; each range without its end. */
    private record Change(int fromA, int endA, int fromB, int endB) {}

    private final List<Listing.Row> a;
    private final List<Listing.Row> b;
    private final List<Change> changes = new ArrayList<>();

    public CodeDiff(Listing a, Listing b) {
        this.a = a.rows();
        this.b = b.rows();
        // Two long and unlike functions take a while.
        MyersDiffWithLinearSpace<String> algorithm = new MyersDiffWithLinearSpace<>((one, other) -> {
            Interruption.check();
            return one.equals(other);
        });
        DiffUtils.diff(shapes(this.a), shapes(this.b), algorithm).getDeltas().forEach(this::add);
    }

    /** Deletions and insertions come apart, and are joined where they touch. */
    private void add(AbstractDelta<String> delta) {
        int fromA = delta.getSource().getPosition();
        int fromB = delta.getTarget().getPosition();
        int endA = fromA + delta.getSource().size();
        int endB = fromB + delta.getTarget().size();
        Change last = changes.isEmpty() ? null : changes.get(changes.size() - 1);
        if (last != null && last.endA >= fromA) {
            changes.set(
                    changes.size() - 1,
                    new Change(
                            last.fromA,
                            Math.max(last.endA, endA),
                            Math.min(last.fromB, fromB),
                            Math.max(last.endB, endB)));
        } else {
            changes.add(new Change(fromA, endA, fromB, endB));
        }
    }

    private static List<String> shapes(List<Listing.Row> rows) {
        return rows.stream()
                .map(row -> NAMES.matcher(row.text())
                        .replaceAll(name -> name.group(1) == null
                                ? ".L"
                                : name.group(2) == null
                                        ? name.group(1)
                                        : name.group(1) + "+"
                                                + (Integer.parseInt(name.group(3)) - Integer.parseInt(name.group(2)))))
                .toList();
    }

    public boolean differs() {
        return !changes.isEmpty();
    }

    /** As a unified diff, whose unchanged lines are B's. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int shown = -1;
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            int start = Math.max(Math.max(0, shown), change.fromB - CONTEXT);
            if (start > shown) {
                text.append("@@ A " + place(a, change.fromA) + ", B " + place(b, change.fromB) + " @@\n");
            }
            shown = Math.min(i + 1 < changes.size() ? changes.get(i + 1).fromB : b.size(), change.endB + CONTEXT);
            append(text, ' ', b.subList(start, change.fromB));
            append(text, '-', a.subList(change.fromA, change.endA));
            append(text, '+', b.subList(change.fromB, change.endB));
            append(text, ' ', b.subList(change.endB, shown));
        }
        return text.toString();
    }

    private static String place(List<Listing.Row> rows, int index) {
        if (index >= rows.size()) {
            return "at its end";
        }
        return ("0x" + Long.toHexString(rows.get(index).address()) + " "
                        + rows.get(index).line())
                .strip();
    }

    private static void append(StringBuilder text, char mark, List<Listing.Row> rows) {
        rows.forEach(row -> text.append(mark).append(' ').append(row.text()).append('\n'));
    }
}
