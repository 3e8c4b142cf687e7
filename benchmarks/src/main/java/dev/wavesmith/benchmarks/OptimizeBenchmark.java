package dev.wavesmith.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Times {@code llc --optimize} in a warm worker beside LLVM's {@code opt -O2} and {@code llc}, on unoptimised IR:
 * {@code PROCESSOR FILE...}. Both sides count CPU time, Wavesmith's with its collector and JIT compiler. LLVM is spared the
 * start-up of both tools, measured on an empty file, and passes bitcode between them.
 */
public final class OptimizeBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/optimize");
    private static final int WARM_UP_ROUNDS = Integer.getInteger("warmUp", 200);
    private static final int ROUNDS = 30;
    private static final int LLVM_ROUNDS = 3;

    private final List<String> target;
    private final List<String> files;

    private OptimizeBenchmark(String processor, List<String> files) {
        this.target = List.of("-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + processor, "-O2");
        this.files = files;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length < 2) {
            System.err.println("Usage: OptimizeBenchmark PROCESSOR FILE.ll...");
            System.exit(2);
        }
        Files.createDirectories(FOLDER);
        OptimizeBenchmark benchmark =
                new OptimizeBenchmark(args[0], List.of(args).subList(1, args.length));
        double ours = benchmark.workerSeconds();
        double theirs = benchmark.llvmSeconds();
        System.out.printf(
                Locale.ROOT,
                "%d files: Wavesmith %.4f s, opt and llc %.4f s of CPU time: %.1fx the speed%n",
                benchmark.files.size(),
                ours,
                theirs,
                theirs / ours);
    }

    private List<String> arguments(String... rest) {
        List<String> arguments = new ArrayList<>(target);
        arguments.addAll(List.of(rest));
        return arguments;
    }

    /** The mean of a round through all the files. */
    private double workerSeconds() throws IOException {
        List<String> requests = files.stream()
                .map(file -> LlcWorker.request(arguments("--optimize", "-filetype=obj", file, "-o", FOLDER + "/out.o")))
                .toList();
        try (LlcWorker worker = new LlcWorker()) {
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                worker.round(requests);
            }
            double start = worker.cpuSeconds();
            for (int round = 0; round < ROUNDS; round++) {
                worker.round(requests);
            }
            return (worker.cpuSeconds() - start) / ROUNDS;
        }
    }

    private double llvmSeconds() throws IOException, InterruptedException {
        String empty = Files.writeString(FOLDER.resolve("empty.ll"), "").toString();
        double[] rounds = new double[LLVM_ROUNDS];
        for (int i = 0; i < rounds.length; i++) {
            rounds[i] = llvmRound(files) - llvmRound(Collections.nCopies(files.size(), empty));
        }
        return Race.median(rounds);
    }

    /** Java cannot ask for the CPU time of a process that has ended, so a shell runs the tools and reports theirs. */
    private double llvmRound(List<String> inputs) throws IOException, InterruptedException {
        String middle = FOLDER + "/optimized.bc";
        StringBuilder script = new StringBuilder("set -e\n");
        for (String input : inputs) {
            script.append(shellLine(Race.llvm("opt", arguments(input, "-o", middle))));
            script.append(shellLine(Race.llvm("llc", arguments("-filetype=obj", middle, "-o", FOLDER + "/out.o"))));
        }
        Path file = Files.writeString(FOLDER.resolve("round.sh"), script.append("LC_ALL=C\ntimes\n"));
        Process shell = Race.builder(List.of("bash", file.toString())).start();
        List<String> lines;
        try (BufferedReader output = shell.inputReader()) {
            lines = output.lines().toList();
        }
        if (shell.waitFor() != 0) {
            throw new IOException("LLVM failed in " + file);
        }
        // The last line has the children's user and system time, as in "0m1.250s 0m0.300s".
        double seconds = 0;
        for (String time : lines.get(lines.size() - 1).split(" ", -1)) {
            int minutesEnd = time.indexOf('m');
            seconds += 60 * Integer.parseInt(time.substring(0, minutesEnd))
                    + Double.parseDouble(time.substring(minutesEnd + 1, time.length() - 1));
        }
        return seconds;
    }

    private static String shellLine(List<String> command) {
        return command.stream().map(word -> word.replace("'", "'\\''")).collect(Collectors.joining("' '", "'", "'\n"));
    }
}
