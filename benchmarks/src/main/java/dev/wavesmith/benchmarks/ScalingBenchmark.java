package dev.wavesmith.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Shows how the cost of {@code llc} grows when its input grows tenfold: the compiling thread's processor time, and the
 * bytes that it allocates. Arguments name the {@link Shape}s to try; the property {@code divisor} shrinks them all,
 * and {@code cpu} names the processor.
 */
public final class ScalingBenchmark {
    private static final Path FOLDER = Path.of("benchmarks/target/scaling");
    private static final int SMALL_RUNS = 10;
    private static final int LARGE_RUNS = 2;
    private static final long STACK_BYTES = 256L << 20;

    private record Cost(double seconds, double megabytes) {}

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

    private static String measure(Shape shape) throws IOException {
        int size = shape.fullSize / Integer.getInteger("divisor", 1);
        leastCost(shape, size / 10, SMALL_RUNS);
        Cost large = leastCost(shape, size, LARGE_RUNS);
        // Again, now that the compiler is as warm as it was for the large one.
        Cost small = leastCost(shape, size / 10, SMALL_RUNS);
        return String.format(
                Locale.ROOT,
                "%-15s %,8d instructions: %6.3f s, %5.0f MB allocated; %4.1fx and %4.1fx those of a tenth",
                shape.label(),
                size,
                large.seconds,
                large.megabytes,
                large.seconds / small.seconds,
                large.megabytes / small.megabytes);
    }

    private static Cost leastCost(Shape shape, int size, int runs) throws IOException {
        Path file = Files.writeString(FOLDER.resolve(shape.label() + "-" + size + ".ll"), shape.module(size));
        String cpu = System.getProperty("cpu", "gfx1100");
        List<String> words = List.of("llc", "-mcpu=" + cpu, "-filetype=obj", file.toString(), "-o", FOLDER + "/out.o");
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long nanoseconds = Long.MAX_VALUE;
        long bytes = Long.MAX_VALUE;
        for (int i = 0; i < runs; i++) {
            long timeBefore = threads.getCurrentThreadCpuTime();
            long bytesBefore = threads.getCurrentThreadAllocatedBytes();
            if (Main.run(words, new Context(InputStream.nullInputStream(), System.out, System.err, Map.of())) != 0) {
                throw new IOException("cannot compile " + file);
            }
            nanoseconds = Math.min(nanoseconds, threads.getCurrentThreadCpuTime() - timeBefore);
            bytes = Math.min(bytes, threads.getCurrentThreadAllocatedBytes() - bytesBefore);
        }
        return new Cost(nanoseconds / 1e9, bytes / 1e6);
    }
}
