package dev.wavesmith.compiler.machine;

import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Checks what every pass over machine code relies on. The places of registers are the allocation checker's to check. */
public final class ProcedureVerifier {
    private final Procedure procedure;
    private final Registers registers;
    private final boolean hasFinalBanks;
    private final BitSet defined = new BitSet();

    private ProcedureVerifier(Procedure procedure, boolean hasFinalBanks) {
        this.procedure = procedure;
        this.hasFinalBanks = hasFinalBanks;
        registers = procedure.registers;
    }

    /**
     * Throws {@link IllegalStateException} at the first fault.
     *
     * @param hasFinalBanks whether AGPRs have been chosen; until then a VGPR stands in for each
     */
    public static void verify(Procedure procedure, boolean hasFinalBanks) {
        ProcedureVerifier verifier = new ProcedureVerifier(procedure, hasFinalBanks);
        for (int index = 0; index < procedure.blocks.size(); index++) {
            verifier.verify(procedure.blocks.get(index), index);
        }
    }

    private void verify(MachineBlock block, int index) {
        require(block.index == index, block, null, "is out of its place");
        require(block.taken == null || block.next != null, block, null, "branches with nowhere else to go");
        for (MachineBlock successor : new MachineBlock[] {block.taken, block.next}) {
            boolean isLinked = successor == null || isListed(successor) && successor.wavePredecessors.contains(block);
            require(isLinked, block, null, "is not a predecessor of its successor");
        }
        for (MachineBlock predecessor : block.wavePredecessors) {
            require(predecessor.taken == block || predecessor.next == block, block, null, "has a false predecessor");
        }
        require(block.lanePredecessors.stream().allMatch(this::isListed), block, null, "has lanes from no block");
        boolean hasScc = false;
        boolean isLeaving = false;
        for (MachineInstruction instruction : block.code) {
            require(hasScc || !instruction.readsScc(), block, instruction, "does not follow what sets SCC");
            hasScc = instruction.writesScc()
                    || hasScc && (instruction.readsScc() || instruction.isCopy())
                    || instruction.kind == Kind.ASSEMBLY;
            require(!isLeaving || instruction.kind != Kind.PHI_COPY, block, instruction, "is its block's second");
            isLeaving |= instruction.kind == Kind.PHI_COPY;
            verifyRegisters(block, instruction);
            if (instruction.isCopy()) {
                verifyCopy(block, instruction);
            }
            for (int operand : instruction.operands) {
                verifyOperand(block, instruction, operand);
            }
        }
    }

    private boolean isListed(MachineBlock block) {
        return block.index < procedure.blocks.size() && procedure.blocks.get(block.index) == block;
    }

    private void verifyRegisters(MachineBlock block, MachineInstruction instruction) {
        for (int use : instruction.uses) {
            require(
                    use >= 0 ? defined.get(use) : instruction.isCopy(),
                    block,
                    instruction,
                    "reads what nothing has defined");
            require(use < 0 || mayMention(instruction, use), block, instruction, "reads a spill slot");
        }
        for (int def : instruction.defs) {
            require(mayMention(instruction, def), block, instruction, "writes a spill slot");
            // Only copies, updates in place and the ordered code that gathers lanes write a register again.
            boolean mayRepeat = instruction.isCopy()
                    || instruction.isBarrier
                    || Arrays.stream(instruction.uses).anyMatch(use -> use == def);
            require(!defined.get(def) || mayRepeat, block, instruction, "defines a register again");
            defined.set(def);
        }
    }

    private boolean mayMention(MachineInstruction instruction, int register) {
        return instruction.isCopy() || !registers.isSpilled(register) || registers.isFar(register);
    }

    private void verifyCopy(MachineBlock block, MachineInstruction copy) {
        require(copy.defs.length == copy.uses.length, block, copy, "has not one source for each result");
        for (int i = 0; i < copy.defs.length; i++) {
            boolean narrows = registers.isIn(Bank.SCALAR, copy.defs[i])
                    && copy.uses[i] >= 0
                    && !registers.isIn(Bank.SCALAR, copy.uses[i]);
            require(!narrows, block, copy, "copies lanes to a scalar");
        }
    }

    private void verifyOperand(MachineBlock block, MachineInstruction instruction, int operand) {
        int[] all = instruction.registersOf(operand);
        int first = MachineInstruction.first(operand);
        Bank bank = registers.bank(all[first]);
        for (int i = 1; i < MachineInstruction.count(operand); i++) {
            require(registers.isIn(bank, all[first + i]), block, instruction, "has a tuple in two banks");
        }
        if (instruction.kind == Kind.PLAIN) {
            require(
                    instruction.hardware().opcode().has(MachineInstruction.role(operand)),
                    block,
                    instruction,
                    "has an operand too many");
            boolean standsIn = !hasFinalBanks
                    && bank == Bank.VECTOR
                    && instruction.field(operand).accepts(Operands.AGPR0);
            boolean fits = instruction.field(operand).accepts(bank.firstCode)
                    || bank == Bank.SCALAR && instruction.field(operand).accepts(Operands.VCC);
            require(fits || standsIn, block, instruction, "has an operand in the wrong bank");
        }
    }

    private void require(
            boolean holds, MachineBlock block, @Nullable MachineInstruction instruction, String complaint) {
        if (!holds) {
            String what = instruction == null ? "" : ": '" + ProcedurePrinter.print(instruction, registers) + "'";
            throw new IllegalStateException("b" + block.index + what + " " + complaint);
        }
    }
}
