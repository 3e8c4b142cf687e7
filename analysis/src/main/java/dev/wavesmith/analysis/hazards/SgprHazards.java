package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/**
 * Once a vector instruction has read a scalar register, a later write to it is not interlocked against the read that
 * follows. On gfx11 that holds for lane masks in wave64, for one write; on gfx12 for any pair of SGPRs, for good.
 *
 * <p>The wait goes before the read, where one serves several writes.
 */
final class SgprHazards extends ForwardFlow implements Runnable {
    private static final long[] EMPTY = new long[6];
    private static final long[] ALL_EXPOSED = {-1, -1, 0, 0, 0, 0};
    private static final int BELOW_VCC = Access.of(0, Operands.VCC, 0, null);
    private static final int ABOVE_VCC = Access.of(Operands.TTMP0, Operands.M0 - Operands.TTMP0, 0, null);

    private static final int LOOKAHEAD = 16;

    private final boolean masksOnly;
    private final Lookback lookback;
    private final ScalarSet exposed = new ScalarSet();
    private final ScalarSet writtenBySalu = new ScalarSet();
    private final ScalarSet writtenByValu = new ScalarSet();

    SgprHazards(Code code, Mends mends) {
        super(code, mends);
        masksOnly = code.target().generation() == Generation.GFX11;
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
    protected long[] entryState() {
        return code.isCallable() && !masksOnly && code.heeds(Evidence.UNDECIDED) ? ALL_EXPOSED : EMPTY;
    }

    @Override
    protected long[] visit(int block, long[] entry) {
        exposed.load(entry, 0);
        writtenBySalu.load(entry, 2);
        writtenByValu.load(entry, 4);
        for (int index = code.start(block); index <= code.end(block); index++) {
            if (code.is(index, Facts.DEPENDENCY_WAIT)) {
                drain(~code.immediate(index));
            } else if (!masksOnly && code.is(index, Facts.SMEM | Facts.BUFFER | Facts.IMAGE)) {
                drain(-1);
            } else if (code.is(index, Facts.READS_SCALAR | Facts.WRITES_SCALAR | Facts.RETURN)
                    && (masksOnly || !code.is(index, Facts.VMEM | Facts.DS | Facts.LDS_DIRECT | Facts.EXPORT))) {
                visitUser(index);
            }
        }
        long[] exit = new long[EMPTY.length];
        exposed.store(exit, 0);
        writtenBySalu.store(exit, 2);
        writtenByValu.store(exit, 4);
        return exit;
    }

    private void visitUser(int index) {
        int fields = code.is(index, Facts.CALL | Facts.RETURN) && code.heeds(Evidence.UNDECIDED) ? allPending() : 0;
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.reads(access) && Access.first(access) < Operands.M0) {
                fields |= visitRead(index, access);
            }
        }
        if (fields != 0) {
            fields |= code.linting() ? 0 : neededSoon(index);
            mends.add(
                    index,
                    masksOnly ? Rule.MASK_WRITE : Rule.SGPR_REWRITE,
                    writer(index),
                    Remedy.DEPENDENCY_WAIT,
                    fields);
            drain(fields);
        }
        if (code.is(index, Facts.CALL) && !masksOnly && code.heeds(Evidence.UNDECIDED)) {
            exposed.fill();
        }
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.writes(access) && Access.first(access) < Operands.M0 && exposed.intersects(access)) {
                visitWrite(index, access);
            }
        }
        // A mask that its own reader overwrites, as a chain of carries does, stays exposed.
        for (int at = code.firstAccess(index); masksOnly && (access = code.access(at)) != 0; at++) {
            if (isMask(index, access)) {
                exposed.add(access);
            }
        }
    }

    /** The fields that the next few instructions will wait for, which cost little more if one wait has them all. */
    private int neededSoon(int index) {
        int fields = 0;
        for (int later = index + 1;
                later <= index + LOOKAHEAD && !code.is(later - 1, Facts.BLOCK_END) && !code.is(later, Facts.BLOCK_END);
                later++) {
            int access;
            for (int at = code.firstAccess(later); (access = code.access(at)) != 0; at++) {
                fields |= Access.reads(access) && Access.first(access) < Operands.M0 ? pendingOn(access) : 0;
            }
        }
        return fields;
    }

    /** Returns the fields that must drain before this read. */
    private int visitRead(int index, int access) {
        boolean vcc = Access.overlap(access, Access.VCC);
        if (!masksOnly && code.is(index, Facts.VALU)) {
            int first = Access.first(access) & ~1;
            exposed.add(Access.of(first, ((Access.end(access) + 1) & ~1) - first, 0, null));
        } else if (!masksOnly && exposed.intersects(access)) {
            // The scalar unit waits for what vector instructions write.
            drain(vcc ? Dependency.VALU_VCC : Dependency.VALU_SGPRS);
        }
        return pendingOn(access);
    }

    private int pendingOn(int access) {
        boolean vcc = Access.overlap(access, Access.VCC);
        return (writtenBySalu.intersects(access) ? Dependency.SALU_RESULTS : 0)
                | (!writtenByValu.intersects(access) ? 0 : vcc ? Dependency.VALU_VCC : Dependency.VALU_SGPRS);
    }

    private void visitWrite(int index, int access) {
        if (masksOnly) {
            exposed.remove(access);
        } else if (Access.overlap(access, Access.VCC)) {
            writtenBySalu.remove(Access.VCC);
            writtenByValu.remove(Access.VCC);
        }
        if (code.is(index, Facts.VALU)) {
            writtenByValu.add(access);
        } else if (code.is(index, Facts.SALU)) {
            writtenBySalu.add(access);
        }
    }

    private boolean isMask(int index, int access) {
        if (!Access.reads(access) || Access.first(access) >= Operands.M0) {
            return false;
        }
        return (code.is(index, Facts.TAKES_MASK) && Access.hasRole(access, Role.SRC2))
                || (code.is(index, Facts.DIV_FMAS) && Access.isImplicit(access));
    }

    private int allPending() {
        return (writtenBySalu.isEmpty() ? 0 : Dependency.SALU_RESULTS)
                | (writtenByValu.intersects(Access.VCC) ? Dependency.VALU_VCC : 0)
                | (writtenByValu.intersects(BELOW_VCC) || writtenByValu.intersects(ABOVE_VCC)
                        ? Dependency.VALU_SGPRS
                        : 0);
    }

    private void drain(int fields) {
        if ((fields & Dependency.SALU_RESULTS) != 0) {
            writtenBySalu.clear();
        }
        if ((fields & Dependency.VALU_VCC) != 0) {
            writtenByValu.remove(Access.VCC);
        }
        if ((fields & Dependency.VALU_SGPRS) == Dependency.VALU_SGPRS) {
            writtenByValu.remove(BELOW_VCC);
            writtenByValu.remove(ABOVE_VCC);
        }
    }

    private int writer(int reader) {
        if (!code.linting()) {
            return Mends.NO_CAUSE;
        }
        boolean leaves = code.is(reader, Facts.CALL | Facts.RETURN);
        return lookback.cause(reader, earlier -> {
            int access;
            for (int at = code.firstAccess(earlier); (access = code.access(at)) != 0; at++) {
                boolean pending = (code.is(earlier, Facts.VALU) ? writtenByValu : writtenBySalu).intersects(access);
                if (Access.writes(access) && pending && (leaves || code.touches(reader, Access.READ, access))) {
                    return true;
                }
            }
            return false;
        });
    }
}
