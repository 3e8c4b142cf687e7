package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** Moves values to and from the registers that are never allocated: M0, EXEC and SCC. */
final class SpecialRegisters {
    private final Selection selection;
    private final Machine machine;

    SpecialRegisters(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
    }

    void write(int register, Node value) {
        if (register == Operands.SCC) {
            Draft test = new Draft(machine.opcode(Key.S_CMP_LG_U32)).set(Role.SRC1, Operands.ZERO);
            selection.emit(test.use(Role.SRC0, selection.in(Bank.SCALAR, value)).barrier());
            return;
        }
        if (register == Operands.M0
                && value.op == Op.ADD
                && value.dwords == 1
                && !value.vector
                && value.uses == 1
                && value.block == selection.block()) {
            selection.emit(new ScalarAlu(selection)
                    .draft(machine.opcode(Key.S_ADD_I32), value.inputs)
                    .set(Role.DST, register)
                    .barrier());
            return;
        }
        Draft move = move(selection.dwords(value)).set(Role.DST, register);
        if (value.isConstant() && value.dwords == 1) {
            move.hardware.setConstant(Role.SRC0, value.immediate);
        } else {
            move.use(Role.SRC0, selection.in(Bank.SCALAR, value));
        }
        selection.emit(move);
    }

    void read(int register, int[] result) {
        Draft read = register == Operands.SCC
                ? new Draft(machine.opcode(Key.S_CSELECT_B32))
                        .set(Role.SRC0, Operands.integer(1))
                        .set(Role.SRC1, Operands.ZERO)
                : move(result.length).set(Role.SRC0, register);
        selection.emit(read.def(Role.DST, result).barrier());
    }

    private Draft move(int dwords) {
        return new Draft(machine.opcode(dwords == 2 ? Key.S_MOV_B64 : Key.S_MOV_B32)).barrier();
    }
}
