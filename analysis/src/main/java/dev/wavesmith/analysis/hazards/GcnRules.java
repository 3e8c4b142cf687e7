package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;

/** The wait states of gfx6 to gfx9, CDNA included. */
final class GcnRules implements PairRules {
    private static final int MODE_REGISTER = 1;
    private static final int TRAP_STATUS_REGISTER = 3;
    private static final int VSKIP_BIT = 28;
    private static final int LOW_BYTE = 0;
    private static final int LOW_WORD = 4;
    private static final int WHOLE_DWORD = 6;
    private static final int HIGH_DESTINATION = 8;

    private final Code code;
    private final Shortfall shortfall;
    private final MatrixRules matrix;
    private final Generation generation;
    private final boolean cdna1;
    private final boolean cdna2;
    private final boolean cdna3;
    private final boolean cdna4;

    GcnRules(Code code, Shortfall shortfall) {
        this.code = code;
        this.shortfall = shortfall;
        matrix = new MatrixRules(code, shortfall);
        Target target = code.target();
        generation = target.generation();
        cdna1 = target.has(Feature.MAI);
        cdna2 = target.has(Feature.GFX90A_INSTS);
        cdna3 = target.has(Feature.GFX940_INSTS);
        cdna4 = target.has(Feature.GFX950_HAZARDS);
    }

    @Override
    public int reach(int index) {
        if (code.is(index, Facts.VALU)) {
            if (code.is(index, Facts.MATRIX)) {
                return matrix.reach(index);
            }
            if (code.is(index, Facts.WRITES_SCALAR)) {
                return 5;
            }
            if (cdna2 ? code.is(index, Facts.DOT) : code.is(index, Facts.ACCUMULATOR_READ | Facts.ACCUMULATOR_WRITE)) {
                return 3;
            }
            return cdna3 && (code.is(index, Facts.TRANSCENDENTAL) || writesPart(index)) ? 1 : 0;
        }
        if (code.is(index, Facts.SETREG) || lateData(index) != 0) {
            return 2;
        }
        return code.is(index, Facts.WRITES_M0) ? 1 : 0;
    }

    @Override
    public int window(int index) {
        if (code.is(index, Facts.DPP | Facts.READ_LANE | Facts.PERMLANE | Facts.MATRIX | Facts.ACCUMULATOR_WRITE)) {
            return 2;
        }
        if (code.is(index, Facts.SMEM)) {
            return generation == Generation.GFX6 ? 4 : 0;
        }
        boolean besideMatrix = cdna1 && index > 0 && code.is(index - 1, MatrixRules.BLOCKS_FORWARDING);
        return besideMatrix && code.is(index, Facts.VMEM | Facts.DS) ? 2 : 0;
    }

    @Override
    public void check(int first, int second) {
        if (code.is(first, Facts.VALU)) {
            if (code.is(first, Facts.WRITES_SCALAR) && (isCautious() || !isSettledByScalarUnit(first, second))) {
                checkScalarResult(first, second);
            }
            if (code.is(second, Facts.VALU) && code.is(first, Facts.WRITES_VECTOR)) {
                checkVectorResult(first, second);
            }
            if (cdna1) {
                matrix.check(first, second);
            }
        } else if (code.is(first, Facts.SALU)) {
            checkAfterScalar(first, second);
        } else if (code.is(second, Facts.VALU) && code.touches(second, Access.WRITE, lateData(first))) {
            shortfall.require(cdna3 && !hasScalarOffset(first) ? 2 : 1, Rule.STORE_DATA);
        }
        if (code.is(second, Facts.DPP) && feedsDpp(first, second)) {
            shortfall.require(2, Rule.DPP);
        }
    }

    private boolean isCautious() {
        return code.heeds(Evidence.CAUTION);
    }

    /** Only the first source crosses lanes, and the manuals name only VALU as its writer; llc counts every VGPR and loads. */
    private boolean feedsDpp(int first, int second) {
        return isCautious()
                ? code.touchesResult(second, Access.READ, first, true)
                : code.is(first, Facts.VALU) && code.touches(first, Access.WRITE, code.operand(second, Role.SRC0));
    }

