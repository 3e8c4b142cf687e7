package dev.wavesmith.compiler.optimize;

import dev.wavesmith.compiler.prepare.Cloner;
import dev.wavesmith.compiler.prepare.Phis;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Edits of the edges between blocks that keep phis right. */
final class Edges {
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
        for (IrInstruction phi = target.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            IrInstruction merged = builder.phi(phi.type());
            for (IrBlock source : sources) {
                merged.addIncoming(phi.incoming(source), source);
                phi.removeIncoming(phi.indexOfBlock(source));
            }
            IrValue only = Phis.onlyValue(merged);
            phi.addIncoming(only != null ? only : merged, middle);
            if (only != null) {
                merged.remove();
            }
        }
        builder.jump(target);
        for (IrBlock source : sources) {
            retarget(source.terminator(), target, middle);
        }
        return middle;
    }

    static boolean isConditional(IrInstruction terminator) {
        return terminator.opcode() == IrOpcode.BR && terminator.operandCount() == 1;
    }

    static boolean isJump(IrInstruction terminator) {
        return terminator.opcode() == IrOpcode.BR && terminator.operandCount() == 0;
    }
}
