package dev.wavesmith.benchmarks;

/** The yardstick for start-up time. */
public final class EmptyProgram {
    private EmptyProgram() {}

    public static void main(String[] args) {}
}
