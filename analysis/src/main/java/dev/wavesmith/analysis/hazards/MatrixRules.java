package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;

/** The wait states around CDNA's matrix core. Most grow with the passes that an instruction takes. */
final class MatrixRules {
    /** What, right before a memory instruction, can keep the result before it from reaching that instruction. */
    static final long BLOCKS_FORWARDING = Facts.DGEMM | Facts.ACCUMULATOR_READ | Facts.ACCUMULATOR_WRITE;

    private static final long MEMORY = Facts.VMEM | Facts.DS | Facts.EXPORT;
    /** A jump refills the instruction buffer, which takes longer than any rule outside this class asks for. */
    private static final int JUMP_WAIT_STATES = 5;
    /** The formats of {@code f8f6f4} instructions up to this one are 8 bits wide. */
    private static final int LAST_BYTE_FORMAT = 1;

    private final Code code;
    private final Shortfall shortfall;
    private final boolean cdna2;
    private final boolean cdna3;
    private final boolean cdna4;

    /** A generic processor has the longer waits of CDNA 4, and not its shorter ones. */
    private final boolean onlyCdna4;

    MatrixRules(Code code, Shortfall shortfall) {
        this.code = code;
        this.shortfall = shortfall;
        cdna2 = code.target().has(Feature.GFX90A_INSTS);
        cdna3 = code.target().has(Feature.GFX940_INSTS);
        cdna4 = code.target().has(Feature.GFX950_HAZARDS);
        onlyCdna4 = code.target().has(Feature.GFX950_INSTS);
    }

    /** Until anything may use a matrix instruction's result. No rule asks for more wait states. */
    int reach(int index) {
        return Math.max(resultLatency(index), memoryLatency(index));
    }

    /** The first instruction is a vector one. */
    void check(int first, int second) {
        if (!code.is(first, Facts.MATRIX)) {
            checkAfterOrdinary(first, second);
        } else if (code.is(second, Facts.CALL | Facts.RETURN)) {
            // The other side of a call cannot see this instruction.
            shortfall.require(code.linting() ? 0 : reach(first) - JUMP_WAIT_STATES, Rule.MATRIX_RESULT);
        } else if (!cdna2) {
            checkOnCdna1(first, second);
        } else if (code.is(second, Facts.MATRIX)) {
            checkChain(first, second);
        } else if (code.is(second, Facts.VALU | MEMORY)) {
            checkUse(first, second);
        }
    }

    private void checkAfterOrdinary(int first, int second) {
        boolean read = code.touchesResult(second, Access.READ, first, true);
        if (code.is(second, cdna2 ? Facts.MATRIX : Facts.MATRIX | Facts.ACCUMULATOR_WRITE)) {
            shortfall.require(code.is(first, Facts.WRITES_EXEC) ? 4 : 0, Rule.MATRIX_INPUT);
            if (read && !cdna2 && code.is(first, Facts.ACCUMULATOR_WRITE)) {
                shortfall.require(readsAsFactor(second, code.operand(first, Role.DST)) ? 3 : 1, Rule.MATRIX_INPUT);
            } else if (read) {
                shortfall.require(2, Rule.MATRIX_INPUT);
            }
        }
        if (cdna2 && code.is(first, Facts.DOT)) {
            checkAfterDot(first, second);
        }
        if (read && !cdna2 && code.is(first, Facts.ACCUMULATOR_WRITE) && code.is(second, Facts.ACCUMULATOR_READ)) {
            shortfall.require(3, Rule.MATRIX_INPUT);
        }
        if (read && !cdna3 && code.is(second, Facts.VMEM | Facts.DS)) {
            long blockers = cdna2 ? Facts.DGEMM : Facts.ACCUMULATOR_READ | Facts.ACCUMULATOR_WRITE;
            boolean blocked = shortfall.distance() == 1 && second > 0 && code.is(second - 1, blockers);
            shortfall.require(
                    blocked || (!cdna2 && code.is(first, Facts.ACCUMULATOR_READ)) ? 2 : 0, Rule.MATRIX_NEIGHBOR);
        }
    }

    /** Only the accumulator of the same dot product is forwarded. */
    private void checkAfterDot(int first, int second) {
        int result = code.operand(first, Role.DST);
        boolean same =
                code.instruction(first).opcode() == code.instruction(second).opcode();
        if (same ? readsAsFactor(second, result) : code.touches(second, Access.ANY, result)) {
            shortfall.require(3, Rule.DOT_RESULT);
        }
    }

    private void checkOnCdna1(int first, int second) {
        int result = code.operand(first, Role.DST);
        int passes = passes(first);
        if (code.is(second, Facts.MATRIX)) {
            int accumulator = code.operand(second, Role.SRC2);
            boolean overlaps = Access.overlap(accumulator, result) && !Access.sameRange(accumulator, result);
            shortfall.require(readsAsFactor(second, result) ? 4 : overlaps ? 2 : 0, Rule.MATRIX_RESULT);
        } else if (code.is(second, Facts.ACCUMULATOR_READ)) {
            shortfall.require(code.touches(second, Access.READ, result) ? passes + 2 : 0, Rule.MATRIX_RESULT);
        } else if (code.is(second, Facts.ACCUMULATOR_WRITE)) {
            shortfall.require(code.touches(second, Access.WRITE, result) ? passes - 1 : 0, Rule.MATRIX_RESULT);
            boolean overwrites = code.touches(second, Access.WRITE, code.operand(first, Role.SRC2));
            shortfall.require(overwrites ? passes - 3 : 0, Rule.MATRIX_OVERWRITE);
        }
    }

