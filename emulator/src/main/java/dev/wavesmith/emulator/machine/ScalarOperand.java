package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;

/**
 * A scalar register, register pair or constant, bound to its width. Values are zero-extended. As a record, its fields are
 * constants to HotSpot wherever it is one itself.
 */
public record ScalarOperand(int register, boolean wide, long constant) {
    private static final int CONSTANT = -1;

    public ScalarOperand {
        constant = wide ? constant : constant & 0xffffffffL;
    }

    public static ScalarOperand constant(int value) {
        return new ScalarOperand(CONSTANT, false, value);
    }

    /** An absent operand reads as zero and ignores what is written. */
    public static ScalarOperand of(Instruction instruction, Role role) {
        if (instruction.get(role) == Operands.OFF) {
            return constant(0);
        }
        return of(instruction, role, instruction.opcode().operand(role).type());
    }

    /** The same, with constants read as another type. */
    public static ScalarOperand of(Instruction instruction, Role role, ValueType type) {
        int code = instruction.get(role);
        boolean wide = instruction.dwords(role) > 1;
        if (Operands.isInlineConstant(code)) {
            return new ScalarOperand(CONSTANT, wide, Operands.constantBits(code, type));
        }
        return switch (code) {
            case Operands.NULL -> constant(0);
            case Operands.LITERAL -> new ScalarOperand(CONSTANT, wide, literal(instruction, type));
            case Operands.LITERAL64 -> new ScalarOperand(CONSTANT, wide, instruction.literal64());
            case Operands.FLAT_SCRATCH_BASE, Operands.FLAT_SCRATCH_BASE_HI ->
                new ScalarOperand(wide ? Operands.FLAT_SCRATCH_BASE : code, wide, 0);
            // Read as 32 bits, an aperture gives its low half, which is of no use.
            case Operands.SHARED_BASE -> new ScalarOperand(CONSTANT, wide, Memory.LDS_APERTURE);
            case Operands.SHARED_LIMIT -> new ScalarOperand(CONSTANT, wide, Memory.LDS_APERTURE + 0xffffffffL);
            case Operands.PRIVATE_BASE -> new ScalarOperand(CONSTANT, wide, Memory.SCRATCH_APERTURE);
            case Operands.PRIVATE_LIMIT -> new ScalarOperand(CONSTANT, wide, Memory.SCRATCH_APERTURE + 0xffffffffL);
            case Operands.SCC, Operands.VCCZ, Operands.EXECZ -> new ScalarOperand(code, false, 0);
            default -> {
                if (!Operands.isScalarRegister(code)) {
                    throw Fault.unsupported("this instruction's special operand");
                }
                yield new ScalarOperand(code, wide, 0);
            }
        };
    }

    private static long literal(Instruction instruction, ValueType type) {
        long literal = instruction.literal();
        if (type == ValueType.F64) {
            return literal << 32;
        }
        String key = instruction.opcode().key().text();
        return key.endsWith("_i64") || key.endsWith("_i64_i32") ? literal : literal & 0xffffffffL;
    }

    public boolean isConstant() {
        return register == CONSTANT;
    }

    public long constantValue() {
        return constant;
    }

    /** Whether its value depends on the register with this code. */
    public boolean covers(int code) {
        if (register == Operands.VCCZ || register == Operands.EXECZ) {
            return (code & ~1) == (register == Operands.VCCZ ? Operands.VCC : Operands.EXEC);
        }
        return register != CONSTANT && (code == register || (wide && code == register + 1));
    }

    public long read(Wave wave) {
        if (register == CONSTANT) {
            return constant;
        }
        if (register == Operands.VCCZ || register == Operands.EXECZ) {
            return wave.mask(register == Operands.VCCZ ? Operands.VCC : Operands.EXEC) == 0 ? 1 : 0;
        }
        return wide ? wave.pair(register) : wave.scalar[register] & 0xffffffffL;
    }

    public void write(Wave wave, long value) {
        if (wide && register != CONSTANT) {
            wave.setPair(register, value);
        } else if (register != CONSTANT) {
            wave.scalar[register] = (int) value;
        }
    }
}
