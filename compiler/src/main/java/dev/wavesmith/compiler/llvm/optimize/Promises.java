package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Attachment;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.List;

/** The flags, attributes and metadata that make an instruction's result poison, or its run undefined, when they are broken. */
final class Promises {
    private static final List<String> ABOUT_RESULT = List.of("range", "nonnull", "align", "nofpclass");

    private static final int POISON_FLAGS = IrFlags.NUW | IrFlags.NSW | IrFlags.EXACT | IrFlags.DISJOINT | IrFlags.NNEG;
    private static final int DEEPEST_SEARCH = 5;

    private Promises() {}

    /** Whether what {@link Bounds} knows of an integer may rest on a promise, and so be false where the value is poison. */
    static boolean underlie(IrValue value) {
        return value.type().isInteger() && underlie(value, 0);
    }

    private static boolean underlie(IrValue value, int depth) {
        if (!(value instanceof IrInstruction instruction) || instruction.opcode() == IrOpcode.FREEZE) {
            return false;
        }
        boolean found = (instruction.flags() & POISON_FLAGS) != 0
                || instruction.metadata("range") != null
                || instruction.opcode() == IrOpcode.PHI;
        for (int i = 0;
                !found && depth < DEEPEST_SEARCH && Effects.isPure(instruction) && i < instruction.operandCount();
                i++) {
            found = underlie(instruction.operand(i), depth + 1);
        }
        return found;
    }

    /** Removes what was promised only of the executions that an instruction had before it moved. */
    static void dropOnMoving(IrInstruction instruction) {
        if (instruction.opcode() == IrOpcode.CALL && instruction.argumentCount() > 0) {
            instruction.setCall(instruction.functionType(), instruction.convention(), AttributeList.NONE);
            instruction.setMetadata("range", null);
        }
    }

    /** Leaves an instruction that will stand for another only the promises that both make. */
    static void keepShared(IrInstruction kept, IrInstruction other) {
        kept.setFlags(kept.flags() & other.flags());
        if (kept.opcode() == IrOpcode.CALL && kept.attributeList() != other.attributeList()) {
            dropOnMoving(kept);
        }
        for (int i = 0; kept.attachments() != null && i < ABOUT_RESULT.size(); i++) {
            String kind = ABOUT_RESULT.get(i);
            if (kept.metadata(kind) != other.metadata(kind)) {
                kept.setMetadata(kind, null);
            }
        }
    }

    /** Leaves a load or store that will run in place of another only the alignment and metadata that both have. */
    static void keepSharedOfAccess(IrInstruction kept, IrInstruction other) {
        kept.setAlignment(Math.min(kept.alignment(), other.alignment()));
        for (Attachment link = kept.attachments(); link != null; link = link.next()) {
            if (link.node() != other.metadata(link.kind()) && !link.kind().equals("dbg")) {
                kept.setMetadata(link.kind(), null);
            }
        }
    }
}
