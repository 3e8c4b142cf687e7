package dev.wavesmith.differential;

import dev.wavesmith.differential.Batch.Failure;
import dev.wavesmith.differential.Batch.Subject;
import dev.wavesmith.differential.generate.Generator;
import dev.wavesmith.differential.generate.Generator.Theme;
import dev.wavesmith.differential.model.Contents;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Reducer;
import dev.wavesmith.differential.model.Undefined;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The command that tests generated kernels against the host. See docs/differential-testing.md. */
public final class Generated {
    private static final String USAGE = """
            usage: Generated [options]
              --functions N   how many kernels (480)
              --seed N        the number of the first; a kernel's number decides its text, target and optimisation (0)
              --targets A,B   processors, as gfx942 or gfx1100:+wavefrontsize64; by default one of each generation
              --themes A,B    only arithmetic, control_flow, memory, waves, calls, pressure or matrices
              --dump FOLDER   write each kernel that fails there, with its input and the right result
              --reduce        shrink it first
              --llc FOLDER    build with llc in place of our compiler, and keep its builds there; this tests the generator
            """;
    /** Kernels with the same quotient by this share a module. */
    private static final int MODULE_SIZE = 10;

    private final CommandLine options;
    private final List<Theme> themes;
    private final Report report;

    private Generated(CommandLine options, List<Theme> themes, PrintStream out) {
        this.options = options;
        this.themes = themes;
        report = new Report(out, false, KnownDifferences.NONE);
    }

    public static void main(String[] arguments) throws IOException {
        System.exit(run(List.of(arguments), System.out));
    }

    /** Returns 0 if every kernel was built and gave the right result, 1 if not, and 2 for bad usage. */
    static int run(List<String> arguments, PrintStream out) throws IOException {
        CommandLine options = new CommandLine(USAGE, arguments);
        List<Theme> themes = Arrays.stream(Theme.values())
                .filter(theme -> options.list("--themes").contains(theme.name().toLowerCase(Locale.ROOT)))
                .toList();
        if (!options.isValid()
                || !options.operands.isEmpty()
                || themes.size() != options.list("--themes").size()) {
            out.print(USAGE);
            return 2;
        }
        return new Generated(options, themes, out).testAll() ? 0 : 1;
    }

    private boolean testAll() throws IOException {
        List<Processor> processors = Processor.parseOrAll(options.list("--targets"));
        Llc llc = options.has("--llc") ? new Llc(Path.of(options.text("--llc"))) : null;
        long end = options.number("--seed") + options.number("--functions");
        boolean passes = true;
        for (long seed = options.number("--seed"); seed < end; ) {
            long module = seed / MODULE_SIZE;
            Batch batch = new Batch(processors.get((int) (module / 2 % processors.size())), module % 2 == 1, llc);
            report.begin(batch.toString());
            List<Subject> subjects = new ArrayList<>();
            for (; seed < end && seed / MODULE_SIZE == module; seed++) {
                subjects.add(subject(seed, batch.processor()));
            }
            List<Failure> failures = batch.run(subjects);
            report.count(Verdict.SAME, subjects.size() - failures.size());
            for (Failure failure : failures) {
                handle(batch, failure);
            }
            passes &= failures.isEmpty();
        }
        report.summarise();
        return passes;
    }

    /** The few kernels that have no one right result are drawn again. */
    private Subject subject(long seed, Processor processor) {
        for (int attempt = 0; ; attempt++) {
            Kernel kernel = Generator.generate(seed, attempt, processor.target(), themes);
            try {
                return new Subject(kernel, kernel.evaluate());
            } catch (Undefined meaningless) {
                report.count(Verdict.UNDEFINED, 1);
            }
        }
    }

    private void handle(Batch batch, Failure failure) throws IOException {
        Kernel kernel = failure.subject().kernel();
        report.print(failure.verdict(), kernel.name(), failure.detail());
        report.count(failure.verdict(), 1);
        if (!options.has("--dump")) {
            return;
        }
        Failure shown = failure;
        if (options.has("--reduce")) {
            Reducer.reduce(
                    kernel,
                    evaluation -> batch.run(List.of(new Subject(kernel, evaluation))).stream()
                            .anyMatch(other -> other.kind().equals(failure.kind())));
            Subject reduced = new Subject(kernel, kernel.evaluate());
            shown = batch.run(List.of(reduced)).stream()
                    .findFirst()
                    .orElse(new Failure(
                            reduced, failure.verdict(), "", "it fails only beside the others of its module"));
        }
        dump(batch, shown, Files.createDirectories(Path.of(options.text("--dump"))));
    }

    private static void dump(Batch batch, Failure failure, Path folder) throws IOException {
        Kernel kernel = failure.subject().kernel();
        Kernel.Evaluation evaluation = failure.subject().evaluation();
        String name = kernel.name();
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        evaluation.expected().stream().map(Contents::bytes).forEach(expected::writeBytes);
        Files.write(folder.resolve(name + ".memory"), evaluation.memory());
        Files.write(folder.resolve(name + ".table"), evaluation.table());
        Files.write(folder.resolve(name + ".expected"), expected.toByteArray());
        String attributes = batch.processor().attributes();
        String command = "wavesmith run " + name + ".ll -mcpu="
                + batch.processor().name()
                + (attributes.isEmpty() ? "" : " -mattr=" + attributes) + (batch.optimizes() ? " --optimize" : "")
                + " --check --global-size " + kernel.items() + " --local-size " + kernel.items()
                + " --arg inout=u32:" + name + ".memory --arg in=u32:" + name + ".table --arg u32=" + kernel.number(0)
                + " --arg i64=" + kernel.number(1) + " --expect 0=u32:" + name + ".expected";
        Files.writeString(
                folder.resolve(name + ".ll"),
                "; " + failure.detail().replace('\n', ' ') + "\n; " + command + "\n"
                        + Batch.module(List.of(failure.subject())));
    }
}
