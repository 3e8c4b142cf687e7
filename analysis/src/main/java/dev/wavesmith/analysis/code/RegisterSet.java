package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Operands;
import java.util.Arrays;

/** A set of registers. Ranges are given as an {@link Access}. */
public final class RegisterSet {
    private final long[] words = new long[Operands.LIMIT / 64];
    private boolean empty = true;

    public boolean isEmpty() {
        return empty;
    }

    public void clear() {
        if (!empty) {
            Arrays.fill(words, 0);
            empty = true;
        }
    }

    public void add(int range) {
        for (int register = Access.first(range); register < Access.end(range); register++) {
            words[register >> 6] |= 1L << register;
            empty = false;
        }
    }

    /** Adds the registers that an instruction touches in a mode. */
    public void add(Code code, int index, int mode) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if ((access & mode) != 0) {
                add(access);
            }
        }
    }

    public boolean intersects(int range) {
        for (int register = Access.first(range); register < Access.end(range); register++) {
            if ((words[register >> 6] & 1L << register) != 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether an instruction touches any of the registers in a mode. */
    public boolean isTouchedBy(Code code, int index, int mode) {
        int access;
        for (int at = code.firstAccess(index); !empty && (access = code.access(at)) != 0; at++) {
            if ((access & mode) != 0 && intersects(access)) {
                return true;
            }
        }
        return false;
    }

    public boolean intersects(RegisterSet other) {
        for (int i = 0; i < words.length; i++) {
            if ((words[i] & other.words[i]) != 0) {
                return true;
            }
        }
        return false;
    }
}
