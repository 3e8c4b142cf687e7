package dev.wavesmith.compiler.machine;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A run of instructions, with its place on the wave's path and on a lane's path. */
public final class MachineBlock {
    /** When the wave leaves for {@link #taken} rather than {@link #next}. Each stands next to its opposite. */
    public enum Condition {
        SCC_SET,
        SCC_CLEAR,
        NO_LANES,
        SOME_LANES;

        public Condition opposite() {
            return values()[ordinal() ^ 1];
        }
    }

    public ArrayList<MachineInstruction> code = new ArrayList<>();
    public final ArrayList<MachineBlock> wavePredecessors = new ArrayList<>(2);
    public final ArrayList<MachineBlock> lanePredecessors = new ArrayList<>(2);
    public final int loopDepth;

    /** The place in {@link Procedure#blocks}. */
    public int index;

    public Condition condition = Condition.SCC_SET;
    public @Nullable MachineBlock taken;

    /** Null at the function's end. */
    public @Nullable MachineBlock next;

    public MachineBlock(int loopDepth) {
        this.loopDepth = loopDepth;
    }

    public void jump(MachineBlock target) {
        next = target;
        target.wavePredecessors.add(this);
    }

    public void branch(Condition when, MachineBlock target, MachineBlock otherwise) {
        if (target != otherwise) {
            condition = when;
            taken = target;
            target.wavePredecessors.add(this);
        }
        jump(otherwise);
    }
}
