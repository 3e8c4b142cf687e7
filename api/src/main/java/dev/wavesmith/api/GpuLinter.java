package dev.wavesmith.api;

import dev.wavesmith.analysis.Policy;
import dev.wavesmith.base.Source;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Fixer;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;
import java.util.List;
import java.util.function.Function;

/**
 * Finds what a GPU would silently get wrong, without running the code: missing waits, missing wait states and the like.
 * Each method throws {@link WavesmithException} if the code is malformed or its processor's rules are not known.
 */
public final class GpuLinter {
    private GpuLinter() {}

    /** Checks machine code. Findings name a function and an address. */
    public static LintResult check(GpuCode code) {
        return Calls.onDeepStack(code.name(), () -> new LintResult(new ObjectLinter(code.forAnalysis()).lintAll()));
    }

    /** The same, but what cannot be decided is a finding too, and so is what only llc avoids. */
    public static LintResult checkStrictly(GpuCode code) {
        return Calls.onDeepStack(
                code.name(), () -> new LintResult(new ObjectLinter(code.forAnalysis(), Policy.STRICT).lintAll()));
    }

    /** Assembles a source and checks it. Findings have lines and columns too. */
    public static LintResult check(GpuAssembler assembler, Input assembly) {
        return Calls.onDeepStack(assembly.name(), () -> new LintResult(lint(assembler, assembly)));
    }

    /**
     * Returns a source with the missing instructions written in. Those that would go inside a macro or move a counted
     * address are left out, so check the result again.
     */
    public static Input mend(GpuAssembler assembler, Input assembly) {
        return Calls.onDeepStack(assembly.name(), () -> {
            Function<Source, CodeInput> assemble = source -> CodeInput.assemble(source, assembler.assembler(source));
            CodeInput input = assemble.apply(assembly.source());
            List<Report.Fault> errors = new ObjectLinter(input)
                    .lintAll().faults().stream().filter(Report.Fault::isError).toList();
            return Input.of(assembly.name(), Fixer.mend(input, errors, assemble).source());
        });
    }

    private static Report lint(GpuAssembler assembler, Input assembly) {
        Source source = assembly.source();
        return new ObjectLinter(CodeInput.assemble(source, assembler.assembler(source))).lintAll();
    }
}
