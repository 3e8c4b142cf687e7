package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.ShaderInputs;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.List;
import java.util.Objects;

/** A kernel's first instructions, where the hardware leaves it to them to find the wave's own scratch memory. */
final class ScratchSetup {
    /** The {@code hwreg} operand for all of FLAT_SCR_LO; the high half is the next register. */
    private static final int FLAT_SCRATCH_REGISTER = 20 | 31 << 11;

    /** Before gfx9, FLAT_SCRATCH holds the offset in units of 256 bytes. */
    private static final int OFFSET_SHIFT = 8;

    /** The bit of a descriptor's last dword that makes its stride 64 lanes rather than 32. */
    private static final int WIDE_STRIDE_BIT = 21;

    private ScratchSetup() {}

    static void emit(Machine machine, Signature signature, Listing listing, List<Instruction> code) {
        KernelInputs inputs = Objects.requireNonNull(signature.kernelInputs());
        int offset = inputs.relocated(inputs.waveOffset());
        if (offset != inputs.waveOffset()) {
            code.add(move(machine, offset).set(Role.SRC0, inputs.waveOffset()));
        }
        if (machine.isPal()) {
            loadFromTable(machine, signature, code);
        } else if (!inputs.receivesScratchDescriptor()) {
            describe(machine, signature, listing, code);
        }
        add(machine, CallConvention.SCRATCH_DESCRIPTOR, CallConvention.SCRATCH_DESCRIPTOR, offset, code);
        int init = inputs.flatScratchInit();
        if (init == Operands.OFF) {
            return;
        }
        if (machine.isAtLeast(Generation.GFX10)) {
            add(machine, init, init, offset, code);
            for (int half = 0; half < 2; half++) {
                code.add(machine.instruction(Key.S_SETREG_B32)
                        .set(Modifier.IMMEDIATE, FLAT_SCRATCH_REGISTER + half)
                        .set(Role.SRC0, init + half));
            }
        } else if (machine.isAtLeast(Generation.GFX9)) {
            add(machine, Operands.FLAT_SCRATCH, init, offset, code);
        } else {
            // The pair is an offset and a lane's size, not an address.
            code.add(binary(machine, Key.S_ADD_U32, init, init, offset));
            code.add(binary(machine, Key.S_LSHR_B32, Operands.FLAT_SCRATCH_HI, init, Operands.integer(OFFSET_SHIFT)));
            code.add(machine.instruction(Key.S_MOV_B32)
                    .set(Role.DST, Operands.FLAT_SCRATCH)
                    .set(Role.SRC0, init + 1));
        }
    }

    /** PAL keeps the descriptor in a table, and passes the low half of the table's address. */
    private static void loadFromTable(Machine machine, Signature signature, List<Instruction> code) {
        int table = RegisterPlan.SCALAR_TEMPORARIES;
        int high = (int) signature.function().attributes().integer("amdgpu-git-ptr-high", -1);
        ShaderInputs shader = Objects.requireNonNull(signature.kernelInputs()).shader();
        code.add(
                high == -1
                        ? machine.instruction(Key.S_GETPC_B64).set(Role.DST, table)
                        : move(machine, table + 1).setConstant(Role.SRC0, high));
        code.add(move(machine, table).set(Role.SRC0, Operands.sgpr(shader != null && shader.isMerged() ? 8 : 0)));
        code.add(machine.instruction(Key.S_LOAD_B128)
                .set(Role.DST, CallConvention.SCRATCH_DESCRIPTOR)
                .set(Role.SBASE, table)
                .set(Modifier.OFFSET, signature.function().convention() == CallingConvention.AMDGPU_CS ? 16 : 0));
        if (machine.target().waveSize() == 32) {
            code.add(machine.instruction(Key.S_BITSET0_B32)
                    .set(Role.DST, CallConvention.SCRATCH_DESCRIPTOR + 3)
                    .set(Role.SRC0, Operands.integer(WIDE_STRIDE_BIT)));
        }
    }

    /** Mesa passes a compute shader the address, and other shaders a pointer to it; otherwise the loader patches it in. */
    private static void describe(Machine machine, Signature signature, Listing listing, List<Instruction> code) {
        int descriptor = CallConvention.SCRATCH_DESCRIPTOR;
        for (int half = 0; half < 2 && !machine.isMesa(); half++) {
            Instruction move = move(machine, descriptor + half)
                    .set(Role.SRC0, Operands.LITERAL)
                    .setLiteral(Integer.MAX_VALUE);
            code.add(listing.refer(move, new Listing.Reference(null, null, half == 1)));
        }
        if (machine.isMesa() && signature.function().convention() != CallingConvention.AMDGPU_CS) {
            int pointer = RegisterPlan.SCALAR_TEMPORARIES;
            code.add(machine.instruction(Key.S_MOV_B64).set(Role.DST, pointer).set(Role.SRC0, Operands.sgpr(0)));
            code.add(machine.instruction(Key.S_LOAD_B64)
                    .set(Role.DST, descriptor)
                    .set(Role.SBASE, pointer));
        }
        // Each lane adds its number to the index, with a stride of the wave's size and elements of four bytes.
        int swizzle = machine.target().waveSize() == 32 ? 0xc00000 : 0xe00000;
        int format = machine.isAtLeast(Generation.GFX10)
                ? 0x31016000
                : machine.isAtLeast(Generation.GFX9) ? 0 : machine.isAtLeast(Generation.GFX8) ? 0x80000 : 0x8f000;
        code.add(move(machine, descriptor + 2).setConstant(Role.SRC0, -1));
        code.add(move(machine, descriptor + 3).setConstant(Role.SRC0, swizzle | format));
    }

    private static Instruction move(Machine machine, int target) {
        return machine.instruction(Key.S_MOV_B32).set(Role.DST, target);
    }

    private static void add(Machine machine, int sum, int pair, int offset, List<Instruction> code) {
        code.add(binary(machine, Key.S_ADD_U32, sum, pair, offset));
        code.add(binary(machine, Key.S_ADDC_U32, sum + 1, pair + 1, Operands.ZERO));
    }

    private static Instruction binary(Machine machine, Key key, int result, int first, int second) {
        return machine.instruction(key)
                .set(Role.DST, result)
                .set(Role.SRC0, first)
                .set(Role.SRC1, second);
    }
}