    private void checkChain(int first, int second) {
        int result = code.operand(first, Role.DST);
        if (readsAsFactor(second, result)) {
            shortfall.require(resultLatency(first), Rule.MATRIX_RESULT);
        }
        int accumulator = code.operand(second, Role.SRC2);
        if (Access.overlap(accumulator, result)) {
            boolean forwarded = Access.sameRange(accumulator, result) && areAlike(first, second);
            shortfall.require(
                    forwarded ? forwardedLatency(first, second) : overlapLatency(first, second), Rule.MATRIX_RESULT);
        }
    }

    /** The manuals forward an accumulator between equal numbers of passes; a report says that it takes one opcode. */
    private boolean areAlike(int first, int second) {
        if (passes(code, first) != passes(code, second)) {
            return false;
        }
        return !cdna3
                || !code.heeds(Evidence.UNDECIDED)
                || code.instruction(first).opcode().key()
                        == code.instruction(second).opcode().key();
    }

    private void checkUse(int first, int second) {
        int result = code.operand(first, Role.DST);
        if (code.touches(second, Access.READ, result)) {
            shortfall.require(
                    code.is(second, MEMORY) ? memoryLatency(first) : resultLatency(first), Rule.MATRIX_RESULT);
        } else if (code.touches(second, Access.WRITE, result)
                && (code.is(second, Facts.VALU) || code.heeds(Evidence.CAUTION))) {
            // For the large DGEMM, CDNA 4's manual asks for the latency of a read here, and llc for CDNA 3's.
            boolean asLlc = code.linting() && isLargeDgemm(first);
            shortfall.require(asLlc ? 11 : resultLatency(first), Rule.MATRIX_RESULT);
        }
        // The manuals name only VALU as the writer: a load takes longer than the passes do.
        boolean writesSoon = code.is(second, Facts.VALU) || code.heeds(Evidence.CAUTION);
        if (writesSoon
                && code.is(first, Facts.XDL)
                && code.touches(second, Access.WRITE, code.operand(first, Role.SRC2))) {
            shortfall.require(passes(first) - 1, Rule.MATRIX_OVERWRITE);
        }
        if (code.is(first, Facts.DGEMM)
                && code.heeds(Evidence.CAUTION)
                && (code.is(second, Key.V_FMA_F64) || code.is(second, Key.V_FMAC_F64))) {
            shortfall.require(2, Rule.MATRIX_NEIGHBOR);
        }
    }

    /** Whether a range is read as anything but the accumulator. */
    private boolean readsAsFactor(int index, int range) {
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            boolean accumulates = Access.hasRole(access, Role.SRC2) || Access.hasRole(access, Role.DST);
            if (!accumulates && Access.overlap(access, range)) {
                return true;
            }
        }
        return false;
    }

    /** Until the result is in its registers. */
    private int resultLatency(int index) {
        if (code.is(index, Facts.DGEMM)) {
            return !isLargeDgemm(index) ? 6 : cdna4 ? 19 : 11;
        }
        int passes = passes(index);
        return passes + (!code.is(index, Facts.XDL) ? 2 : cdna4 && passes > 2 ? 4 : 3);
    }

    private int memoryLatency(int index) {
        return !code.is(index, Facts.DGEMM) ? resultLatency(index) : isLargeDgemm(index) ? 18 : 9;
    }

    /** Until the next instruction can take the very same registers as its accumulator. */
    private int forwardedLatency(int first, int second) {
        if (code.is(first, Facts.DGEMM)) {
            return !isLargeDgemm(first) && code.is(second, Facts.DGEMM) ? 4 : 0;
        }
        return cdna3 && passes(first) == 2 ? 2 : 0;
    }

    /** Until the next instruction can take some of the result's registers as its accumulator. */
    private int overlapLatency(int first, int second) {
        boolean toXdl = code.is(second, Facts.XDL);
        if (code.is(first, Facts.DGEMM)) {
            return toXdl ? 0 : !isLargeDgemm(first) ? 4 : cdna4 ? 17 : 9;
        }
        int passes = passes(first);
        if (!cdna3) {
            return passes + (code.is(second, Facts.DGEMM) ? 1 : 0);
        }
        if (!code.is(first, Facts.XDL)) {
            return toXdl && onlyCdna4 ? 0 : passes;
        }
        return passes + (cdna4 && (toXdl || passes > 2) ? 2 : 1);
    }

    private boolean isLargeDgemm(int index) {
        return code.is(index, Facts.DGEMM) && Access.count(code.operand(index, Role.DST)) > 2;
    }

    private int passes(int index) {
        return passes(code, index);
    }

    static int passes(Code code, int index) {
        Instruction instruction = code.instruction(index);
        if (!takesFormats(instruction.opcode().key())) {
            return instruction.opcode().passes();
        }
        boolean bytes = Math.min(instruction.get(Modifier.CBSZ), instruction.get(Modifier.BLGP)) <= LAST_BYTE_FORMAT;
        return (instruction.dwords(Role.DST) > 4 ? 8 : 4) * (bytes ? 2 : 1);
    }

    private static boolean takesFormats(Key key) {
        return key == Key.V_MFMA_F32_16X16X128_F8F6F4
                || key == Key.V_MFMA_F32_32X32X64_F8F6F4
                || key == Key.V_MFMA_SCALE_F32_16X16X128_F8F6F4
                || key == Key.V_MFMA_SCALE_F32_32X32X64_F8F6F4;
    }
}
