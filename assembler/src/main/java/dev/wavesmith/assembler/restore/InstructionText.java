package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.instruction.Expressions;
import dev.wavesmith.assembler.instruction.InstructionParser;
import dev.wavesmith.assembler.instruction.SyntaxException;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Oddities;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells whether an instruction's text assembles to its bytes, by assembling it. */
final class InstructionText {
    /** Printed instructions hold only plain numbers, which the instruction parser reads itself. */
    private static final class NoExpressions implements Expressions {
        @Override
        public int parse(byte[] text, int start, int end, boolean primaryOnly) {
            throw new AssemblyException("expected a number");
        }

        @Override
        public boolean isAbsolute() {
            throw new IllegalStateException();
        }

        @Override
        public long value() {
            throw new IllegalStateException();
        }

        @Override
        public Object expression() {
            throw new IllegalStateException();
        }
    }

    private static final List<String> SUFFIXES = List.of("_e64", "_dpp", "_sdwa", "_e64_dpp");

    private final InstructionParser parser;
    private final ByteSink text = new ByteSink();
    private final ByteSink encoding = new ByteSink();

    InstructionText(Target target) {
        parser = new InstructionParser(target, new NoExpressions());
    }

    boolean isExact(Instruction instruction, byte[] bytes, int offset) {
        return assembles(instruction, "")
                && differences(instruction, bytes, offset).isEmpty();
    }

    /** Whether it has an exact text, if need be with {@link Oddities}. */
    boolean spells(Instruction instruction, byte[] bytes, int offset) {
        if (isExact(instruction, bytes, offset)) {
            return true;
        }
        if (instruction.opcode().is(Key.DS_SWIZZLE_B32)) {
            // Several patterns share one symbolic spelling.
            text.truncate(0);
            text.text(instruction.toString().replaceFirst("swizzle\\(.*\\)", "" + instruction.get(Modifier.OFFSET)));
            if (parses(instruction) && differences(instruction, bytes, offset).isEmpty()) {
                return true;
            }
        }
        for (boolean isUnchecked : new boolean[] {false, true}) {
            if (assembles(instruction, new Oddities(isUnchecked, List.of()).toString())
                    && assembles(
                            instruction,
                            new Oddities(isUnchecked, differences(instruction, bytes, offset)).toString())) {
                return true;
            }
        }
        return false;
    }

    /** Appends the text that was last accepted. */
    void appendTo(ByteSink out) {
        out.put(text.array(), 0, text.size());
    }

    /** Whether the instruction's text, with this ending, gives some encoding of its opcode. */
    private boolean assembles(Instruction instruction, String ending) {
        text.truncate(0);
        instruction.print(text);
        text.text(ending);
        if (parses(instruction)) {
            return true;
        }
        // Some instructions print without the suffix that tells their encodings apart.
        String mnemonic = instruction.opcode().mnemonic();
        String operands = text.toString().substring(mnemonic.length());
        for (String suffix : SUFFIXES) {
            text.truncate(0);
            text.text(mnemonic + suffix + operands);
            if (parses(instruction)) {
                return true;
            }
        }
        return false;
    }

    private boolean parses(Instruction instruction) {
        encoding.truncate(0);
        try {
            Instruction parsed = parser.parse(text.array(), 0, text.size());
            parsed.encode(encoding);
            return parsed.opcode().encoding() == instruction.opcode().encoding()
                    && encoding.size() == instruction.size();
        } catch (SyntaxException | AssemblyException unassemblable) {
            return false;
        }
    }

    /** For each word up to the last that differs, the bits in which the bytes differ from the last encoding. */
    private List<Integer> differences(Instruction instruction, byte[] bytes, int offset) {
        if (Arrays.equals(encoding.array(), 0, encoding.size(), bytes, offset, offset + instruction.size())) {
            return List.of();
        }
        ByteBuffer wanted = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer found = ByteBuffer.wrap(encoding.array()).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> words = new ArrayList<>();
        for (int at = 0; at < encoding.size(); at += 4) {
            words.add(wanted.getInt(offset + at) ^ found.getInt(at));
        }
        while (words.get(words.size() - 1) == 0) {
            words.remove(words.size() - 1);
        }
        return words;
    }
}
