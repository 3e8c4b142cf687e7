package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.List;

/** A kernel's first instructions, where the hardware leaves it to them to find the wave's own scratch memory. */
final class ScratchSetup {
    /** The {@code hwreg} operand for all of FLAT_SCR_LO; the high half is the next register. */
    private static final int FLAT_SCRATCH_REGISTER = 20 | 31 << 11;

    /** Before gfx9, FLAT_SCRATCH holds the offset in units of 256 bytes. */
    private static final int OFFSET_SHIFT = 8;

    private ScratchSetup() {}

    static void emit(Machine machine, KernelInputs inputs, List<Instruction> code) {
        int offset = inputs.waveOffset();
        add(machine, CallConvention.SCRATCH_DESCRIPTOR, CallConvention.SCRATCH_DESCRIPTOR, offset, code);
        int init = inputs.flatScratchInit();
        if (init == Operands.OFF) {
            return;
        }
        if (machine.isAtLeast(Generation.GFX10)) {
            add(machine, init, init, offset, code);
            for (int half = 0; half < 2; half++) {
                code.add(machine.instruction("s_setreg_b32")
                        .set(Modifier.IMMEDIATE, FLAT_SCRATCH_REGISTER + half)
                        .set(Role.SRC0, init + half));
            }
        } else if (machine.isAtLeast(Generation.GFX9)) {
            add(machine, Operands.FLAT_SCRATCH, init, offset, code);
        } else {
            // The pair is an offset and a lane's size, not an address.
            code.add(binary(machine, "s_add_u32", init, init, offset));
            code.add(binary(machine, "s_lshr_b32", Operands.FLAT_SCRATCH_HI, init, Operands.integer(OFFSET_SHIFT)));
            code.add(machine.instruction("s_mov_b32")
                    .set(Role.DST, Operands.FLAT_SCRATCH)
                    .set(Role.SRC0, init + 1));
        }
    }

    private static void add(Machine machine, int sum, int pair, int offset, List<Instruction> code) {
        code.add(binary(machine, "s_add_u32", sum, pair, offset));
        code.add(binary(machine, "s_addc_u32", sum + 1, pair + 1, Operands.ZERO));
    }

    private static Instruction binary(Machine machine, String key, int result, int first, int second) {
        return machine.instruction(key)
                .set(Role.DST, result)
                .set(Role.SRC0, first)
                .set(Role.SRC1, second);
    }
}
