package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import java.util.BitSet;

/** The registers and scratch memory that one function's own code needs. */
public final class Usage {
    public int sgprs;
    public int vgprs;
    public int agprs;
    public boolean usesVcc;

    /** Whether the code reads the SGPR that holds the wave's offset in scratch memory. */
    public boolean setsUpScratch;

    public boolean movesStackTop;

    /** Whether the stack and frame pointers are in use, and whether the scratch descriptor is a caller's. */
    boolean needsStackPointer;

    boolean borrowsDescriptor;
    public int frameBytes;
    public int scalarSpills;
    public int vectorSpills;

    /** The operand codes of the registers that a call to it may change. */
    public final BitSet clobbers = new BitSet(Operands.LIMIT);

    private final BitSet written = new BitSet(Operands.LIMIT);

    /** Counts the registers of the final code. */
    public void measure(Listing listing, Machine machine) {
        RegisterList list = new RegisterList();
        boolean hasErratum = hasShiftErratum(machine);
        int highestShiftAmount = 0;
        for (Listing.Part part : listing.parts) {
            for (Instruction instruction : part.code) {
                instruction.listRegisters(list);
                highestShiftAmount = hasErratum && isWideShift(instruction)
                        ? Math.max(highestShiftAmount, instruction.get(Role.SRC0))
                        : highestShiftAmount;
                for (int i = 0; i < list.size(); i++) {
                    note(list.first(i), list.dwords(i), list.isWritten(i));
                }
            }
        }
        vgprs += vgprs % 8 == 0 && highestShiftAmount == Operands.VGPR0 + vgprs - 1 ? 1 : 0;
        for (int operand = written.nextSetBit(0); operand >= 0; operand = written.nextSetBit(operand + 1)) {
            if (!CallConvention.isPreserved(operand)) {
                clobbers.set(operand);
            }
        }
        clobbers.set(CallConvention.RETURN_ADDRESS, CallConvention.RETURN_ADDRESS + 2);
    }

    private static boolean isWideShift(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return (opcode.is(Key.V_LSHLREV_B64) || opcode.is(Key.V_LSHRREV_B64) || opcode.is(Key.V_ASHRREV_I64))
                && Operands.isVgpr(instruction.get(Role.SRC0));
    }

    void noteWritten(BitSet operands) {
        for (int operand = operands.nextSetBit(0); operand >= 0; operand = operands.nextSetBit(operand + 1)) {
            note(operand, 1, true);
        }
    }

    private void note(int first, int dwords, boolean isWritten) {
        int end = Operands.number(first) + dwords;
        if (Operands.isVgpr(first)) {
            vgprs = Math.max(vgprs, end);
        } else if (Operands.isAgpr(first)) {
            agprs = Math.max(agprs, end);
        } else if (Operands.isSgpr(first)) {
            sgprs = Math.max(sgprs, end);
        } else {
            usesVcc |= first == Operands.VCC || first == Operands.VCC_HI;
        }
        if (isWritten) {
            written.set(first, first + dwords);
        }
    }

    /** Whether a wide shift goes wrong when its amount is in the last VGPR that the wave has, which so stays unused. */
    static boolean hasShiftErratum(Machine machine) {
        return machine.has(Feature.GFX90A_INSTS) && !machine.has(Feature.GFX940_INSTS);
    }
}
