package dev.wavesmith.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.wavesmith.benchmarks.Race.Cost;
import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Shows how the cost of {@code llc} grows when its input grows tenfold. As a whole process, that is wall time and resident
 * memory. In a warm JVM on one thread, where start-up hides nothing, it is processor time and bytes allocated. Arguments name the {@link Shape}s to try; the property {@code divisor} shrinks them all,
 * and {@code cpu} names the processor.
 */
public final class ScalingBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/scaling");
    private static final int SMALL_RUNS = 10;
    /** The first two grow the heap, and pay for its new pages. */
    private static final int LARGE_RUNS = 4;

    private static final long STACK_BYTES = 256L << 20;

    private ScalingBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Files.createDirectories(FOLDER);
        for (Shape shape : Shape.values()) {
            if (args.length == 0 || List.of(args).contains(shape.label())) {
                FutureTask<String> task = new FutureTask<>(() -> measure(shape));
                new Thread(null, task, shape.label(), STACK_BYTES).start();
                System.out.println(task.get());
            }
        }
    }

    private static String measure(Shape shape) throws IOException, InterruptedException {
        int size = shape.fullSize / Integer.getInteger("divisor", 1);
        List<String> small = arguments(shape, size / 10);
        List<String> large = arguments(shape, size);
        Race.seconds(Race.wavesmith("llc", small));
        String whole = growth(Race.cost(Race.wavesmith("llc", small)), Race.cost(Race.wavesmith("llc", large)));
        leastWarmCost(small, SMALL_RUNS);
        Cost warmLarge = leastWarmCost(large, LARGE_RUNS);
        // Again, now that the compiler is as warm as it was for the large one.
        String warm = growth(leastWarmCost(small, SMALL_RUNS), warmLarge);
        return String.format(
                Locale.ROOT, "%-15s %,8d instructions; whole process %s; warm %s", shape.label(), size, whole, warm);
    }

    private static String growth(Cost small, Cost large) {
        return String.format(
                Locale.ROOT,
                "%5.2f s (%4.1fx), %4.0f MB (%4.1fx)",
                large.seconds(),
                large.seconds() / small.seconds(),
                large.megabytes(),
                large.megabytes() / small.megabytes());
    }

    private static List<String> arguments(Shape shape, int size) throws IOException {
        Path file = Files.writeString(FOLDER.resolve(shape.label() + "-" + size + ".ll"), shape.module(size));
        return List.of(
                "-mcpu=" + System.getProperty("cpu", "gfx1100"),
                "-filetype=obj",
                file.toString(),
                "-o",
                FOLDER + "/out.o");
    }

    private static Cost leastWarmCost(List<String> arguments, int runs) throws IOException {
        // Timing the passes keeps all the work on this thread.
        List<String> words = new ArrayList<>(List.of("llc", "-time-passes"));
        words.addAll(arguments);
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long nanoseconds = Long.MAX_VALUE;
        long bytes = Long.MAX_VALUE;
        for (int i = 0; i < runs; i++) {
            long timeBefore = threads.getCurrentThreadCpuTime();
            long bytesBefore = threads.getCurrentThreadAllocatedBytes();
            if (Main.run(words, new Context(InputStream.nullInputStream(), nowhere, nowhere, Map.of())) != 0) {
                throw new IOException("failed: " + String.join(" ", words));
            }
            nanoseconds = Math.min(nanoseconds, threads.getCurrentThreadCpuTime() - timeBefore);
            bytes = Math.min(bytes, threads.getCurrentThreadAllocatedBytes() - bytesBefore);
        }
        return new Cost(nanoseconds / 1e9, bytes / 1e6);
    }
}
