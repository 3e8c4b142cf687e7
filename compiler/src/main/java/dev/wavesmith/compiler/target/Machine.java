package dev.wavesmith.compiler.target;

import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A target as the compiler sees it: its instructions by key, and the limits on their operands. */
public final class Machine {
    private final Target target;
    private final Platform platform;
    private final InstructionSet instructions;
    private final MemoryLimits memory;
    private final Restrictions restrictions;
    private final boolean scalarizesGlobalLoads;
    private final @Nullable Path includeDirectory;

    public Machine(
            Target target,
            Platform platform,
            Restrictions restrictions,
            boolean scalarizesGlobalLoads,
            @Nullable Path includeDirectory) {
        this.restrictions = restrictions;
        this.includeDirectory = includeDirectory;
        this.platform = platform;
        this.scalarizesGlobalLoads = scalarizesGlobalLoads;
        this.target = target;
        this.instructions = target.instructions();
        memory = new MemoryLimits(target, platform.isHsa(), platform.isHsa() && !restrictions.alignsAccesses());
    }

    public Target target() {
        return target;
    }

    /** Whether a load outside the constant address space may be scalar. */
    public boolean scalarizesGlobalLoads() {
        return scalarizesGlobalLoads;
    }

    /** Where the files that inline assembly includes are found; null if it may read none. */
    public @Nullable Path includeDirectory() {
        return includeDirectory;
    }

    public boolean isHsa() {
        return platform.isHsa();
    }

    /** Whether the implicit arguments are those of code object version 4, which leaves the rest to the queue. */
    public boolean hasShortImplicitArguments() {
        return platform.isHsa() && platform.codeObjectVersion() == 4;
    }

    public boolean isMesa() {
        return platform.os().equals("mesa3d");
    }

    public boolean isPal() {
        return platform.os().equals("amdpal");
    }

    public Restrictions restrictions() {
        return restrictions;
    }

    public MemoryLimits memory() {
        return memory;
    }

    public boolean isAtLeast(Generation generation) {
        return target.generation().atLeast(generation);
    }

    public boolean has(@Nullable Key key) {
        return find(key) != null;
    }

    public boolean has(Feature feature) {
        return target.has(feature);
    }

    /** The size of a lane mask. */
    public int maskDwords() {
        return target.waveSize() / 32;
    }

    /** How many SGPRs and literals one vector instruction may read. */
    public int constantBusLimit() {
        return has(Feature.VOP3_LITERAL) ? 2 : 1;
    }

    /** Whether a load may run again after a page fault, and so needs its address intact. */
    public boolean mayReplayLoads() {
        return has(Feature.XNACK) && target.xnack() != Target.Setting.OFF;
    }

    public boolean isInline(long bits, ValueType type) {
        return instructions.inlineConstant(bits, type) != Operands.LITERAL;
    }

    /** The instruction in the encoding that takes the most kinds of operand, or null if the target lacks it. */
    public @Nullable Opcode find(@Nullable Key key) {
        return key == null ? null : widest(instructions.find(key));
    }

    /** Like {@link #find}, for a name that comes from data: a row of a table, or an intrinsic's name. */
    public @Nullable Opcode named(String name) {
        return widest(instructions.find(name));
    }

    private @Nullable Opcode widest(@Nullable Opcode shortest) {
        if (shortest == null || restrictions.withholds(shortest)) {
            return null;
        }
        Opcode wide = shortest.in(Encoding.VOP3);
        return wide != null ? wide : shortest;
    }

    public Opcode opcode(Key key) {
        Opcode opcode = find(key);
        if (opcode == null) {
            throw new UnsupportedException("the instruction " + key + " on " + target.name());
        }
        return opcode;
    }

    public Instruction instruction(Key key) {
        return new Instruction(opcode(key));
    }

    /** The vector instruction that gives the same result with its first two sources exchanged, or null. */
    public @Nullable Opcode swapped(Opcode opcode) {
        return find(opcode.key().swapped());
    }

    /** The one-dword encoding of a vector instruction, or null. */
    public static @Nullable Opcode shortForm(Opcode opcode) {
        Opcode binary = opcode.in(opcode.is(Trait.COMPARE) ? Encoding.VOPC : Encoding.VOP2);
        return binary != null ? binary : opcode.in(Encoding.VOP1);
    }

    /** The instruction that adds the product of two dwords to a pair; one without a carry, if there is that. */
    public Key wideMultiplyAdd(boolean signed) {
        Key carryless = signed ? Key.V_MAD_NC_I64_I32 : Key.V_MAD_NC_U64_U32;
        return has(carryless) ? carryless : signed ? Key.V_MAD_I64_I32 : Key.V_MAD_U64_U32;
    }

    /** A scalar instruction on lane masks, given by its key for wave32. */
    public Opcode maskOpcode(Key key) {
        return opcode(maskDwords() == 1 ? key : Objects.requireNonNull(key.doubled()));
    }
}
