package dev.wavesmith.api;

import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.TextFormat;
import java.util.List;
import java.util.stream.Stream;

/** What {@link GpuLinter} found, and what it could not analyse. */
public final class LintResult {
    private final List<LintFinding> findings;
    private final List<LintFinding> warnings;
    private final List<Diagnostic> unchecked;
    private final boolean complete;

    LintResult(Report report) {
        findings = select(report, true);
        warnings = select(report, false);
        unchecked = report.gaps().stream()
                .map(gap -> Diagnostic.of(TextFormat.diagnostic(report, gap)))
                .toList();
        complete = report.isComplete();
    }

    private static List<LintFinding> select(Report report, boolean errors) {
        return report.faults().stream()
                .filter(fault -> fault.isError() == errors)
                .map(fault -> new LintFinding(report, fault))
                .toList();
    }

    /** Returns whether all code that can run was checked, and nothing was found. */
    public boolean isClean() {
        return complete && findings.isEmpty();
    }

    /** Returns the broken rules. Each assumes that the others are mended. */
    public List<LintFinding> findings() {
        return findings;
    }

    /** Returns the rules that may be broken, where that turns on an address, a path or a mode that is not known. */
    public List<LintFinding> warnings() {
        return warnings;
    }

    /** Returns the limits of the analysis: a warning where code that runs went unchecked, and a remark for the rest. */
    public List<Diagnostic> unchecked() {
        return unchecked;
    }

    /** Returns the text that the {@code lint} command prints. */
    @Override
    public String toString() {
        return Diagnostic.join(
                Stream.of(findings, warnings, unchecked).flatMap(List::stream).toList());
    }
}
