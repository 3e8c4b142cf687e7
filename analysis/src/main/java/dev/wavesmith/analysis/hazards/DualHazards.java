package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.DualInterlock;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterSet;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.Objects;

/** The results that a VOPD pair of gfx11 may not wait for. Whether it goes wrong turns on timing. */
final class DualHazards implements Runnable, Lookback.Visitor {
    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final RegisterSet sameParity = new RegisterSet();
    private final BitSet drained = new BitSet();
    private int current;
    private int found;

    DualHazards(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        if (!code.contains(Facts.DUAL) || !code.heeds(Evidence.UNDECIDED)) {
            return;
        }
        boolean mindsDpp = code.target().has(Feature.VOPD_DPP_HAZARD) && code.contains(Facts.DPP);
        drained.clear();
        for (int block = 0; block < code.blockCount(); block++) {
            for (current = code.start(block); current < code.end(block); current++) {
                if (code.is(current, Facts.DUAL) && (listSameParity() || mindsDpp)) {
                    check(block);
                }
            }
        }
        mends.apply();
    }

    private boolean listSameParity() {
        Instruction x = code.instruction(current);
        Instruction y = Objects.requireNonNull(x.dualY());
        sameParity.clear();
        for (int source = 0; source < 2; source++) {
            Role role = Role.source(source);
            if (DualInterlock.sharesParity(x.get(role), y.get(role))) {
                sameParity.add(Access.of(x.get(role), 1, 0, null));
                sameParity.add(Access.of(y.get(role), 1, 0, null));
            }
        }
        return !sameParity.isEmpty();
    }

    private void check(int block) {
        found = Mends.NO_CAUSE;
        lookback.walk(block, current, 0, this);
        if (found != Mends.NO_CAUSE) {
            mends.add(current, Rule.DUAL_INTERLOCK, found, Remedy.DEPENDENCY_WAIT, Dependency.VALU_VGPRS);
            drained.set(current);
        }
    }

    /** Whether a load in the same block has since replaced a result, which it can only do once that is written. */
    private boolean isReloaded(int writer) {
        for (int index = writer + 1; index < current && !code.is(index, Facts.BLOCK_END); index++) {
            if (code.is(index, Facts.LOAD)
                    && sameParity.isTouchedBy(code, index, Access.WRITE)
                    && code.touchesResult(index, Access.WRITE, writer, true)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public int step(int index, int passed) {
        if (found != Mends.NO_CAUSE
                || code.is(index, Facts.CALL)
                || Dependency.drains(code, index, Dependency.VALU_VGPRS)) {
            return Lookback.STOP;
        }
        if (!code.is(index, Facts.VALU)) {
            return passed;
        }
        Opcode writer = code.instruction(index).opcode();
        if ((sameParity.isTouchedBy(code, index, Access.WRITE)
                        && !isReloaded(index)
                        && passed < DualInterlock.parityWindow(writer))
                || (code.is(index, Facts.DPP)
                        && passed < DualInterlock.dppWindow(writer)
                        && code.touchesResult(current, Access.READ, index, true))) {
            found = index;
        }
        return passed + 1 >= DualInterlock.LONGEST || drained.get(index) ? Lookback.STOP : passed + 1;
    }
}
