package dev.wavesmith.analysis.flow;

import dev.wavesmith.isa.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction that can run, and where the wave may go after it. */
public final class Step {
    /** Its tag is its offset. */
    public final Instruction instruction;

    /** The next instruction, if the wave can get there; after a call, where that returns to. */
    @Nullable
    Step next;

    /** Where it branches or jumps to or, for a call, the callees that are followed. */
    List<Step> targets = List.of();

    boolean isCall;

    /** Whether it jumps to an address that a call left, or that nothing here has worked out. */
    boolean leaves;

    boolean startsBlock;

    /** Before the instruction. */
    Scalars scalars;

    Step(Instruction instruction, Scalars scalars) {
        this.instruction = instruction;
        this.scalars = scalars;
    }

    int offset() {
        return instruction.tag();
    }

    int end() {
        return instruction.tag() + instruction.size();
    }
}
