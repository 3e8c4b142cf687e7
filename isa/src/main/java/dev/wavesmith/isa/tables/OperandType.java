package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.ValueType;
import java.util.Locale;

/**
 * One operand of a row's signature, such as {@code f32}, {@code +b32}, {@code 2f16x8|4} or {@code i32/sc}.
 *
 * @param classes the letters after the slash; empty to take the format's
 * @param updated whether it is both read and written
 */
record OperandType(ValueType type, int wave32Dwords, int wave64Dwords, String classes, boolean updated, boolean tied) {
    static OperandType parse(String word) {
        String[] parts = word.replace("+", "").split("/", -1);
        String classes = parts.length > 1 ? parts[1] : "";
        boolean updated = word.startsWith("+");
        if (parts[0].equals("mask")) {
            return new OperandType(ValueType.LANE_MASK, 1, 2, classes, updated, false);
        }
        if (isBits(parts[0])) {
            int dwords = Integer.parseInt(parts[0].substring(1)) / 32;
            return new OperandType(ValueType.BITS, dwords, dwords, classes, updated, false);
        }
        String[] sized = parts[0].replace('|', 'x').split("x", -1);
        ValueType type = switch (sized[0]) {
            case "2i16" -> ValueType.PACKED_I16;
            case "2f16" -> ValueType.PACKED_F16;
            case "2bf16" -> ValueType.PACKED_BF16;
            case "2f32" -> ValueType.PACKED_F32;
            default -> ValueType.valueOf(sized[0].toUpperCase(Locale.ROOT));
        };
        int natural = type.elementBits() == 64 || type == ValueType.PACKED_F32 ? 2 : 1;
        int wave32 = sized.length > 1 ? Integer.parseInt(sized[1]) : natural;
        return new OperandType(
                type, wave32, sized.length > 2 ? Integer.parseInt(sized[2]) : wave32, classes, updated, false);
    }

    static boolean isBits(String word) {
        return word.length() > 2 && word.charAt(0) == 'b' && Character.isDigit(word.charAt(1)) && !word.contains("=");
    }

    /** The accumulator that is this destination. */
    OperandType asAccumulator() {
        return new OperandType(type, wave32Dwords, wave64Dwords, "", false, true);
    }

    /** Whether the operand is a literal that is always there. */
    boolean isLiteral() {
        return classes.equals("k");
    }
}
