package dev.wavesmith.analysis.checks;

import dev.wavesmith.analysis.Linter;
import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterNames;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import org.jspecify.annotations.Nullable;

/** Finds the single instructions that assemble, and that a processor gets wrong. */
public final class FormCheck {
    private static final int HSA_TRAP = 2;
    private static final int FAULTY_BRANCH_OFFSET = 0x3f;
    private static final int SECOND_SOURCE_HIGH = 2;

    private final Code code;
    private final Target target;
    private final Linter.@Nullable Allocation allocation;
    private final Mends mends;
    private int index;

    private FormCheck(Code code, Linter.@Nullable Allocation allocation, Mends mends) {
        this.code = code;
        target = code.target();
        this.allocation = allocation;
        this.mends = mends;
    }

    public static void check(Code code, Linter.@Nullable Allocation allocation, Mends mends) {
        FormCheck check = new FormCheck(code, allocation, mends);
        for (; check.index < code.size(); check.index++) {
            if (code.is(check.index, Facts.VALU)) {
                check.checkVector(code.instruction(check.index));
            } else if (code.is(check.index, Facts.FLAT | Facts.SEGMENT)) {
                check.checkOffset(code.instruction(check.index));
            } else if (code.is(check.index, Facts.SMEM)) {
                check.checkScalarLoad();
            } else if (code.is(check.index, Facts.CONTROL | Facts.BRANCH)) {
                check.checkControl();
            }
        }
    }

    private void checkVector(Instruction instruction) {
        switch (instruction.opcode().key()) {
            case V_MAD_U64_U32, V_MAD_I64_I32 -> {
                if (target.has(Feature.MAD_64_FORWARDING_BUG)) {
                    // llc lets an addend overlap the result where a half of either does not matter.
                    checkOverlap(Evidence.WRONG, Evidence.UNDECIDED);
                }
            }
            case V_CVT_F32_FP8, V_CVT_F32_BF8 ->
                faultIf(
                        Feature.FP8_VOP1_BUG,
                        instruction.opcode().encoding() == Encoding.VOP1,
                        Evidence.UNDECIDED,
                        "the VOP1 form of this conversion is unreliable; use SDWA with src0_sel:BYTE_0");
            case V_PK_FMA_F32 ->
                faultIf(
                        Feature.PACKED_FMA_SELECT_BUG,
                        instruction.get(Modifier.OP_SEL) == SECOND_SOURCE_HIGH,
                        Evidence.UNDECIDED,
                        "with op_sel:[0,1,0] the low product is reported to get lost; swap the factors");
            case V_LSHLREV_B64, V_LSHRREV_B64, V_ASHRREV_I64 ->
                faultIf(
                        Feature.SHIFT_64_BUG,
                        isLastVgpr(instruction.get(Role.SRC0)),
                        Evidence.WRONG,
                        "a 64-bit shift must not take its amount from the kernel's last VGPR");
            default -> {}
        }
        if (instruction.opcode().is(Trait.SCALING) && target.generation() == Generation.GFX12_5) {
            // The manual forbids it for all of these, but AMD's kernels narrow in place.
            Evidence evidence = instruction.opcode().has(Modifier.SCALE_SEL) ? Evidence.WRONG : Evidence.CAUTION;
            checkOverlap(evidence, evidence);
        }
        if (code.is(index, Facts.MATRIX)) {
            faultIf(
                    Feature.MFMA_CONSTANT_BUG,
                    !Operands.isVector(instruction.get(Role.SRC2)),
                    Evidence.WRONG,
                    "the accumulator must not be a constant on this processor");
        }
        Instruction y = instruction.dualY();
        if (y != null && target.generation().atLeast(Generation.GFX12)) {
            checkPair(instruction, y);
        }
        if (instruction.opcode().is(Trait.WITHDRAWN)) {
            fault(Evidence.WRONG, "this instruction assembles, but is not in this processor's manual");
        } else if (code.is(index, Facts.PACKED_FLOATS) && instruction.selectsSecondScalar()) {
            fault(Evidence.CAUTION, "this processor takes both halves of a scalar source from its first SGPR");
        }
    }

