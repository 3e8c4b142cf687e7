package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** One attempt to read a statement as one opcode: the instruction so far, and what its text said besides. */
final class Draft {
    private static final int ROLES = Role.values().length;

    final Instruction instruction;
    /** The registers whose size can only be judged once the modifiers are known, and where each stands. */
    final Role[] sizedRoles = new Role[ROLES];

    final int[] sizes = new int[ROLES];
    final int[] sizeOffsets = new int[ROLES];
    int sizedCount;
    private boolean sizesVary;

    boolean hasLiteral;

    @Nullable
    Object unresolved;

    @Nullable
    String warning;

    int warningOffset;
    /** The OP_SEL bits of the 16-bit operands that are named as half registers, and of those named as whole ones. */
    int namedHalves;

    int namedWholes;

    Draft(Opcode opcode) {
        instruction = new Instruction(opcode);
    }

    void start(Opcode opcode) {
        instruction.reset(opcode);
        sizedCount = 0;
        sizesVary = opcode.hasVariableSizes();
        hasLiteral = false;
        unresolved = null;
        warning = null;
        namedHalves = 0;
        namedWholes = 0;
    }

    void warn(int offset, String message) {
        warning = message;
        warningOffset = offset;
    }

    void stateSize(Field field, int dwords, int offset) {
        if (dwords == field.dwords() && !sizesVary) {
            return;
        }
        sizedRoles[sizedCount] = field.role();
        sizes[sizedCount] = dwords;
        sizeOffsets[sizedCount++] = offset;
    }
}
