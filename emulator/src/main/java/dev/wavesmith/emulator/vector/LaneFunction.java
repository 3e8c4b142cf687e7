package dev.wavesmith.emulator.vector;

/** What an instruction computes in one lane. Sources arrive zero-extended; excess bits of the result are dropped. */
public interface LaneFunction {
    /** A move. */
    LaneFunction FIRST = (a, b, c) -> a;

    long apply(long a, long b, long c);
}
