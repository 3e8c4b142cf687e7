package dev.wavesmith.differential;

import java.io.PrintStream;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Counts verdicts, and prints those that need a look as they come. */
final class Report {
    private final PrintStream out;
    private final boolean printsAll;
    private final KnownDifferences known;
    private final Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
    private String place = "";

    Report(PrintStream out, boolean printsAll, KnownDifferences known) {
        this.known = known;
        this.out = out;
        this.printsAll = printsAll;
    }

    void begin(String newPlace) {
        place = newPlace;
    }

    void add(Verdict verdict, String function, String detail) {
        if (known.has(place, function)) {
            verdict = switch (verdict) {
                case DIFFERENT -> Verdict.KNOWN;
                case SAME, CLOSE -> Verdict.NO_LONGER_DIFFERENT;
                default -> verdict;
            };
        }
        count(verdict, 1);
        if (verdict.isFault || verdict == Verdict.NO_LONGER_DIFFERENT || printsAll) {
            print(verdict, function, detail);
        }
    }

    void count(Verdict verdict, int functions) {
        counts.merge(verdict, functions, Integer::sum);
    }

    void print(Verdict verdict, String function, String detail) {
        out.println(verdict + " " + place + " @" + function + (detail.isEmpty() ? "" : ": " + detail));
    }

    void skipFile(String reason) {
        out.println("SKIPPED " + place + ": " + reason);
    }

    /** How many functions agreed with their reference. */
    int agreements() {
        return counts.getOrDefault(Verdict.SAME, 0) + counts.getOrDefault(Verdict.CLOSE, 0);
    }

    boolean hasFaults() {
        return counts.keySet().stream().anyMatch(verdict -> verdict.isFault);
    }

    void summarise() {
        counts.forEach((verdict, count) -> out.printf(Locale.ROOT, "%7d %s%n", count, verdict.meaning));
    }
}
