package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.lint.CodeOptions;
import dev.wavesmith.cli.commands.lint.JsonFormat;
import dev.wavesmith.cli.commands.lint.SarifFormat;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Fixer;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.TextFormat;
import java.util.ArrayList;
import java.util.List;

/** Finds missing waits and wait states in assembly, code objects and fat binaries. */
public final class LintCommand implements Command {
    private static final int FOUND = 1;
    private static final int FAILED = 2;

    @Override
    public Options options() {
        return CodeOptions.addTo(new Options(
                        "[options] [FILE...]",
                        "Finds what a GPU would silently get wrong in assembly, code objects and fat binaries.\n"
                                + "The exit status is 1 for a finding, and 2 if the code could not be checked."))
                .value("format", "text|json|sarif", "How to report; json and sarif go to standard output")
                .flag("fix", "Write the mends into the assembly, and report what is left")
                .value("o", "FILE", "Where --fix writes (default: over the input)");
    }

    @Override
    public int failureStatus() {
        return FAILED;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        String format = arguments.choice("format", "text", "text", "json", "sarif");
        List<String> files = arguments.operands().isEmpty() ? List.of("-") : arguments.operands();
        if (arguments.has("o") && (!arguments.flag("fix") || files.size() > 1)) {
            throw new CommandException("-o needs --fix and a single input");
        }
        List<Report> reports = new ArrayList<>();
        for (String file : files) {
            if (arguments.flag("fix")) {
                reports.add(fix(file, arguments, context));
            } else {
                CodeOptions.read(
                        context.read(file),
                        arguments,
                        context,
                        input -> reports.add(new ObjectLinter(input).lintAll()));
            }
        }
        switch (format) {
            case "json" -> context.out().write(JsonFormat.render(reports));
            case "sarif" -> context.out().write(SarifFormat.render(reports));
            default -> reports.forEach(report -> context.report(TextFormat.diagnostics(report)));
        }
        if (reports.stream().anyMatch(report -> !report.faults().isEmpty())) {
            return FOUND;
        }
        return reports.stream().allMatch(Report::isComplete) ? 0 : FAILED;
    }

    private static Report fix(String file, Arguments arguments, Context context) {
        String output = arguments.value("o", file);
        if (output.equals("-") && !arguments.value("format", "text").equals("text")) {
            throw new CommandException("the mended source and the report cannot both go to standard output; give -o");
        }
        Source source = context.read(file);
        if (CodeInput.isBinary(source)) {
            throw new CommandException(file + " is not assembly, so --fix cannot mend it");
        }
        Report report = lintAssembly(source, arguments, context);
        byte[] mended = Fixer.mend(report);
        boolean changed = mended.length != source.bytes().length;
        if (changed) {
            report = lintAssembly(new Source(output.equals("-") ? source.name() : output, mended), arguments, context);
        }
        if (changed || output.equals("-") || !output.equals(file)) {
            context.write(output, mended);
        }
        return report;
    }

    private static Report lintAssembly(Source source, Arguments arguments, Context context) {
        return new ObjectLinter(CodeOptions.assemble(source, arguments, context)).lintAll();
    }
}