    /** The scalar unit waits for what vector instructions write, and those write in order. */
    private boolean isSettledByScalarUnit(int first, int second) {
        for (int scalar = first + 1;
                scalar < Math.min(second, first + reach(first) + 1)
                        && !code.is(scalar, Facts.BRANCH | Facts.SET_PC | Facts.END_PROGRAM);
                scalar++) {
            for (int writer = first; writer < scalar && code.is(scalar, Facts.SALU); writer++) {
                if (code.is(writer, Facts.VALU) && code.touchesResult(scalar, Access.ANY, writer, false)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** After a vector instruction writes an SGPR, VCC or EXEC. */
    private void checkScalarResult(int first, int second) {
        boolean writesExec = code.is(first, Facts.WRITES_EXEC);
        boolean read = code.touchesResult(second, Access.READ, first, false);
        if (code.is(second, Facts.VMEM)) {
            // llc asks for this from gfx8 on. Nothing says that older processors are safe, so our own code waits.
            if ((read || (writesExec && isCautious())) && (generation.atLeast(Generation.GFX8) || !code.linting())) {
                shortfall.require(5, Rule.SGPR_TO_MEMORY);
            }
        } else if (code.is(second, Facts.SMEM)) {
            shortfall.require(read && generation == Generation.GFX6 ? 4 : 0, Rule.SGPR_TO_MEMORY);
        } else if (code.is(second, Facts.VALU)) {
            if (read) {
                checkVectorRead(first, second);
            }
            if (writesExec) {
                shortfall.require(code.is(second, Facts.DPP) ? 5 : 0, Rule.DPP);
                shortfall.require(
                        cdna3 && code.is(second, Facts.READ_LANE | Facts.SELECTS_LANE) ? 4 : 0, Rule.LANE_SELECT);
                shortfall.require(cdna4 && code.is(second, Facts.PERMLANE) ? 4 : 0, Rule.LANE_READ);
            }
        }
    }

    private void checkVectorRead(int first, int second) {
        if (code.is(second, Facts.SELECTS_LANE) && code.touches(first, Access.WRITE, code.operand(second, Role.SRC1))) {
            shortfall.require(4, Rule.LANE_SELECT);
        }
        if (code.is(second, Facts.DIV_FMAS) && code.touches(first, Access.WRITE, Access.VCC)) {
            shortfall.require(4, Rule.DIV_FMAS);
        }
        for (int source = 0; source < 3; source++) {
            int operand = code.instruction(second).get(Role.source(source));
            if ((operand == Operands.VCCZ && code.touches(first, Access.WRITE, Access.VCC))
                    || (operand == Operands.EXECZ && code.is(first, Facts.WRITES_EXEC))) {
                shortfall.require(5, Rule.SGPR_TO_VALU);
            }
        }
        shortfall.require(cdna3 && (isCautious() || readsAsConstant(first, second)) ? 2 : 0, Rule.SGPR_TO_VALU);
    }

    /** A carry or a select's mask is forwarded; a scalar register that stands for a number is not. */
    private boolean readsAsConstant(int first, int second) {
        int access;
        for (int at = code.firstAccess(second); (access = code.access(at)) != 0; at++) {
            boolean isMask = Access.isImplicit(access)
                    || (code.is(second, Facts.TAKES_MASK) && Access.hasRole(access, Role.SRC2));
            if (Access.reads(access)
                    && !Access.isVector(access)
                    && !isMask
                    && code.touches(first, Access.WRITE, access)) {
                return true;
            }
        }
        return false;
    }

    /** Between two vector instructions, through a VGPR. */
    private void checkVectorResult(int first, int second) {
        if (!code.touchesResult(second, Access.ANY, first, true)) {
            return;
        }
        if (cdna3 && writesPart(first) && (isCautious() || code.touchesResult(second, Access.READ, first, true))) {
            shortfall.require(1, Rule.PARTIAL_WRITE);
        }
        if (!code.touchesResult(second, Access.READ, first, true)) {
            return;
        }
        if (code.is(second, Facts.READ_LANE)) {
            boolean interpolated = generation == Generation.GFX6
                    && code.instruction(first).opcode().encoding() == Encoding.VINTRP;
            shortfall.require(cdna3 || interpolated ? 1 : 0, Rule.LANE_READ);
        }
        if (cdna4 && code.is(second, Facts.PERMLANE)) {
            shortfall.require(2, Rule.LANE_READ);
        }
        if (cdna3 && code.is(first, Facts.TRANSCENDENTAL) && !code.is(second, Facts.TRANSCENDENTAL)) {
            shortfall.require(1, Rule.TRANSCENDENTAL_USE);
        }
    }

    private void checkAfterScalar(int first, int second) {
        if (code.is(first, Facts.SETREG)) {
            checkAfterSetreg(first, second);
        } else if (code.is(second, Facts.SMEM)) {
            if (generation == Generation.GFX6
                    && Access.count(code.operand(second, Role.SBASE)) > 2
                    && code.touchesResult(second, Access.READ, first, false)) {
                shortfall.require(4, Rule.SGPR_TO_MEMORY);
            }
        } else if (code.is(first, Facts.WRITES_M0) && generation.atLeast(Generation.GFX8) && readsM0Early(second)) {
            shortfall.require(1, Rule.M0_WRITE);
        }
    }

    private boolean readsM0Early(int index) {
        Instruction instruction = code.instruction(index);
        if (code.is(index, Facts.EARLY_M0) || instruction.get(Modifier.GDS) != 0) {
            return true;
        }
        // The manuals leave out buffer loads into LDS, and AMD's kernels set M0 right before them.
        boolean loadsToLds = code.is(index, Facts.TO_LDS) && (!code.is(index, Facts.BUFFER) || isCautious());
        return generation == Generation.GFX9 && (loadsToLds || instruction.get(Role.SRC0) == Operands.LDS_DIRECT);
    }

    private void checkAfterSetreg(int first, int second) {
        boolean setsSkip = code.is(first, Key.S_SETVSKIP);
        int field = setsSkip ? MODE_REGISTER : code.immediate(first);
        int register = field & 63;
        if (code.is(second, Key.S_GETREG_B32) && (code.immediate(second) & 63) == register) {
            shortfall.require(2, Rule.SETREG);
        } else if (!setsSkip
                && code.is(second, Facts.SETREG)
                && !code.is(second, Key.S_SETVSKIP)
                && (code.immediate(second) & 63) == register) {
            shortfall.require(generation.atLeast(Generation.GFX8) ? 2 : 1, Rule.SETREG);
        } else if ((code.is(second, Key.S_RFE_B64) || code.is(second, Key.S_RFE_RESTORE_B64))
                && register == TRAP_STATUS_REGISTER) {
            shortfall.require(generation.atLeast(Generation.GFX8) ? 1 : 0, Rule.SETREG);
        } else if (register == MODE_REGISTER && code.is(second, Facts.VALU | Facts.VMEM | Facts.DS | Facts.EXPORT)) {
            int offset = field >> 6 & 31;
            int width = (field >> 11 & 31) + 1;
            shortfall.require(offset <= VSKIP_BIT && VSKIP_BIT < offset + width ? 2 : 0, Rule.SETREG);
        }
    }

    /** The data that a store reads after it has issued, or 0. */
    private int lateData(int index) {
        if (!code.is(index, Facts.VMEM)
                || !code.is(index, Facts.STORE | Facts.ATOMIC)
                || generation == Generation.GFX6) {
            return 0;
        }
        Instruction store = code.instruction(index);
        boolean issuesSlowly =
                code.is(index, Facts.IMAGE) ? store.dwords(Role.RESOURCE) > 4 : !cdna3 && hasScalarOffset(index);
        int data = code.operand(index, Role.DATA0);
        return Access.count(data) > 2 && !issuesSlowly ? data : 0;
    }

    private boolean hasScalarOffset(int index) {
        return code.is(index, Facts.BUFFER)
                && Operands.isScalarRegister(code.instruction(index).get(Role.SOFFSET));
    }

    /** Whether a result is moved away from the low bits of its register. llc also counts one that stays in them. */
    private boolean writesPart(int index) {
        if (!code.isAll(index, Facts.SELECTS_RESULT | Facts.WRITES_VECTOR)) {
            return false;
        }
        Instruction instruction = code.instruction(index);
        Opcode opcode = instruction.opcode();
        if (opcode.encoding().isSdwa()) {
            int part = opcode.has(Modifier.DST_SEL) ? instruction.get(Modifier.DST_SEL) : WHOLE_DWORD;
            return part != WHOLE_DWORD && (isCautious() || (part != LOW_BYTE && part != LOW_WORD));
        }
        int selects = instruction.get(Modifier.OP_SEL);
        return opcode.encoding() == Encoding.VOP3P
                || (selects & HIGH_DESTINATION) != 0
                || instruction.get(Modifier.BYTE_SEL) != 0
                || ((selects & HIGH_DESTINATION >> 1) != 0 && code.is(index, Facts.WRITES_BYTE))
                || isNeverForwarded(opcode.key());
    }

    /** Whichever part they write. llc 22 waits after the first three; AMD's experiments point to the rest too. */
    private boolean isNeverForwarded(Key key) {
        return switch (key) {
            case V_CVT_SCALEF32_SR_PK_FP4_F32, V_CVT_SCALEF32_SR_PK_FP4_F16, V_CVT_SCALEF32_SR_PK_FP4_BF16 -> true;
            case V_CVT_SCALEF32_PK_FP8_F16,
                    V_CVT_SCALEF32_PK_FP8_BF16,
                    V_CVT_SCALEF32_PK_BF8_F16,
                    V_CVT_SCALEF32_PK_BF8_BF16 -> code.heeds(Evidence.UNDECIDED);
            default -> false;
        };
    }
}
