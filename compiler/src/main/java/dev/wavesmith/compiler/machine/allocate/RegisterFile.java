package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import java.util.BitSet;

/**
 * The registers of one bank that a function may use.
 *
 *
 * @param usable by number
 * @param copyTemporaries the registers to leave free once anything is spilled, for copies between spill slots
 * @param widestAlignment what a tuple of at least this many dwords is aligned to; a pair needs at most 2
 * @param vcc the number of VCC's low dword, or -1 in the vector bank
 */
public record RegisterFile(Bank bank, BitSet usable, BitSet copyTemporaries, int widestAlignment, int vcc) {
    int firstCode() {
        return bank.firstCode;
    }

    int alignment(int dwords) {
        return Math.min(dwords <= 2 ? dwords : 4, widestAlignment);
    }

    RegisterFile withoutTemporaries() {
        BitSet fewer = (BitSet) usable.clone();
        fewer.andNot(copyTemporaries);
        return new RegisterFile(bank, fewer, copyTemporaries, widestAlignment, vcc);
    }
}
