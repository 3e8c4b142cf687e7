package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.code.finish.Listing.Part;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.List;
import java.util.Objects;

/** Replaces the instructions that a processor gets wrong. */
public final class Errata {
    private static final int HSA_TRAP = 2;
    private static final int MESSAGE_INTERRUPT = 1;
    private static final int MESSAGE_GET_DOORBELL = 128;
    private static final int DOORBELL_MASK = 0x3ff;
    private static final int ABORT_BIT = 10;
    private static final int FATAL_HALT = 5;
    private static final int FIRST_BYTE = 0;
    private static final int SECOND_SOURCE = 2;

    private Errata() {}

    /** Needs the final encodings, and branches that are not written yet. */
    public static void run(Listing listing, Machine machine) {
        for (int i = 0; i < listing.parts.size(); i++) {
            if (machine.has(Feature.FP8_VOP1_BUG)) {
                convertBySdwa(listing.parts.get(i).code, machine);
            }
            if (machine.has(Feature.PACKED_FMA_SELECT_BUG)) {
                listing.parts.get(i).code.forEach(Errata::swapPackedFactors);
            }
            if (machine.has(Feature.TRAP_NOP_BUG)) {
                abortAfterTrap(listing, i, machine);
            }
        }
    }

    private static void convertBySdwa(List<Instruction> code, Machine machine) {
        for (int i = 0; i < code.size(); i++) {
            Instruction conversion = code.get(i);
            Opcode opcode = conversion.opcode();
            if ((opcode.is(Key.V_CVT_F32_FP8) || opcode.is(Key.V_CVT_F32_BF8))
                    && opcode.encoding() == Encoding.VOP1
                    && conversion.tag() != Listing.VERBATIM) {
                if (conversion.hasLiteral()) {
                    code.add(
                            i++,
                            conversion
                                    .copy()
                                    .setOpcode(Objects.requireNonNull(
                                            machine.opcode(Key.V_MOV_B32).in(Encoding.VOP1))));
                    conversion.set(Role.SRC0, conversion.get(Role.DST));
                }
                conversion
                        .setOpcode(Objects.requireNonNull(opcode.in(Encoding.VOP1_SDWA)))
                        .set(Modifier.SRC0_SEL, FIRST_BYTE);
            }
        }
    }

    /** The low product is lost only where it takes the high half of the second source alone. */
    private static void swapPackedFactors(Instruction fma) {
        if (!fma.opcode().is(Key.V_PK_FMA_F32)
                || fma.get(Modifier.OP_SEL) != SECOND_SOURCE
                || fma.tag() == Listing.VERBATIM) {
            return;
        }
        int first = fma.get(Role.SRC0);
        fma.set(Role.SRC0, fma.get(Role.SRC1)).set(Role.SRC1, first);
        for (Modifier perSource : List.of(Modifier.OP_SEL, Modifier.OP_SEL_HI, Modifier.NEG, Modifier.NEG_HI)) {
            int bits = fma.get(perSource);
            fma.set(perSource, bits & ~3 | bits >> 1 & 1 | (bits & 1) << 1);
        }
    }

    /** Where the trap does nothing, the wave does what its handler would: it tells its queue to abort, and halts for good. */
    private static void abortAfterTrap(Listing listing, int index, Machine machine) {
        Part part = listing.parts.get(index);
        int trap = 0;
        while (trap < part.code.size() && !isTrap(part.code.get(trap))) {
            trap++;
        }
        if (trap == part.code.size()) {
            return;
        }
        part.code.subList(trap + 1, part.code.size()).clear();
        int doorbell = Operands.sgpr(0);
        part.code.add(machine.instruction(Key.S_SENDMSG_RTN_B32)
                .set(Role.DST, doorbell)
                .set(Modifier.IMMEDIATE, MESSAGE_GET_DOORBELL));
        part.code.add(machine.instruction(Key.S_AND_B32)
                .set(Role.DST, doorbell)
                .set(Role.SRC0, doorbell)
                .setConstant(Role.SRC1, DOORBELL_MASK));
        part.code.add(machine.instruction(Key.S_OR_B32)
                .set(Role.DST, Operands.M0)
                .set(Role.SRC0, doorbell)
                .setConstant(Role.SRC1, 1 << ABORT_BIT));
        part.code.add(machine.instruction(Key.S_SENDMSG).set(Modifier.IMMEDIATE, MESSAGE_INTERRUPT));
        Part halt = new Part();
        halt.code.add(machine.instruction(Key.S_SETHALT).set(Modifier.IMMEDIATE, FATAL_HALT));
        halt.next = halt;
        part.taken = null;
        part.next = halt;
        listing.parts.add(index + 1, halt);
    }

    private static boolean isTrap(Instruction instruction) {
        return instruction.opcode().is(Key.S_TRAP)
                && instruction.get(Modifier.IMMEDIATE) == HSA_TRAP
                && instruction.tag() != Listing.VERBATIM;
    }
}
