package dev.wavesmith.api;

import dev.wavesmith.isa.Operands;

/**
 * Consecutive 32-bit registers of one bank, such as {@code v[4:7]}.
 *
 * @param bank which registers they are among
 * @param first the first one's number in its bank; for {@code vcc_hi} it is 1
 * @param count how many there are
 */
public record RegisterRange(Bank bank, int first, int count) {
    /** A file of registers, or one special register. */
    public enum Bank {
        /** The vector registers. */
        VGPR,
        /** The accumulators of matrix instructions. */
        AGPR,
        /** The scalar registers. */
        SGPR,
        /** The trap handler's scalar registers. */
        TTMP,
        /** The vector condition code. */
        VCC,
        /** The mask of active lanes. */
        EXEC,
        /** The register {@code m0}. */
        M0,
        /** The scalar condition code. */
        SCC,
        /** Any other, such as {@code flat_scratch}. Its number is 0, and the instruction's text names it. */
        OTHER
    }

    static RegisterRange of(int code, int count) {
        if (Operands.isVector(code)) {
            return new RegisterRange(Operands.isAgpr(code) ? Bank.AGPR : Bank.VGPR, Operands.number(code), count);
        }
        if (Operands.isSgpr(code) || Operands.isTtmp(code)) {
            return new RegisterRange(Operands.isSgpr(code) ? Bank.SGPR : Bank.TTMP, Operands.number(code), count);
        }
        return switch (code) {
            case Operands.VCC, Operands.VCC_HI -> new RegisterRange(Bank.VCC, code - Operands.VCC, count);
            case Operands.EXEC, Operands.EXEC_HI -> new RegisterRange(Bank.EXEC, code - Operands.EXEC, count);
            case Operands.M0 -> new RegisterRange(Bank.M0, 0, count);
            case Operands.SCC -> new RegisterRange(Bank.SCC, 0, count);
            default -> new RegisterRange(Bank.OTHER, 0, count);
        };
    }
}
