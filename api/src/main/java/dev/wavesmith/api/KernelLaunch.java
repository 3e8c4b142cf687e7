package dev.wavesmith.api;

import dev.wavesmith.emulator.Launch;
import java.util.Objects;

/** Which kernel to run, and on how many work-items. Sizes count work-items, as in OpenCL, and not blocks. */
public final class KernelLaunch {
    private record Limits(int dynamicLdsBytes, int stackBytes, long steps, int threads, boolean cooperative) {}

    private final String kernel;
    private final Dim3 globalSize;
    private final Dim3 workgroupSize;
    private final Limits limits;

    private KernelLaunch(String kernel, Dim3 globalSize, Dim3 workgroupSize, Limits limits) {
        this.kernel = Objects.requireNonNull(kernel);
        this.globalSize = Objects.requireNonNull(globalSize);
        this.workgroupSize = Objects.requireNonNull(workgroupSize);
        this.limits = limits;
    }

    /** Describes a launch in one dimension. */
    public static KernelLaunch of(String kernel, long globalSize, int workgroupSize) {
        return of(kernel, new Dim3(globalSize, 1, 1), new Dim3(workgroupSize, 1, 1));
    }

    /** Describes a launch in three dimensions. */
    public static KernelLaunch of(String kernel, Dim3 globalSize, Dim3 workgroupSize) {
        int threads = Runtime.getRuntime().availableProcessors();
        Limits usual = new Limits(0, Launch.DEFAULT_STACK_BYTES, Launch.DEFAULT_STEP_LIMIT, threads, false);
        return new KernelLaunch(kernel, globalSize, workgroupSize, usual);
    }

    /** Returns this launch with LDS after the kernel's own, as HIP's {@code extern __shared__} uses it. */
    public KernelLaunch withDynamicLds(int bytes) {
        requireAtLeast(0, bytes);
        return with(new Limits(bytes, limits.stackBytes, limits.steps, limits.threads, limits.cooperative));
    }

    /** Returns this launch with another size for a stack that has no fixed size. By default a work-item gets 8 KiB. */
    public KernelLaunch withStack(int bytes) {
        requireAtLeast(0, bytes);
        return with(new Limits(limits.dynamicLdsBytes, bytes, limits.steps, limits.threads, limits.cooperative));
    }

    /** Returns this launch with another limit on the instructions of one workgroup. By default it is 200 million. */
    public KernelLaunch withStepLimit(long instructions) {
        requireAtLeast(1, instructions);
        return with(new Limits(
                limits.dynamicLdsBytes, limits.stackBytes, instructions, limits.threads, limits.cooperative));
    }

    /** Returns this launch with a limit on the workgroups that run at once, by default one a core. With 1 it is deterministic. */
    public KernelLaunch withThreads(int count) {
        requireAtLeast(1, count);
        return with(new Limits(limits.dynamicLdsBytes, limits.stackBytes, limits.steps, count, limits.cooperative));
    }

    /** Returns this launch with all workgroups resident at once, as grid barriers need. It may have 10,240 waves. */
    public KernelLaunch cooperative() {
        return with(new Limits(limits.dynamicLdsBytes, limits.stackBytes, limits.steps, limits.threads, true));
    }

    static void requireAtLeast(int least, long value) {
        if (value < least) {
            throw new IllegalArgumentException(value + " is less than " + least);
        }
    }

    private KernelLaunch with(Limits changed) {
        return new KernelLaunch(kernel, globalSize, workgroupSize, changed);
    }

    Launch launch() {
        return new Launch(kernel, globalSize.dimensions(), workgroupSize.dimensions())
                .dynamicLdsBytes(limits.dynamicLdsBytes)
                .stackBytes(limits.stackBytes)
                .stepLimit(limits.steps)
                .threads(limits.threads)
                .cooperative(limits.cooperative);
    }
}
