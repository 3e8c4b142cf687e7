package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;

/**
 * Matrix products that sum into one accumulator, one after another in a block, share its registers. Were those spilled, every
 * product would store them. So before spilling, each product gets registers of its own and a copy that fills them.
 */
final class ProductChains {
    private final Registers registers;
    /** By register: the name that it has above the place in hand, or 0 for its own. No new name is 0. */
    private final int[] earlierName;

    private ProductChains(Registers registers) {
        this.registers = registers;
        earlierName = new int[registers.count()];
    }

    static void split(Procedure procedure, Bank bank) {
        ProductChains chains =
                procedure.hasMatrixInstructions && bank != Bank.SCALAR ? new ProductChains(procedure.registers) : null;
        for (int i = 0; chains != null && i < procedure.blocks.size(); i++) {
            chains.split(procedure.blocks.get(i), bank);
        }
    }

    private void split(MachineBlock block, Bank bank) {
        ArrayList<MachineInstruction> reversed = new ArrayList<>(block.code.size());
        for (int at = block.code.size() - 1; at >= 0; at--) {
            MachineInstruction instruction = block.code.get(at);
            int[] shared = instruction.defs;
            boolean continuesChain = instruction.isMatrix()
                    && registers.isIn(bank, shared[0])
                    && instruction.updatesInPlace()
                    && !(at > 0 && block.code.get(at - 1).prepares(instruction));
            instruction.defs = renamed(shared);
            instruction.uses = renamed(instruction.uses);
            reversed.add(instruction);
            if (continuesChain) {
                int[] earlier = registers.create(bank, shared.length);
                reversed.add(MachineInstruction.copy(instruction.defs.clone(), earlier, new int[shared.length]));
                for (int i = 0; i < shared.length; i++) {
                    earlierName[shared[i]] = earlier[i];
                }
            } else if (!instruction.isMatrix() || !instruction.updatesInPlace()) {
                // The chain starts here.
                for (int def : shared) {
                    earlierName[def] = 0;
                }
            }
        }
        Collections.reverse(reversed);
        block.code = reversed;
    }

    private int[] renamed(int[] operands) {
        int[] result = operands;
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] >= 0 && earlierName[operands[i]] != 0) {
                result = result == operands ? Arrays.copyOf(operands, operands.length) : result;
                result[i] = earlierName[operands[i]];
            }
        }
        return result;
    }
}
