package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import java.util.List;

/**
 * What it takes, beside its usual text, to make an instruction of shipped code again. LLVM has no such syntax.
 *
 * @param isUnchecked whether it may break the rules of its processor
 * @param bits for each of its first words, the bits that differ from the usual encoding
 */
public record Oddities(boolean isUnchecked, List<Integer> bits) {
    public static final String UNCHECKED = "unchecked:1";
    public static final String BITS = "odd_bits:[";

    void flip(ByteSink out, int start) {
        for (int i = 0; i < 4 * bits.size(); i++) {
            out.array()[start + i] ^= (byte) (bits.get(i / 4) >> i % 4 * 8);
        }
    }

    void print(ByteSink out) {
        out.text(isUnchecked ? " " + UNCHECKED : "");
        for (int i = 0; i < bits.size(); i++) {
            Printer.hex(out.text(i == 0 ? " " + BITS : ","), Integer.toUnsignedLong(bits.get(i)));
        }
        out.text(bits.isEmpty() ? "" : "]");
    }

    /** As it follows an instruction. */
    @Override
    public String toString() {
        ByteSink out = new ByteSink();
        print(out);
        return out.toString();
    }
}
