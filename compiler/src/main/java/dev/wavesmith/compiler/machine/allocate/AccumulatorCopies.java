package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;

/** Gives each operand that cannot be an AGPR, but holds a value that lives in one, a VGPR and a copy. */
final class AccumulatorCopies {
    /** A VGPR serves the value's next user too, if that comes within this many instructions. */
    private static final int REUSED_FOR = 24;

    private final Registers registers;
    private final BitSet moved;
    /** By AGPR value: the VGPR that has it too, and until which instruction that may be used. */
    private final int[] twin;

    private final int[] twinUntil;
    private ArrayList<MachineInstruction> code = new ArrayList<>();
    private int now = 1;

    private AccumulatorCopies(Registers registers, BitSet moved) {
        this.moved = moved;
        this.registers = registers;
        twin = new int[registers.count()];
        twinUntil = new int[registers.count()];
    }

    static void insert(Procedure procedure, BitSet moved) {
        AccumulatorCopies copies = new AccumulatorCopies(procedure.registers, moved);
        for (MachineBlock block : procedure.blocks) {
            copies.code = new ArrayList<>(block.code.size());
            for (MachineInstruction instruction : block.code) {
                copies.visit(instruction);
                // A barrier may change which lanes are active.
                copies.now += instruction.isBarrier ? REUSED_FOR + 1 : 1;
            }
            copies.now += REUSED_FOR + 1;
            block.code = copies.code;
        }
    }

    /** The data operands of a memory instruction share one bit for their bank, so it must have only one. */
    static boolean takesAgprs(MachineInstruction instruction, int operand) {
        if (instruction.kind != MachineInstruction.Kind.PLAIN
                || !instruction.field(operand).accepts(Operands.AGPR0)) {
            return false;
        }
        Opcode opcode = instruction.hardware().opcode();
        return opcode.is(Trait.MATRIX)
                || opcode.is(Trait.STORE) && !opcode.has(Role.DATA1)
                || opcode.is(Trait.LOAD) && !instruction.updatesInPlace();
    }

    private boolean hasMoved(int register) {
        return register >= 0 && moved.get(register);
    }

    private void visit(MachineInstruction instruction) {
        boolean[] usesDirectly = new boolean[instruction.uses.length];
        boolean[] definesDirectly = new boolean[instruction.defs.length];
        Arrays.fill(usesDirectly, instruction.isCopy() || instruction.isMatrix());
        Arrays.fill(definesDirectly, instruction.isCopy());
        for (int operand : instruction.operands) {
            int first = MachineInstruction.first(operand);
            Arrays.fill(
                    MachineInstruction.isDef(operand) ? definesDirectly : usesDirectly,
                    first,
                    first + MachineInstruction.count(operand),
                    takesAgprs(instruction, operand));
        }
        int[] originalUses = instruction.uses.clone();
        for (int i = 0; i < originalUses.length; i++) {
            int use = originalUses[i];
            if (hasMoved(use) && !usesDirectly[i]) {
                if (twinUntil[use] < now) {
                    twin[use] = registers.create(Bank.VECTOR);
                    code.add(MachineInstruction.copy(twin[use], use));
                }
                twinUntil[use] = now + REUSED_FOR;
                instruction.uses[i] = twin[use];
            }
        }
        code.add(instruction);
        writeResults(instruction, originalUses, definesDirectly);
    }

    private void writeResults(MachineInstruction instruction, int[] originalUses, boolean[] definesDirectly) {
        IntList written = new IntList(0);
        for (int i = 0; i < instruction.defs.length; i++) {
            int def = instruction.defs[i];
            if (!hasMoved(def)) {
                continue;
            }
            twinUntil[def] = definesDirectly[i] ? 0 : now + REUSED_FOR;
            if (!definesDirectly[i]) {
                boolean isUpdated = Arrays.stream(originalUses).anyMatch(use -> use == def);
                twin[def] = isUpdated ? twin[def] : registers.create(Bank.VECTOR);
                instruction.defs[i] = twin[def];
                written.add(def);
            }
        }
        for (int i = 0; i < written.size(); i++) {
            code.add(MachineInstruction.copy(written.get(i), twin[written.get(i)]));
        }
    }
}
