package dev.wavesmith.benchmarks;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;

/** A persistent worker for {@code llc}, in a process of its own. */
final class LlcWorker implements Closeable {
    private final Process process;
    private final Writer toWorker;
    private final BufferedReader fromWorker;

    LlcWorker() throws IOException {
        process = Race.builder(Race.wavesmith("llc", List.of("--persistent_worker")))
                .start();
        toWorker = process.outputWriter();
        fromWorker = process.inputReader();
    }

    static String request(List<String> arguments) {
        return arguments.stream()
                .map(word -> word.replace("\\", "\\\\").replace("\"", "\\\""))
                .collect(Collectors.joining("\", \"", "{\"arguments\": [\"", "\"]}\n"));
    }

    /** Sends each request once the last has succeeded, and returns the wall time of them all in seconds. */
    double round(List<String> requests) throws IOException {
        long start = System.nanoTime();
        for (String request : requests) {
            toWorker.write(request);
            toWorker.flush();
            String answer = fromWorker.readLine();
            if (answer == null || !answer.startsWith("{\"exitCode\":0,")) {
                throw new IOException("the worker answered " + answer + " to " + request);
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }

    double cpuSeconds() {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    @Override
    public void close() throws IOException {
        try (fromWorker) {
            toWorker.close();
        }
    }
}
