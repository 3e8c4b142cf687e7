package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The command line. See docs/differential-testing.md. */
public final class Differential {
    private static final String USAGE = """
            usage: Differential [options] [FILE.ll...]
              --random N      also test N random files, numbered from the seed
              --targets A,B   processors, as gfx942 or gfx1100:+wavefrontsize64; each file gets one (gfx1100)
              --only REGEX    only functions whose names contain a match
              --seed N        for the inputs (1)
              --trials N      for each function (9)
              --keep FOLDER   keep llc's builds there, and use them again
              --dump FOLDER   write the IR that our compiler gets there
              --promises      test only functions with flags such as nsw, and let our compiler use those
              --all           print every function's verdict
            """;
    private static final Map<String, String> DEFAULTS = Map.of(
            "--targets",
            "gfx1100",
            "--only",
            "",
            "--random",
            "0",
            "--seed",
            "1",
            "--trials",
            "9",
            "--keep",
            "",
            "--dump",
            "");

    private final Map<String, String> options = new HashMap<>(DEFAULTS);
    private final List<Path> files = new ArrayList<>();
    private boolean printsAll;
    private boolean keepsPromises;

    private Differential() {}

    public static void main(String[] arguments) throws IOException {
        System.exit(run(List.of(arguments), System.out));
    }

    /** Returns 0 if nothing is wrong, 1 for a difference or an internal error, and 2 for bad usage. */
    static int run(List<String> arguments, PrintStream out) throws IOException {
        Differential tool = new Differential();
        if (!tool.parse(arguments)) {
            out.print(USAGE);
            return 2;
        }
        if (!Files.isExecutable(Llc.executable())) {
            out.println("error: " + Llc.executable() + " is missing; set LLVM_BIN to the folder of LLVM 22's tools");
            return 2;
        }
        for (Path file : tool.files) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                out.println("error: cannot read " + file);
                return 2;
            }
        }
        return tool.compareAll(out);
    }

    private boolean parse(List<String> arguments) {
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (argument.equals("--all")) {
                printsAll = true;
            } else if (argument.equals("--promises")) {
                keepsPromises = true;
            } else if (options.containsKey(argument) && rest.hasNext()) {
                options.put(argument, rest.next());
            } else if (argument.startsWith("-")) {
                return false;
            } else {
                files.add(Path.of(argument));
            }
        }
        boolean hasWork = !files.isEmpty() || !option("--random").equals("0");
        return hasWork
                && option("--random").matches("\\d{1,9}")
                && option("--seed").matches("\\d{1,18}")
                && option("--trials").matches("\\d{1,9}");
    }

    private String option(String name) {
        return Objects.requireNonNull(options.get(name));
    }

    private int compareAll(PrintStream out) throws IOException {
        boolean keeps = !option("--keep").isEmpty();
        Path folder = keeps ? Path.of(option("--keep")) : Files.createTempDirectory("differential");
        Report report = new Report(out, printsAll);
        long seed = Long.parseLong(option("--seed"));
        try {
            for (Path file : files) {
                compare(
                        new Source(String.valueOf(file.getFileName()), Files.readAllBytes(file)),
                        seed,
                        new Llc(folder),
                        report);
            }
            for (long number = seed; number < seed + Integer.parseInt(option("--random")); number++) {
                compare(
                        Source.of("random" + number + ".ll", RandomFunction.file(number)),
                        number,
                        new Llc(folder),
                        report);
            }
        } finally {
            if (!keeps) {
                delete(folder);
            }
        }
        report.summarise();
        return report.hasFaults() ? 1 : 0;
    }

    private void compare(Source file, long seed, Llc llc, Report report) throws IOException {
        // By name, so that a file keeps its target whatever else is run.
        List<String> targets = List.of(option("--targets").split(","));
        Processor processor =
                Processor.parse(targets.get(Math.floorMod(file.name().hashCode(), targets.size())));
        report.begin(file.name(), processor);
        Predicate<String> isWanted = Pattern.compile(option("--only")).asPredicate();
        try {
            Builds builds = new Builds(file, processor, keepsPromises, llc, report);
            if (!option("--dump").isEmpty()) {
                String text = builds.ourText(
                        builds.subjects().stream().filter(isWanted).toList());
                Files.writeString(
                        Files.createDirectories(Path.of(option("--dump"))).resolve(file.name()), text);
            }
            FileComparison.run(builds, isWanted, seed, Integer.parseInt(option("--trials")), report);
        } catch (InputException unusable) {
            report.skipFile(unusable.diagnostics().get(0).message());
        }
    }

    private static void delete(Path folder) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                Files.delete(entry);
            }
        }
        Files.delete(folder);
    }
}
