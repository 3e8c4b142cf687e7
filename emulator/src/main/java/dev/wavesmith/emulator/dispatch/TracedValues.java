package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** Reads an instruction's results as the type that it gives them. */
final class TracedValues {
    private static final Set<Key> MOVES =
            EnumSet.of(Key.V_MOV_B32, Key.S_MOV_B32, Key.V_CNDMASK_B32, Key.V_READLANE_B32, Key.V_READFIRSTLANE_B32);

    /** Bits without a type are shown as a float if that has an exponent up to this. */
    private static final int LIKELY_EXPONENT = 40;

    private TracedValues() {}

    /** The value that ends in this register, or the empty string if none does. */
    static String of(Instruction instruction, Wave wave, int code, int lane) {
        int index = code - instruction.get(Role.DST);
        if (!instruction.opcode().has(Role.DST) || index < 0 || index >= instruction.dwords(Role.DST)) {
            Instruction second = instruction.dualY();
            return second == null ? "" : of(second, wave, code, lane);
        }
        int bits = read(wave, code, lane);
        long pair = index % 2 == 1 ? Wave.join(read(wave, code - 1, lane), bits) : 0;
        ValueType type = MOVES.contains(instruction.opcode().key())
                ? ValueType.BITS
                : instruction.opcode().operand(Role.DST).type();
        boolean isHigh = Arrays.stream(wave.step().registers())
                .anyMatch(entry -> (entry & ~Step.READ) == (code | Step.WRITTEN | Step.HIGH_HALF));
        int half = isHigh ? bits >>> 16 : bits & 0xffff;
        return switch (type) {
            case I16 -> Short.toString((short) half);
            case F16 -> f16(half);
            case BF16 -> f32(half << 16);
            case I32 -> Integer.toString(bits);
            case F32, PACKED_F32 -> f32(bits);
            case I64 -> index % 2 == 1 ? Long.toString(pair) : "";
            case F64 -> index % 2 == 1 ? Double.toString(Double.longBitsToDouble(pair)) : "";
            case PACKED_I16 -> (short) bits + " " + (bits >> 16);
            case PACKED_F16 -> f16(bits & 0xffff) + " " + f16(bits >>> 16);
            case PACKED_BF16 -> f32(bits << 16) + " " + f32(bits & 0xffff0000);
            case LANE_MASK -> "";
            case BITS ->
                Math.abs(Math.getExponent(Float.intBitsToFloat(bits))) <= LIKELY_EXPONENT
                        ? f32(bits)
                        : Integer.toString(bits);
        };
    }

    static int read(Wave wave, int code, int lane) {
        return Operands.isVector(code) ? wave.vector[code][lane] : wave.scalar[code];
    }

    private static String f32(int bits) {
        return Float.toString(Float.intBitsToFloat(bits));
    }

    private static String f16(int bits) {
        return Float.toString((float) FloatFormat.F16.decode(bits));
    }
}
