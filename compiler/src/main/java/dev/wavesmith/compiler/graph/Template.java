package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One particular instruction that a node stands for. The node's result is the destination, followed by any other
 * operands that the instruction updates.
 */
public final class Template implements Placement.Source {
    /** How an input reaches the instruction. */
    public enum Passing {
        /** As its operand. Where that must be scalar, the first active lane's value stands for all. */
        READ,
        /** In registers that the instruction then overwrites. */
        UPDATED,
        /** As a scalar operand; the instruction is repeated for each distinct value among the lanes. */
        EACH_VALUE,
        /** In M0; the role means nothing. */
        M0
    }

    /** Where one of the node's inputs goes. */
    public record Input(Role role, Passing passing) {}

    /** The opcode with its modifiers set. */
    public final Instruction prototype;

    public final List<Input> inputs = new ArrayList<>();
    public Placement placement = Placement.PER_LANE;

    /** For a load that may be moved, or dropped if unused: what it reads. */
    public @Nullable Access access;

    /** For an access of LDS, or a load into it. */
    public Aliasing aliasing = Aliasing.UNKNOWN;

    /** What stands in for a scalar instruction when an input is in VGPRs. */
    public @Nullable Template vectorForm;

    public Template(Instruction prototype) {
        this.prototype = prototype;
    }

    /** Whether it copies between global memory and LDS. Its first input is then in LDS, and its offset goes to both addresses. */
    public boolean isCopy() {
        return prototype.opcode().unit() == Unit.VMEM && prototype.opcode().uses(Counter.ASYNC);
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public String toString() {
        return prototype.opcode().mnemonic();
    }
}
