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
        ProductChains.split(procedure, Bank.VECTOR);
        LoopBorders borders = LoopBorders.split(procedure, Bank.VECTOR, pressure.liveness());
        int limit = vgprs - ROOM_FOR_RELOADS;
        new Spiller(procedure, Bank.VECTOR, new Liveness(procedure), limit, limit).run();
        borders.dropNeedlessStores();
        return true;
    }

    /** How many registers an allocation takes, how many values are live at once, and the slack for {@link #run}. */
    public record Attempt(boolean fits, int taken, int mostLive, int slack) {}

    /** Allocates if that needs no spill and no register from {@code wanted} on. Otherwise it leaves the code as it is. */
    public static Attempt tryWithin(Procedure procedure, Liveness liveness, RegisterFile registerFile, int wanted) {
        LiveRanges ranges = new LiveRanges(procedure, registerFile.bank(), liveness);
        RegisterFile file = ranges.hasSlots ? registerFile.withoutTemporaries() : registerFile;
        Packing packing = new Packing(procedure, file, ranges);
        int taken = packing.run(wanted);
        boolean fits = taken <= Math.min(wanted, file.usable().length());
        if (fits) {
            packing.commit();
        }
        int excess = taken - file.usable().length();
        int slack = 0;
        if (excess > 0) {
            // Spilling leaves about as many gaps as there are now.
            int gaps = Math.min(Math.max(0, taken - ranges.mostLive), mostSlackAtOnce(file));
            slack = mustSpill(procedure, file, ranges, 0) ? gaps : moreSlack(0, file, ranges, excess);
        }
        return new Attempt(fits, taken, ranges.mostLive, slack);
    }

    /**
     * Says whether it succeeded; it fails only when single instructions need more registers than there are. It tries to
     * keep below register number {@code wanted}, but does not spill for that.
     *
     * @param leastSlack how many registers to leave for the gaps between tuples. Each time that they prove too few, it leaves more.
     */
    public static boolean run(
            Procedure procedure, Liveness known, RegisterFile registerFile, int wanted, int leastSlack) {
        Bank bank = registerFile.bank();
        RegisterFile file = registerFile;
        Liveness liveness = known;
        int slack = leastSlack;
        Checkpoint unspilled = null;
        LoopBorders borders = null;
        while (true) {
            LiveRanges ranges = new LiveRanges(procedure, bank, liveness);
            file = ranges.hasSlots ? file.withoutTemporaries() : file;
            if (mustSpill(procedure, file, ranges, slack)) {
                if (unspilled == null) {
                    ProductChains.split(procedure, bank);
                    borders = LoopBorders.split(procedure, bank, liveness);
                    liveness = new Liveness(procedure);
                    unspilled = new Checkpoint(procedure);
                }
                file = file.withoutTemporaries();
                int limit = file.usable().cardinality() - slack;
                int limitAcrossCalls = Math.max(0, preservedByCalls(file, ranges) - slack);
                new Spiller(procedure, bank, liveness, limit, limitAcrossCalls).run();
                Objects.requireNonNull(borders).dropNeedlessStores();
                ranges = new LiveRanges(procedure, bank, new Liveness(procedure));
            }
            Packing packing = new Packing(procedure, file, ranges);
            int excess = packing.run(wanted) - file.usable().length();
            if (excess <= 0) {
                packing.commit();
                return true;
            }
            if (unspilled != null) {
                unspilled.restore(bank);
            }
            if (slack >= file.usable().cardinality()) {
                return false;
            }
            slack = moreSlack(slack, file, ranges, excess);
        }
    }

    private static boolean mustSpill(Procedure procedure, RegisterFile file, LiveRanges ranges, int slack) {
        return hasFarValues(procedure, file.bank())
                || ranges.mostLive > file.usable().cardinality() - slack
                || ranges.mostLiveAcrossCalls > Math.max(0, preservedByCalls(file, ranges) - slack);
    }

    private static int moreSlack(int slack, RegisterFile file, LiveRanges ranges, int excess) {
        int unused = file.usable().cardinality() - ranges.mostLive;
        return Math.max(slack + 2 + slack / 2, unused + Math.min(excess, mostSlackAtOnce(file)));
    }

    private static int mostSlackAtOnce(RegisterFile file) {
        return file.usable().cardinality() / 16;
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
