package dev.wavesmith.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Times {@code llc} beside LLVM's on IR files: {@code MODE PROCESSOR FILE...}. The mode {@code cold} times whole
 * processes; {@code large} does so once, and adds their memory; {@code warm} uses a persistent worker, and spares LLVM
 * its start-up time, measured on an empty file.
 */
public final class CompileBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/compile");
    private static final int WARM_UP_SECONDS = Integer.getInteger("warmUp", 15);
    private static final int RUNS = 5;

    private final String processor;

    private CompileBenchmark(String processor) {
        this.processor = processor;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length < 3 || !List.of("cold", "large", "warm").contains(args[0])) {
            System.err.println("Usage: CompileBenchmark cold|large|warm PROCESSOR FILE.ll...");
            System.exit(2);
        }
        Files.createDirectories(FOLDER);
        CompileBenchmark benchmark = new CompileBenchmark(args[1]);
        List<String> files = List.of(args).subList(2, args.length);
        switch (args[0]) {
            case "cold" -> benchmark.cold(files);
            case "large" -> benchmark.large(files);
            default -> benchmark.warm(files);
        }
    }

    private List<String> arguments(String file) {
        return List.of(
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=" + processor,
                "-O2",
                "-filetype=obj",
                file,
                "-o",
                FOLDER + "/out.o");
    }

    private void cold(List<String> files) throws IOException, InterruptedException {
        for (String file : files) {
            String name = String.valueOf(Path.of(file).getFileName());
            Race.run(name, RUNS, Race.wavesmith("llc", arguments(file)), "llc", Race.llvm("llc", arguments(file)));
        }
    }

    private void large(List<String> files) throws IOException, InterruptedException {
        // The launcher's first run may have to make its archive.
        Race.seconds(Race.wavesmith("--version", List.of()));
        for (String file : files) {
            Race.Cost ours = Race.cost(Race.wavesmith("llc", arguments(file)));
            Race.Cost theirs = Race.cost(Race.llvm("llc", arguments(file)));
            System.out.printf(
                    Locale.ROOT,
                    "%s: Wavesmith %.1f s in %.0f MB, llc %.1f s in %.0f MB: %.1fx the speed%n",
                    Path.of(file).getFileName(),
                    ours.seconds(),
                    ours.megabytes(),
                    theirs.seconds(),
                    theirs.megabytes(),
                    theirs.seconds() / ours.seconds());
        }
    }

    private void warm(List<String> files) throws IOException, InterruptedException {
        double ours = workerSeconds(files);
        String empty = Files.writeString(FOLDER.resolve("empty.ll"), "").toString();
        double[] rounds = new double[RUNS];
        for (int i = 0; i < RUNS; i++) {
            for (String file : files) {
                rounds[i] += Race.seconds(Race.llvm("llc", arguments(file)));
                rounds[i] -= Race.seconds(Race.llvm("llc", arguments(empty)));
            }
        }
        double theirs = Race.median(rounds);
        System.out.printf(
                Locale.ROOT,
                "%d files: Wavesmith %.4f s, llc %.4f s: %.1fx the speed%n",
                files.size(),
                ours,
                theirs,
                theirs / ours);
    }

    /** The median time of a round through all the files. */
    private double workerSeconds(List<String> files) throws IOException {
        List<String> requests =
                files.stream().map(this::arguments).map(LlcWorker::request).toList();
        try (LlcWorker worker = new LlcWorker()) {
            double warmedFor = 0;
            while (warmedFor < WARM_UP_SECONDS) {
                warmedFor += worker.round(requests);
            }
            double[] rounds = new double[RUNS];
            for (int i = 0; i < RUNS; i++) {
                rounds[i] = worker.round(requests);
            }
            return Race.median(rounds);
        }
    }
}
