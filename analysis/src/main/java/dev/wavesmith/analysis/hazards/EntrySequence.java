package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Objects;

/** Opens a kernel or a shader with the prefetch that {@link dev.wavesmith.isa.Feature#FIRST_ACCESS_BUG} asks for. */
public final class EntrySequence {
    /** No launch puts anything in these. */
    private static final int UNUSED_PAIR = Operands.sgpr(64);

    private static final int ENGINE_SCOPE = 1;

    private EntrySequence() {}

    public static void insert(Code code) {
        if (code.isCallable() || code.blockCount() == 0) {
            return;
        }
        if (code.graph().predecessorCount(0) > 0) {
            throw new IllegalStateException("the first block of an entry point must not be in a loop");
        }
        code.insertBefore(
                0, create(code, Key.S_MOV_B64).set(Role.DST, UNUSED_PAIR).set(Role.SRC0, Operands.ZERO));
        code.insertBefore(0, create(code, Key.V_NOP));
        code.insertBefore(
                0,
                create(code, Key.GLOBAL_PREFETCH_B8)
                        .set(Role.SADDR, UNUSED_PAIR)
                        .set(Role.ADDR, Operands.VGPR0)
                        .set(Modifier.SCOPE, ENGINE_SCOPE));
        code.commit();
    }

    private static Instruction create(Code code, Key key) {
        return new Instruction(
                Objects.requireNonNull(code.target().instructions().find(key)));
    }
}
