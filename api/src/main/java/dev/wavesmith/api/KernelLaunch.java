package dev.wavesmith.api;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.Trace;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which kernel to run, and on how many work-items. Sizes count work-items, as in OpenCL, and not blocks. */
public final class KernelLaunch {
    /** What is counted besides instructions, from least to most. */
    enum Measuring {
        NOTHING,
        TRAFFIC,
        PROFILE
    }

    final String kernel;
    final @Nullable GpuModule module;
    final Measuring measuring;
    private final Dim3 globalSize;
    private final Dim3 workgroupSize;
    /** Applied in order, so that a later one overrides an earlier one. */
    private final List<Consumer<Launch>> settings;

    private KernelLaunch(
            String kernel,
            Dim3 globalSize,
            Dim3 workgroupSize,
            List<Consumer<Launch>> settings,
            @Nullable GpuModule module,
            Measuring measuring) {
        this.kernel = Objects.requireNonNull(kernel);
        this.globalSize = Objects.requireNonNull(globalSize);
        this.workgroupSize = Objects.requireNonNull(workgroupSize);
        this.settings = settings;
        this.module = module;
        this.measuring = measuring;
    }

    /** Describes a launch in one dimension. */
    public static KernelLaunch of(String kernel, long globalSize, int workgroupSize) {
        return of(kernel, new Dim3(globalSize, 1, 1), new Dim3(workgroupSize, 1, 1));
    }

    /** Describes a launch in three dimensions. */
    public static KernelLaunch of(String kernel, Dim3 globalSize, Dim3 workgroupSize) {
        return new KernelLaunch(kernel, globalSize, workgroupSize, List.of(), null, Measuring.NOTHING);
    }

    /** Returns this launch with LDS after the kernel's own, as HIP's {@code extern __shared__} uses it. */
    public KernelLaunch withDynamicLds(int bytes) {
        requireAtLeast(0, bytes);
        return with(launch -> launch.dynamicLdsBytes(bytes));
    }

    /** Returns this launch with another size for a stack that has no fixed size. By default a work-item gets 8 KiB. */
    public KernelLaunch withStack(int bytes) {
        requireAtLeast(0, bytes);
        return with(launch -> launch.stackBytes(bytes));
    }

    /** Returns this launch with another limit on the instructions of one workgroup. By default it is 200 million. */
    public KernelLaunch withStepLimit(long instructions) {
        requireAtLeast(1, instructions);
        return with(launch -> launch.stepLimit(instructions));
    }

    /** Returns this launch with a limit on the workgroups that run at once, by default one a core. With 1 it is deterministic. */
    public KernelLaunch withThreads(int count) {
        requireAtLeast(1, count);
        return with(launch -> launch.threads(count));
    }

    /**
     * Returns this launch with its workgroups in clusters of this size, which gfx1250 and gfx1251 have. By default the
     * kernel's metadata decides.
     */
    public KernelLaunch withClusters(Dim3 workgroups) {
        Dimensions size = new Dimensions(workgroups.x(), workgroups.y(), workgroups.z());
        return with(launch -> launch.cluster(size));
    }

    /** Returns this launch with all workgroups resident at once, as grid barriers need. It may have 10,240 waves. */
    public KernelLaunch cooperative() {
        return with(launch -> launch.cooperative(true));
    }

    /** Returns this launch of the kernel in one module. By default it is that of the first module that has the name. */
    public KernelLaunch in(GpuModule home) {
        return new KernelLaunch(kernel, globalSize, workgroupSize, settings, Objects.requireNonNull(home), measuring);
    }

    /** Returns this launch with the seed of {@code run --seed}. Any but 0 moves approximate results within their stated error. */
    public KernelLaunch withSeed(long seed) {
        return with(launch -> launch.seed(seed));
    }

    /**
     * Returns this launch with a trace of the wave that holds one work-item of the grid: a line for each instruction, with
     * the registers that it wrote in that work-item's lane. The lines come in order, but on any thread, and their consumer
     * must not use the emulator.
     */
    public KernelLaunch withTrace(Dim3 workItem, Consumer<String> lines) {
        return tracing(new Trace(workItem.dimensions(), false, Objects.requireNonNull(lines)));
    }

    /** Returns this launch with a {@linkplain #withTrace trace} that shows all lanes. */
    public KernelLaunch withWaveTrace(Dim3 workItem, Consumer<String> lines) {
        return tracing(new Trace(workItem.dimensions(), true, Objects.requireNonNull(lines)));
    }

    private KernelLaunch tracing(Trace trace) {
        return with(launch -> launch.trace(trace));
    }

    /** Returns this launch, made to count bytes, bank conflicts and cycles for {@link RunResult#statistics}, which takes time. */
    public KernelLaunch withStatistics() {
        return measuring(Measuring.TRAFFIC);
    }

    /** Returns this launch, made to count all that for each instruction too, for {@link RunResult#profile}. */
    public KernelLaunch withProfile() {
        return measuring(Measuring.PROFILE);
    }

    static void requireAtLeast(int least, long value) {
        if (value < least) {
            throw new IllegalArgumentException(value + " is less than " + least);
        }
    }

    private KernelLaunch with(Consumer<Launch> setting) {
        return new KernelLaunch(
                kernel, globalSize, workgroupSize, Calls.appended(settings, setting), module, measuring);
    }

    private KernelLaunch measuring(Measuring wanted) {
        Measuring most = wanted.compareTo(measuring) > 0 ? wanted : measuring;
        return new KernelLaunch(kernel, globalSize, workgroupSize, settings, module, most);
    }

    Launch launch() {
        Launch launch = new Launch(kernel, globalSize.dimensions(), workgroupSize.dimensions());
        settings.forEach(setting -> setting.accept(launch));
        return launch.measureTraffic(measuring != Measuring.NOTHING);
    }
}
