package dev.wavesmith.compiler.machine;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Aliasing;
import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.graph.Symbol;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A hardware instruction that awaits its registers, or one of a few stand-ins that later passes expand. */
public final class MachineInstruction {
    /** What the instruction stands for. */
    public enum Kind {
        /** The instruction in {@link #hardware}. */
        PLAIN,
        /** Copies each use to the def with the same index, all at once. */
        COPY,
        /** Likewise, into the successors' phis; only the code that leaves the block follows it. */
        PHI_COPY,
        /** Defines the registers that hold something on entry. */
        ENTRY,
        /** Defines a pair as the address of {@link #symbol}, or of its slot in the global offset table. */
        SYMBOL_ADDRESS,
        /** Stores an argument, at an offset from the end of a frame whose size is not known yet. */
        STACK_ARGUMENT,
        /**
         * The instruction, once for each distinct value of the vector registers that are its last uses. Its scalar defs
         * take those values, but for three lane masks in roles that the instruction lacks.
         */
        WATERFALL,
        /** The statement in {@link #assembly}. Its operands in SGPRs and VGPRs, but for tied inputs, are in order. */
        ASSEMBLY,
        /** Only speaks to the scheduler, by its {@link #hint}. */
        HINT,
        CALL,
        RETURN,
        /** Ends a shader that has results, by going on to whatever follows its code. */
        RUN_ON
    }

    /** As a copy's use: the value is in {@link #constants}. */
    public static final int CONSTANT = -1;

    /** As a copy's use: any value will do. */
    public static final int UNDEFINED = -2;

    public static final int[] NONE = {};

    private static final Role[] ROLES = Role.values();

    public Kind kind;
    public int[] defs;
    public int[] uses;

    /** For each operand that is made of registers: its role, and which of the defs or uses make it up. */
    public int[] operands = NONE;

    public int[] constants = NONE;

    /** Whether the defs are written before the uses have all been read, and so must not overlap them. */
    public boolean writesEarly;

    /** Whether it is kept, and keeps its place: among memory accesses if it concerns only memory, or else among all. */
    public boolean isBarrier;

    /** Unless this is 0, the instructions of a block that have the same number keep their order. */
    public int pipeline;

    public @Nullable SchedulingHint hint;

    /** For a load or store that may be reordered: what it touches. */
    public @Nullable Access access;

    /** For a template, which may have no {@link #access}. */
    public Aliasing aliasing = Aliasing.UNKNOWN;

    /** For a call: the operand codes of the registers that it may change. */
    public @Nullable BitSet clobbers;

    public @Nullable Symbol symbol;
    public @Nullable AssemblyStatement assembly;

    private final @Nullable Instruction hardware;

    public MachineInstruction(Kind kind, @Nullable Instruction hardware, int[] defs, int[] uses) {
        this.kind = kind;
        this.hardware = hardware;
        this.defs = defs;
        this.uses = uses;
    }

    public static MachineInstruction copy(int[] defs, int[] uses, int[] constants) {
        MachineInstruction copy = new MachineInstruction(Kind.COPY, null, defs, uses);
        copy.constants = constants;
        return copy;
    }

    public static MachineInstruction copy(int def, int use) {
        return copy(new int[] {def}, new int[] {use}, new int[1]);
    }

    public static MachineInstruction copyConstant(int def, int value) {
        return copy(new int[] {def}, new int[] {CONSTANT}, new int[] {value});
    }

    public boolean hasHardware() {
        return hardware != null;
    }

    public Instruction hardware() {
        return Objects.requireNonNull(hardware);
    }

    /** An instruction that reads SCC always follows the one that set it, or another that reads it. */
    public boolean readsScc() {
        return hardware != null && hardware.opcode().readsImplicitly(Operands.SCC);
    }

    public boolean writesScc() {
        return hardware != null && hardware.opcode().writesImplicitly(Operands.SCC);
    }

    /** Whether it reads memory into registers, and does nothing else. */
    public boolean isPlainLoad() {
        return access != null
                && !isBarrier
                && defs.length > 0
                && hardware().opcode().is(Trait.LOAD);
    }

    public boolean isMatrix() {
        return kind == Kind.PLAIN && hardware().opcode().is(Trait.MATRIX);
    }

    /** Whether a result starts from what its register held. */
    public boolean updatesInPlace() {
        for (int use : uses) {
            if (defs.length > 0 && use == defs[0]) {
                return true;
            }
        }
        return false;
    }

    /** Whether this is a copy that fills registers which the next instruction then updates in place. */
    public boolean prepares(MachineInstruction next) {
        for (int i = 0; kind == Kind.COPY && defs.length > 0 && !next.isCopy() && i < next.defs.length; i++) {
            if (next.defs[i] == defs[0]) {
                return true;
            }
        }
        return false;
    }

    public SchedulingHint hint() {
        return Objects.requireNonNull(hint);
    }

    /** What the hardware allows for one of the {@link #operands}. */
    public Field field(int operand) {
        return hardware().opcode().operand(role(operand));
    }

    public boolean isCopy() {
        return kind == Kind.COPY || kind == Kind.PHI_COPY;
    }

    /** An entry for {@link #operands}. */
    public static int operand(Role role, boolean isDef, int first, int count) {
        return role.ordinal() << 24 | (isDef ? 1 << 23 : 0) | first << 8 | count;
    }

    public static Role role(int operand) {
        return ROLES[operand >>> 24];
    }

    public static boolean isDef(int operand) {
        return (operand & 1 << 23) != 0;
    }

    public static int first(int operand) {
        return operand >> 8 & 0x7fff;
    }

    public static int count(int operand) {
        return operand & 0xff;
    }

    /** The defs or the uses, whichever the operand refers to. */
    public int[] registersOf(int operand) {
        return isDef(operand) ? defs : uses;
    }
}
