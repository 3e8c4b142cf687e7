package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Replays allocated code symbolically, along every path of the bank's graph, to show that each use finds its value.
 * The state is the set of values whose place has been overwritten since they were defined. It shares no analysis with
 * the allocator.
 */
public final class AllocationChecker {
    private final Procedure procedure;
    private final Registers registers;
    private final RegisterFile file;

    /** The values that are given each place. */
    private final Map<Integer, BitSet> tenants = new HashMap<>();

    private final int[] firstDefiningBlock;

    private AllocationChecker(Procedure procedure, RegisterFile file) {
        this.procedure = procedure;
        this.registers = procedure.registers;
        this.file = file;
        firstDefiningBlock = new int[registers.count()];
        Arrays.fill(firstDefiningBlock, Integer.MAX_VALUE);
    }

    /** Throws {@link IllegalStateException} at the first fault. */
    public static void check(Procedure procedure, RegisterFile file) {
        AllocationChecker checker = new AllocationChecker(procedure, file);
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                checker.survey(block, instruction);
            }
        }
        checker.replay();
    }

    private int place(int register) {
        return registers.isSpilled(register) ? -1 - registers.location(register) : registers.location(register);
    }

    private void survey(MachineBlock block, MachineInstruction instruction) {
        for (int use : instruction.uses) {
            if (registers.isIn(file.bank(), use)) {
                require(firstDefiningBlock[use] <= block.index, use, "is used before any definition");
                require(instruction.isCopy() || !registers.isSpilled(use), use, "is read from its spill slot");
            }
        }
        for (int def : instruction.defs) {
            if (registers.isIn(file.bank(), def)) {
                int location = registers.location(def);
                require(location != Registers.NONE, def, "has no place");
                boolean allowed = registers.isSpilled(def)
                        ? instruction.isCopy()
                        : registers.isFixed(def) || file.usable().get(location);
                require(allowed, def, "is written where it may not be");
                tenants.computeIfAbsent(place(def), unused -> new BitSet()).set(def);
                firstDefiningBlock[def] = Math.min(firstDefiningBlock[def], block.index);
            }
        }
        for (int operand : instruction.operands) {
            checkTuple(
                    instruction.registersOf(operand),
                    MachineInstruction.first(operand),
                    MachineInstruction.count(operand));
        }
    }

    private void checkTuple(int[] tuple, int first, int count) {
        if (registers.isIn(file.bank(), tuple[first])) {
            int base = registers.location(tuple[first]);
            require(base % file.alignment(count) == 0, tuple[first], "starts a misaligned tuple");
            for (int i = 1; i < count; i++) {
                require(registers.location(tuple[first + i]) == base + i, tuple[first + i], "is apart from its tuple");
            }
        }
    }

    private void replay() {
        BitSet[] lostAtEnd = new BitSet[procedure.blocks.size()];
        Arrays.setAll(lostAtEnd, unused -> new BitSet());
        for (boolean changed = true; changed; ) {
            changed = false;
            for (MachineBlock block : procedure.blocks) {
                BitSet lost = new BitSet();
                for (MachineBlock predecessor : file.bank().predecessors(block)) {
                    lost.or(lostAtEnd[predecessor.index]);
                    if (predecessor.index >= block.index) {
                        forgetValuesOfLoop(lost, block);
                    }
                }
                for (MachineInstruction instruction : block.code) {
                    replay(instruction, lost);
                }
                changed |= !lost.equals(lostAtEnd[block.index]);
                lostAtEnd[block.index] = lost;
            }
        }
    }

    /** Each iteration defines them afresh before any lane reads them. */
    private void forgetValuesOfLoop(BitSet lost, MachineBlock header) {
        for (int value = lost.nextSetBit(0); value >= 0; value = lost.nextSetBit(value + 1)) {
            lost.set(value, firstDefiningBlock[value] < header.index);
        }
    }

    private void replay(MachineInstruction instruction, BitSet lost) {
        for (int use : instruction.uses) {
            require(!registers.isIn(file.bank(), use) || !lost.get(use), use, "is overwritten before its use");
        }
        BitSet clobbers = instruction.clobbers;
        if (clobbers != null) {
            tenants.forEach((place, values) -> {
                if (place >= 0 && clobbers.get(file.firstCode() + place)) {
                    lost.or(values);
                }
            });
        }
        Map<Integer, Integer> sourceByPlace = new HashMap<>();
        for (int i = 0; i < instruction.defs.length; i++) {
            int def = instruction.defs[i];
            if (!registers.isIn(file.bank(), def)) {
                continue;
            }
            int source = instruction.isCopy() && instruction.uses[i] >= 0 ? instruction.uses[i] : -1 - def;
            Integer rival = sourceByPlace.put(place(def), source);
            require(rival == null || rival == source, def, "shares its place with another result");
            if (!registers.isIn(file.bank(), source) || place(source) != place(def)) {
                lost.or(tenants.getOrDefault(place(def), new BitSet()));
            }
            for (int use : instruction.writesEarly ? instruction.uses : MachineInstruction.NONE) {
                boolean overlaps = use != def && registers.isIn(file.bank(), use) && place(use) == place(def);
                require(!overlaps, def, "is written over a source that is still to be read");
            }
        }
        for (int def : instruction.defs) {
            lost.clear(def);
        }
    }

    private void require(boolean holds, int register, String complaint) {
        if (!holds) {
            throw new IllegalStateException(
                    "register %" + register + " at " + registers.location(register) + " " + complaint);
        }
    }
}
