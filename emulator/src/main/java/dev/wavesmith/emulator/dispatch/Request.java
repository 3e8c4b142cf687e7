package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.check.CheckRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Launch}, which documents them. */
public record Request(
        Dimensions globalSize,
        Dimensions localSize,
        int rank,
        Dimensions globalOffset,
        List<Dimensions> chosenWorkgroups,
        boolean cooperative,
        List<KernelArgument> arguments,
        KernelArgument.@Nullable ByValue argumentBlock,
        int dynamicLdsBytes,
        int stackBytes,
        long stepLimit,
        long seed,
        int threads,
        @Nullable CheckRequest checks,
        boolean measuresTraffic,
        Launch.@Nullable Trace trace,
        Launch.@Nullable Progress progress) {}
