package dev.wavesmith.benchmarks;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compares our code with llc's on the emulator: {@code FOLDER [PROCESSOR[:w64]...]}. Each OpenCL file in the folder has
 * a kernel of its own name and a line such as {@code // launch: global=64 local=64 args=i32:3 in:f32[64] out:f32[64]}.
 * Buffers hold random values. A {@code prelude.h} beside the files is included first.
 */
public final class QualityBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/quality");
    private static final List<String> PROCESSORS = List.of(
            "gfx600",
            "gfx700",
            "gfx803",
            "gfx900",
            "gfx90a",
            "gfx942",
            "gfx950",
            "gfx1010",
            "gfx1030",
            "gfx1100",
            "gfx1100:w64",
            "gfx1200");
    private static final List<String> MEASURES = List.of("instructions executed", "estimated cycles", "VGPRs");
    private static final Pattern ARGUMENT = Pattern.compile("(\\w+):([^\\s\\[]+)(?:\\[(\\d+)])?");

    private final String processor;
    private final boolean isWave64;

    private QualityBenchmark(String target) {
        isWave64 = target.endsWith(":w64");
        processor = target.replace(":w64", "");
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length == 0) {
            System.err.println("Usage: QualityBenchmark FOLDER [PROCESSOR[:w64]...]");
            System.exit(2);
        }
        Files.createDirectories(FOLDER);
        List<Path> sources;
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            sources = files.filter(file -> file.toString().endsWith(".cl"))
                    .sorted()
                    .toList();
        }
        List<double[]> all = new ArrayList<>();
        for (String target : args.length == 1 ? PROCESSORS : List.of(args).subList(1, args.length)) {
            List<double[]> ratios = new ArrayList<>();
            for (Path source : sources) {
                ratios.add(new QualityBenchmark(target).compare(source));
            }
            print(target, ratios);
            all.addAll(ratios);
        }
        print("all", all);
    }

    private static void print(String label, List<double[]> ratios) {
        List<String> figures = new ArrayList<>();
        for (int i = 0; i < MEASURES.size(); i++) {
            double logarithms = 0;
            double worst = 0;
            for (double[] kernel : ratios) {
                logarithms += Math.log(kernel[i]);
                worst = Math.max(worst, kernel[i]);
            }
            double mean = Math.exp(logarithms / ratios.size());
            figures.add(String.format(Locale.ROOT, "%s %.3f (worst %.2f)", MEASURES.get(i), mean, worst));
        }
        System.out.printf("%-12s %s%n", label, String.join(", ", figures));
    }

    /** Ours over llc's, for each of the measures. */
    private double[] compare(Path source) throws IOException, InterruptedException {
        String ir = FOLDER + "/kernel.ll";
        List<String> clang = new ArrayList<>(List.of(
                "-cl-std=CL1.2",
                "--target=amdgcn-amd-amdhsa",
                "-mcpu=" + processor,
                "-nogpulib",
                "-w",
                "-O2",
                "-S",
                "-emit-llvm",
                source.toString(),
                "-o",
                ir));
        clang.addAll(isWave64 ? List.of("-mwavefrontsize64", "-DWAVE64") : List.of());
        Path prelude = source.resolveSibling("prelude.h");
        clang.addAll(Files.exists(prelude) ? List.of("-include", prelude.toString()) : List.of());
        Race.seconds(Race.llvm("clang", clang));
        // Clang adds a callable copy of the kernel, which nothing here calls.
        String kept = "-internalize-public-api-list=" + kernelName(source);
        Race.seconds(Race.llvm("opt", List.of("-passes=internalize,globaldce", kept, "-S", ir, "-o", ir)));
        Path assembly = FOLDER.resolve("kernel.s");
        wavesmith("llc", forTarget(ir, "-o", assembly.toString()));
        double[] ratios = measure(source, assembly);
        Race.seconds(Race.llvm("llc", forTarget(ir, "-o", assembly.toString())));
        double[] theirs = measure(source, assembly);
        for (int i = 0; i < ratios.length; i++) {
            ratios[i] /= theirs[i];
        }
        return ratios;
    }

    private List<String> forTarget(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("-mcpu=" + processor);
        all.addAll(isWave64 ? List.of("-mattr=+wavefrontsize64") : List.of());
        return all;
    }

    private double[] measure(Path source, Path assembly) throws IOException {
        String code = FOLDER + "/kernel.hsaco";
        Path statistics = FOLDER.resolve("statistics.json");
        wavesmith("mc", forTarget("-triple=amdgcn-amd-amdhsa", "-filetype=hsaco", assembly.toString(), "-o", code));
        List<String> run = launch(source);
        run.addAll(List.of(code, "--stats", statistics.toString()));
        wavesmith("run", run);
        String counts = Files.readString(statistics);
        return new double[] {
            Double.parseDouble(find("\"waveInstructions\": *(\\d+)", counts)),
            Double.parseDouble(find("\"estimatedCycles\": *(\\d+)", counts)),
            Double.parseDouble(find("\\.vgpr_count: *(\\d+)", Files.readString(assembly)))
        };
    }

    private static String kernelName(Path source) {
        return String.valueOf(source.getFileName()).replace(".cl", "");
    }

    private static List<String> launch(Path source) throws IOException {
        String line = find("// launch: (.*)", Files.readString(source));
        String kernel = kernelName(source);
        List<String> words = new ArrayList<>(List.of(
                "--kernel",
                kernel,
                "--global-size",
                find("global=(\\S+)", line),
                "--local-size",
                find("local=(\\S+)", line)));
        for (Matcher argument = ARGUMENT.matcher(line); argument.find(); ) {
            String kind = argument.group(1);
            String count = argument.group(3);
            String buffer = kind.equals("out") ? ":fill:" + count + ":0" : ":random:" + count;
            words.add("--arg="
                    + (count == null ? kind + "=" + argument.group(2) : "inout=" + argument.group(2) + buffer));
        }
        return words;
    }

    private static String find(String regex, String text) throws IOException {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        if (!matcher.find()) {
            throw new IOException("nothing matches " + regex);
        }
        return matcher.group(1);
    }

    private static void wavesmith(String command, List<String> arguments) throws IOException {
        List<String> words =
                Stream.concat(Stream.of(command), arguments.stream()).toList();
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        if (Main.run(words, new Context(InputStream.nullInputStream(), nowhere, System.err, Map.of())) != 0) {
            throw new IOException("failed: " + String.join(" ", words));
        }
    }
}
