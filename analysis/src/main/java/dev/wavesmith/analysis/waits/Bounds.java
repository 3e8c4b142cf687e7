package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Arrays;

/** The least and the greatest unsigned value of each SGPR and VGPR at one point. A bound has the least in its high half. */
final class Bounds {
    private static final long LARGEST = 0xffffffffL;
    private static final long ANY = LARGEST;
    private static final int LARGEST_FACTOR = (1 << 24) - 1;

    private final Code code;
    private final long[] registers;

    /** Whether some lanes may be switched off, so that they keep what a VGPR held before a write. */
    private boolean masked;

    /** Whether VGPRs may be indexed, so that an instruction's operands are not those that it names. */
    private boolean indexed;

    /** As they are on entry. */
    Bounds(Code code) {
        this.code = code;
        registers = new long[Operands.vgprLimit(code.target())];
        Arrays.fill(registers, ANY);
        registers[Operands.VGPR0] = Integer.toUnsignedLong(code.function().largestFirstVgpr());
    }

    Bounds(Bounds other) {
        code = other.code;
        registers = other.registers.clone();
        masked = other.masked;
        indexed = other.indexed;
    }

    long least(int register) {
        return low(registers[register]);
    }

    long most(int register) {
        return high(registers[register]);
    }

    /** Widens these to hold others too, and returns whether that changed them. */
    boolean include(Bounds other, boolean givesUp) {
        boolean changed = (other.masked && !masked) || (other.indexed && !indexed);
        masked |= other.masked;
        indexed |= other.indexed;
        for (int register = 0; register < registers.length; register++) {
            long both = either(registers[register], other.registers[register]);
            if (both != registers[register]) {
                registers[register] = givesUp ? ANY : both;
                changed = true;
            }
        }
        return changed;
    }

