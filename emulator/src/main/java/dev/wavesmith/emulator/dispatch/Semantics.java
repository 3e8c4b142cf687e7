package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.matrix.MatrixProduct;
import dev.wavesmith.emulator.memory.MemoryInstructions;
import dev.wavesmith.emulator.scalar.ScalarAlu;
import dev.wavesmith.emulator.vector.VectorAlu;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;

/** Finds the operation of any instruction. */
public final class Semantics {
    private Semantics() {}

    /** Throws a {@link Fault} if the emulator lacks the instruction, or this form of it. */
    public static Operation bind(Instruction instruction, Settings settings) {
        Opcode opcode = instruction.opcode();
        Operation operation = switch (opcode.unit()) {
            case SALU, CONTROL -> ScalarAlu.bind(instruction, settings);
            case VALU ->
                opcode.is(Trait.MATRIX)
                        ? MatrixProduct.bind(instruction, settings)
                        : VectorAlu.bind(instruction, settings);
            case SMEM, LDS, VMEM -> MemoryInstructions.bind(instruction, settings);
            case EXPORT -> null;
        };
        if (operation == null) {
            throw Fault.unsupported(opcode.mnemonic());
        }
        return operation;
    }

    public static Statistics.Category category(Opcode opcode) {
        String key = opcode.key().text();
        if (key.equals("s_delay_alu") || key.equals("s_clause")) {
            return Statistics.Category.HINT;
        }
        if (key.startsWith("s_wait") || key.equals("s_nop")) {
            return Statistics.Category.WAIT;
        }
        if (opcode.is(Key.S_SET_VGPR_MSB)) {
            return Statistics.Category.SCALAR_ALU;
        }
        if (key.startsWith("s_barrier")) {
            return Statistics.Category.BARRIER;
        }
        if (opcode.is(Trait.BRANCH)
                || key.equals("s_setpc_b64")
                || key.equals("s_swappc_b64")
                || opcode.is(Key.S_ADD_PC_I64)) {
            return Statistics.Category.BRANCH;
        }
        if (opcode.is(Trait.MATRIX)) {
            return Statistics.Category.MATRIX;
        }
        return switch (opcode.unit()) {
            case SALU -> Statistics.Category.SCALAR_ALU;
            case VALU ->
                opcode.is(Trait.TRANSCENDENTAL) ? Statistics.Category.TRANSCENDENTAL : Statistics.Category.VECTOR_ALU;
            case SMEM -> Statistics.Category.SCALAR_MEMORY;
            case VMEM -> Statistics.Category.VECTOR_MEMORY;
            case LDS -> Statistics.Category.LDS;
            case CONTROL, EXPORT -> Statistics.Category.OTHER;
        };
    }
}
