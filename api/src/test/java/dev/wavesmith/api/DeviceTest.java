package dev.wavesmith.api;

import static dev.wavesmith.api.ir.Type.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.api.ir.Axis;
import dev.wavesmith.api.ir.FloatValue;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.Pointer;
import dev.wavesmith.api.ir.Space;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Modules, queues, measurements, bundles and the types of arguments. */
class DeviceTest {
    private static final KernelLaunch SAXPY = KernelLaunch.of("saxpy", 2, 2);
    private static final KernelLaunch APPLY = KernelLaunch.of("apply", 1, 1);

    private final GpuCode saxpy = GpuCompiler.of(Samples.GFX1100).compile(Samples.SAXPY);
    private final GpuEmulator gpu = GpuEmulator.load(saxpy);

    /** A kernel that replaces a float by a function of it, and keeps a copy in a variable. */
    private static GpuCode applying(UnaryOperator<FloatValue> function) {
        ModuleBuilder module = new ModuleBuilder("apply");
        FunctionBuilder f = module.kernel("apply");
        Pointer<FloatValue> x = f.parameter("x", F32.pointer(Space.GLOBAL)).at(f.globalId(Axis.X));
        x.store(function.apply(x.load()));
        f.globalArray("last", F32, 1).store(x.load());
        return GpuCompiler.of(Samples.GFX1100).compile(module.build());
    }

