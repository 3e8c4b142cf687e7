package example;

import dev.wavesmith.api.GpuTarget;
import java.time.Duration;
import java.util.List;

/** How many of the autotuner's variants one thread builds and compiles in a second: {@code PROCESSOR [ROUNDS]}. */
public final class VariantsBenchmark {
    private static final int ROUNDS_IN_A_LINE = 10;

    public static void main(String[] args) {
        GpuTarget target = GpuTarget.of(args.length > 0 ? args[0] : "gfx942");
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        List<Tile> tiles = Tile.candidates(target);
        // The first lines show the JVM warming up. Processor time includes its compiler and its collector.
        for (int done = 0; done < rounds; done += ROUNDS_IN_A_LINE) {
            Duration before = processorTime();
            long started = System.nanoTime();
            for (int round = 0; round < ROUNDS_IN_A_LINE; round++) {
                tiles.forEach(tile -> Autotuner.compile(target, tile));
            }
            double variants = ROUNDS_IN_A_LINE * tiles.size();
            System.out.printf(
                    "%.0f variants: %.0f a second, %.0f a second of processor time%n",
                    variants,
                    variants * 1e9 / (System.nanoTime() - started),
                    variants * 1e9 / processorTime().minus(before).toNanos());
        }
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
