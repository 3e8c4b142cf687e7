package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Advice about names that a target does not know. */
final class Spelling {
    private static final int LONGEST_NAME = 80;

    private final Target target;
    private final Map<String, String> advice = new HashMap<>();

    Spelling(Target target) {
        this.target = target;
    }

    /** Says which processors have a mnemonic, and what this one calls it, or else which mnemonic is nearest. */
    String unknownMnemonic(String mnemonic) {
        return advice.computeIfAbsent(mnemonic.toLowerCase(Locale.ROOT), this::explain);
    }

    private String explain(String mnemonic) {
        byte[] bytes = mnemonic.getBytes(StandardCharsets.UTF_8);
        List<String> ranges = new ArrayList<>();
        List<String> run = new ArrayList<>();
        String localName = "";
        for (String processor : processorsInOrder()) {
            var set = Target.of(processor).instructions();
            int spelling = set.spelling(bytes, 0, bytes.length);
            if (spelling < 0) {
                endRun(run, ranges);
                continue;
            }
            run.add(processor);
            var same = target.instructions().find(set.spelled(spelling).get(0).key());
            localName = same == null || mnemonic.startsWith("v_dual_")
                    ? localName
                    : "; here it is called " + same.mnemonic();
        }
        endRun(run, ranges);
        if (ranges.isEmpty()) {
            return "unknown instruction '" + mnemonic + "'"
                    + suggestion(mnemonic, target.instructions().mnemonics());
        }
        return mnemonic + " is not an instruction of " + target.name() + ", only of " + String.join(", ", ranges)
                + localName;
    }

    private static List<String> processorsInOrder() {
        List<String> names = new ArrayList<>(Target.processors());
        names.removeIf(name -> name.contains("generic"));
        names.sort((a, b) -> a.length() != b.length() ? a.length() - b.length() : a.compareTo(b));
        return names;
    }

    private static void endRun(List<String> run, List<String> ranges) {
        if (!run.isEmpty()) {
            ranges.add(run.size() > 2 ? run.get(0) + " to " + run.get(run.size() - 1) : String.join(", ", run));
            run.clear();
        }
    }

    /** " (did you mean X?)" for the nearest name, if any is near. */
    static String suggestion(String wrong, List<String> names) {
        String nearest = null;
        int least = wrong.length() > LONGEST_NAME ? 0 : Math.min(3, wrong.length() / 3) + 1;
        for (String name : names) {
            int distance = Math.abs(name.length() - wrong.length()) > least ? least + 1 : distance(wrong, name);
            if (distance < least || (distance == least && nearest != null && name.compareTo(nearest) < 0)) {
                least = distance;
                nearest = name;
            }
        }
        return nearest == null ? "" : " (did you mean " + nearest + "?)";
    }

    /** The fewest insertions, deletions and replacements that turn one text into the other. */
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
