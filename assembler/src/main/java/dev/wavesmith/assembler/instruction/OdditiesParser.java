package dev.wavesmith.assembler.instruction;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Oddities;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code unchecked:1} and {@code odd_bits:[...]} that may end an instruction. */
final class OdditiesParser {
    record Ending(int start, Oddities oddities) {
        /** The bytes must still be what the text says, so that an edit cannot silently give the odd bits a meaning. */
        Instruction applyTo(Instruction instruction, InstructionSet set) {
            if (4 * oddities.bits().size() > instruction.size()) {
                throw new SyntaxException(start, "odd_bits has more words than the instruction");
            }
            String usual = decoded(instruction, set);
            if (usual.isEmpty() || (oddities.isUnchecked() && !usual.equals(instruction.toString()))) {
                throw new SyntaxException(start, "this instruction has no encoding, even unchecked");
            }
            String odd = decoded(instruction.setOddities(oddities), set);
            if (!odd.equals(usual)) {
                throw new SyntaxException(
                        start,
                        "these odd_bits would make it " + (odd.isEmpty() ? "no instruction" : "'" + odd + "'")
                                + "; remove them");
            }
            return instruction;
        }
    }

    private OdditiesParser() {}

    /** The text of the instruction's bytes; empty if they have none. */
    private static String decoded(Instruction instruction, InstructionSet set) {
        ByteSink bytes = new ByteSink();
        instruction.encode(bytes);
        Instruction decoded = set.decodeLoosely(bytes.array(), 0, bytes.size());
        return decoded == null || decoded.size() != bytes.size() ? "" : decoded.toString();
    }

    /** Null if the statement has neither. */
    static @Nullable Ending find(byte[] text, int start, int end) {
        int at = trimmed(text, start, end);
        List<Integer> bits = new ArrayList<>(0);
        if (at > start && text[at - 1] == ']') {
            int list = at - 1;
            while (list > start && text[list - 1] != '[') {
                list--;
            }
            if (!endsWithWord(text, start, list, Oddities.BITS)) {
                return null;
            }
            for (String word : new String(text, list, at - 1 - list, StandardCharsets.UTF_8).split(",", -1)) {
                if (!word.strip().matches("0|0x\\p{XDigit}{1,8}")) {
                    throw new SyntaxException(list, "odd_bits takes hexadecimal words, as in odd_bits:[0x4000,0x1]");
                }
                bits.add(Long.decode(word.strip()).intValue());
            }
            at = trimmed(text, start, list - Oddities.BITS.length());
        }
        boolean isUnchecked = endsWithWord(text, start, at, Oddities.UNCHECKED);
        return isUnchecked || !bits.isEmpty()
                ? new Ending(
                        isUnchecked ? trimmed(text, start, at - Oddities.UNCHECKED.length()) : at,
                        new Oddities(isUnchecked, bits))
                : null;
    }

    private static int trimmed(byte[] text, int start, int end) {
        while (end > start && (text[end - 1] & 0xff) <= ' ') {
            end--;
        }
        return end;
    }

    private static boolean endsWithWord(byte[] text, int start, int end, String word) {
        int first = end - word.length();
        boolean matches = first > start && (text[first - 1] & 0xff) <= ' ';
        for (int i = 0; matches && i < word.length(); i++) {
            matches = text[first + i] == word.charAt(i);
        }
        return matches;
    }
}
