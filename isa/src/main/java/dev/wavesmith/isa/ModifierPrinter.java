package dev.wavesmith.isa;

import static dev.wavesmith.isa.ImmediatePrinter.named;
import static dev.wavesmith.isa.Printer.hex;
import static dev.wavesmith.isa.Printer.word;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Symbols.Kind;

/** The text of the modifiers that follow the operands. */
final class ModifierPrinter {
    private static final int SYSTEM_SCOPE = 3;

    private ModifierPrinter() {}

    static void print(Instruction instruction, Field field, int value, ByteSink out) {
        InstructionSet set = instruction.opcode.set;
        if (field.nameBytes.length > 0) {
            out.put(field.nameBytes);
            if (field.notation == Notation.FLAG) {
                return;
            }
            out.put8(':');
        }
        switch (field.notation) {
            case HEX_NUMBER -> hex(out, value);
            case BITS -> bits(field.listedBits(), value, out);
            case CHOICE -> word(out, field.choices().get(value));
            case OMOD -> word(out, value == 1 ? "mul:2" : value == 2 ? "mul:4" : "div:2");
            case TRUTH_TABLE -> word(out, value > 10 ? "0x" + Integer.toHexString(value) : Integer.toString(value));
            case DPP -> DppControls.print(set, value, out);
            case DPP8 -> lanes(value, 8, 3, out.put8('[')).put8(']');
            case SWIZZLE -> swizzle(set, value, out);
            case BUFFER_FORMAT -> format(set, value, out);
            case DIMENSION -> named(set, Kind.DIMENSION, "", value, out);
            case TEMPORAL_HINT -> temporalHint(instruction, value, word(out, "th:"));
            default -> out.decimal(value);
        }
    }

    private static void bits(int listed, int value, ByteSink out) {
        char before = '[';
        for (int rest = listed; rest != 0; rest &= rest - 1) {
            out.put8(before).put8((value & Integer.lowestOneBit(rest)) != 0 ? '1' : '0');
            before = ',';
        }
        out.put8(']');
    }

    static ByteSink lanes(int value, int count, int bits, ByteSink out) {
        for (int lane = 0; lane < count; lane++) {
            (lane > 0 ? out.put8(',') : out).decimal(value >> (lane * bits) & ((1 << bits) - 1));
        }
        return out;
    }

    private static void swizzle(InstructionSet set, int value, ByteSink out) {
        if (value >= 0xe000 && set.generation.atLeast(Generation.GFX9)) {
            word(out, "swizzle(FFT,").decimal(value & 31);
        } else if (value >= 0xc000 && set.generation.atLeast(Generation.GFX9)) {
            word(out, "swizzle(ROTATE,").decimal(value >> 10 & 1).put8(',').decimal(value >> 5 & 31);
        } else if (value >> 8 == 0x80) {
            lanes(value, 4, 2, word(out, "swizzle(QUAD_PERM,"));
        } else if (value < 0x8000) {
            bitSwizzle(value & 31, value >> 5 & 31, value >> 10, word(out, "swizzle("));
        } else {
            out.decimal(value);
            return;
        }
        out.put8(')');
    }

    /** A lane reads lane {@code ((id & and) | or) ^ xor}. */
    private static void bitSwizzle(int and, int or, int xor, ByteSink out) {
        int group = 32 - and;
        if (and == 31 && or == 0 && Integer.bitCount(xor) == 1) {
            word(out, "SWAP,").decimal(xor);
        } else if (and == 31 && or == 0 && xor > 0 && Integer.bitCount(xor + 1) == 1) {
            word(out, "REVERSE,").decimal(xor + 1);
        } else if (group > 1 && Integer.bitCount(group) == 1 && or < group && xor == 0) {
            word(out, "BROADCAST,").decimal(group).put8(',').decimal(or);
        } else {
            word(out, "BITMASK_PERM,\"");
            for (int bit = 4; bit >= 0; bit--) {
                int fromZero = (or ^ xor) >> bit & 1;
                int fromOne = ((and | or) ^ xor) >> bit & 1;
                out.put8("0pi1".charAt(2 * fromZero + fromOne));
            }
            out.put8('"');
        }
    }

    private static void format(InstructionSet set, int value, ByteSink out) {
        if (set.generation.atLeast(Generation.GFX10)) {
            String name = set.symbols(Kind.FORMAT).name(value);
            word(out, name == null ? Integer.toString(value) : "[" + name + "]");
            return;
        }
        boolean data = (value & 15) != 1;
        out.put8('[');
        if (data) {
            named(set, Kind.DATA_FORMAT, "", value & 15, out);
        }
        if (value >> 4 != 0) {
            named(set, Kind.NUMBER_FORMAT, "", value >> 4, data ? out.put8(',') : out);
        }
        out.put8(']');
    }

    private static void temporalHint(Instruction instruction, int value, ByteSink out) {
        Opcode opcode = instruction.opcode;
        Kind kind =
                opcode.is(Trait.ATOMIC) ? Kind.ATOMIC_HINT : opcode.is(Trait.STORE) ? Kind.STORE_HINT : Kind.LOAD_HINT;
        int scope = instruction.get(Modifier.SCOPE);
        String name = opcode.set.symbols(kind).name(value);
        if (kind == Kind.ATOMIC_HINT && value >= 4) {
            name = scope >= 2 ? opcode.set.symbols(kind).name(value & 6) : null;
        } else if (kind != Kind.ATOMIC_HINT && value == 3 && scope == SYSTEM_SCOPE) {
            name = kind == Kind.STORE_HINT ? "TH_STORE_BYPASS" : "TH_LOAD_BYPASS";
        }
        word(out, name != null ? name : "0x" + value);
    }
}
