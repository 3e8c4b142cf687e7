package dev.wavesmith.isa.tables;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ordered instruction sets, and the prefixes such as {@code 6-7,10-:} that limit a word or a line to some. */
final class Scopes {
    private final List<String> sets = new ArrayList<>();
    private final Map<String, int[]> ranges = new HashMap<>();
    private final Map<String, BitSet> parsed = new HashMap<>();

    Scopes(List<Line> generations) {
        for (Line line : generations) {
            int first = sets.size();
            for (String set : line.from(1)) {
                ranges.put(set, new int[] {sets.size(), sets.size()});
                sets.add(set);
            }
            ranges.put(line.word(0), new int[] {first, sets.size() - 1});
        }
    }

    List<String> sets() {
        return sets;
    }

    /** The words that hold for a set, without their scopes; none if the whole line is out of scope. */
    Line narrow(Line line, int set) {
        List<String> kept = new ArrayList<>();
        for (String word : line.words()) {
            int colon = Character.isDigit(word.charAt(0)) ? word.indexOf(':') : -1;
            boolean holds = colon < 0 || members(line, word.substring(0, colon)).get(set);
            if (colon < word.length() - 1) {
                if (holds) {
                    kept.add(word.substring(colon + 1));
                }
            } else if (!holds) {
                return new Line(line.place(), List.of());
            }
        }
        return new Line(line.place(), kept);
    }

    private BitSet members(Line line, String scope) {
        return parsed.computeIfAbsent(scope, unused -> {
            BitSet members = new BitSet();
            for (String range : scope.split(",", -1)) {
                String[] ends = range.split("-", -1);
                String last = ends[ends.length - 1];
                members.set(range(line, ends[0])[0], last.isEmpty() ? sets.size() : range(line, last)[1] + 1);
            }
            return members;
        });
    }

    private int[] range(Line line, String name) {
        int[] range = ranges.get(name);
        if (range == null) {
            throw line.error("there is no instruction set or generation '" + name + "'");
        }
        return range;
    }
}
