package dev.wavesmith.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;

/** Times two commands in turns, so that a drift in the machine's speed falls on both. */
final class Race {
    private static final int POLL_MILLISECONDS = 20;

    record Cost(double seconds, double megabytes) {}

    private Race() {}

    static List<String> wavesmith(String command, List<String> arguments) {
        return join(List.of("bin/wavesmith", command), arguments);
    }

    static List<String> llvm(String tool, List<String> arguments) {
        Path folder = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"));
        return join(List.of(folder.resolve(tool).toString()), arguments);
    }

    static List<String> emptyJavaProgram() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(java, "-cp", System.getProperty("java.class.path"), EmptyProgram.class.getName());
    }

    private static List<String> join(List<String> program, List<String> arguments) {
        List<String> command = new ArrayList<>(program);
        command.addAll(arguments);
        return command;
    }

    /** Prints the median wall times of the runs that follow one untimed run of each. */
    static void run(String name, int runs, List<String> ours, String rival, List<String> theirs)
            throws IOException, InterruptedException {
        seconds(ours);
        seconds(theirs);
        double[] ourTimes = new double[runs];
        double[] theirTimes = new double[runs];
        for (int i = 0; i < runs; i++) {
            ourTimes[i] = seconds(ours);
            theirTimes[i] = seconds(theirs);
        }
        double ourMedian = median(ourTimes);
        double theirMedian = median(theirTimes);
        System.out.printf(
                Locale.ROOT,
                "%-28s Wavesmith %.3f s, %s %.3f s: %.2fx the time%n",
                name,
                ourMedian,
                rival,
                theirMedian,
                ourMedian / theirMedian);
    }

    /** Wavesmith runs on the JVM that runs the benchmark, and in the process that is measured. */
    static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("WAVESMITH_SERVER", "0");
        return builder;
    }

    static double seconds(List<String> command) throws IOException, InterruptedException {
        ProcessBuilder builder = builder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        long start = System.nanoTime();
        int status = builder.start().waitFor();
        if (status != 0) {
            throw new IOException("exit status " + status + " from " + String.join(" ", command));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Runs a command once. Its memory is the most that was resident, which only Linux tells; elsewhere it is NaN. */
    static Cost cost(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process =
                builder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        double megabytes = Double.NaN;
        while (!process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
            megabytes = peakMegabytes(process).orElse(megabytes);
        }
        if (process.exitValue() != 0) {
            throw new IOException("exit status " + process.exitValue() + " from " + String.join(" ", command));
        }
        return new Cost((System.nanoTime() - start) / 1e9, megabytes);
    }

    private static OptionalDouble peakMegabytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) * 1024 / 1e6)
                    .findFirst();
        } catch (IOException endedOrNotLinux) {
            return OptionalDouble.empty();
        }
    }

    static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
