package dev.wavesmith.compiler.graph;

import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation, and the value that it yields. Its fields fill 72 bytes exactly, so a new one should replace an old one. */
public final class Node {
    /** The {@link #dwords} of a one-bit value, which is held as a mask with a bit per lane. */
    public static final int FLAG = -1;

    /** The sign bits of two packed halves. */
    public static final int HALF_SIGNS = 0x80008000;

    /** The bits of {@link #noWrap}. */
    public static final int NO_SIGNED_WRAP = 1;

    public static final int NO_UNSIGNED_WRAP = 2;

    public static final Node[] NO_INPUTS = {};

    private static final Lanes[] LANES = Lanes.values();

    /** Dense within the graph. */
    public final int id;

    /** The size of the result: 0 when there is none, or {@link #FLAG}. */
    public final short dwords;

    public Op op;
    public Node[] inputs;
    public long immediate;
    public @Nullable Object detail;
    public Block block;

    /** Where in the source it came from; see {@link Graph#positionOf} and {@link Graph#lineOf}. */
    public int origin;

    /** The bits known to be zero; for one dword, the high half is all set. */
    public long knownZeros;

    /** For one dword: how many of the top bits are known to be alike. */
    public byte signBits = 1;

    /**
     * What every IR instruction that this node stands for promises: were the exact result not to fit, it would be
     * poison. An OR with these bits is a sum, and a dword packed with zero has no sign.
     */
    public byte noWrap;

    /** Whether lanes may disagree on the value. */
    public boolean divergent;

    /** Whether the vector unit computes it: the value is then in VGPRs, or for a flag, set for active lanes only. */
    public boolean vector;

    /** Whether the IR used it as a pointer, so that it is an address and not some offset. */
    public boolean isAddress;

    /** How many inputs refer to this node, as of the last dead-code pass. */
    public int uses;

    @Nullable
    Node replacement;

    @Nullable
    Node nextWithHash;

    private byte lanes;

    Node(int id, Op op, int dwords, Node[] inputs, Block block) {
        if (dwords > Short.MAX_VALUE) {
            throw new UnsupportedException("a value of " + dwords + " dwords");
        }
        this.id = id;
        this.op = op;
        this.dwords = (short) dwords;
        this.inputs = inputs;
        this.block = block;
    }

    public Node a() {
        return inputs[0];
    }

    public Node b() {
        return inputs[1];
    }

    public Node c() {
        return inputs[2];
    }

    public Lanes lanes() {
        return LANES[lanes];
    }

    public void setLanes(Lanes all) {
        lanes = (byte) all.ordinal();
    }

    public boolean isFlag() {
        return dwords == FLAG;
    }

    public boolean isConstant() {
        return op == Op.CONSTANT;
    }

    /** Whether this is the constant {@code value}. One-dword constants are sign-extended, and a set flag is -1. */
    public boolean is(long value) {
        return op == Op.CONSTANT && immediate == value;
    }

    /** Whether this is {@code operation} with a constant as its second input. */
    public boolean isWithConstant(Op operation) {
        return op == operation && inputs[1].op == Op.CONSTANT;
    }

    /** Whether it is one half of its first input, as the high half of a dword that is otherwise zero. */
    public boolean isWidenedBfloat() {
        return dwords == 1 && (op == Op.SHL && b().is(16) || op == Op.AND && b().is(0xffff0000));
    }

    /** Whether the node stands in no block's list. */
    public boolean isFloating() {
        return op == Op.CONSTANT || op == Op.UNDEFINED;
    }

    /** Whether the unsigned value is known to fit in this many bits. */
    public boolean fitsUnsigned(int bits) {
        return knownZeros >> bits == -1;
    }

    /** Whether the signed value of one dword is known to fit in this many bits. */
    public boolean fitsSigned(int bits) {
        return signBits > 32 - bits;
    }

    /** Whether lanes reach {@code user} after leaving, at different times, a loop that defines the value. */
    public boolean outlivesDivergentLoop(Block user) {
        for (Loop loop = block.loop; loop != null && !loop.contains(user); loop = loop.parent) {
            if (loop.divergent) {
                return true;
            }
        }
        return false;
    }

    public int fieldOffset() {
        return (int) immediate & 31;
    }

    public int fieldWidth() {
        return (int) immediate >> 16;
    }

    public <T> T detail(Class<T> type) {
        return type.cast(Objects.requireNonNull(detail));
    }

    public Access access() {
        return detail(Access.class);
    }

    public Relation relation() {
        return detail(Relation.class);
    }

    /** Makes every user see {@code other} instead, from the next {@link Rewriter} sweep on. */
    public void replaceWith(Node other) {
        replacement = other;
    }

    public Node resolved() {
        Node node = this;
        while (node.replacement != null) {
            node = node.replacement;
        }
        return node;
    }

    /** The key of a VECTOR node that does not clamp; otherwise null. */
    public @Nullable Key key() {
        return op == Op.VECTOR && immediate == 0 ? detail(Opcode.class).key() : null;
    }
}
