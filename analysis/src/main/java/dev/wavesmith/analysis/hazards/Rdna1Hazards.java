package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Key;

/** The errata of gfx10.1 that no distance cures: each stays open until a certain kind of instruction runs. */
final class Rdna1Hazards extends ForwardFlow implements Runnable {
    private static final int EXEC_READ = 1;
    private static final int LDS_SEEN = 2;
    private static final int VMEM_SEEN = 4;
    private static final int BRANCH_SHIFT = 2;
    private static final int LDS_THEN_BRANCH = LDS_SEEN << BRANCH_SHIFT;
    private static final int VMEM_THEN_BRANCH = VMEM_SEEN << BRANCH_SHIFT;
    private static final int ACCESSES = LDS_SEEN | VMEM_SEEN | LDS_THEN_BRANCH | VMEM_THEN_BRANCH;

    private static final long NOT_FLAT = Facts.VMEM & ~Facts.FLAT;
    private static final long MASKED_MEMORY = Facts.VMEM | Facts.DS;
    private static final long[] EMPTY = new long[5];

    private final Lookback lookback;
    private final int[] counts = new int[Counters.COUNT];
    private final ScalarSet readByVectorMemory = new ScalarSet();
    private final ScalarSet readByScalarMemory = new ScalarSet();
    private int flags;

    Rdna1Hazards(Code code, Mends mends) {
        super(code, mends);
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        solveAndMend();
    }

    @Override
    protected long[] emptyState() {
        return EMPTY;
    }

    @Override
    protected long[] visit(int block, long[] entry) {
        readByVectorMemory.load(entry, 0);
        readByScalarMemory.load(entry, 2);
        flags = (int) entry[4];
        for (int index = code.start(block); index < code.end(block); index++) {
            if (code.is(index, Facts.VALU)) {
                visitVector(index);
            } else if (code.is(index, Facts.COUNTER_WAIT | Facts.DEPENDENCY_WAIT)) {
                visitWait(index);
            } else if (code.is(index, MASKED_MEMORY)) {
                visitMemory(index);
            } else {
                visitScalar(index);
            }
        }
        long[] exit = new long[EMPTY.length];
        readByVectorMemory.store(exit, 0);
        readByScalarMemory.store(exit, 2);
        exit[4] = flags;
        return exit;
    }

    private void visitVector(int index) {
        readByVectorMemory.clear();
        if (!code.is(index, Facts.WRITES_SCALAR)) {
            return;
        }
        if (overwrites(index, readByScalarMemory)) {
            mends.add(index, Rule.SMEM_SGPR_OVERWRITE, reader(index, Facts.SMEM), Remedy.SCALAR_MOVE, 0);
            readByScalarMemory.clear();
        }
        if (code.is(index, Facts.WRITES_EXEC) && (flags & EXEC_READ) != 0) {
            mends.add(
                    index,
                    Rule.EXEC_OVERWRITE,
                    reader(index, ~Facts.VALU),
                    Remedy.DEPENDENCY_WAIT,
                    Dependency.SALU_RESULTS);
        }
        // A lane mask is written after all earlier reads of EXEC; the result of v_readlane is not known to be.
        flags &= code.is(index, Facts.READ_LANE) ? -1 : ~EXEC_READ;
    }

    private void visitWait(int index) {
        if (code.is(index, Facts.DEPENDENCY_WAIT)) {
            if (Dependency.drains(code, index, Dependency.MEMORY_SOURCES)) {
                readByVectorMemory.clear();
            }
            flags &= Dependency.drains(code, index, Dependency.SALU_RESULTS) ? ~EXEC_READ : -1;
            return;
        }
        mends.counters().decode(code.instruction(index), counts);
        if ((counts[Counters.LOAD] | counts[Counters.EXPORT] | counts[Counters.LDS]) == 0) {
            readByVectorMemory.clear();
        }
        if (counts[Counters.LDS] == 0) {
            readByScalarMemory.clear();
        }
        flags &= counts[Counters.STORE] == 0 ? ~ACCESSES : -1;
    }

    private void visitMemory(int index) {
        readByVectorMemory.addReads(code, index);
        readByVectorMemory.add(Access.EXEC);
        flags |= EXEC_READ;
        // Versions of llc differ on whether FLAT takes part. The linter accepts either view, and the compiler obeys
        // both.
        boolean flat = code.is(index, Facts.FLAT);
        if (flat && code.linting()) {
            flags &= ~ACCESSES;
            return;
        }
        boolean lds = code.is(index, Facts.DS);
        if ((flags & (lds ? VMEM_THEN_BRANCH : LDS_THEN_BRANCH)) != 0) {
            int cause = code.linting()
                    ? lookback.cause(index, earlier -> code.is(earlier, lds ? NOT_FLAT : Facts.DS))
                    : Mends.NO_CAUSE;
            mends.addWait(index, Rule.LDS_BRANCH_VMEM, cause, Counters.STORE, 0);
            flags &= ~ACCESSES;
        }
        flags = (flat ? flags : flags & ~ACCESSES) | (lds ? LDS_SEEN : VMEM_SEEN);
    }

    private void visitScalar(int index) {
        if (code.is(index, Facts.WRITES_SCALAR) && overwrites(index, readByVectorMemory)) {
            int cause = reader(index, MASKED_MEMORY);
            mends.add(index, Rule.VMEM_SGPR_OVERWRITE, cause, Remedy.DEPENDENCY_WAIT, Dependency.MEMORY_SOURCES);
            readByVectorMemory.clear();
        }
        if (code.is(index, Facts.SMEM)) {
            readByScalarMemory.addReads(code, index);
        } else if (code.is(index, Facts.SALU) && !code.is(index, Key.S_VERSION)) {
            readByScalarMemory.clear();
        }
        if (code.is(index, Facts.EXPORT) || code.touches(index, Access.READ, Access.EXEC)) {
            flags |= EXEC_READ;
        }
        if (code.is(index, Facts.BRANCH | Facts.SET_PC)) {
            flags |= (flags & (LDS_SEEN | VMEM_SEEN)) << BRANCH_SHIFT;
        } else if (code.is(index, Facts.CALL)) {
            // The callee begins by waiting for everything, and may end with a store.
            readByVectorMemory.clear();
            if (!code.linting()) {
                readByVectorMemory.fill();
            }
        }
    }

    private boolean overwrites(int index, ScalarSet registers) {
        // llc lets a scalar instruction's implicit write of EXEC pass.
        boolean skipsImplicit = code.linting() && code.is(index, Facts.SALU);
        int access;
        for (int at = code.firstAccess(index); !registers.isEmpty() && (access = code.access(at)) != 0; at++) {
            if (Access.writes(access)
                    && registers.intersects(access)
                    && !(skipsImplicit && Access.isImplicit(access))) {
                return true;
            }
        }
        return false;
    }

    /** The nearest instruction of some kinds that reads what this one writes. */
    private int reader(int writer, long kinds) {
        if (!code.linting()) {
            return Mends.NO_CAUSE;
        }
        return lookback.cause(
                writer,
                earlier -> code.is(earlier, kinds)
                        && !code.is(earlier, Facts.VALU)
                        && (code.touchesResult(earlier, Access.READ, writer, false)
                                || (code.is(writer, Facts.WRITES_EXEC)
                                        && code.is(earlier, MASKED_MEMORY | Facts.EXPORT))));
    }
}
