package dev.wavesmith.emulator;

import dev.wavesmith.emulator.check.CheckRequest;
import dev.wavesmith.emulator.dispatch.Request;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to run a kernel once. Sizes count work-items, as in OpenCL. Setters return the launch. */
public final class Launch {
    public static final long DEFAULT_STEP_LIMIT = 200_000_000;
    public static final int DEFAULT_STACK_BYTES = 8192;

    /** A little more than the largest GPUs hold at once. */
    public static final int MOST_COOPERATIVE_WAVES = 10_240;

    /** Hears from time to time, on the launching thread, how far a launch is. */
    public interface Progress {
        void update(long startedWorkgroups, long allWorkgroups);
    }

    private final String kernel;
    private final Dimensions globalSize;
    private final Dimensions localSize;
    private List<KernelArgument> arguments = List.of();
    private byte @Nullable [] argumentBlock;
    private int rank = 1;
    private Dimensions globalOffset = new Dimensions(0, 0, 0);
    private List<Dimensions> chosenWorkgroups = List.of();
    private @Nullable Dimensions clusterSize;
    private boolean cooperative;
    private int dynamicLdsBytes;
    private int stackBytes = DEFAULT_STACK_BYTES;
    private long stepLimit = DEFAULT_STEP_LIMIT;
    private long seed;
    private int threads = Runtime.getRuntime().availableProcessors();
    private boolean checks;
    private boolean acrossAgents;
    private List<Guard> guards = List.of();
    private @Nullable Consumer<Touch> touches;
    private boolean measuresTraffic;
    private @Nullable Profiler profiler;
    private @Nullable StoreWatch storeWatch;
    private @Nullable Trace trace;
    private @Nullable Progress progress;

    public Launch(String kernel, Dimensions globalSize, Dimensions localSize) {
        this.kernel = kernel;
        this.globalSize = globalSize;
        this.localSize = localSize;
    }

    /** One for each parameter that is not hidden, in order. */
    public Launch arguments(List<KernelArgument> values) {
        arguments = List.copyOf(values);
        return this;
    }

    /** All arguments as they lie in the kernarg segment, in place of {@link #arguments(List)}. Hidden ones are added. */
    public Launch argumentBlock(byte[] block) {
        argumentBlock = block.clone();
        return this;
    }

    /** How many dimensions the kernel is told of, if that is more than the global size shows. */
    public Launch rank(int dimensions) {
        rank = Objects.checkIndex(dimensions - 1, 3) + 1;
        return this;
    }

    /** What OpenCL's {@code get_global_id} starts from. */
    public Launch globalOffset(Dimensions offset) {
        globalOffset = offset;
        return this;
    }

    /** Runs only the workgroups at these positions, which still see the whole grid's size. None stands for all. */
    public Launch onlyWorkgroups(List<Dimensions> positions) {
        chosenWorkgroups = List.copyOf(positions);
        return this;
    }

    /** Groups the workgroups into clusters of this size. By default they are as the kernel's metadata says. */
    public Launch cluster(Dimensions workgroups) {
        clusterSize = workgroups;
        return this;
    }

    /** Keeps all workgroups resident at once, so that they can wait for each other, and sets up the grid's barrier. */
    public Launch cooperative(boolean on) {
        cooperative = on;
        return this;
    }

    /** LDS after the kernel's own, as HIP's {@code extern __shared__} uses it. */
    public Launch dynamicLdsBytes(int bytes) {
        dynamicLdsBytes = bytes;
        return this;
    }

    /** The scratch that each work-item gains if the kernel's stack has no fixed size. */
    public Launch stackBytes(int bytes) {
        stackBytes = bytes;
        return this;
    }

    /** The most instructions that the waves of one workgroup may execute together. */
    public Launch stepLimit(long limit) {
        stepLimit = limit;
        return this;
    }

    /** A seed other than zero moves approximate f32 results within their stated error. */
    public Launch seed(long value) {
        seed = value;
        return this;
    }

    /** How many workgroups may run at once. With one, a launch is deterministic. */
    public Launch threads(int count) {
        threads = count;
        return this;
    }

    /** Turns on the checks for races, uninitialised memory, missing waits and the rest. */
    public Launch check(boolean on) {
        checks = on;
        return this;
    }

    /** Has the checks take each workgroup to be on a GPU of its own, so that only system scope orders them. */
    public Launch acrossAgents(boolean on) {
        acrossAgents = on;
        return this;
    }

    /** Tells the checks of the gaps that the compiler left after variables. */
    public Launch guards(List<Guard> gaps) {
        guards = List.copyOf(gaps);
        return this;
    }

    /** When a checked launch has ended, this hears of what it read and wrote, in the order of the addresses. */
    public Launch touches(Consumer<Touch> listener) {
        touches = listener;
        return this;
    }

    /** Counts bytes and bank conflicts and estimates cycles too, which takes time. */
    public Launch measureTraffic(boolean on) {
        measuresTraffic = on;
        return this;
    }

    /** Adds the launch to a profile when it ends. That measures the traffic too. */
    public Launch profile(@Nullable Profiler collector) {
        profiler = collector;
        return this;
    }

    public Launch watchStores(StoreWatch watch) {
        storeWatch = watch;
        return this;
    }

    public Launch trace(Trace request) {
        trace = request;
        return this;
    }

    public Launch progress(Progress listener) {
        progress = listener;
        return this;
    }

    String kernel() {
        return kernel;
    }

    Request request() {
        return new Request(
                globalSize,
                localSize,
                Math.max(rank, globalSize.z() > 1 ? 3 : globalSize.y() > 1 ? 2 : 1),
                globalOffset,
                chosenWorkgroups,
                clusterSize,
                cooperative,
                arguments,
                argumentBlock == null ? null : new KernelArgument.ByValue(argumentBlock),
                dynamicLdsBytes,
                stackBytes,
                stepLimit,
                seed,
                threads,
                checks ? new CheckRequest(acrossAgents, guards, touches) : null,
                measuresTraffic,
                profiler == null ? null : profiler.tallies,
                storeWatch,
                trace,
                progress);
    }
}
