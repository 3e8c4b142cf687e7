package dev.wavesmith.lint;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.Demangler;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A report as a compiler's diagnostics. */
public final class TextFormat {
    /** How many findings of one rule, between the same two mnemonics, are shown for a file before the rest are counted. */
    private static final int SHOWN = 3;

    private TextFormat() {}

    /** Everything in a report; with {@code folds}, repeats are only counted. */
    public static List<Diagnostic> diagnostics(Report report, boolean folds) {
        Map<List<Object>, Integer> totals = new HashMap<>();
        report.faults().forEach(fault -> totals.merge(kind(fault), 1, Integer::sum));
        report.gaps().forEach(gap -> totals.merge(List.of(gap.reason()), 1, Integer::sum));
        Map<List<Object>, Integer> seen = new HashMap<>();
        List<Diagnostic> all = new ArrayList<>();
        for (Report.Fault fault : report.faults()) {
            int number = seen.merge(kind(fault), 1, Integer::sum);
            if (!folds || number <= SHOWN) {
                all.addAll(diagnostics(report, fault));
                noteRest(
                        report,
                        fault.at(),
                        folds && number == SHOWN ? totals.getOrDefault(kind(fault), 0) - SHOWN : 0,
                        all);
            }
        }
        for (Report.Gap gap : report.gaps()) {
            int number = seen.merge(List.of(gap.reason()), 1, Integer::sum);
            if (!folds || number <= SHOWN) {
                all.add(diagnostic(report, gap));
                noteRest(
                        report,
                        gap.at(),
                        folds && number == SHOWN ? totals.getOrDefault(List.of(gap.reason()), 0) - SHOWN : 0,
                        all);
            }
        }
        return all;
    }

    private static List<Object> kind(Report.Fault fault) {
        return List.of(
                fault.rule(),
                fault.isError(),
                mnemonic(fault.at()),
                fault.cause() == null ? "" : mnemonic(fault.cause()));
    }

    private static String mnemonic(Place place) {
        int space = place.instruction().indexOf(' ');
        return space < 0 ? place.instruction() : place.instruction().substring(0, space);
    }

    private static void noteRest(Report report, Place place, int rest, List<Diagnostic> all) {
        if (rest > 0) {
            all.add(bareNote(report, place, rest + " more like this (--all lists them)"));
        }
    }

    private static Diagnostic bareNote(Report report, Place place, String message) {
        Diagnostic found = at(report, place, Severity.NOTE, "");
        return new Diagnostic(Severity.NOTE, found.file(), found.line(), found.column(), message, "");
    }

    /** A table of how often each rule is broken, the most errors first. */
    public static String summary(List<Report> reports) {
        Map<Rule, int[]> counts = new EnumMap<>(Rule.class);
        for (Report report : reports) {
            Set<Rule> broken = EnumSet.noneOf(Rule.class);
            for (Report.Fault fault : report.faults()) {
                int[] row = counts.computeIfAbsent(fault.rule(), unused -> new int[3]);
                row[fault.isError() ? 0 : 1]++;
                row[2] += broken.add(fault.rule()) ? 1 : 0;
            }
        }
        StringBuilder table = new StringBuilder("  errors warnings  objects  rule\n");
        counts.entrySet().stream()
                .sorted(Comparator.comparingInt(row -> -row.getValue()[0]))
                .forEach(row -> table.append(String.format(
                        Locale.ROOT,
                        "%8d %8d %8d  %s\n",
                        row.getValue()[0],
                        row.getValue()[1],
                        row.getValue()[2],
                        row.getKey().id())));
        return table.toString();
    }

    /** An error or a warning, and its notes. */
    public static List<Diagnostic> diagnostics(Report report, Report.Fault fault) {
        List<Diagnostic> all = new ArrayList<>();
        all.add(at(
                report,
                fault.at(),
                fault.isError() ? Severity.ERROR : Severity.WARNING,
                fault.message() + " [" + fault.rule().id() + "]"));
        if (fault.cause() != null) {
            all.add(at(report, fault.cause(), Severity.NOTE, "after this instruction"));
        }
        if (!fault.mend().isEmpty()) {
            all.add(bareNote(report, fault.at(), advice(fault)));
        }
        return all;
    }

    public static Diagnostic diagnostic(Report report, Report.Gap gap) {
        return at(report, gap.at(), gap.hidesCode() ? Severity.WARNING : Severity.REMARK, gap.reason());
    }

    public static String advice(Report.Fault fault) {
        return "insert '" + String.join("' and '", fault.mend()) + "' before it";
    }

    /** Code that no symbol starts is named by its distance from one. */
    private static String demangled(String function) {
        int distance = function.indexOf("+0x");
        return distance < 0
                ? Demangler.demangle(function)
                : Demangler.demangle(function.substring(0, distance)) + function.substring(distance);
    }

    private static Diagnostic at(Report report, Place place, Severity severity, String message) {
        SourceMap map = report.sourceMap();
        String quoted = place.instruction().isEmpty() ? message : message + ": " + place.instruction();
        if (map != null && map.position(place) >= 0) {
            return map.source().diagnostic(severity, map.position(place), map.isWrittenOut(place) ? message : quoted);
        }
        if (place.section().isEmpty()) {
            return new Diagnostic(severity, report.file(), 0, 0, message, "");
        }
        String owner = place.function().isEmpty() ? place.section() : demangled(place.function());
        return new Diagnostic(
                severity, report.file() + ":" + owner + ":0x" + Long.toHexString(place.address()), 0, 0, quoted, "");
    }
}
