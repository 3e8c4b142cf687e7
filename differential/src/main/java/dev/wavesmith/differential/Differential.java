package dev.wavesmith.differential;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The command that holds our builds of files against llc's. See docs/differential-testing.md. */
public final class Differential {
    private static final String USAGE = """
            usage: Differential [options] FILE.ll...
              --targets A,B   processors, as gfx942 or gfx1100:+wavefrontsize64; each file gets one, by default of any generation
              --only REGEX    only functions whose names contain a match
              --seed N        for the inputs (1)
              --trials N      for each function (9)
              --keep FOLDER   keep llc's builds there, and use them again
              --dump FOLDER   write the IR that our compiler gets there
              --promises      test only functions with flags such as nsw, and let our compiler use those
              --known FILE    the differences that are not ours
              --at-least N    fail unless so many functions are compared and agree (0)
              --all           print every function's verdict
            """;

    private final CommandLine options;
    private final List<Path> files;

    private Differential(CommandLine options) {
        this.options = options;
        files = options.operands.stream().map(Path::of).toList();
    }

    public static void main(String[] arguments) throws IOException {
        System.exit(run(List.of(arguments), System.out));
    }

    /** Returns 0 if nothing is wrong, 1 for a difference or an internal error, and 2 for bad usage. */
    static int run(List<String> arguments, PrintStream out) throws IOException {
        Differential tool = new Differential(new CommandLine(USAGE, arguments));
        if (!tool.options.isValid() || tool.files.isEmpty()) {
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
        KnownDifferences known = KnownDifferences.NONE;
        try {
            if (tool.options.has("--known")) {
                String name = tool.options.text("--known");
                known = new KnownDifferences(new Source(name, Files.readAllBytes(Path.of(name))));
            }
        } catch (IOException | InputException unusable) {
            out.println("error: cannot use the known differences: " + unusable.getMessage());
            return 2;
        }
        return tool.compareAll(known, out);
    }

    private int compareAll(KnownDifferences known, PrintStream out) throws IOException {
        boolean keeps = options.has("--keep");
        Path folder = keeps ? Path.of(options.text("--keep")) : Files.createTempDirectory("differential");
        Report report = new Report(out, options.has("--all"), known);
        long seed = options.number("--seed");
        try {
            for (Path file : files) {
                compare(
                        new Source(String.valueOf(file.getFileName()), Files.readAllBytes(file)),
                        seed,
                        new Llc(folder),
                        report);
            }
        } finally {
            if (!keeps) {
                delete(folder);
            }
        }
        report.summarise();
        boolean isTooFew = report.agreements() < options.number("--at-least");
        if (isTooFew) {
            out.println("error: only " + report.agreements() + " functions were compared and agreed");
        }
        return report.hasFaults() || isTooFew ? 1 : 0;
    }

    private void compare(Source file, long seed, Llc llc, Report report) throws IOException {
        // By name, so that a file keeps its target whatever else is run.
        List<Processor> targets = Processor.parse(options.list("--targets"));
        Processor processor = targets.get(Math.floorMod(file.name().hashCode(), targets.size()));
        report.begin(file.name() + " " + processor);
        Predicate<String> isWanted = Pattern.compile(options.text("--only")).asPredicate();
        try {
            Builds builds = new Builds(file, processor, options.has("--promises"), llc, report);
            if (options.has("--dump")) {
                String text = builds.ourText(
                        builds.subjects().stream().filter(isWanted).toList());
                Files.writeString(
                        Files.createDirectories(Path.of(options.text("--dump"))).resolve(file.name()), text);
            }
            FileComparison.run(builds, isWanted, seed, (int) options.number("--trials"), report);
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
