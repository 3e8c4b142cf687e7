package dev.wavesmith.filecheck;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.filecheck.CheckResult.Verdict;
import dev.wavesmith.filecheck.directive.CheckFileReader;
import dev.wavesmith.filecheck.match.Checker;
import dev.wavesmith.filecheck.match.InputDump;
import dev.wavesmith.filecheck.match.Journal;
import dev.wavesmith.filecheck.pattern.PatternParser;
import dev.wavesmith.filecheck.pattern.Variables;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Message;
import dev.wavesmith.filecheck.text.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Checks text against FileCheck directives. In a test:
 *
 * <pre>{@code
 * FileCheck.check("CHECK: s_load_b64 [[BASE:s.[0-9:]+.]]", assembly).assertPassed();
 * }</pre>
 *
 * <p>The methods are thread-safe and print nothing. On an interrupted thread they throw a
 * {@link java.util.concurrent.CancellationException}.
 */
public final class FileCheck {
    private final Source checks;
    private final CheckOptions options;
    private final List<Message> messages = new ArrayList<>();
    private final Terminal report;

    private FileCheck(Source checks, CheckOptions options) {
        this.checks = checks;
        this.options = options;
        report = new Terminal(options.color());
    }

    public static CheckResult check(String checks, String input) {
        return check(Source.of("<checks>", checks), Source.of("<input>", input), CheckOptions.DEFAULTS);
    }

    public static CheckResult check(Source checks, Source input, CheckOptions options) {
        return checkInPlace(checks, () -> new Source(input.name(), input.bytes().clone()), options);
    }

    /** For a large input: asks for it only once the directives have proved sound, and then overwrites its bytes. */
    public static CheckResult checkInPlace(Source checks, Supplier<Source> input, CheckOptions options) {
        return new FileCheck(checks, options).run(input);
    }

    private CheckResult run(Supplier<Source> inputSupplier) {
        Variables variables = new Variables();
        Buffer checkFile = Buffer.canonical(checks.name(), checks.bytes().clone(), options.strictWhitespace());
        List<CheckFileReader.Step> steps = new CheckFileReader(checkFile, options, messages).read(variables);
        if (steps == null) {
            printMessages();
            boolean strayBracket = messages.get(messages.size() - 1).text().equals(PatternParser.STRAY_BRACKET);
            return result(Verdict.INVALID, strayBracket ? 1 : 2);
        }
        Source source = inputSupplier.get();
        if (source.bytes().length == 0 && !options.allowEmptyInput()) {
            printMessages();
            String complaint = "'" + Buffer.toBytes(source.name()) + "' is empty.";
            report.text("FileCheck error: " + complaint + "\n");
            messages.add(Message.error(complaint));
            return result(Verdict.EMPTY_INPUT, 2);
        }
        Buffer input = Buffer.canonical(source.name(), source.bytes(), options.strictWhitespace());
        Journal journal = new Journal(input, variables, options, messages);
        boolean passed = new Checker(input, variables, options, journal).check(steps);
        printMessages();
        if (options.dump() == CheckOptions.Dump.ALWAYS || (options.dump() == CheckOptions.Dump.ON_FAILURE && !passed)) {
            new InputDump(input, journal.marks(), options, report).print(checks.name());
        }
        return passed ? result(Verdict.PASSED, 0) : result(Verdict.FAILED, 1);
    }

    private void printMessages() {
        for (Message message : messages) {
            message.print(report);
        }
    }

    private CheckResult result(Verdict verdict, int exitStatus) {
        List<Diagnostic> diagnostics = new ArrayList<>();
        for (Message message : messages) {
            diagnostics.add(message.toDiagnostic(checks.name()));
        }
        return new CheckResult(verdict, exitStatus, diagnostics, report.bytes().toArray());
    }
}
