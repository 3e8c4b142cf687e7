package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.analysis.Knowledge;
import dev.wavesmith.analysis.Reach;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Aliasing;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the wait analysis is told about a listing's instructions. */
final class AccessNotes implements Knowledge {
    /** The FLAT instructions that are known to reach global memory. */
    private final Set<Instruction> globalAccesses = Collections.newSetFromMap(new IdentityHashMap<>(0));

    private final IdentityHashMap<Instruction, Aliasing> aliasing = new IdentityHashMap<>(0);

    boolean hasSchedulingHints;

    void add(MachineInstruction instruction) {
        Access access = instruction.access;
        if (access == null && instruction.aliasing == Aliasing.UNKNOWN) {
            return;
        }
        Instruction hardware = instruction.hardware();
        Aliasing known = access == null || access.aliasing == Aliasing.UNKNOWN ? instruction.aliasing : access.aliasing;
        // By its definition, a scalar load through a descriptor reads what does not change.
        boolean isNoted = hardware.opcode().unit() == Unit.SMEM
                ? access != null
                        && !access.invariant
                        && hardware.opcode().operand(Role.SBASE).dwords() == 2
                : known != Aliasing.UNKNOWN;
        if (isNoted) {
            aliasing.put(hardware, known);
        }
        if (access != null
                && access.space == Access.Space.GLOBAL
                && hardware.opcode().encoding() == Encoding.FLAT) {
            globalAccesses.add(hardware);
        }
    }

    void clear() {
        globalAccesses.clear();
        aliasing.clear();
    }

    @Override
    public boolean avoidsLds(Instruction flat) {
        return globalAccesses.contains(flat);
    }

    @Override
    public @Nullable Reach reach(Instruction access) {
        return aliasing.isEmpty() ? null : aliasing.get(access);
    }

    @Override
    public boolean keepsOrder() {
        return hasSchedulingHints;
    }

    @Override
    public boolean mayEdit(Instruction instruction) {
        // A positive tag marks a part of an address computation.
        return instruction.tag() != Listing.VERBATIM && instruction.tag() <= 0;
    }
}
