package dev.wavesmith.hip;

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
        long memoryBytes,
        long stepLimit,
        long seed,
        int threads) {}
