package dev.wavesmith.compiler.graph;

/** What a {@link Node} computes. Operations work on one dword unless their comment says otherwise. */
public enum Op {
    /** A flag, or one or two dwords, in {@code immediate}. Belongs to no block. */
    CONSTANT(Kind.PURE),
    /** Any value. Belongs to no block. */
    UNDEFINED(Kind.PURE),
    /** A flag or one dword, with an input per predecessor. */
    PHI(Kind.PINNED),
    /** What the register with operand code {@code immediate} holds on entry. */
    INPUT(Kind.PINNED),
    /** Its one-dword inputs side by side, lowest first. */
    PACK(Kind.PURE),
    /** Dword {@code immediate} of its input. */
    PART(Kind.PURE),
    /** Each lane's own copy of the input, which outlasts the iteration in which that lane leaves a loop. */
    PER_LANE(Kind.PINNED),

    /** Its input's bits, even where those are poison: it hides {@link Node#noWrap} until addresses are chosen. */
    FREEZE(Kind.PURE),
    /** Its input, a dword, moved to an SGPR if all lanes agree on it, so that its users can be scalar. */
    SHARED(Kind.PURE),

    /** One or two dwords, as are SUB and the three shifts. */
    ADD(Kind.COMMUTATIVE),
    SUB(Kind.PURE),
    /** Shifts take their one-dword amount modulo the width, as the hardware does. */
    SHL(Kind.PURE),
    LSHR(Kind.PURE),
    ASHR(Kind.PURE),
    /** Of two dwords until addresses are chosen, and then only where one instruction does that. */
    MUL(Kind.COMMUTATIVE),
    MUL_HIGH_UNSIGNED(Kind.COMMUTATIVE),
    MUL_HIGH_SIGNED(Kind.COMMUTATIVE),
    /** The two-dword product of two dwords. */
    MUL_WIDE_UNSIGNED(Kind.COMMUTATIVE),
    MUL_WIDE_SIGNED(Kind.COMMUTATIVE),
    /** A dword or a flag, as are OR and XOR. */
    AND(Kind.COMMUTATIVE),
    OR(Kind.COMMUTATIVE),
    XOR(Kind.COMMUTATIVE),
    /** The opposite of a flag. */
    NOT(Kind.PURE),
    SMIN(Kind.COMMUTATIVE),
    SMAX(Kind.COMMUTATIVE),
    UMIN(Kind.COMMUTATIVE),
    UMAX(Kind.COMMUTATIVE),
    /** A bit field; {@code immediate} is its offset plus its width shifted left by 16. */
    FIELD_UNSIGNED(Kind.PURE),
    FIELD_SIGNED(Kind.PURE),
    /** The low dword of (first input : second input) shifted right by the third. */
    FUNNEL_RIGHT(Kind.PURE),
    COUNT_ONES(Kind.PURE),
    /** The count of leading zeros, or -1 for zero. */
    LEADING_ZEROS(Kind.PURE),
    /** The count of trailing zeros, or -1 for zero. */
    TRAILING_ZEROS(Kind.PURE),
    REVERSE_BITS(Kind.PURE),
    /** Flag, dword if set, dword if clear. */
    SELECT(Kind.PURE),
    /** An index, then the dwords that it chooses from; any of them if it is out of range. */
    EXTRACT(Kind.PURE),
    /** An index and a dword, then the dwords among which that takes the indexed place. */
    INSERT(Kind.PURE),
    /** Compares one or two dwords by the {@link Relation} in {@code detail}. */
    COMPARE(Kind.PURE),

    /** Compares floats; {@code immediate} is the {@link FloatRelation} plus the width in bits shifted left by 8. */
    FLOAT_COMPARE(Kind.PURE),
    /** Flips the sign of a float that is {@code immediate} bits wide. */
    FLOAT_NEGATE(Kind.PURE),
    FLOAT_ABSOLUTE(Kind.PURE),
    /** The vector instruction in {@code detail}, with its sources in order; {@code immediate} is its clamp bit or truth table. A node that is not {@link Node#vector} gets the scalar form. */
    VECTOR(Kind.PURE),
    /** The flag that its input, a VECTOR node, writes beside its result. */
    SECOND_RESULT(Kind.PURE),

