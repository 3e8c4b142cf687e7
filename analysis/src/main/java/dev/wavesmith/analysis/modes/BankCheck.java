package dev.wavesmith.analysis.modes;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.VgprBanks;
import java.util.StringJoiner;

/** Finds the VGPR operands whose bank is not certain, and the calls and returns that are not in the first banks. */
public final class BankCheck {
    private static final String[] SLOT_NAMES = {"src0", "src1", "src2", "dst"};
    private static final int RETURN_ADDRESS = Operands.sgpr(30);

    private final Code code;
    private final Mends mends;
    private final ModeFlow flow;

    private BankCheck(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        flow = new ModeFlow(code.function());
    }

    public static void check(Code code, Mends mends) {
        BankCheck check = new BankCheck(code, mends);
        boolean[] endsReported = new boolean[code.blockCount()];
        for (int block = 0; block < code.blockCount(); block++) {
            boolean isReported = false;
            for (int i = 0; i < code.graph().predecessorCount(block); i++) {
                isReported |= endsReported[code.graph().predecessor(block, i)];
            }
            endsReported[block] = check.checkBlock(block, isReported);
        }
    }

    /** Reports one instruction for each doubtful setting, and returns whether the last one has had its report. */
    private boolean checkBlock(int block, boolean wasReported) {
        boolean isReported = wasReported;
        int mode = flow.atStartOf(block);
        for (int index = code.start(block); index < code.end(block); index++) {
            Instruction instruction = code.instruction(index);
            isReported = isReported || (isBoundary(index) ? checkBoundary(index, mode) : checkOperands(index, mode));
            isReported &= VgprBanks.replacedBy(instruction) == 0;
            mode = flow.after(mode, block, instruction);
        }
        return isReported;
    }

    private boolean isBoundary(int index) {
        return code.is(index, Facts.CALL)
                ? code.instruction(index).get(Role.DST) == RETURN_ADDRESS
                : code.is(index, Facts.RETURN) && flow.keepsConvention();
    }

    private boolean checkBoundary(int index, int mode) {
        if (WaveMode.serves(mode, WaveMode.ALL_IN_FIRST_BANK)) {
            return false;
        }
        String message = (code.is(index, Facts.CALL) ? "a callee" : "a caller")
                + " expects the first VGPR banks, which 's_set_vgpr_msb 0' selects"
                + ((mode & WaveMode.OVERWRITTEN) != 0 ? ", and s_setreg of MODE may have selected others" : "");
        Evidence evidence = WaveMode.lowestSetting(mode) != 0 ? Evidence.WRONG : Evidence.UNDECIDED;
        mends.report(Rule.VGPR_BANK, evidence, message, index, Mends.NO_CAUSE);
        return true;
    }

    private boolean checkOperands(int index, int mode) {
        int slot = WaveMode.failingSlot(mode, VgprBanks.needs(code.instruction(index)));
        if (slot == VgprBanks.NO_SLOT) {
            return false;
        }
        StringJoiner banks = new StringJoiner(" or ");
        for (int left = WaveMode.banks(mode, slot); left != 0; left &= left - 1) {
            banks.add(Integer.toString(Integer.numberOfTrailingZeros(left)));
        }
        String message = (mode & WaveMode.OVERWRITTEN) != 0
                ? "s_setreg of MODE may have changed the VGPR bank of " + SLOT_NAMES[slot]
                : "the VGPR bank of " + SLOT_NAMES[slot] + " is " + banks + ", depending on the path";
        mends.report(Rule.VGPR_BANK, Evidence.UNDECIDED, message, index, Mends.NO_CAUSE);
        return true;
    }
}
