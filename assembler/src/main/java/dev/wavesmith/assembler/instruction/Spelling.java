package dev.wavesmith.assembler.instruction;

import dev.wavesmith.base.EditDistance;
import dev.wavesmith.isa.InstructionSet;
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

    /** Advice takes a search of every processor, which a file that is no assembly at all must not repeat without end. */
    private static final int MOST_ADVICE = 200;

    private final Target target;
    private final Map<String, String> advice = new HashMap<>();
    private final List<InstructionSet> allSets = new ArrayList<>();
    private final List<String> mnemonics = new ArrayList<>();

    Spelling(Target target) {
        this.target = target;
    }

    /** Says which processors have a mnemonic, and what this one calls it, or else which mnemonic is nearest. */
    String unknownMnemonic(String mnemonic) {
        String name = mnemonic.toLowerCase(Locale.ROOT);
        return advice.size() < MOST_ADVICE
                ? advice.computeIfAbsent(name, this::explain)
                : advice.getOrDefault(name, "'" + name + "' is not an instruction of " + target.name());
    }

    private String explain(String mnemonic) {
        byte[] bytes = mnemonic.getBytes(StandardCharsets.UTF_8);
        List<String> ranges = new ArrayList<>();
        List<String> run = new ArrayList<>();
        String localName = "";
        if (allSets.isEmpty()) {
            mnemonics.addAll(target.instructions().mnemonics());
            processorsInOrder()
                    .forEach(processor -> allSets.add(Target.of(processor).instructions()));
        }
        for (InstructionSet set : allSets) {
            int spelling = set.spelling(bytes, 0, bytes.length);
            if (spelling < 0) {
                endRun(run, ranges);
                continue;
            }
            run.add(set.target().name());
            var same = target.instructions()
                    .find(set.spelled(spelling).get(0).key().text());
            localName = same == null || mnemonic.startsWith("v_dual_")
                    ? localName
                    : "; here it is called " + same.mnemonic();
        }
        endRun(run, ranges);
        if (ranges.isEmpty()) {
            return "unknown instruction '" + mnemonic + "'" + suggestion(mnemonic, mnemonics);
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
            int distance = EditDistance.between(wrong, name, least);
            if (distance < least || (distance == least && nearest != null && name.compareTo(nearest) < 0)) {
                least = distance;
                nearest = name;
            }
        }
        return nearest == null ? "" : " (did you mean " + nearest + "?)";
    }
}
