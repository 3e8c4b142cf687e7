package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;
import java.util.Arrays;

/** Counts the extra cycles that LDS takes for lanes that want different dwords of one bank. */
final class BankConflicts {
    /** An access and its conflicts, which stay the same if all lanes move by the same number of dwords. */
    static final class Memo {
        private int[] offsets = {};
        private long lanes;
        private int conflicts;
    }

    private final int banks;
    private final int[] bankLoads;

    /** For each bank, a row of the dwords that it has to serve. */
    private final int[] dwords;

    BankConflicts(Target target) {
        this.banks = target.has(Feature.GFX950_INSTS) || target.generation().atLeast(Generation.GFX12_5) ? 64 : 32;
        this.bankLoads = new int[banks];
        this.dwords = new int[banks * banks];
    }

    /** The memo belongs to the instruction, all of whose accesses have one size and kind. */
    int of(Access access, int[] offsets, long lanes, Memo memo) {
        if (lanes != memo.lanes || !isMoved(offsets, memo.offsets)) {
            if (memo.offsets.length == 0) {
                memo.offsets = new int[offsets.length];
            }
            System.arraycopy(offsets, 0, memo.offsets, 0, offsets.length);
            memo.lanes = lanes;
            memo.conflicts = 0;
            // In one cycle LDS serves as many consecutive lanes as have one dword for each bank.
            int together = banks / Integer.highestOneBit(Math.max(1, access.size() / 2 - 1));
            for (int first = 0; first < offsets.length; first += together) {
                long group = lanes & -1L >>> -together << first;
                memo.conflicts += count(access, offsets, group);
            }
        }
        return memo.conflicts;
    }

    private static boolean isMoved(int[] offsets, int[] before) {
        int distance = offsets[0] - before[0];
        int differences = distance & 3;
        for (int lane = 0; lane < offsets.length; lane++) {
            differences |= offsets[lane] - before[lane] - distance;
        }
        return differences == 0;
    }

    /** Lanes that load or store the same dword share a cycle; atomics do not. */
    private int count(Access access, int[] offsets, long lanes) {
        Arrays.fill(bankLoads, 0);
        int cycles = 1;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            for (int i = 0; i < access.size(); i += 4) {
                int dword = (offsets[Long.numberOfTrailingZeros(rest)] + i) >> 2;
                int bank = dword & (banks - 1);
                if (access.isAtomic() || isNew(bank, dword)) {
                    cycles = Math.max(cycles, ++bankLoads[bank]);
                }
            }
        }
        return cycles - 1;
    }

    private boolean isNew(int bank, int dword) {
        int end = bank * banks + bankLoads[bank];
        dwords[end] = dword;
        int first = bank * banks;
        while (dwords[first] != dword) {
            first++;
        }
        return first == end;
    }
}
