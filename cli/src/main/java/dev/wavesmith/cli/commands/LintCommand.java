package dev.wavesmith.cli.commands;

import dev.wavesmith.analysis.Policy;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.lint.CodeOptions;
import dev.wavesmith.cli.commands.lint.InPlace;
import dev.wavesmith.cli.commands.lint.JsonFormat;
import dev.wavesmith.cli.commands.lint.SarifFormat;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.lint.Baseline;
import dev.wavesmith.lint.CodeInput;
import dev.wavesmith.lint.Fixer;
import dev.wavesmith.lint.ObjectLinter;
import dev.wavesmith.lint.Report;
import dev.wavesmith.lint.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds missing waits and wait states in assembly, code objects and fat binaries. */
public final class LintCommand implements Command {
    private static final int FOUND = 1;
    private static final int FAILED = 2;

    @Override
    public Options options() {
        return CodeOptions.addTo(new Options(
                        "[options] [FILE...]",
                        "Finds what a GPU would silently get wrong in assembly, code objects and fat binaries.\n"
                                + "The exit status is 1 for an error, and 2 if the code could not be checked."))
                .flag("strict", "Make errors of what cannot be decided, and of what only llc avoids")
                .value("only", "RULES", "Check only these rules, with commas between")
                .value("disable", "RULES", "Do not check these rules")
                .flag("list-rules", "Print the rules and stop")
                .value("baseline", "FILE", "Do not report the findings that this file lists")
                .value("write-baseline", "FILE", "List the findings in this file, and report none")
                .value("format", "text|json|sarif", "How to report; json and sarif go to standard output")
                .flag("all", "List every finding, where text shows three of a kind")
                .flag("summary", "Print only how often each rule is broken")
                .flag("fix", "Write the mends of errors into the assembly, and report what is left")
                .value("fix-only", "RULES", "The same, for these rules alone")
                .value("o", "FILE", "Where --fix writes (default: over the input)");
    }

    @Override
    public int failureStatus() {
        return FAILED;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        if (arguments.flag("list-rules")) {
            for (Rule rule : Rule.values()) {
                context.out().print(String.format(Locale.ROOT, "%-22s %s\n", rule.id(), rule.summary()));
            }
            return 0;
        }
        String format = arguments.choice("format", "text", "text", "json", "sarif");
        List<String> files = arguments.operands().isEmpty() ? List.of("-") : arguments.operands();
        boolean fixes = arguments.flag("fix") || arguments.has("fix-only");
        if (arguments.has("o") && (!fixes || files.size() > 1)) {
            throw new CommandException("-o needs --fix and a single input");
        }
        if (arguments.flag("summary") && !format.equals("text")) {
            throw new CommandException("--summary is text, so it cannot have another --format");
        }
        Set<Rule> rules = rules(arguments, "only", EnumSet.allOf(Rule.class));
        rules.removeAll(rules(arguments, "disable", EnumSet.noneOf(Rule.class)));
        Policy policy = new Policy(arguments.flag("strict"), rules);
        Baseline known = arguments.has("baseline")
                ? Baseline.read(context.read(arguments.required("baseline")))
                : new Baseline();
        List<Report> reports = new ArrayList<>();
        for (String file : files) {
            if (fixes) {
                reports.add(fix(file, policy, known, arguments, context));
            } else {
                CodeOptions.read(
                        context.read(file),
                        arguments,
                        context,
                        input -> reports.add(new ObjectLinter(input, policy).lintAll()));
            }
        }
        if (arguments.has("write-baseline")) {
            known = new Baseline();
            reports.forEach(known::add);
            context.write(arguments.required("write-baseline"), known.toBytes());
        }
        reports.forEach(known::subtractFrom);
        print(reports, format, arguments, context);
        if (reports.stream().anyMatch(Report::hasErrors)) {
            return FOUND;
        }
        return reports.stream().allMatch(Report::isComplete) ? 0 : FAILED;
    }

    private static Set<Rule> rules(Arguments arguments, String option, Set<Rule> fallback) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        for (String list : arguments.values(option)) {
            for (String id : list.split(",", -1)) {
                Rule rule = Rule.withId(id);
                if (rule == null) {
                    throw new CommandException("no rule is called '" + id + "'; --list-rules prints them");
                }
                rules.add(rule);
            }
        }
        return arguments.has(option) ? rules : fallback;
    }

    private static void print(List<Report> reports, String format, Arguments arguments, Context context) {
        if (arguments.flag("summary")) {
            for (Report report : reports) {
                report.gaps().stream()
                        .filter(Report.Gap::hidesCode)
                        .forEach(gap -> context.report(TextFormat.diagnostic(report, gap)));
            }
            context.err().print(TextFormat.summary(reports));
            return;
        }
        switch (format) {
            case "json" -> context.out().write(JsonFormat.render(reports));
            case "sarif" -> context.out().write(SarifFormat.render(reports));
            default ->
                reports.forEach(report -> context.report(TextFormat.diagnostics(report, !arguments.flag("all"))));
        }
    }

    private static Report fix(String file, Policy policy, Baseline known, Arguments arguments, Context context) {
        String output = arguments.value("o", file);
        if (output.equals("-") && !arguments.value("format", "text").equals("text")) {
            throw new CommandException("the mended source and the report cannot both go to standard output; give -o");
        }
        byte[] raw = context.readBytes(file);
        Source source = Source.ofText(file.equals("-") ? "<stdin>" : file, raw);
        if (CodeInput.isBinary(source)) {
            throw new CommandException(file + " is not assembly, so --fix cannot mend it");
        }
        Function<Source, CodeInput> assemble = text -> CodeOptions.assemble(text, arguments, context);
        CodeInput input = assemble.apply(source);
        // A mend that is not written must not be counted on by one that is.
        Set<Rule> mended = rules(arguments, "fix-only", EnumSet.allOf(Rule.class));
        mended.retainAll(policy.rules());
        Report found = new ObjectLinter(input, new Policy(policy.strict(), mended)).lintAll();
        known.copy().subtractFrom(found);
        Fixer.Result result = Fixer.mend(
                input, found.faults().stream().filter(Report.Fault::isError).toList(), assemble);
        boolean changed = !Arrays.equals(result.source(), source.bytes());
        byte[] contents = changed ? InPlace.encodeLike(source.name(), raw, result.source()) : raw;
        if (file.equals("-") || output.equals("-") || !InPlace.isSameFile(context.path(file), context.path(output))) {
            context.write(output, contents);
        } else if (changed) {
            InPlace.rewrite(file, context.pathToChange(file), raw, contents);
        }
        Source after = new Source(output.equals("-") ? source.name() : output, result.source());
        Report left = new ObjectLinter(changed ? assemble.apply(after) : input, policy).lintAll();
        result.refusals().stream()
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()))
                .forEach((reason, count) -> context.report(new Diagnostic(
                        Diagnostic.Severity.NOTE, source.name(), 0, 0, count + " not mended: " + reason, "")));
        return left;
    }
}