    /** The stack pointer on entry, plus nothing: frame offsets are added to it. */
    FRAME_BASE(Kind.PURE),
    /** The address of the {@link Symbol} in {@code detail}. */
    SYMBOL(Kind.PURE),
    /** The high dword of the flat addresses of LDS ({@code immediate} 0) or scratch (1). Of two dwords: where the first lane's scratch starts. */
    APERTURE(Kind.PURE),

    /** The wave's mask of the active lanes where its input is set. */
    BALLOT(Kind.PINNED),
    /** A dword from the first active lane, or from the lane that a second input names. */
    READ_LANE(Kind.PINNED),
    /** Its input, a dword or a flag, computed in the {@link Lanes} of {@code detail} and not only in the active ones. */
    WIDER_LANES(Kind.PINNED),
    /** Its first input in the active lanes, and its second in the others. */
    SET_INACTIVE(Kind.PINNED),
    /** The instruction that the {@link Template} in {@code detail} describes; it depends on which lanes are active. */
    CROSS_LANE(Kind.PINNED),
    /** Likewise, and kept even when its result is unused. For a plain access to dwords of a raw buffer, {@code immediate} is their size in bytes. */
    SIDE_EFFECT(Kind.EFFECT),

    /** Inputs: the address, in one or two parts (see {@link Access}). {@code immediate} is added to it. A load into one half has the dword that it updates before them. */
    LOAD(Kind.PINNED),
    /** Inputs: the data, then the address. */
    STORE(Kind.EFFECT),
    /** Inputs: the data (for compare-and-swap the new value, then the expected one, packed), then the address. */
    ATOMIC(Kind.EFFECT),
    /** The instruction in {@link Access#template}. Inputs: those of the template, then the address. */
    NAMED_ACCESS(Kind.EFFECT),
    FENCE(Kind.EFFECT),
    /** The first free byte of each lane's stack. */
    STACK_TOP(Kind.EFFECT),
    /** Moves that to its uniform input. */
    SET_STACK_TOP(Kind.EFFECT),
    /** Stops the dispatch. Its input, if it has one, is the queue's address. */
    TRAP(Kind.EFFECT),
    /** Lets single-precision denormals through ({@code immediate} 1), or goes back to flushing them (0). */
    DENORMAL_MODE(Kind.EFFECT),
    /** Like VECTOR, but keeps its place between changes of the denormal mode. */
    ORDERED_VECTOR(Kind.EFFECT),
    /** Inputs: the callee's address, then a dword for each register in the {@link CallSite}. */
    CALL(Kind.EFFECT),

    /** Ends a block with two successors: the first is taken when the input is set. */
    BRANCH(Kind.EFFECT),
    /** Ends the function by jumping to another. Inputs: as CALL, with the return address among the arguments. */
    TAIL_CALL(Kind.EFFECT),
    /** Ends the function. Inputs: nothing in a kernel; else the return address, then the result's dwords. A shader has no return address, and its detail lists the registers of its results. */
    RETURN(Kind.EFFECT);

    private enum Kind {
        PURE,
        COMMUTATIVE,
        PINNED,
        EFFECT
    }

    private final Kind kind;

    Op(Kind kind) {
        this.kind = kind;
    }

    /** Whether the result depends on the inputs alone, so that the node may be shared and moved. */
    public boolean isPure() {
        return kind == Kind.PURE || kind == Kind.COMMUTATIVE;
    }

    public boolean isCommutative() {
        return kind == Kind.COMMUTATIVE;
    }

    public boolean hasEffect() {
        return kind == Kind.EFFECT;
    }

    public boolean isAccess() {
        return this == LOAD || this == STORE || this == ATOMIC || this == NAMED_ACCESS;
    }
}
