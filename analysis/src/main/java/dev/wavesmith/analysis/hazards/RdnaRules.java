package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.VgprBanks;

/** The few wait states that gfx10 and later need. */
final class RdnaRules implements PairRules {
    private static final int STATUS_REGISTER = 2;
    private static final int PRIVILEGED_STATE_REGISTER = 4;
    private static final int LONG_IMAGE_BYTES = 16;

    private final Code code;
    private final Shortfall shortfall;
    private final Generation generation;
    private final boolean rdna1;

    RdnaRules(Code code, Shortfall shortfall) {
        this.code = code;
        this.shortfall = shortfall;
        generation = code.target().generation();
        rdna1 = code.target().has(Feature.GFX10_1_HAZARDS);
    }

    @Override
    public int reach(int index) {
        if (generation == Generation.GFX10 && code.is(index, Facts.ATOMIC) && isFloatAtomic(index)) {
            return 3;
        }
        if (generation == Generation.GFX12_5 && code.is(index, Facts.SETREG)) {
            return VgprBanks.writesMode(code.instruction(index)) ? 1 : 0;
        }
        if (generation.atLeast(Generation.GFX12) && code.is(index, Facts.CONTROL)) {
            return code.is(index, Key.S_SETHALT) || code.is(index, Key.S_SETPRIO) ? 1 : 0;
        }
        return rdna1 && code.is(index, Facts.IMAGE) ? 1 : 0;
    }

    @Override
    public int window(int index) {
        return 0;
    }

    @Override
    public void check(int first, int second) {
        if (code.is(first, Facts.CONTROL)) {
            int register = code.is(second, Key.S_GETREG_B32) ? code.immediate(second) & 63 : 0;
            if (register == PRIVILEGED_STATE_REGISTER
                    || (register == STATUS_REGISTER && code.is(first, Key.S_SETHALT))) {
                shortfall.require(1, Rule.SETREG);
            }
        } else if (code.is(first, Facts.SETREG)) {
            if (code.is(second, Key.S_SET_VGPR_MSB)) {
                shortfall.require(1, Rule.SETREG);
            }
        } else if (code.is(second, Key.S_DENORM_MODE)) {
            if (isFloatAtomic(first) && !isSettledBetween(first, second)) {
                shortfall.require(3, Rule.ATOMIC_DENORM_MODE);
            }
        } else if (rdna1 && code.is(first, Facts.IMAGE) && code.is(second, Facts.BUFFER)) {
            if (code.operand(first, Role.ADDR1) != 0
                    && code.instruction(first).size() >= LONG_IMAGE_BYTES
                    && (code.instruction(second).get(Modifier.OFFSET) & 6) != 0) {
                shortfall.require(1, Rule.NSA_BUFFER);
            }
        }
    }

    private boolean isFloatAtomic(int index) {
        if (!code.is(index, Facts.VMEM) || !code.is(index, Facts.ATOMIC)) {
            return false;
        }
        return switch (code.instruction(index).opcode().key()) {
            case BUFFER_ATOMIC_MIN_F32,
                    BUFFER_ATOMIC_MAX_F32,
                    BUFFER_ATOMIC_CMPSWAP_F32,
                    BUFFER_ATOMIC_MIN_F64,
                    BUFFER_ATOMIC_MAX_F64,
                    BUFFER_ATOMIC_CMPSWAP_F64,
                    FLAT_ATOMIC_MIN_F32,
                    FLAT_ATOMIC_MAX_F32,
                    FLAT_ATOMIC_CMPSWAP_F32,
                    FLAT_ATOMIC_MIN_F64,
                    FLAT_ATOMIC_MAX_F64,
                    FLAT_ATOMIC_CMPSWAP_F64,
                    GLOBAL_ATOMIC_MIN_F32,
                    GLOBAL_ATOMIC_MAX_F32,
                    GLOBAL_ATOMIC_CMPSWAP_F32,
                    GLOBAL_ATOMIC_MIN_F64,
                    GLOBAL_ATOMIC_MAX_F64,
                    GLOBAL_ATOMIC_CMPSWAP_F64,
                    IMAGE_ATOMIC_FMIN,
                    IMAGE_ATOMIC_FMAX,
                    IMAGE_ATOMIC_FCMPSWAP -> true;
            default -> false;
        };
    }

    /** Whether a vector instruction or a wait is on every path between the two. */
    private boolean isSettledBetween(int first, int second) {
        long settles = Facts.VALU | Facts.COUNTER_WAIT;
        for (int index = first + 1; index != second && !code.is(index, Facts.BLOCK_END); index++) {
            if (code.is(index, settles)) {
                return true;
            }
        }
        for (int index = second - 1; index >= 0 && index != first && !code.is(index, Facts.BLOCK_END); index--) {
            if (code.is(index, settles)) {
                return true;
            }
        }
        return false;
    }
}
