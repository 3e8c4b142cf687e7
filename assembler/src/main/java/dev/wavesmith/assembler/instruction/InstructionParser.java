package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** Turns the text of one instruction into a legal {@link Instruction}. One parser serves one thread. */
public final class InstructionParser {
    public InstructionParser(Target target, Expressions expressions) {}

    /**
     * Parses from the mnemonic to the end of the statement, which holds no comment.
     *
     * @return an instruction that the next call overwrites
     * @throws SyntaxException if the text is no legal instruction
     */
    public Instruction parse(byte[] text, int start, int end) { throw new UnsupportedOperationException(); }

    /** The expression that the last instruction's literal or branch offset waits for, or null. */
    public @Nullable Object unresolved() { throw new UnsupportedOperationException(); }

    /** Where that expression starts. */
    public int unresolvedOffset() { throw new UnsupportedOperationException(); }

    /** The size of the field that waits for it: 2 for a branch offset, else 4 or 8. */
    public int unresolvedBytes() { throw new UnsupportedOperationException(); }

    /** A warning about the last instruction, or null. */
    public @Nullable String warning() { throw new UnsupportedOperationException(); }

    public int warningOffset() { throw new UnsupportedOperationException(); }
}
