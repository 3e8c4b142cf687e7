package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.List;

/** Before gfx9, LDS instructions clamp their address to M0. This lifts the bound: once, unless something else uses M0. */
final class LdsBound {
    private LdsBound() {}

    static void lift(Listing listing, Machine machine, boolean flatMayBeLds) {
        boolean isNeeded = false;
        boolean isDisturbed = false;
        for (Listing.Part part : listing.parts) {
            for (Instruction instruction : part.code) {
                isNeeded |= needsBound(instruction, flatMayBeLds);
                isDisturbed |= disturbs(instruction);
            }
        }
        if (isNeeded && !isDisturbed) {
            listing.parts.get(0).code.add(0, unbounded(machine));
        } else if (isNeeded) {
            for (Listing.Part part : listing.parts) {
                liftBeforeEachUse(part.code, machine, flatMayBeLds);
            }
        }
    }

    private static void liftBeforeEachUse(List<Instruction> code, Machine machine, boolean flatMayBeLds) {
        boolean isLifted = false;
        for (int i = 0; i < code.size(); i++) {
            if (!isLifted && needsBound(code.get(i), flatMayBeLds)) {
                code.add(i++, unbounded(machine));
                isLifted = true;
            }
            isLifted &= !disturbs(code.get(i));
        }
    }

    /** An instruction without an address, or one for GDS, gives M0 another meaning. */
    private static boolean needsBound(Instruction instruction, boolean flatMayBeLds) {
        return flatMayBeLds && instruction.opcode().encoding() == Encoding.FLAT
                || instruction.opcode().encoding() == Encoding.DS
                        && instruction.opcode().readsImplicitly(Operands.M0)
                        && instruction.opcode().has(Role.ADDR)
                        && instruction.get(Modifier.GDS) == 0;
    }

    private static boolean disturbs(Instruction instruction) {
        return instruction.get(Role.DST) == Operands.M0 || instruction.opcode().is(Key.S_SWAPPC_B64);
    }

    private static Instruction unbounded(Machine machine) {
        return machine.instruction(Key.S_MOV_B32).set(Role.DST, Operands.M0).set(Role.SRC0, Operands.integer(-1));
    }
}
