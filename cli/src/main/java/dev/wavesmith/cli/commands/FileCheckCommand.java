package dev.wavesmith.cli.commands;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Words;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.CheckResult;
import dev.wavesmith.filecheck.FileCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** {@code filecheck}: LLVM's FileCheck, down to the wording of its complaints, on which scripts rely. */
public final class FileCheckCommand implements Command {
    private static final int BAD_CALL = 2;

    // When one of these options is repeated, the value that comes first here wins.
    private static final List<String> DUMP_CHOICES = List.of("help", "always", "fail", "never");
    private static final List<String> FILTER_CHOICES = List.of("all", "annotation-full", "annotation", "error");

    private static final String DUMP_HELP = """
            The following description was requested by -dump-input=help to
            explain the annotated input that filecheck prints.

            Options (they may also be set in FILECHECK_OPTS):

              -dump-input=always|fail|never   when to print it
              -dump-input-filter=KIND         which lines: all, annotation-full, annotation or error
              -dump-input-context=N           how many lines to show around those
              -v, -vv                         also annotate what went right
              -color                          use colours, even when not on a terminal

            Notation:

              - L:     line L of the input; a space at its end stands for the line break
              - T:L    the result for the directive of kind T on line L of the check file;
                       T:impI is the result for the I-th -implicit-check-not
              - T:L'N  the N-th of several results for that directive
              - ^~~    a match that was wanted (with -v)
              - !~~    a match that was not: on the wrong line, excluded by CHECK-NOT, or
                       (with -vv) passed over because it overlaps another CHECK-DAG
              - X~~    a range that was searched without a match: an error, except for
                       CHECK-NOT (with -vv)
              - ?      the closest thing to a match
              - ...    lines left out by the filter
              - colors green: success, red: error, magenta: close, cyan: passed over or unmatched
            """;

    /** A complaint that is printed as it stands, and its exit status. */
    private static final class Refusal extends RuntimeException {
        final int status;

        Refusal(int status, String text) {
            super(text, null, false, false);
            this.status = status;
        }

        static Refusal ofOption(String option, String reason) {
            return new Refusal(1, "FileCheck: for the " + option + " option: " + reason);
        }
    }

    @Override
    public Options options() {
        return new Options(
                        "[options] CHECK-FILE",
                        "Checks standard input against the directives in CHECK-FILE, as LLVM's FileCheck does.\n"
                                + "Options are also read from FILECHECK_OPTS. Exit status: 0 passed, 1 failed, 2 bad call.")
                .value("input-file", "FILE", "Check this file instead of standard input")
                .value("check-prefix", "PREFIX", "A word that opens directives (default CHECK)")
                .value("check-prefixes", "A,B", "Several such words")
                .value("comment-prefixes", "A,B", "The words that open comments (default COM,RUN)")
                .joined("D", "NAME=VALUE", "Define a variable; -D#NAME=EXPRESSION defines a number")
                .value("implicit-check-not", "PATTERN", "Forbid a pattern everywhere between matches")
                .flag("strict-whitespace", "Tell spaces from tabs, and one from many")
                .flag("match-full-lines", "Require each match to cover its line")
                .flag("ignore-case", "Match letters in either case")
                .flag("enable-var-scope", "At each label, forget the variables that do not start with $")
                .flag("allow-empty", "Accept an empty input")
                .flag("allow-unused-prefixes", "Accept a prefix that no directive has")
                .flag("allow-deprecated-dag-overlap", "Let the matches of a -DAG group overlap")
                .value("dump-input", "WHEN", "Print the annotated input: always, fail (default), never, or help")
                .value("dump-input-filter", "KIND", "Its lines: all, annotation-full, annotation or error")
                .value("dump-input-context", "N", "The lines shown around those (default 5)")
                .flag("v", "Report each match")
                .flag("vv", "Also report each absence and each discarded match")
                .flag("color", "Use colours (default: on a terminal)")
                .flag("disable-symbolication", "")
                .value("crash-diagnostics-dir", "FOLDER", "");
    }

    @Override
    public int failureStatus() {
        return BAD_CALL;
    }

    @Override
    public int usageStatus() {
        return 1;
    }

    @Override
    public List<String> implicitArguments(Context context) {
        String options = context.environment("FILECHECK_OPTS");
        return options == null ? List.of() : Words.split(options);
    }

    @Override
    public int run(Arguments arguments, Context context) {
        try {
            return check(arguments, context);
        } catch (Refusal refusal) {
            context.err().println(String.valueOf(refusal.getMessage()));
            return refusal.status;
        }
    }

