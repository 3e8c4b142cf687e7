package dev.wavesmith.isa;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction in one encoding, in one {@link InstructionSet}. Compare opcodes by identity. */
public final class Opcode {
    Opcode() {}

    public InstructionSet set() { throw new UnsupportedOperationException(); }
    /** Dense, from 0 to the set's size. */
    public int id() { throw new UnsupportedOperationException(); }
    /** The name on this processor, without a suffix for the encoding. */
    public String mnemonic() { throw new UnsupportedOperationException(); }
    /** The name of the semantics, the same on every generation and in every encoding. */
    public String key() { throw new UnsupportedOperationException(); }
    public Encoding encoding() { throw new UnsupportedOperationException(); }
    /** The same instruction in another encoding, or null. */
    public @Nullable Opcode in(Encoding other) { throw new UnsupportedOperationException(); }
    public Unit unit() { throw new UnsupportedOperationException(); }
    public boolean is(Trait trait) { throw new UnsupportedOperationException(); }
    /** The passes of an MFMA or SMFMAC on this processor; 0 for anything else. */
    public int passes() { throw new UnsupportedOperationException(); }
    /** Whether it may use a counter. See also {@link Instruction#uses}. */
    public boolean uses(Counter counter) { throw new UnsupportedOperationException(); }
    /** Whether it reads SCC, VCC, EXEC, M0 or FLAT_SCRATCH without naming it. */
    public boolean readsImplicitly(int register) { throw new UnsupportedOperationException(); }
    public boolean writesImplicitly(int register) { throw new UnsupportedOperationException(); }
    public boolean has(Role role) { throw new UnsupportedOperationException(); }
    public boolean has(Modifier modifier) { throw new UnsupportedOperationException(); }
    /** Whether the modifier can take this value, as an offset in range or ABS on a floating-point source. */
    public boolean accepts(Modifier modifier, int value) { throw new UnsupportedOperationException(); }
    /** The operand in a role that the opcode has. */
    public Field operand(Role role) { throw new UnsupportedOperationException(); }
    /** All operands, tied ones too. */
    public List<Field> operands() { throw new UnsupportedOperationException(); }
    /** Whether this source is always the destination register, as the accumulator of {@code v_fmac_f32} is. */
    public boolean isTied(Role role) { throw new UnsupportedOperationException(); }
}
