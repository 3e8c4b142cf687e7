package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.memory.GlobalLoad;
import dev.wavesmith.emulator.memory.LdsDwords;
import dev.wavesmith.emulator.vector.LaneFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dword that the generated loop has in each lane. Terms are compared by identity. */
abstract class Term {

    /** The rows that it is the last value of, and must be stored in. */
    final List<Integer> homes = new ArrayList<>();

    /** The value that these are the halves of, if there is one. */
    static @Nullable Whole wholeOf(Term low, Term high) {
        return low instanceof Half first
                        && high instanceof Half second
                        && first.whole.equals(second.whole)
                        && !first.high
                        && second.high
                ? first.whole
                : null;
    }

    /** What a row held before the loop. */
    static final class Initial extends Term {
        final int row;

        Initial(int row) {
            this.row = row;
        }
    }

    static final class Constant extends Term {
        final int bits;

        Constant(int bits) {
            this.bits = bits;
        }
    }

    static final class LaneNumber extends Term {}

    /** Half of a 64-bit value. */
    static final class Half extends Term {
        final Whole whole;
        final boolean high;

        Half(Whole whole, boolean high) {
            this.whole = whole;
            this.high = high;
        }
    }

    /** The lane's bit of a mask that was there before the loop, or bit 0 of the lane's own result. */
    static final class Bit extends Term {
        final Whole whole;

        Bit(Whole whole) {
            this.whole = whole;
        }
    }

    /** An LDS address that has been checked, as an index of dwords. */
    static final class LdsIndex extends Term {
        final Term address;

        /** The bytes after it that are read. */
        int reach;

        LdsIndex(Term address) {
            this.address = address;
        }
    }

    static final class LdsValue extends Term {
        final LdsDwords load;
        final LdsIndex index;
        final int dword;

        LdsValue(LdsDwords load, LdsIndex index, int dword) {
            this.load = load;
            this.index = index;
            this.dword = dword;
        }
    }

    /** A global address that has been checked, as an offset in its region. */
    static final class GlobalOffset extends Term {
        final GlobalLoad load;
        final Whole address;

        /** See {@link Segment#distance}. */
        final int distance;

        GlobalOffset(GlobalLoad load, Whole address, int distance) {
            this.load = load;
            this.address = address;
            this.distance = distance;
        }
    }

    static final class GlobalValue extends Term {
        final GlobalOffset offset;
        final int dword;

        GlobalValue(GlobalOffset offset, int dword) {
            this.offset = offset;
            this.dword = dword;
        }
    }

    /** A long: a function's result, or without a function a scalar, which is the same in all lanes. */
    static final class Whole {
        final @Nullable LaneFunction function;

        /** The low and high half of each of the three sources. */
        final List<Term> sources;

        Whole(@Nullable LaneFunction function, List<Term> sources) {
            this.function = function;
            this.sources = sources;
        }

        Term low(int source) {
            return sources.get(2 * source);
        }

        Term high(int source) {
            return sources.get(2 * source + 1);
        }
    }
}