    @Test
    void modulesShareMemoryButNotNames() {
        GpuModule doubling = gpu.add(applying(x -> x.mul(2)));
        GpuModule negating = gpu.add(applying(FloatValue::neg));
        DeviceBuffer x = gpu.allocate(4).write(new float[] {3});
        gpu.run(APPLY, x);
        gpu.run(APPLY.in(negating), x);
        DeviceBuffer last = gpu.variable("last").orElseThrow();
        assertThat(last.read(new float[1])).containsExactly(6);
        assertThat(negating.variable("last").orElseThrow().read(new float[1])).containsExactly(-6);
        doubling.close();
        doubling.close();
        gpu.run(APPLY, x);
        assertThat(x.read(new float[1])).containsExactly(6);
        assertThatIllegalStateException().isThrownBy(() -> last.read(new float[1]));
        assertThatIllegalStateException().isThrownBy(() -> gpu.run(APPLY.in(doubling), x));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GpuEmulator.load(saxpy).run(APPLY.in(negating), new float[1]));
        assertThatThrownBy(() -> gpu.add(GpuCompiler.of(GpuTarget.of("gfx942")).compile(Samples.SAXPY)))
                .hasMessageContaining("has code for gfx1100");
    }

    @Test
    void queuesKeepTheirOrderAndWaitForEvents() {
        DeviceBuffer y = gpu.allocate(8);
        CompletableFuture<String> gate = new CompletableFuture<>();
        try (GpuQueue first = gpu.newQueue();
                GpuQueue second = gpu.newQueue()) {
            first.waitFor(gate);
            first.write(y, new float[] {1, 2}).cancel(true);
            second.waitFor(first.check(SAXPY, 2, 2f, y, y));
            CompletableFuture<float[]> result = second.read(y, new float[2]);
            boolean wasEarly = result.isDone();
            gate.complete("open");
            assertThat(wasEarly).isFalse();
            assertThat(result.join()).containsExactly(3, 6);
        }
    }

    @Test
    void aFailureStopsAQueueUntilItIsReported() {
        float[] y = {1, 1};
        GpuQueue queue = gpu.newQueue();
        List<CompletableFuture<RunResult>> failing =
                List.of(queue.run(SAXPY, 2, 2f, 0L, 0L), queue.run(SAXPY, 2, 2f, y, y));
        assertThatThrownBy(queue::finish).isInstanceOf(WavesmithException.class);
        assertThat(failing).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(queue.run(SAXPY, 2, 1f, y, y).join().completed()).isTrue();
        queue.close();
        assertThat(y).containsExactly(2, 2);
        assertThatIllegalStateException().isThrownBy(() -> queue.run(SAXPY));
    }

    @Test
    void statisticsAndTracesAgree() {
        List<String> lines = new ArrayList<>();
        RunResult result = gpu.run(
                SAXPY.withStatistics().withTrace(new Dim3(1, 0, 0), lines::add), 2, 2f, new float[2], new float[2]);
        RunStatistics counted = result.statistics();
        assertThat(Arrays.stream(RunStatistics.Category.values())
                        .mapToLong(counted::instructions)
                        .sum())
                .isEqualTo(result.waveInstructions() + counted.instructions(RunStatistics.Category.HINT));
        assertThat(Arrays.stream(RunStatistics.Traffic.values()).map(counted::bytes))
                .endsWith(8L, 0L, 0L, 0L, 0L);
        assertThat(lines)
                .hasSizeGreaterThanOrEqualTo((int) result.waveInstructions())
                .last()
                .asString()
                .contains("s_endpgm");
        assertThatIllegalStateException()
                .isThrownBy(gpu.run(SAXPY, 0, 2f, 0L, 0L).statistics()::estimatedCycles);
    }

    @Test
    void aProfileAddsUpAndNamesLinesOfJava() {
        gpu.add(applying(FloatValue::sqrt));
        RunResult result = gpu.check(APPLY.withProfile().withStatistics(), new float[1]);
        KernelProfile profile = result.profile().orElseThrow();
        for (KernelProfile.Measure measure : KernelProfile.Measure.values()) {
            assertThat(profile.instructions().stream()
                            .mapToLong(part -> part.get(measure))
                            .sum())
                    .isEqualTo(profile.total(measure));
        }
        assertThat(profile.total(KernelProfile.Measure.EXECUTIONS)).isEqualTo(result.waveInstructions());
        assertThat(profile.total(KernelProfile.Measure.ESTIMATED_CYCLES))
                .isEqualTo(result.statistics().estimatedCycles());
        assertThat(profile.lines().get(0).sourceLine().orElseThrow()).matches("dev/wavesmith/api/DeviceTest.java:\\d+");
        assertThat(profile.loops()).isEmpty();
        assertThat(gpu.run(APPLY, new float[1]).profile()).isEmpty();
    }

    @Test
    void aSeedMovesApproximations() {
        GpuEmulator logarithms = GpuEmulator.load(applying(FloatValue::log2));
        List<float[]> results = new ArrayList<>();
        for (long seed : new long[] {0, 7, 7}) {
            float[] x = new float[32];
            IntStream.range(0, x.length).forEach(i -> x[i] = i + 2.5f);
            logarithms.run(KernelLaunch.of("apply", 32, 32).withSeed(seed), x);
            results.add(x);
        }
        assertThat(results.get(1)).isEqualTo(results.get(2)).isNotEqualTo(results.get(0));
    }

    @Test
    void bundlesOpenAgain() {
        List<GpuCode> both =
                List.of(saxpy, GpuCompiler.of(GpuTarget.of("gfx90a:xnack-")).compile(Samples.SAXPY));
        for (byte[] bundle : List.of(GpuCode.bundle(both), GpuCode.compressedBundle(both))) {
            assertThat(GpuCode.inFatBinary(Input.of("both", bundle)).map(GpuCode::bytes))
                    .containsExactly(both.get(0).bytes(), both.get(1).bytes());
        }
        assertThatIllegalArgumentException().isThrownBy(() -> GpuCode.bundle(List.of(saxpy, saxpy)));
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        GpuCode.bundle(List.of(GpuCompiler.of(Samples.GFX1100).compileToObject(Samples.SAXPY))));
    }

    @Test
    void anArgumentOfTheWrongTypeIsRefused() {
        assertThatThrownBy(() -> gpu.run(SAXPY, 2, 2, new float[2], new float[2]))
                .isInstanceOf(WavesmithException.class)
                .hasMessageContaining("argument 1 (a) of saxpy has the type float, so pass float, not int");
        assertThatThrownBy(() -> gpu.run(SAXPY, 2f, 2f, 0L, 0L)).hasMessageContaining("pass int, not float");
        GpuEmulator built = GpuEmulator.load(
                GpuCode.read(Input.of("stored", applying(FloatValue::neg).bytes())));
        assertThatThrownBy(() -> built.run(APPLY, new double[1]))
                .hasMessageContaining("has the type float*, so pass float[], not double[]");
        assertThatThrownBy(() -> built.run(APPLY, IntBuffer.allocate(1))).hasMessageContaining("not int[]");
        assertThat(built.run(APPLY, new byte[4]).isClean()).isTrue();
    }
}
