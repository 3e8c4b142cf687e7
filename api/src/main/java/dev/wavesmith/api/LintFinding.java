package dev.wavesmith.api;

import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.TextFormat;
import java.util.List;

/** An instruction that breaks one of the hardware's rules. */
public final class LintFinding {
    private final Report.Fault fault;
    private final List<Diagnostic> diagnostics;

    LintFinding(Report report, Report.Fault fault) {
        this.fault = fault;
        diagnostics = Diagnostic.ofAll(TextFormat.diagnostics(report, fault));
    }

    /** Returns the rule's name, such as {@code read-before-load}. The manual's page on {@code lint} lists them. */
    public String rule() {
        return fault.rule().id();
    }

    /** Returns the function that holds the instruction; empty if no symbol names it. */
    public String function() {
        return fault.at().function();
    }

    /** Returns the instruction's address in a linked code object, or else its offset in its section. */
    public long address() {
        return fault.at().address();
    }

    /** Returns the instruction's text. */
    public String instruction() {
        return fault.at().instruction();
    }

    /** Returns the instructions to put in front of it; empty if no insertion helps. */
    public List<String> mend() {
        return List.copyOf(fault.mend());
    }

    /** Returns an error at the instruction, then notes on the earlier one that it conflicts with and on the mend. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /** Returns the text of the diagnostics. */
    @Override
    public String toString() {
        return Diagnostic.join(diagnostics);
    }
}
