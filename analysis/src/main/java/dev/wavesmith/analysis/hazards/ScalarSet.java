package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;

/** A set of the first 128 operand codes: SGPRs, VCC, TTMPs, M0 and EXEC. Ranges are given as an {@link Access}. */
final class ScalarSet {
    private long low;
    private long high;

    /** The bits of a range within the 64 codes from {@code base}. */
    private static long bits(int range, int base) {
        int from = Math.max(Access.first(range) - base, 0);
        int to = Math.min(Access.end(range) - base, 64);
        return from >= to ? 0 : -1L >>> (64 - (to - from)) << from;
    }

    void load(long[] state, int at) {
        low = state[at];
        high = state[at + 1];
    }

    void store(long[] state, int at) {
        state[at] = low;
        state[at + 1] = high;
    }

    boolean isEmpty() {
        return (low | high) == 0;
    }

    void clear() {
        low = 0;
        high = 0;
    }

    void fill() {
        low = -1;
        high = -1;
    }

    void add(int range) {
        low |= bits(range, 0);
        high |= bits(range, 64);
    }

    void addReads(Code code, int index) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.reads(access)) {
                add(access);
            }
        }
    }

    void remove(int range) {
        low &= ~bits(range, 0);
        high &= ~bits(range, 64);
    }

    boolean intersects(int range) {
        return ((low & bits(range, 0)) | (high & bits(range, 64))) != 0;
    }
}
