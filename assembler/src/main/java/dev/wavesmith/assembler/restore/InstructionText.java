package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.instruction.Expressions;
import dev.wavesmith.assembler.instruction.InstructionParser;
import dev.wavesmith.assembler.instruction.SyntaxException;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.Arrays;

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

    private final InstructionParser parser;
    private final ByteSink text = new ByteSink();
    private final ByteSink encoding = new ByteSink();

    InstructionText(Target target) {
        parser = new InstructionParser(target, new NoExpressions());
    }

    boolean isExact(Instruction instruction, byte[] bytes, int offset) {
        text.truncate(0);
        instruction.print(text);
        if (assemblesTo(instruction, bytes, offset)) {
            return true;
        }
        // With no operands to tell its encodings apart, an instruction prints without its suffix.
        boolean bare = instruction.opcode().encoding() == Encoding.VOP3
                && text.size() == instruction.opcode().mnemonic().length();
        text.text("_e64");
        return bare && assemblesTo(instruction, bytes, offset);
    }

    /** Appends the text that {@link #isExact} last accepted. */
    void appendTo(ByteSink out) {
        out.put(text.array(), 0, text.size());
    }

    private boolean assemblesTo(Instruction instruction, byte[] bytes, int offset) {
        encoding.truncate(0);
        try {
            parser.parse(text.array(), 0, text.size()).encode(encoding);
        } catch (SyntaxException | AssemblyException unassemblable) {
            return false;
        }
        return Arrays.equals(encoding.array(), 0, encoding.size(), bytes, offset, offset + instruction.size());
    }
}
