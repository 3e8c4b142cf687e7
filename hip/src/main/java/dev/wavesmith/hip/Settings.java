package dev.wavesmith.hip;

import dev.wavesmith.emulator.Profiler;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Session} runs and checks.
 *
 * @param processor a target id, or empty for one that the program has code for
 * @param memoryBytes the device's memory, or 0 for that of a real card
 * @param stepLimit the most instructions for one workgroup
 * @param threads how many workgroups of a launch run at once
 */
public record Settings(
        String processor,
        boolean checks,
        boolean findsLeaks,
        boolean measuresLaunches,
        @Nullable Profiler profiler,
        long memoryBytes,
        long stepLimit,
        long seed,
        int threads) {}
