package dev.wavesmith.analysis.checks;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.hints.ClauseType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Role;

/** Checks what follows each {@code s_clause}. */
public final class ClauseCheck {
    private static final int LONGEST = 63;

    private ClauseCheck() {}

    public static void check(Code code, Mends mends) {
        for (int index = 0; code.contains(Facts.CLAUSE) && index < code.size(); index++) {
            if (code.is(index, Facts.CLAUSE)) {
                checkClause(code, index, mends);
            }
        }
    }

    private static void checkClause(Code code, int clause, Mends mends) {
        int length = (code.immediate(clause) & 63) + 1;
        if (length < 2 || length > LONGEST) {
            String message = "a clause must have 2 to " + LONGEST + " instructions, not " + length;
            mends.report(Rule.ILLEGAL_CLAUSE, Evidence.WRONG, message, clause, Mends.NO_CAUSE);
            return;
        }
        ClauseType type = ClauseType.NONE;
        for (int index = clause + 1; length > 0 && index < code.size(); index++) {
            if (code.is(index, Facts.BLOCK_END)) {
                continue;
            }
            boolean opens = type == ClauseType.NONE;
            type = opens ? ClauseType.of(code, index) : type;
            String fault = fault(code, index, type);
            if (!fault.isEmpty()) {
                mends.report(Rule.ILLEGAL_CLAUSE, Evidence.WRONG, fault, index, clause);
                return;
            }
            if (ClauseType.of(code, index) != type && !isInternal(code, index, type)) {
                return;
            }
            length--;
        }
    }

    private static String fault(Code code, int index, ClauseType type) {
        // On gfx10 an instruction of another type only ends the clause early.
        boolean tolerated = code.target().generation() == Generation.GFX10;
        if (type == ClauseType.NONE && !tolerated) {
            return "a clause must start with a memory or vector instruction";
        }
        if (code.target().has(Feature.GFX10_1_HAZARDS) && code.operand(index, Role.ADDR1) != 0) {
            return "this processor cannot have an image instruction with listed addresses in a clause";
        }
        if (code.is(index, Facts.COUNTER_WAIT | Facts.DEPENDENCY_WAIT)
                && !tolerated
                && !isInternal(code, index, type)) {
            return "a clause must not hold a wait";
        }
        return ClauseType.of(code, index) == type || isInternal(code, index, type) || tolerated
                ? ""
                : "a clause must not mix types of instruction";
    }

    private static boolean isInternal(Code code, int index, ClauseType type) {
        boolean takesWaits = code.target().generation() == Generation.GFX12_5;
        return code.is(index, takesWaits ? Facts.NOP | Facts.COUNTER_WAIT | Facts.DEPENDENCY_WAIT : Facts.NOP)
                || code.is(index, Key.S_SET_VGPR_MSB)
                || code.is(index, Key.S_SLEEP)
                || code.is(index, Key.S_TRAP)
                || (code.is(index, Key.S_DELAY_ALU) && type != ClauseType.VALU);
    }
}
