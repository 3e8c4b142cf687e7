package dev.wavesmith.filecheck;

import dev.wavesmith.base.Diagnostic;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The outcome of one check. */
public final class CheckResult {
    /** How a check ended. */
    public enum Verdict {
        PASSED,
        /** The input does not satisfy the directives. */
        FAILED,
        /** The options or the check file are malformed, so no input was read. */
        INVALID,
        /** The input is empty, and the options do not allow that. */
        EMPTY_INPUT
    }

    private final Verdict verdict;
    private final int exitStatus;
    private final List<Diagnostic> diagnostics;
    private final byte[] report;

    CheckResult(Verdict verdict, int exitStatus, List<Diagnostic> diagnostics, byte[] report) {
        this.verdict = verdict;
        this.exitStatus = exitStatus;
        this.diagnostics = List.copyOf(diagnostics);
        this.report = report;
    }

    public Verdict verdict() {
        return verdict;
    }

    public boolean passed() {
        return verdict == Verdict.PASSED;
    }

    /** The status with which FileCheck would exit. */
    public int exitStatus() {
        return exitStatus;
    }

    /** Errors, warnings and remarks, each followed by its notes. Columns count a run of blanks as one, as matching does. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /** What FileCheck would print, read as UTF-8: the diagnostics, then the annotated input. */
    public String report() {
        return new String(report, StandardCharsets.UTF_8);
    }

    /** The report, with the input's bytes as they were. */
    public byte[] reportBytes() {
        return report.clone();
    }

    /** For tests: throws an {@link AssertionError} that holds the report, unless the check passed. */
    public void assertPassed() {
        if (!passed()) {
            throw new AssertionError(report());
        }
    }
}
