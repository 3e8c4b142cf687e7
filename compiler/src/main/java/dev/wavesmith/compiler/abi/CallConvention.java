package dev.wavesmith.compiler.abi;

import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.VgprBanks;
import java.util.BitSet;

/** The registers of LLVM's convention for {@code ccc}, {@code fastcc} and {@code coldcc} functions. */
public final class CallConvention {
    public static final int RETURN_ADDRESS = Operands.sgpr(30);

    /** The buffer descriptor of the wave's scratch memory, where scratch instructions do not find it themselves. */
    public static final int SCRATCH_DESCRIPTOR = Operands.sgpr(0);

    /** An offset in scratch memory; the stack grows upwards. */
    public static final int STACK_POINTER = Operands.sgpr(32);

    /** Preserved, like the stack pointer, and never allocated. */
    public static final int FRAME_POINTER = Operands.sgpr(33);

    public static final int STACK_ALIGNMENT = 16;

    /** A larger result is written to the caller's stack, through a pointer that is passed first. */
    public static final int RESULT_REGISTERS = 32;

    public static final int GRAPHICS_RESULT_REGISTERS = 136;

    /** A chain function takes its arguments from this VGPR on, and may do as it likes with those below. */
    public static final int FIRST_CHAINED_VGPR = 8;

    private CallConvention() {}

    /** Whether a shader or another such function jumps to it, for good. It is compiled as a shader is. */
    public static boolean isChained(CallingConvention convention) {
        return convention == CallingConvention.AMDGPU_CS_CHAIN
                || convention == CallingConvention.AMDGPU_CS_CHAIN_PRESERVE;
    }

    /** Whether a function must leave this register as it found it. Above the first few, they alternate in eights, up to v255. */
    public static boolean isPreserved(int operand) {
        int number = Operands.number(operand);
        if (Operands.isSgpr(operand)) {
            return number >= 30 && number < 40 || number >= 48 && (number & 8) == 0 || number >= 96;
        }
        return Operands.isVgpr(operand)
                ? number >= 40 && number < VgprBanks.SIZE && (number & 8) != 0
                : Operands.isAgpr(operand) && number >= 32;
    }

    /** Likewise for {@code amdgpu_gfx}, which differs in its SGPRs. */
    public static boolean isPreservedByGraphics(int operand) {
        return Operands.isSgpr(operand)
                ? operand >= 4 && operand <= FRAME_POINTER || operand >= 64
                : isPreserved(operand);
    }

    public static BitSet clobberedByGraphicsCall() {
        BitSet clobbered = clobberedByAnyCall();
        for (int sgpr = 4; sgpr < Operands.VCC; sgpr++) {
            clobbered.set(sgpr, !isPreservedByGraphics(sgpr) || (sgpr & -2) == RETURN_ADDRESS);
        }
        return clobbered;
    }

    /** The operand codes that a call to an unknown function may change. */
    public static BitSet clobberedByAnyCall() {
        BitSet clobbered = new BitSet(Operands.LIMIT);
        for (int operand = 0; operand < Operands.LIMIT; operand++) {
            clobbered.set(operand, !isPreserved(operand));
        }
        clobbered.set(RETURN_ADDRESS, RETURN_ADDRESS + 2);
        return clobbered;
    }
}