    void step(int index) {
        Instruction instruction = code.instruction(index);
        if (code.is(index, Facts.CALL | Facts.INDEXES_VGPRS)
                || code.is(index, Key.S_MOVRELD_B32)
                || code.is(index, Key.S_MOVRELD_B64)) {
            Arrays.fill(registers, ANY);
            indexed |= code.is(index, Key.S_SET_GPR_IDX_ON);
            return;
        }
        indexed &= !code.is(index, Key.S_SET_GPR_IDX_OFF);
        int result = code.operand(index, Role.DST);
        long value = ANY;
        if (Access.count(result) == 1 && Access.first(result) < registers.length && isPlain(index, instruction)) {
            value = evaluate(instruction);
            value = masked && Access.isVector(result) ? either(value, registers[Access.first(result)]) : value;
        }
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.writes(access) && Access.first(access) < registers.length) {
                Arrays.fill(
                        registers,
                        Access.first(access),
                        Math.min(Access.end(access), registers.length),
                        access == result ? value : ANY);
            }
        }
        if (code.is(index, Facts.WRITES_EXEC) || code.is(index, Key.S_SETVSKIP)) {
            boolean whole = Access.count(result) * 32 == code.target().waveSize();
            masked = !(whole
                    && (code.is(index, Key.S_MOV_B64) || code.is(index, Key.S_MOV_B32))
                    && instruction.get(Role.SRC0) == Operands.integer(-1));
        }
    }

    private boolean isPlain(int index, Instruction instruction) {
        return code.is(index, Facts.SALU | Facts.VALU)
                && !indexed
                && !code.is(index, Facts.DPP)
                && instruction.dualY() == null
                && !instruction.opcode().encoding().isSdwa()
                && (instruction.get(Modifier.NEG) | instruction.get(Modifier.ABS)) == 0;
    }

    private long evaluate(Instruction instruction) {
        long a = source(instruction, Role.SRC0);
        long b = source(instruction, Role.SRC1);
        long c = source(instruction, Role.SRC2);
        return switch (instruction.opcode().key()) {
            case S_MOV_B32, V_MOV_B32, V_READFIRSTLANE_B32 -> a;
            case S_MOVK_I32 -> exactly((short) instruction.get(Modifier.IMMEDIATE));
            case S_ADD_U32, S_ADD_I32, V_ADD_NC_U32, V_ADD_CO_U32 -> add(a, b);
            case V_ADD3_U32 -> add(add(a, b), c);
            case S_MUL_I32, V_MUL_LO_U32 -> multiply(a, b);
            case V_MUL_U32_U24 -> multiplyShort(a, b);
            case V_MAD_U32_U24 -> add(multiplyShort(a, b), c);
            case S_LSHL_B32 -> shiftLeft(a, b);
            case V_LSHLREV_B32 -> shiftLeft(b, a);
            case V_LSHL_ADD_U32 -> add(shiftLeft(a, b), c);
            case V_ADD_LSHL_U32 -> shiftLeft(add(a, b), c);
            case V_LSHL_OR_B32 -> or(shiftLeft(a, b), c);
            case S_LSHR_B32 -> shiftRight(a, b);
            case V_LSHRREV_B32 -> shiftRight(b, a);
            case S_AND_B32, V_AND_B32 -> and(a, b);
            case V_AND_OR_B32 -> or(and(a, b), c);
            case S_OR_B32, V_OR_B32 -> or(a, b);
            case S_XOR_B32, V_XOR_B32 -> between(0, high(or(a, b)));
            case V_BFE_U32 -> isExact(c) ? and(shiftRight(a, b), between(0, (1L << (low(c) & 31)) - 1)) : ANY;
            case V_MBCNT_LO_U32_B32 -> add(between(0, 32), b);
            case V_MBCNT_HI_U32_B32 -> add(between(0, 31), b);
            case S_CSELECT_B32, V_CNDMASK_B32 -> either(a, b);
            default -> ANY;
        };
    }

    private long source(Instruction instruction, Role role) {
        int operand = instruction.get(role);
        if (operand == Operands.LITERAL) {
            return exactly(instruction.literal());
        }
        if (operand >= Operands.ZERO && operand <= Operands.integer(64)) {
            return exactly(operand - Operands.ZERO);
        }
        return operand < registers.length ? registers[operand] : ANY;
    }

    private static long low(long bound) {
        return bound >>> 32;
    }

    private static long high(long bound) {
        return bound & LARGEST;
    }

    private static boolean isExact(long bound) {
        return low(bound) == high(bound);
    }

    private static long exactly(int value) {
        return between(Integer.toUnsignedLong(value), Integer.toUnsignedLong(value));
    }

    private static long between(long least, long most) {
        return most >>> 32 != 0 ? ANY : least << 32 | most;
    }

    private static long either(long a, long b) {
        return between(Math.min(low(a), low(b)), Math.max(high(a), high(b)));
    }

    private static long add(long a, long b) {
        return between(low(a) + low(b), high(a) + high(b));
    }

    private static long multiply(long a, long b) {
        return between(low(a) * low(b), high(a) * high(b));
    }

    private static long multiplyShort(long a, long b) {
        return Math.max(high(a), high(b)) > LARGEST_FACTOR ? ANY : multiply(a, b);
    }

    private static long shiftLeft(long a, long amount) {
        return isExact(amount) ? multiply(a, exactly(1 << low(amount))) : ANY;
    }

    private static long shiftRight(long a, long amount) {
        return isExact(amount)
                ? between(low(a) >> (low(amount) & 31), high(a) >> (low(amount) & 31))
                : between(0, high(a));
    }

    private static long and(long a, long b) {
        return between(0, Math.min(high(a), high(b)));
    }

    private static long or(long a, long b) {
        long allBits = 2 * Long.highestOneBit(high(a) | high(b) | 1) - 1;
        return between(Math.max(low(a), low(b)), Math.min(high(a) + high(b), allBits));
    }
}
