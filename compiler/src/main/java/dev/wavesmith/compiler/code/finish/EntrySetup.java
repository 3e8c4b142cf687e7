package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.BitSet;
import java.util.List;

/** What a kernel or shader does before it reads its inputs: it sets MODE and EXEC, and makes room for the scratch descriptor. */
final class EntrySetup {
    /** The field of an argument that counts the active lanes is this wide. */
    private static final int COUNT_BITS = 7;

    /** The {@code hwreg} operand for the bit of MODE that lets several groups of accesses await translation. */
    private static final int REPLAY_MODE = 1 | 25 << 6;

    private final Machine machine;
    private final KernelInputs inputs;
    private final List<Instruction> code;

    EntrySetup(Machine machine, KernelInputs inputs, List<Instruction> code) {
        this.machine = machine;
        this.inputs = inputs;
        this.code = code;
    }

    void emit(Procedure procedure) {
        ShaderInputs shader = inputs.shader();
        if (shader != null && procedure.makesCalls && inputs.sgprs() > CallConvention.STACK_POINTER) {
            throw new UnsupportedException("a call in a shader whose arguments take the stack pointer's register");
        }
        if (machine.has(Feature.REPLAY_MODE)) {
            code.add(machine.instruction(Key.S_SETREG_IMM32_B32)
                    .set(Modifier.IMMEDIATE, REPLAY_MODE)
                    .setLiteral(1));
        }
        IrInstruction initialExec = shader == null ? null : shader.initialExec();
        if (shader != null && initialExec != null) {
            setExec(initialExec, shader);
        }
        if (shader != null && shader.wholeWaveStart() != null) {
            code.add(onMask(Key.S_OR_SAVEEXEC_B32, inputs.liveLanes(), Operands.integer(-1)));
        } else if (shader != null && shader.runsInWholeQuads()) {
            code.add(onMask(Key.S_MOV_B32, inputs.liveLanes(), Operands.EXEC));
            code.add(onMask(Key.S_WQM_B32, Operands.EXEC, Operands.EXEC));
        }
        if (inputs.relocated(0) != 0) {
            relocate(procedure);
        }
    }

    private Instruction onMask(Key key, int result, int source) {
        return new Instruction(machine.maskOpcode(key)).set(Role.DST, result).set(Role.SRC0, source);
    }

    private void setExec(IrInstruction call, ShaderInputs shader) {
        if (call.argumentCount() == 1 && call.operand(0) instanceof IntConstant mask) {
            for (int half = 0; half < machine.maskDwords(); half++) {
                Instruction move = machine.instruction(Key.S_MOV_B32).set(Role.DST, Operands.EXEC + half);
                int lanes = (int) (mask.value() >> 32 * half);
                code.add(move.setConstant(Role.SRC0, lanes));
            }
        } else if (call.argumentCount() == 2
                && call.operand(0) instanceof IrArgument argument
                && argument.attributes().has("inreg")
                && call.operand(1) instanceof IntConstant shift) {
            int count = RegisterPlan.SCALAR_TEMPORARIES;
            code.add(machine.instruction(Key.S_BFE_U32)
                    .set(Role.DST, count)
                    .set(Role.SRC0, shader.register(argument.id()))
                    .setConstant(Role.SRC1, shift.value() & 31 | COUNT_BITS << 16));
            code.add(onMask(Key.S_BFM_B32, Operands.EXEC, count).set(Role.SRC1, Operands.ZERO));
            code.add(machine.instruction(Key.S_CMP_EQ_U32)
                    .set(Role.SRC0, count)
                    .setConstant(Role.SRC1, machine.target().waveSize()));
            code.add(onMask(Key.S_CMOV_B32, Operands.EXEC, Operands.integer(-1)));
        } else {
            throw new UnsupportedException(
                    "setting the initial EXEC from anything but a constant or an inreg argument");
        }
    }

    private void relocate(Procedure procedure) {
        BitSet read = new BitSet();
        for (MachineInstruction instruction : procedure.blocks.get(0).code) {
            for (int i = 0; instruction.kind == MachineInstruction.Kind.ENTRY && i < instruction.defs.length; i++) {
                if (procedure.registers.bank(instruction.defs[i]) == Bank.SCALAR) {
                    read.set(procedure.registers.location(instruction.defs[i]) / 2);
                }
            }
        }
        for (int pair = 0; pair < 4; pair += 2) {
            if (read.get(inputs.relocated(pair) / 2)) {
                code.add(machine.instruction(Key.S_MOV_B64)
                        .set(Role.DST, inputs.relocated(pair))
                        .set(Role.SRC0, pair));
            }
        }
    }
}
