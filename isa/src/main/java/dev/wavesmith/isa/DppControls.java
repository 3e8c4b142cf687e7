package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import org.jspecify.annotations.Nullable;

/** The values of {@link Modifier#DPP_CTRL} and their names. Those below 0x100 are {@code quad_perm}. */
public final class DppControls {
    private DppControls() {}

    /** The name of a control on this target, such as {@code row_shl}, or null if it has no such control. */
    public static @Nullable String name(Target target, int control) {
        boolean wholeWave = target.generation().isBefore(Generation.GFX10);
        boolean shifts = (control & 15) != 0;
        return switch (control >> 4) {
            case 0x10 -> shifts ? "row_shl" : null;
            case 0x11 -> shifts ? "row_shr" : null;
            case 0x12 -> shifts ? "row_ror" : null;
            case 0x13, 0x14 ->
                switch (control) {
                    case 0x130 -> wholeWave ? "wave_shl" : null;
                    case 0x134 -> wholeWave ? "wave_rol" : null;
                    case 0x138 -> wholeWave ? "wave_shr" : null;
                    case 0x13c -> wholeWave ? "wave_ror" : null;
                    case 0x140 -> "row_mirror";
                    case 0x141 -> "row_half_mirror";
                    case 0x142, 0x143 -> wholeWave ? "row_bcast" : null;
                    default -> null;
                };
            case 0x15 -> !wholeWave ? "row_share" : target.has(Feature.GFX90A_INSTS) ? "row_newbcast" : null;
            case 0x16 -> wholeWave ? null : "row_xmask";
            default -> control < 0x100 ? "quad_perm" : null;
        };
    }

    /** The number after the colon in a control's text, or -1 if it has none. Not for {@code quad_perm}. */
    public static int argument(int control) {
        return switch (control >> 4) {
            case 0x13 -> 1;
            case 0x14 -> control < 0x142 ? -1 : control == 0x142 ? 15 : 31;
            default -> control & 15;
        };
    }

    static void print(InstructionSet set, int control, ByteSink out) {
        String name = name(set.target, control);
        Printer.word(out, name == null ? "/* invalid dpp_ctrl value */" : name);
        if (control < 0x100) {
            ModifierPrinter.lanes(control, 4, 2, out.put8(':').put8('[')).put8(']');
        } else if (name != null && argument(control) >= 0) {
            out.put8(':').decimal(argument(control));
        }
    }
}
