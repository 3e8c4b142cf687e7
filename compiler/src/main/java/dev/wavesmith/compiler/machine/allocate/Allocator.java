package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.BitSet;
import java.util.Objects;

/** Allocates one bank: spills until the values fit, coalesces them and assigns registers. */
public final class Allocator {
    private Allocator() {}

    /** Says whether it succeeded; it fails only when single instructions need more registers than there are. */
    public static boolean run(Procedure procedure, RegisterFile registerFile) {
        RegisterFile file = registerFile;
        // Tuples can leave gaps that nothing fits in. Each time they do, fewer values are allowed to be live.
        int slack = 0;
        Checkpoint unspilled = null;
        while (true) {
            Liveness liveness = new Liveness(procedure, file.bank());
            LiveRanges ranges = new LiveRanges(procedure, file.bank(), liveness);
            if (hasFarValues(procedure, file.bank())
                    || ranges.mostLive > file.usable().cardinality() - slack
                    || ranges.mostLiveAcrossCalls > Math.max(0, preservedByCalls(file, ranges) - slack)) {
                unspilled = unspilled != null ? unspilled : new Checkpoint(procedure);
                file = file.withoutTemporaries();
                int limit = file.usable().cardinality() - slack;
                int limitAcrossCalls = Math.max(0, preservedByCalls(file, ranges) - slack);
                new Spiller(procedure, file.bank(), liveness, limit, limitAcrossCalls).run();
                ranges = new LiveRanges(procedure, file.bank(), new Liveness(procedure, file.bank()));
            }
            Coalescer coalescer = new Coalescer(procedure, file, ranges);
            if (new Assigner(procedure.registers, file, ranges, coalescer).run(coalescer.run())) {
                coalescer.insertCopies();
                return true;
            }
            if (slack >= file.usable().cardinality()) {
                return false;
            }
            slack += 4 + slack;
            if (unspilled != null) {
                unspilled.restore(file.bank());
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