    /** On gfx12.5 only a double-precision X takes long enough to be seen by Y. */
    private void checkPair(Instruction x, Instruction y) {
        int result = x.get(Role.DST);
        boolean isDouble = x.dwords(Role.DST) == 2;
        for (int source = 0; source < 3; source++) {
            int read = y.get(Role.source(source));
            if (read >= result
                    && read < result + x.dwords(Role.DST)
                    && (isDouble || target.generation() == Generation.GFX12)) {
                report(
                        Rule.DUAL_OVERWRITE,
                        isDouble ? Evidence.WRONG : Evidence.UNDECIDED,
                        RegisterNames.of(read, read + 1));
                return;
            }
            faultIf(
                    Feature.DUAL_DOUBLE_BUG,
                    isDouble && isLastVgpr(read),
                    Evidence.WRONG,
                    "beside a double-precision X, Y must not read the kernel's last VGPR");
        }
    }

    private boolean isLastVgpr(int operand) {
        return allocation != null && allocation.agprs() == 0 && operand == Operands.VGPR0 + allocation.vgprs() - 1;
    }

    private void checkOverlap(Evidence ofFirstTwo, Evidence ofThird) {
        int result = code.operand(index, Role.DST);
        for (int source = 0; source < 3; source++) {
            int read = code.operand(index, Role.source(source));
            if (Access.overlap(result, read)) {
                report(
                        Rule.OPERAND_OVERLAP,
                        source == 2 ? ofThird : ofFirstTwo,
                        RegisterNames.of(Access.first(read), Access.end(read)));
                return;
            }
        }
    }

    /** A wide load may get some dwords and fault on the others, and is then done again. llc and AMD's kernels risk it. */
    private void checkScalarLoad() {
        faultIf(
                Feature.REPLAY_MODE,
                target.xnack() == Target.Setting.ON
                        && Access.count(code.operand(index, Role.DST)) > 1
                        && code.touchesResult(index, Access.READ, index, false),
                Evidence.UNDECIDED,
                "a scalar load of several dwords that overwrites its own address cannot be replayed after a page fault");
    }

    private void checkOffset(Instruction access) {
        int offset = access.get(Modifier.OFFSET);
        if (code.is(index, Facts.FLAT)) {
            faultIf(
                    Feature.GFX10_1_HAZARDS,
                    offset != 0,
                    Evidence.UNDECIDED,
                    "this processor ignores the offset if the address is in global memory");
        } else if (access.opcode().encoding() == Encoding.SCRATCH && offset < 0) {
            faultIf(
                    Feature.NEGATIVE_SCRATCH_OFFSET_BUG,
                    code.operand(index, Role.SADDR) != 0,
                    Evidence.WRONG,
                    "a negative offset from a scalar address faults on this processor");
            faultIf(
                    Feature.UNALIGNED_SCRATCH_OFFSET_BUG,
                    code.operand(index, Role.ADDR) != 0 && offset % 4 != 0,
                    Evidence.WRONG,
                    "a negative offset must be a multiple of 4 on this processor");
        }
    }

    private void checkControl() {
        if (code.is(index, Facts.BRANCH)) {
            faultIf(
                    Feature.GFX10_1_HAZARDS,
                    code.immediate(index) == FAULTY_BRANCH_OFFSET,
                    Evidence.WRONG,
                    "this processor gets a branch by 0x3f dwords wrong; put s_nop after it");
        } else if (code.is(index, Key.S_SET_INST_PREFETCH_DISTANCE)) {
            faultIf(Feature.GFX10_1_HAZARDS, true, Evidence.WRONG, "this instruction can hang this processor");
        } else if (code.is(index, Key.S_TRAP) && code.immediate(index) == HSA_TRAP) {
            faultIf(
                    Feature.TRAP_NOP_BUG,
                    !halts(),
                    Evidence.UNDECIDED,
                    "this trap does nothing in a privileged wave, and nothing halts the wave after it");
        }
    }

    private boolean halts() {
        for (int later = index + 1;
                later < code.size() && !code.is(later, Key.S_TRAP) && !code.is(later, Facts.END_PROGRAM);
                later++) {
            if (code.is(later, Key.S_SETHALT)) {
                return true;
            }
        }
        return false;
    }

    private void report(Rule rule, Evidence evidence, String registers) {
        mends.report(rule, evidence, registers + ": " + rule.summary(), index, Mends.NO_CAUSE);
    }

    private void faultIf(Feature erratum, boolean applies, Evidence evidence, String message) {
        if (applies && target.has(erratum)) {
            fault(evidence, message);
        }
    }

    private void fault(Evidence evidence, String message) {
        mends.report(Rule.FAULTY_FORM, evidence, message, index, Mends.NO_CAUSE);
    }
}
