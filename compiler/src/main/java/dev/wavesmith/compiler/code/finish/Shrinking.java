package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** Gives vector instructions their one-dword encoding where the registers that they got allow it. */
public final class Shrinking {
    /** The short encodings of 16-bit instructions use a register number's top bit to name the half. */
    private static final int HALF_BIT = 128;

    private final Machine machine;

    private Shrinking(Machine machine) {
        this.machine = machine;
    }

    public static void run(Listing listing, Machine machine) {
        Shrinking shrinking = new Shrinking(machine);
        for (Listing.Part part : listing.parts) {
            for (Instruction instruction : part.code) {
                if (instruction.opcode().encoding() == Encoding.VOP3 && instruction.tag() != Listing.VERBATIM) {
                    shrinking.shrink(instruction);
                }
            }
        }
    }

    private void shrink(Instruction instruction) {
        Opcode wide = instruction.opcode();
        Opcode opcode = instruction.get(Role.SRC2) == instruction.get(Role.DST) ? accumulating(wide) : wide;
        Opcode narrow = Machine.shortForm(opcode);
        if (narrow == null || !fitsApartFromOrder(instruction, opcode)) {
            return;
        }
        int first = instruction.get(Role.SRC0);
        int second = instruction.get(Role.SRC1);
        if (second == Operands.OFF || Operands.isVgpr(second)) {
            instruction.setOpcode(narrow);
            return;
        }
        Opcode swapped = Operands.isVgpr(first) ? shortFormOf(machine.swapped(opcode)) : null;
        if (swapped != null) {
            instruction.set(Role.SRC0, second).set(Role.SRC1, first).setOpcode(swapped);
        }
    }

    /** The form that adds to its destination, if there is one. */
    private Opcode accumulating(Opcode opcode) {
        Opcode tied = machine.find(opcode.key().accumulating());
        return tied != null ? tied : opcode;
    }

    private static @Nullable Opcode shortFormOf(@Nullable Opcode opcode) {
        return opcode == null ? null : Machine.shortForm(opcode);
    }

    private boolean fitsApartFromOrder(Instruction instruction, Opcode opcode) {
        if ((instruction.get(Modifier.NEG) | instruction.get(Modifier.ABS) | instruction.get(Modifier.CLAMP)) != 0) {
            return false;
        }
        if ((instruction.get(Modifier.OP_SEL)
                        | instruction.get(Modifier.BYTE_SEL)
                        | instruction.get(Modifier.FETCH_INACTIVE)
                        | instruction.get(Modifier.BOUND_CTRL))
                != 0) {
            return false;
        }
        int maskOut = instruction.get(Role.SDST);
        int third = instruction.get(Role.SRC2);
        if (maskOut != Operands.OFF && maskOut != Operands.VCC
                || third != Operands.OFF && third != Operands.VCC && !opcode.isTied(Role.SRC2)) {
            return false;
        }
        return !machine.has(Feature.HALF_REGISTERS)
                || reachesHalf(instruction, Role.DST)
                        && reachesHalf(instruction, Role.SRC0)
                        && reachesHalf(instruction, Role.SRC1);
    }

    private static boolean reachesHalf(Instruction instruction, Role role) {
        return !Operands.isVgpr(instruction.get(role))
                || (Operands.number(instruction.get(role)) & HALF_BIT) == 0
                || !instruction.opcode().operand(role).type().isHalf();
    }
}
