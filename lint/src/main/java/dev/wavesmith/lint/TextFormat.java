package dev.wavesmith.lint;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import java.util.ArrayList;
import java.util.List;

/** A report as a compiler's diagnostics. */
public final class TextFormat {
    private TextFormat() {}

    public static List<Diagnostic> diagnostics(Report report) {
        List<Diagnostic> all = new ArrayList<>();
        for (Report.Fault fault : report.faults()) {
            all.addAll(diagnostics(report, fault));
        }
        for (Report.Gap gap : report.gaps()) {
            all.add(diagnostic(report, gap));
        }
        return all;
    }

    /** An error, and its notes. */
    public static List<Diagnostic> diagnostics(Report report, Report.Fault fault) {
        List<Diagnostic> all = new ArrayList<>();
        all.add(at(
                report,
                fault.at(),
                Severity.ERROR,
                fault.message() + " [" + fault.rule().id() + "]"));
        if (fault.cause() != null) {
            all.add(at(report, fault.cause(), Severity.NOTE, "after this instruction"));
        }
        if (!fault.mend().isEmpty()) {
            Diagnostic place = at(report, fault.at(), Severity.NOTE, "");
            all.add(new Diagnostic(Severity.NOTE, place.file(), place.line(), place.column(), advice(fault), ""));
        }
        return all;
    }

    public static Diagnostic diagnostic(Report report, Report.Gap gap) {
        return at(report, gap.at(), gap.hidesCode() ? Severity.WARNING : Severity.REMARK, gap.reason());
    }

    public static String advice(Report.Fault fault) {
        return "insert '" + String.join("' and '", fault.mend()) + "' before it";
    }

    private static Diagnostic at(Report report, Place place, Severity severity, String message) {
        SourceMap map = report.sourceMap();
        String quoted = place.instruction().isEmpty() ? message : message + ": " + place.instruction();
        if (map != null && map.position(place) >= 0) {
            return map.source().diagnostic(severity, map.position(place), map.isWrittenOut(place) ? message : quoted);
        }
        String owner = place.function().isEmpty() ? place.section() : place.function();
        return new Diagnostic(
                severity, report.file() + ":" + owner + ":0x" + Long.toHexString(place.address()), 0, 0, quoted, "");
    }
}
