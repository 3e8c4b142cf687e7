package dev.wavesmith.hip.runtime;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Touch;
import dev.wavesmith.hip.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;

/**
 * A launch, with its arguments as they were when it was asked for.
 *
 * @param function what the program called the kernel
 * @param workItems of the whole grid
 */
public record KernelLaunch(
        Gpu gpu,
        long function,
        Kernel kernel,
        Dimensions workItems,
        Dimensions workgroup,
        long dynamicLdsBytes,
        byte[] arguments,
        boolean cooperative)
        implements Operation {

    /** Refuses what the card would. */
    public KernelLaunch {
        for (int axis = 0; axis < 3; axis++) {
            Status.INVALID_CONFIGURATION.unless(workgroup.get(axis) > 0
                    && workgroup.get(axis) <= Card.LARGEST_WORKGROUP
                    && workItems.get(axis) > 0
                    && workItems.get(axis) < 1L << 32);
            Status.INVALID_VALUE.unless(!kernel.needsWholeWorkgroups || workItems.get(axis) % workgroup.get(axis) == 0);
        }
        Status.INVALID_CONFIGURATION.unless(workgroup.volume() <= Card.LARGEST_WORKGROUP);
        Status.INVALID_VALUE.unless(Long.compareUnsigned(dynamicLdsBytes, kernel.mostDynamicLdsBytes()) <= 0);
        Status.LAUNCH_FAILURE.unless(workgroup.volume() <= kernel.largestWorkgroup);
        if (cooperative) {
            long resident = (long) kernel.workgroupsPerUnit(workgroup.volume(), dynamicLdsBytes)
                    * gpu.modules.card().units();
            Status.COOPERATIVE_LAUNCH_TOO_LARGE.unless(
                    (double) workItems.x() * workItems.y() * workItems.z() <= (double) (resident * workgroup.volume()));
        }
    }

    @Override
    public long[] pointers() {
        long[] words = new long[arguments.length / 8];
        ByteBuffer.wrap(arguments).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
        return words;
    }

    @Override
    public Footprint run(Work work) {
        Settings settings = gpu.settings;
        Footprint footprint = new Footprint(new ArrayList<>(), new ArrayList<>());
        Launch launch = new Launch(kernel.name(), workItems, workgroup)
                .argumentBlock(arguments)
                .rank(3)
                .cooperative(cooperative)
                .dynamicLdsBytes((int) dynamicLdsBytes)
                .stackBytes(gpu.stackBytes)
                .stepLimit(settings.stepLimit())
                .seed(settings.seed())
                .threads(settings.threads())
                .profile(settings.profiler())
                .measureTraffic(settings.measuresLaunches());
        if (settings.checks()) {
            launch.check(true).touches(touch -> add(touch, footprint));
        }
        gpu.blocks.reconcileMirrors();
        try {
            Outcome outcome = gpu.listener.run(kernel.module, launch);
            gpu.blocks.reconcileMirrors();
            tell(outcome, work);
        } catch (LaunchException refused) {
            gpu.reporter.report("launch-failure", String.valueOf(refused.getMessage()), work.party(null), null, "");
            gpu.fail(Status.LAUNCH_OUT_OF_RESOURCES);
        }
        if (settings.checks()) {
            footprint.read().sort(Comparator.comparingLong(Footprint.Span::start));
            footprint.written().sort(Comparator.comparingLong(Footprint.Span::start));
        }
        return footprint;
    }

    /** The buffers of printf, malloc and the grid's barrier are the runtime's affair, and launches reuse their addresses. */
    private void add(Touch touch, Footprint footprint) {
        Buffer buffer = gpu.device.find(touch.address());
        if (kernel.module.holds(touch.address())
                || (buffer != null && buffer.name().startsWith(Block.NAME))) {
            (touch.writes() ? footprint.written() : footprint.read())
                    .add(new Footprint.Span(
                            touch.address(), touch.address() + touch.size(), touch.atomic(), touch.site()));
        }
    }

    private void tell(Outcome outcome, Work work) {
        gpu.process.print(outcome.text().output(), false);
        gpu.process.print(outcome.text().errors(), true);
        for (Finding finding : outcome.findings()) {
            gpu.reporter.report(
                    finding.kind().label(),
                    finding.detail(),
                    work.party(finding.site()),
                    finding.other() == null ? null : work.party(finding.other()),
                    "the other instruction is here");
        }
        for (String gap : outcome.unchecked()) {
            gpu.reporter.warn(work.party(null).name() + ": " + gap);
        }
        if (!outcome.completed()) {
            gpu.fail(
                    switch (outcome.findings()
                            .get(outcome.findings().size() - 1)
                            .kind()) {
                        case GLOBAL_OUT_OF_BOUNDS, USE_AFTER_FREE, SCRATCH_OUT_OF_BOUNDS, MEMORY_VIOLATION ->
                            Status.ILLEGAL_ADDRESS;
                        case TRAP -> outcome.text().errors().isEmpty() ? Status.LAUNCH_FAILURE : Status.ASSERT;
                        case STEP_LIMIT -> Status.LAUNCH_TIME_OUT;
                        default -> Status.LAUNCH_FAILURE;
                    });
        }
        if (gpu.settings.measuresLaunches()) {
            gpu.listener.launched(Demangler.demangle(kernel.name()), workItems, workgroup, outcome.statistics());
        }
    }
}
