package dev.wavesmith.fuzz;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.CheckResult;
import dev.wavesmith.filecheck.FileCheck;
import java.util.Arrays;

/** A byte of options, a check file and, after a form feed, the text to check; without one the file checks itself. */
final class CheckTarget {
    static final char SEPARATOR = '\f';

    private CheckTarget() {}

    static void checks(byte[] input) {
        if (input.length == 0) {
            return;
        }
        int end = 1;
        while (end < input.length && input[end] != SEPARATOR) {
            end++;
        }
        CheckResult result = FileCheck.check(
                Source.ofText("checks.txt", Arrays.copyOfRange(input, 1, end)),
                Source.ofText("input.txt", Arrays.copyOfRange(input, end < input.length ? end + 1 : 1, input.length)),
                options(input[0]));
        result.diagnostics().forEach(Diagnostic::render);
        if (result.verdict() == CheckResult.Verdict.INVALID) {
            throw new InputException(result.diagnostics());
        }
    }

    private static CheckOptions options(int bits) {
        return CheckOptions.builder()
                .strictWhitespace((bits & 1) != 0)
                .matchFullLines((bits & 2) != 0)
                .ignoreCase((bits & 4) != 0)
                .scopedVariables((bits & 8) != 0)
                .allowDagOverlap((bits & 16) != 0)
                .color((bits & 32) != 0)
                .verbosity((bits & 64) != 0 ? 2 : 0)
                .dump((bits & 128) != 0 ? CheckOptions.Dump.ALWAYS : CheckOptions.Dump.ON_FAILURE)
                .build();
    }
}
