package dev.wavesmith.compiler.llvm.allocas;

import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Uses;
import java.util.ArrayList;
import java.util.List;

/** Moves the entry block's allocas to SSA values, if their addresses do not escape. */
public final class AllocaPromotion {
    /** Promoting a pointer, or one end of a copy, lets the next round promote more. Real code needs a few rounds. */
    private static final int MOST_ROUNDS = 16;

    private AllocaPromotion() {}

    /**
     * Returns whether anything changed.
     *
     * @param mostElements the longest array with run-time indices that becomes a vector; 0 for none
     */
    public static boolean run(IrFunction function, int mostElements) {
        if (!function.mayContain(IrOpcode.ALLOCA)) {
            return false;
        }
        int rounds = 0;
        while (rounds < MOST_ROUNDS && round(function, mostElements)) {
            rounds++;
        }
        return rounds > 0;
    }

    private static boolean round(IrFunction function, int mostElements) {
        List<IrInstruction> allocas = new ArrayList<>();
        for (IrInstruction instruction : function.entry()) {
            if (instruction.opcode() == IrOpcode.ALLOCA) {
                allocas.add(instruction);
            }
        }
        if (allocas.isEmpty()) {
            return false;
        }
        Uses uses = new Uses(function);
        List<IrInstruction> slots = new ArrayList<>();
        boolean changed = false;
        for (IrInstruction alloca : allocas) {
            AllocaUses found = AllocaUses.find(alloca, uses);
            if (found != null) {
                changed |= promoteWhole(found, slots)
                        || (found.hasRunTimeIndex
                                        ? new VectorReplacement(found, mostElements)
                                        : new ScalarReplacement(found))
                                .rewrite(slots);
            }
        }
        SlotPromotion.run(function, slots);
        if (changed) {
            function.renumber();
        }
        return changed;
    }

    /** The common case of a scalar variable, whose loads and stores can stay as they are. */
    private static boolean promoteWhole(AllocaUses uses, List<IrInstruction> slots) {
        IrType type = uses.alloca.elementType();
        if (uses.hasRunTimeIndex || type.isAggregate() || uses.size != type.size()) {
            return false;
        }
        for (AllocaUses.Access access : uses.accesses) {
            if (access.isCall()
                    || access.address().offset() != 0
                    || access.instruction().accessType() != type) {
                return false;
            }
        }
        IrInstruction slot = new IrBuilder(uses.alloca).insert(uses.alloca.copy());
        for (AllocaUses.Access access : uses.accesses) {
            access.instruction().setOperand(access.pointerIndex(), slot);
        }
        uses.retire(List.of(slot));
        return slots.add(slot);
    }
}
