package dev.wavesmith.api;

import dev.wavesmith.base.Source;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Fixer;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;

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

    /** Assembles a source and checks it. Findings have lines and columns too. */
    public static LintResult check(GpuAssembler assembler, Input assembly) {
        return Calls.onDeepStack(assembly.name(), () -> new LintResult(lint(assembler, assembly)));
    }

    /**
     * Returns a source with the missing instructions written in. Those that would go inside a macro or move a counted
     * address are left out, so check the result again.
     */
    public static Input mend(GpuAssembler assembler, Input assembly) {
        return Calls.onDeepStack(
                assembly.name(), () -> Input.of(assembly.name(), Fixer.mend(lint(assembler, assembly))));
    }

    private static Report lint(GpuAssembler assembler, Input assembly) {
        Source source = assembly.source();
        return new ObjectLinter(CodeInput.assemble(source, assembler.assembler(source))).lintAll();
    }
}
