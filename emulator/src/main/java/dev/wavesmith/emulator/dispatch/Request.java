package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.StoreWatch;
import dev.wavesmith.emulator.Trace;
import dev.wavesmith.emulator.check.CheckRequest;
import dev.wavesmith.emulator.profile.Tallies;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Launch}, which documents them. */
public record Request(
        Dimensions globalSize,
        Dimensions localSize,
        int rank,
        Dimensions globalOffset,
        List<Dimensions> chosenWorkgroups,
        @Nullable Dimensions clusterSize,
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
        @Nullable Tallies tallies,
        @Nullable StoreWatch storeWatch,
        @Nullable Trace trace,
        Launch.@Nullable Progress progress) {}
