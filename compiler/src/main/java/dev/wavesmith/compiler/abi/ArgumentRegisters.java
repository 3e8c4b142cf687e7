package dev.wavesmith.compiler.abi;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.function.Predicate;

/** Hands out the places of a call's argument dwords, in order. Caller and callee each go through the same steps. */
public final class ArgumentRegisters {
    /** Arguments take v0 to v30, and those marked {@code inreg} the SGPRs up to s29. */
    private static final int VGPRS = 31;

    private static final int SGPRS = 30;

    private final Predicate<String> hasAttribute;
    private final boolean isGraphics;
    private int nextVgpr;
    private int nextSgpr;

    /** {@code hasAttribute} answers for the callee, whose attributes may free the SGPRs of hidden inputs. */
    public ArgumentRegisters(Target target, Predicate<String> hasAttribute) {

        this.hasAttribute = hasAttribute;
        isGraphics = false;
        nextSgpr = target.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? 0 : CallConvention.SCRATCH_DESCRIPTOR + 4;
    }

    private ArgumentRegisters() {
        hasAttribute = attribute -> true;
        isGraphics = true;
        nextSgpr = CallConvention.SCRATCH_DESCRIPTOR + 4;
    }

    /** For {@code amdgpu_gfx}, which has no hidden inputs, and whose SGPR arguments overflow to the stack. */
    public static ArgumentRegisters ofGraphics() {
        return new ArgumentRegisters();
    }

    /** An operand code, or OFF for the next slot on the stack. */
    public int next(boolean wantsSgpr) {
        while (wantsSgpr && nextSgpr < SGPRS) {
            if (isFree(nextSgpr++)) {
                return Operands.sgpr(nextSgpr - 1);
            }
        }
        boolean hasRoom = isGraphics ? !wantsSgpr && nextVgpr <= VGPRS : nextVgpr < VGPRS;
        return hasRoom ? Operands.vgpr(nextVgpr++) : Operands.OFF;
    }

    private boolean isFree(int sgpr) {
        for (HiddenInput input : HiddenInput.values()) {
            if (sgpr >= input.callRegister() && sgpr < input.callRegister() + input.dwords()) {
                return hasAttribute.test(input.denyingAttribute());
            }
        }
        return true;
    }
}