    private static int check(Arguments arguments, Context context) {
        String dump = strongest(arguments, "dump-input", DUMP_CHOICES, "fail");
        CheckOptions options = checkOptions(arguments, dump, context);
        if (arguments.operands().size() > 1) {
            throw new Refusal(1, "FileCheck: Too many positional arguments specified!");
        }
        if (dump.equals("help")) {
            context.out().print(DUMP_HELP);
            return 0;
        }
        if (arguments.operands().isEmpty()) {
            throw new Refusal(BAD_CALL, "<check-file> not specified");
        }
        requireWellFormed(options.definitions());
        // A class rather than a lambda, whose bootstrap would lengthen a cold start.
        Supplier<Source> input = new Supplier<>() {
            @Override
            public Source get() {
                return read(context, "input", arguments.value("input-file", "-"));
            }
        };
        CheckResult result = FileCheck.checkInPlace(read(context, "check", arguments.input()), input, options);
        context.err().write(result.reportBytes());
        if (result.verdict() == CheckResult.Verdict.EMPTY_INPUT) {
            context.err()
                    .println("FileCheck command line:  wavesmith filecheck " + String.join(" ", arguments.words()));
        }
        return result.exitStatus();
    }

    private static CheckOptions checkOptions(Arguments arguments, String dump, Context context) {
        if (arguments.values("D").contains("")) {
            throw Refusal.ofOption("-D", "requires a value!");
        }
        List<String> prefixes = new ArrayList<>(arguments.values("check-prefix"));
        prefixes.addAll(commaSeparated(arguments.values("check-prefixes")));
        String filter =
                strongest(arguments, "dump-input-filter", FILTER_CHOICES, dump.equals("always") ? "all" : "error");
        return CheckOptions.builder()
                .checkPrefixes(prefixes)
                .commentPrefixes(commaSeparated(arguments.values("comment-prefixes")))
                .definitions(arguments.values("D"))
                .implicitCheckNots(arguments.values("implicit-check-not"))
                .strictWhitespace(arguments.flag("strict-whitespace"))
                .matchFullLines(arguments.flag("match-full-lines"))
                .ignoreCase(arguments.flag("ignore-case"))
                .scopedVariables(arguments.flag("enable-var-scope"))
                .allowEmptyInput(arguments.flag("allow-empty"))
                .allowUnusedPrefixes(arguments.flag("allow-unused-prefixes"))
                .allowDagOverlap(arguments.flag("allow-deprecated-dag-overlap"))
                .verbosity(arguments.flag("vv") ? 2 : arguments.flag("v") ? 1 : 0)
                .dump(
                        switch (dump) {
                            case "always" -> CheckOptions.Dump.ALWAYS;
                            case "never" -> CheckOptions.Dump.NEVER;
                            default -> CheckOptions.Dump.ON_FAILURE;
                        })
                .dumpFilter(CheckOptions.DumpFilter.values()[FILTER_CHOICES.indexOf(filter)])
                .dumpContext(largestContext(arguments.values("dump-input-context")))
                .color(arguments.flag("color", "1".equals(context.environment("WAVESMITH_COLOR"))))
                .build();
    }

    private static List<String> commaSeparated(List<String> values) {
        return values.isEmpty() ? values : List.of(String.join(",", values).split(",", -1));
    }

    private static String strongest(Arguments arguments, String option, List<String> choices, String fallback) {
        int strongest = choices.size();
        for (String value : arguments.values(option)) {
            if (!choices.contains(value)) {
                throw Refusal.ofOption("--" + option, "Cannot find option named '" + value + "'!");
            }
            strongest = Math.min(strongest, choices.indexOf(value));
        }
        return strongest < choices.size() ? choices.get(strongest) : fallback;
    }

    private static int largestContext(List<String> values) {
        long largest = values.isEmpty() ? CheckOptions.DEFAULTS.dumpContext() : 0;
        for (String value : values) {
            try {
                largest = Math.max(largest, Integer.toUnsignedLong(Integer.parseUnsignedInt(value)));
            } catch (NumberFormatException e) {
                throw Refusal.ofOption("--dump-input-context", "'" + value + "' value invalid for uint argument!");
            }
        }
        return (int) Math.min(largest, Integer.MAX_VALUE);
    }

    private static void requireWellFormed(List<String> definitions) {
        List<String> complaints = new ArrayList<>();
        for (String definition : definitions) {
            if (definition.indexOf('=') <= 0) {
                String missing = definition.startsWith("=") ? "variable name" : "equal sign";
                complaints.add("Missing " + missing + " in command-line definition '-D" + definition + "'");
            }
        }
        if (!complaints.isEmpty()) {
            throw new Refusal(BAD_CALL, String.join("\n", complaints));
        }
    }

    private static Source read(Context context, String role, String path) {
        try {
            return context.read(path);
        } catch (InputException e) {
            String message = e.diagnostics().get(0).message();
            String reason = message.substring(message.indexOf(": ") + 2);
            throw new Refusal(BAD_CALL, "Could not open " + role + " file '" + path + "': " + reason);
        }
    }
}
