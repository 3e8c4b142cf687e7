package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Operands;

/** A set of registers. Ranges are given as an {@link Access}. */
public final class RegisterSet {
    private final long[] words = new long[Operands.LIMIT / 64];
    /** One bit for each word that is not 0, so that no processor pays for another's registers. */
    private int usedWords;

    public boolean isEmpty() {
        return usedWords == 0;
    }

    public void clear() {
        for (; usedWords != 0; usedWords &= usedWords - 1) {
            words[Integer.numberOfTrailingZeros(usedWords)] = 0;
        }
    }

    public void add(int range) {
        for (int register = Access.first(range); register < Access.end(range); register++) {
            words[register >> 6] |= 1L << register;
            usedWords |= 1 << (register >> 6);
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
        for (int at = code.firstAccess(index); !isEmpty() && (access = code.access(at)) != 0; at++) {
            if ((access & mode) != 0 && intersects(access)) {
                return true;
            }
        }
        return false;
    }

    public boolean intersects(RegisterSet other) {
        for (int left = usedWords & other.usedWords; left != 0; left &= left - 1) {
            int i = Integer.numberOfTrailingZeros(left);
            if ((words[i] & other.words[i]) != 0) {
                return true;
            }
        }
        return false;
    }
}
