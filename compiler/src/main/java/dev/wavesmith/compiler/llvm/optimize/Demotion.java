package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.allocas.SlotPromotion;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Uses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Passes values through stack slots for a while, so that their definitions can be duplicated or bypassed freely.
 * {@link #restore} then builds the phis that the new graph needs.
 */
final class Demotion {
    private final IrFunction function;
    private final Uses uses;
    private final List<IrInstruction> slots = new ArrayList<>();

    Demotion(IrFunction function) {
        this.function = function;
        uses = new Uses(function);
    }

    IrInstruction newSlot(IrType type) {
        IrInstruction slot =
                new IrBuilder(requireNonNull(function.entry().first())).alloca(type, 1, AddressSpace.PRIVATE);
        slots.add(slot);
        return slot;
    }

    /** Whether every value of a block can be in memory. */
    static boolean isPossible(IrBlock block) {
        for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
            if (instruction.type() == IrType.TOKEN
                    || instruction.opcode() == IrOpcode.CALLBR
                    || instruction.opcode() == IrOpcode.INDIRECTBR) {
                return false;
            }
        }
        return true;
    }

    /** Makes each use outside a region, of a value defined inside, a load. A phi uses its values at its edges' sources. */
    void demoteEscaping(List<IrBlock> region) {
        Set<IrBlock> inside = new HashSet<>(region);
        for (IrBlock block : region) {
            for (IrInstruction value = block.first(); value != null; value = value.next()) {
                if (uses.covers(value)) {
                    demote(value, inside);
                }
            }
        }
    }

    private void demote(IrInstruction value, Set<IrBlock> inside) {
        IrInstruction slot = null;
        for (int u = 0; u < uses.count(value); u++) {
            IrInstruction user = uses.user(value, u);
            if (u > 0 && user == uses.user(value, u - 1)) {
                continue;
            }
            boolean isPhi = user.opcode() == IrOpcode.PHI;
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) != value || inside.contains(isPhi ? user.block(i) : user.parent())) {
                    continue;
                }
                if (slot == null) {
                    slot = newSlot(value.type());
                    new IrBuilder(
                                    value.opcode() == IrOpcode.PHI
                                            ? value.parent().firstNonPhi()
                                            : requireNonNull(value.next()))
                            .store(value, slot, 1);
                }
                user.setOperand(
                        i, new IrBuilder(isPhi ? user.block(i).terminator() : user).load(value.type(), slot, 1));
            }
        }
    }

    /** Also removes the blocks that have become unreachable. */
    void restore() {
        UnreachableBlocks.run(function);
        SlotPromotion.run(function, slots);
        function.renumber();
    }
}
