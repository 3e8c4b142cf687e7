package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Registers;
import java.util.List;

/** Finds the runs of instructions that must stay adjacent, and the stretches in which those may be reordered. */
final class Bundles {
    private Bundles() {}

    /** Where the bundle that starts here ends. */
    static int end(List<MachineInstruction> code, int start, Registers registers) {
        int end = start + 1;
        for (boolean fillsFixed = false; end < code.size(); end++) {
            MachineInstruction previous = code.get(end - 1);
            boolean isCopy = previous.kind == Kind.COPY && previous.defs.length > 0;
            // Two values in one fixed register must not overlap, whatever copies stand before their user.
            fillsFixed = isCopy && (fillsFixed || registers.isFixed(previous.defs[0]));
            if (!fillsFixed && !code.get(end).readsScc() && !previous.prepares(code.get(end))) {
                break;
            }
        }
        return end;
    }

    static Ordering ordering(List<MachineInstruction> code, int start, int end) {
        Ordering ordering = Ordering.FREE;
        for (int at = start; at < end; at++) {
            ordering = ordering.and(Ordering.of(code.get(at)));
        }
        return ordering;
    }
}
