package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Timing;
import dev.wavesmith.isa.VgprBanks;

/** The instructions of gfx12.5 that need the wave to be at rest, in one way or another, before or after them. */
final class StateHazards implements Runnable {
    private static final int SCRATCH_BASE_REGISTER = 20;

    /** STATUS, STATE_PRIV and both EXCP_FLAGs, a bit each. */
    private static final long UNSETTLED_REGISTERS = 1L << 2 | 1L << 4 | 1L << 17 | 1L << 18;

    private static final long SCRATCH_BASE_REGISTERS = 3L << SCRATCH_BASE_REGISTER;

    /** The scratch base is forwarded as if it were s[102:103], until this many other SGPRs have been written. */
    private static final int FORWARDED_WRITES = 10;

    private static final int SCRATCH_BASE_TWIN = Operands.sgpr(102);
    private static final int SGPR_RESULTS = Dependency.SALU_RESULTS | Dependency.VALU_SGPRS;
    private static final int NOPS_BEFORE_MODE = 2;

    /** The only field of MODE that llc 22 notices, although it means all: the lowest bit. */
    private static final int FIRST_BIT_OF_MODE = 1;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private int found;
    private int missing;

    StateHazards(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        boolean writesTwins = false;
        for (int index = 0; index < code.size() && !writesTwins; index++) {
            writesTwins = code.is(index, Facts.WRITES_SCALAR)
                    && code.touches(index, Access.WRITE, Access.of(SCRATCH_BASE_TWIN, 2, 0, null));
        }
        for (int block = 0; block < code.blockCount(); block++) {
            for (int index = code.start(block); index < code.end(block); index++) {
                if (writesTwins && code.heeds(Evidence.CAUTION)) {
                    checkScratchBase(block, index);
                }
                check(block, index);
            }
        }
        mends.apply();
    }

    private void check(int block, int index) {
        switch (code.instruction(index).opcode().key()) {
            case S_GETREG_B32 -> checkRead(block, index);
            case S_SETREG_B32, S_SETREG_IMM32_B32 -> checkModeWrite(block, index);
            case DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 -> checkArrival(index);
            case V_PERM_PK16_B4_U4, V_PERM_PK16_B6_U4, V_PERM_PK16_B8_U4 -> checkLookup(index);
            default -> {}
        }
    }

    /** The manual asks for an idle wave, and llc waits only for arithmetic. The linter takes either. */
    private void checkRead(int block, int index) {
        if (((UNSETTLED_REGISTERS | SCRATCH_BASE_REGISTERS) >> (code.immediate(index) & 63) & 1) == 0) {
            return;
        }
        found = Mends.NO_CAUSE;
        lookback.walk(block, index, 0, (earlier, state) -> {
            if (code.is(earlier, Key.S_WAIT_IDLE)
                    || (code.linting() && Dependency.drains(code, earlier, Dependency.ALL))) {
                return Lookback.STOP;
            }
            if (code.is(earlier, Facts.BLOCK_END | Facts.CONTROL) || code.is(earlier, Key.S_GETREG_B32)) {
                return state;
            }
            found = earlier;
            return Lookback.STOP;
        });
        if (found != Mends.NO_CAUSE
                || (code.isCallable() && !code.linting() && !code.is(Math.max(index - 1, 0), Key.S_WAIT_IDLE))) {
            mends.add(index, Rule.GETREG_WAIT, found, Remedy.IDLE_WAIT, 0);
        }
    }

    private void checkModeWrite(int block, int index) {
        if (!VgprBanks.writesMode(code.instruction(index))
                || !code.heeds(Evidence.CAUTION)
                || (code.linting() && code.immediate(index) != FIRST_BIT_OF_MODE)) {
            return;
        }
        missing = 0;
        lookback.walk(block, index, 0, (earlier, nops) -> {
            if (code.is(earlier, Key.V_NOP)) {
                return nops + 1 == NOPS_BEFORE_MODE ? Lookback.STOP : nops + 1;
            }
            if (!code.is(earlier, Facts.VALU | Facts.CALL) && (earlier > 0 || !code.isCallable())) {
                return nops;
            }
            found = earlier;
            missing = Math.max(missing, NOPS_BEFORE_MODE - nops);
            return Lookback.STOP;
        });
        if (missing > 0) {
            mends.add(index, Rule.SETREG, found, Remedy.VECTOR_NOP, missing);
        }
    }

