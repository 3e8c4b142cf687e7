package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.BitSet;
import java.util.Objects;

/** Allocates one bank: spills until the values fit, coalesces them and assigns registers. */
public final class Allocator {
    /** The temporaries of copies, the gaps between tuples, and a few for reloads to start early in. */
    private static final int ROOM_FOR_RELOADS = 10;

    private static final int FEWEST_TO_FIT = 48;

    private Allocator() {}

    /**
     * Spills VGPRs ahead of scheduling, which can then start the reloads early, if more are live than there are. Says
     * whether it did.
     */
    public static boolean fit(Procedure procedure, Pressure pressure, int vgprs) {
        if (pressure.peak(Bank.VECTOR) <= vgprs || !procedure.farValues.isEmpty() || vgprs < FEWEST_TO_FIT) {
            return false;
        }
        LoopBorders borders = LoopBorders.split(procedure, Bank.VECTOR, pressure.liveness(Bank.VECTOR));
        int limit = vgprs - ROOM_FOR_RELOADS;
        new Spiller(procedure, Bank.VECTOR, new Liveness(procedure, Bank.VECTOR), limit, limit).run();
        borders.dropNeedlessStores();
        return true;
    }

    /** How many registers an allocation takes, and how many values are live at once. */
    public record Attempt(boolean fits, int taken, int mostLive) {}

    /** Allocates if that needs no spill and no register from {@code wanted} on. Otherwise it leaves the code as it is. */
    public static Attempt tryWithin(Procedure procedure, RegisterFile registerFile, int wanted) {
        LiveRanges ranges =
                new LiveRanges(procedure, registerFile.bank(), new Liveness(procedure, registerFile.bank()));
        RegisterFile file = ranges.hasSlots ? registerFile.withoutTemporaries() : registerFile;
        Coalescer coalescer = new Coalescer(procedure, file, ranges);
        int taken = Packing.run(procedure.registers, file, ranges, coalescer, wanted);
        boolean fits = taken <= Math.min(wanted, file.usable().length());
        if (fits) {
            coalescer.insertCopies();
        }
        return new Attempt(fits, taken, ranges.mostLive);
    }

    /**
     * Says whether it succeeded; it fails only when single instructions need more registers than there are. It tries to
     * keep below register number {@code wanted}, but does not spill for that.
     */
    public static boolean run(Procedure procedure, RegisterFile registerFile, int wanted) {
        Bank bank = registerFile.bank();
        RegisterFile file = registerFile;
        // Tuples can leave gaps that nothing fits in. Each time they do, fewer values are allowed to be live.
        int slack = 0;
        Checkpoint unspilled = null;
        LoopBorders borders = null;
        while (true) {
            Liveness liveness = new Liveness(procedure, bank);
            LiveRanges ranges = new LiveRanges(procedure, bank, liveness);
            file = ranges.hasSlots ? file.withoutTemporaries() : file;
            if (hasFarValues(procedure, bank)
                    || ranges.mostLive > file.usable().cardinality() - slack
                    || ranges.mostLiveAcrossCalls > Math.max(0, preservedByCalls(file, ranges) - slack)) {
                if (unspilled == null) {
                    borders = LoopBorders.split(procedure, bank, liveness);
                    liveness = new Liveness(procedure, bank);
                    unspilled = new Checkpoint(procedure);
                }
                file = file.withoutTemporaries();
                int limit = file.usable().cardinality() - slack;
                int limitAcrossCalls = Math.max(0, preservedByCalls(file, ranges) - slack);
                new Spiller(procedure, bank, liveness, limit, limitAcrossCalls).run();
                Objects.requireNonNull(borders).dropNeedlessStores();
                ranges = new LiveRanges(procedure, bank, new Liveness(procedure, bank));
            }
            Coalescer coalescer = new Coalescer(procedure, file, ranges);
            int excess = Packing.run(procedure.registers, file, ranges, coalescer, wanted)
                    - file.usable().length();
            if (excess <= 0) {
                coalescer.insertCopies();
                return true;
            }
            if (slack >= file.usable().cardinality()) {
                return false;
            }
            int unused = file.usable().cardinality() - ranges.mostLive;
            slack = Math.max(
                    slack + 2 + slack / 2,
                    unused + Math.min(excess, file.usable().cardinality() / 16));
            if (unspilled != null) {
                unspilled.restore(bank);
            }
        }
    }

    private static int preservedByCalls(RegisterFile file, LiveRanges ranges) {
        BitSet preserved = (BitSet) file.usable().clone();
        for (MachineInstruction call : ranges.calls) {
            BitSet clobbers = Objects.requireNonNull(call.clobbers);
            preserved.andNot(clobbers.get(file.firstCode(), file.firstCode() + preserved.length()));
        }
        return preserved.cardinality();
    }

    private static boolean hasFarValues(Procedure procedure, Bank bank) {
        for (Procedure.FarValue far : procedure.farValues) {
            if (procedure.registers.bank(far.register()) == bank) {
                return true;
            }
        }
        return false;
    }
}
