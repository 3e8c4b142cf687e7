package example;

import dev.wavesmith.api.Dim3;
import dev.wavesmith.api.GpuCode;
import dev.wavesmith.api.GpuCompiler;
import dev.wavesmith.api.GpuEmulator;
import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.KernelInfo;
import dev.wavesmith.api.KernelLaunch;
import dev.wavesmith.api.RunResult;
import dev.wavesmith.api.RunStatistics;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Builds the product in every tile shape for a processor, checks each on the emulator, and ranks them. */
public final class Autotuner {
    private static final int M = 128;
    private static final int N = 256;
    private static final int K = 192;

    /** The bits of the halves -2 to 2. Sums of their products are exact in any order. */
    private static final short[] HALVES = {(short) 0xc000, (short) 0xbc00, 0, 0x3c00, 0x4000};

    /** How one shape did. The cycles are the emulator's estimate with the bank conflicts, summed over all waves. */
    public record Score(Tile tile, KernelInfo kernel, long cycles, long instructions) {}

    private final GpuTarget target;
    private final short[] a = new short[M * K];
    private final short[] b = new short[N * K];
    private final float[] expected = new float[M * N];

    public Autotuner(GpuTarget target) {
        this.target = target;
        Random random = new Random(1);
        int[] left = fill(a, random);
        int[] right = fill(b, random);
        for (int i = 0; i < M * N; i++) {
            for (int k = 0; k < K; k++) {
                expected[i] += left[i / N * K + k] * right[i % N * K + k];
            }
        }
    }

    private static int[] fill(short[] halves, Random random) {
        int[] values = random.ints(halves.length, -2, 3).toArray();
        for (int i = 0; i < values.length; i++) {
            halves[i] = HALVES[values[i] + 2];
        }
        return values;
    }

    static GpuCode compile(GpuTarget target, Tile tile) {
        return GpuCompiler.of(target).withOptimization(true).compile(Product.build(target, tile));
    }

    /** Throws if the shape gives a wrong result, or the emulator finds a race or any other fault in it. */
    public Score measure(Tile tile) {
        GpuCode code = compile(target, tile);
        int workItems = tile.workItems(target);
        Dim3 grid = new Dim3((long) N / tile.columns() * workItems, M / tile.rows(), 1);
        KernelLaunch launch = KernelLaunch.of("product", grid, new Dim3(workItems, 1, 1));
        float[] c = new float[M * N];
        RunResult result = GpuEmulator.load(code).check(launch.withStatistics(), a, b, c, N, K);
        if (!result.isClean() || !Arrays.equals(c, expected)) {
            throw new IllegalStateException(tile + " is wrong on " + target + "\n" + result);
        }
        RunStatistics counted = result.statistics();
        long cycles = counted.estimatedCycles() + counted.ldsBankConflicts();
        return new Score(tile, code.kernels().get(0), cycles, result.waveInstructions());
    }

    public static void main(String[] args) {
        GpuTarget target = GpuTarget.of(args.length > 0 ? args[0] : "gfx942");
        List<Score> ranking = Tile.candidates(target).stream()
                .map(new Autotuner(target)::measure)
                .sorted(Comparator.comparingLong(Score::cycles))
                .toList();
        System.out.println(ranking.size() + " shapes are right on " + target.id() + "; the best:");
        String format = "%-18s %8s %12s %5s %6s %9s%n";
        System.out.printf(format, "tile by waves", "cycles", "instructions", "VGPRs", "LDS", "occupancy");
        for (Score score : ranking.subList(0, 5)) {
            KernelInfo kernel = score.kernel;
            System.out.printf(
                    format, score.tile, score.cycles, score.instructions, kernel.vgprs(), kernel.ldsBytes(),
                    kernel.occupancy());
        }
    }
}