    private void checkArrival(int index) {
        if (!code.heeds(Evidence.CAUTION)) {
            return;
        }
        int before = index - 1;
        while (before >= 0 && (code.is(before, Facts.COUNTER_WAIT) || code.is(before, Key.S_SET_VGPR_MSB))) {
            before--;
        }
        boolean followsArrival = before >= 0 && code.is(before, Key.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64);
        if (!followsArrival && (before < 0 || !Dependency.drains(code, before, Dependency.MEMORY_SOURCES))) {
            mends.add(index, Rule.BARRIER_ARRIVE, index, Remedy.DEPENDENCY_WAIT, Dependency.MEMORY_SOURCES);
        }
        if (!Dependency.drains(code, index + 1, Dependency.MEMORY_SOURCES)) {
            mends.add(index + 1, Rule.BARRIER_ARRIVE, index, Remedy.DEPENDENCY_WAIT, Dependency.MEMORY_SOURCES);
        }
    }

    /** Later passes put nothing in front of a {@code v_nop}, so the compiler always takes one. */
    private void checkLookup(int index) {
        boolean isFollowed = code.is(index + 1, Key.V_NOP)
                || (code.linting()
                        && code.is(index + 1, Facts.VALU)
                        && !code.is(index + 1, Facts.DPP)
                        && isQuick(code.instruction(index + 1)));
        if (!isFollowed && code.heeds(Evidence.UNDECIDED)) {
            mends.add(index + 1, Rule.LOOKUP_FOLLOWER, index, Remedy.VECTOR_NOP, 1);
        }
    }

    private static boolean isQuick(Instruction instruction) {
        Timing timing = Timing.of(instruction.opcode());
        return switch (instruction.opcode().key()) {
            case V_PERM_PK16_B4_U4, V_PERM_PK16_B6_U4, V_PERM_PK16_B8_U4 -> false;
            default -> timing != Timing.DOUBLE && timing != Timing.QUARTER_RATE;
        };
    }

    private void checkScratchBase(int block, int index) {
        int twins = twinsRead(code.instruction(index), code.immediate(index) & 63);
        if (twins == 0) {
            return;
        }
        found = Mends.NO_CAUSE;
        lookback.walk(block, index, 0, (earlier, writes) -> {
            if (Dependency.drains(code, earlier, SGPR_RESULTS)) {
                return Lookback.STOP;
            }
            if (!code.is(earlier, Facts.SALU | Facts.VALU) || !code.is(earlier, Facts.WRITES_SCALAR)) {
                return writes;
            }
            found = code.touches(earlier, Access.WRITE, twins) ? earlier : found;
            return writes + 1 == FORWARDED_WRITES ? Lookback.STOP : writes + 1;
        });
        if (found != Mends.NO_CAUSE) {
            mends.add(index, Rule.SCRATCH_BASE, found, Remedy.DEPENDENCY_WAIT, SGPR_RESULTS);
        }
    }

    /** The SGPRs that stand for the part of the scratch base that an instruction reads, or 0. */
    private static int twinsRead(Instruction instruction, int register) {
        if (instruction.opcode().is(Key.S_GETREG_B32) && (SCRATCH_BASE_REGISTERS >> register & 1) != 0) {
            return Access.of(SCRATCH_BASE_TWIN + register - SCRATCH_BASE_REGISTER, 1, 0, null);
        }
        int halves = 0;
        for (Instruction half = instruction; half != null; half = half.dualY()) {
            for (Field field : half.opcode().operands()) {
                int part = half.get(field.role()) - Operands.FLAT_SCRATCH_BASE;
                halves |= part == 0 || part == 1 ? (field.dwords() > 1 ? 3 : 1 << part) : 0;
            }
        }
        return halves == 0 ? 0 : Access.of(SCRATCH_BASE_TWIN + (~halves & 1), Integer.bitCount(halves), 0, null);
    }
}
