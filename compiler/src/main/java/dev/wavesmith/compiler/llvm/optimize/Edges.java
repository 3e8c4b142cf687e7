package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.Phis;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Edits of the edges between blocks that keep phis right. */
final class Edges {
    /** Changing one edge takes time for every edge of its ends, so passes leave blocks with more than this many alone. */
    static final int CROWD = 512;

    private Edges() {}

    /** Gives {@code target}'s phis an entry for a new edge from {@code source}, with the values that they have for {@code like}. */
    static void addEntries(IrBlock target, IrBlock source, IrBlock like, @Nullable Cloner cloner) {
        for (IrInstruction phi = target.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            IrValue value = phi.incoming(like);
            phi.addIncoming(cloner == null ? value : cloner.value(value), source);
        }
    }

    /** Points a terminator's edges at another block. The caller sees to the phis. */
    static void retarget(IrInstruction terminator, IrBlock from, IrBlock to) {
        for (int i = 0; i < terminator.blockCount(); i++) {
            if (terminator.block(i) == from) {
                terminator.setBlock(i, to);
            }
        }
    }

    static int count(IrBlock from, IrBlock to) {
        int count = 0;
        for (int i = 0; i < from.successorCount(); i++) {
            count += from.successor(i) == to ? 1 : 0;
        }
        return count;
    }

    /** Leads the edges into {@code target} from these sources, listed once for each edge, through a new block. */
    static IrBlock funnel(List<IrBlock> sources, IrBlock target) {
        IrBlock middle = target.function().addBlock();
        IrBuilder builder = new IrBuilder(target.firstNonPhi()).atEnd(middle);
        Set<IrBlock> moved = new HashSet<>(sources);
        for (IrInstruction phi = target.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            IrInstruction merged = builder.insert(phi.copy());
            keepEntries(merged, moved, true);
            keepEntries(phi, moved, false);
            IrValue only = Phis.onlyValue(merged);
            phi.addIncoming(only != null ? only : merged, middle);
            if (only != null) {
                merged.remove();
            }
        }
        builder.jump(target);
        for (IrBlock source : moved) {
            retarget(source.terminator(), target, middle);
        }
        return middle;
    }

    /** Leaves a phi the entries from inside a set of blocks, or those from outside it. */
    private static void keepEntries(IrInstruction phi, Set<IrBlock> sources, boolean inside) {
        List<IrValue> values = new ArrayList<>();
        List<IrBlock> blocks = new ArrayList<>();
        for (int i = 0; i < phi.blockCount(); i++) {
            if (sources.contains(phi.block(i)) == inside) {
                values.add(phi.operand(i));
                blocks.add(phi.block(i));
            }
        }
        phi.setOperands(values.toArray(new IrValue[0]));
        phi.setBlocks(blocks.toArray(new IrBlock[0]));
    }

    static boolean isConditional(IrInstruction terminator) {
        return terminator.opcode() == IrOpcode.BR && terminator.operandCount() == 1;
    }

    static boolean isJump(IrInstruction terminator) {
        return terminator.opcode() == IrOpcode.BR && terminator.operandCount() == 0;
    }
}
