package dev.wavesmith.emulator.dispatch;

import static dev.wavesmith.codeobject.KernelDescriptor.Field.ACCUM_OFFSET;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.GRANULATED_SGPR_COUNT;

import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** The registers that a kernel's descriptor gives to each wave. No others exist. */
final class RegisterBudget {
    final int vgprs;
    final int agprs;

    /** From gfx90a on there is one file, so the VGPRs from this one on are the AGPRs by another name. */
    final int ownVgprs;

    private final int sgprs;
    /** Before gfx10, VCC and FLAT_SCRATCH are the last of the declared SGPRs. This is what the second takes. */
    private final int flatScratchSgprs;

    private int usedSgprs;
    private int specialSgprs;

    RegisterBudget(Target target, KernelDescriptor descriptor) {
        int declared = descriptor.allocatedVgprs(target);
        vgprs = Math.min(Operands.vgprLimit(target) - Operands.VGPR0, declared);
        if (target.has(Feature.GFX90A_INSTS)) {
            ownVgprs = Math.min(declared, 4 * (descriptor.get(ACCUM_OFFSET) + 1));
            agprs = Math.min(256, declared - ownVgprs);
        } else {
            ownVgprs = vgprs;
            agprs = target.has(Feature.MAI) ? vgprs : 0;
        }
        boolean counted = target.generation().isBefore(Generation.GFX10);
        sgprs = counted ? 8 * (descriptor.get(GRANULATED_SGPR_COUNT) + 1) : Integer.MAX_VALUE;
        flatScratchSgprs = target.generation().isBefore(Generation.GFX8) ? 4 : 6;
    }

    /** Takes note of a step's registers, and returns the fault if they and those before do not fit. */
    @Nullable
    Fault admit(int[] registers) {
        for (int entry : registers) {
            int code = entry & Step.CODE_MASK;
            int number = Operands.number(code);
            if (Operands.isVgpr(code) && number >= vgprs) {
                return beyond("v" + number + " does not exist: the descriptor declares " + vgprs + " VGPRs");
            }
            if (Operands.isAgpr(code) && number >= agprs) {
                return beyond("a" + number + " does not exist: the descriptor declares " + agprs + " AGPRs");
            }
            int used = Operands.isSgpr(code) ? Math.max(usedSgprs, number + 1) : usedSgprs;
            int special = Math.max(specialSgprs, specialSgprs(entry));
            if (used > sgprs) {
                return beyond("s" + number + " does not exist: the descriptor declares " + sgprs + " SGPRs");
            }
            if (used + special > sgprs) {
                return beyond("s" + (used - 1) + " is one of the last " + special + " of the descriptor's " + sgprs
                        + " SGPRs, which are needed for " + (special == 2 ? "VCC" : "FLAT_SCRATCH and VCC"));
            }
            usedSgprs = used;
            specialSgprs = special;
        }
        return null;
    }

    private int specialSgprs(int entry) {
        int code = entry & Step.CODE_MASK;
        if (code == Operands.VCC || code == Operands.VCC_HI) {
            return 2;
        }
        boolean isFlatScratch = code == Operands.FLAT_SCRATCH || code == Operands.FLAT_SCRATCH_HI;
        return isFlatScratch && (entry & Step.WRITTEN) != 0 ? flatScratchSgprs : 0;
    }

    private static Fault beyond(String detail) {
        return new Fault(Finding.Kind.REGISTER_OUT_OF_RANGE, Fault.WHOLE_WAVE, detail);
    }
}
