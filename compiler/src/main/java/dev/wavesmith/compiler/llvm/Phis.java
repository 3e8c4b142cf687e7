package dev.wavesmith.compiler.llvm;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Operations on the phis of a block. */
public final class Phis {
    private Phis() {}

    /** The one value other than itself that a phi can take, or null. */
    public static @Nullable IrValue onlyValue(IrInstruction phi) {
        IrValue only = null;
        for (int i = 0; i < phi.operandCount(); i++) {
            IrValue value = phi.operand(i);
            if (value != phi) {
                if (only != null && !only.equals(value)) {
                    return null;
                }
                only = value;
            }
        }
        return only;
    }

    /** Removes the phis with one value from these reachable blocks, which are in reverse postorder. */
    public static void removeTrivial(IrBlock[] order) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (IrBlock block : order) {
                for (IrInstruction phi = block.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
                    IrValue only = onlyValue(phi);
                    if (only != null) {
                        phi.replaceAndRemove(only);
                        changed = true;
                    }
                }
            }
        }
    }

    /** Gives the value that {@code block}'s phis have for all edges from {@code old} to one edge from each of {@code sources}. */
    public static void redistribute(IrBlock block, IrBlock old, List<IrBlock> sources) {
        for (IrInstruction phi = block.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            List<IrValue> values = new ArrayList<>(Collections.nCopies(sources.size(), phi.incoming(old)));
            List<IrBlock> blocks = new ArrayList<>(sources);
            for (int i = 0; i < phi.blockCount(); i++) {
                if (phi.block(i) != old) {
                    values.add(phi.operand(i));
                    blocks.add(phi.block(i));
                }
            }
            phi.setOperands(values.toArray(new IrValue[0]));
            phi.setBlocks(blocks.toArray(new IrBlock[0]));
        }
    }
}
