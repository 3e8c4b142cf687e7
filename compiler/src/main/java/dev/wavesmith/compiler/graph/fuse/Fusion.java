package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/** Replaces two vector operations by one instruction with three sources. Needs divergence and use counts. */
public final class Fusion extends Rewriter {
    private static final int LARGEST_WIDE_ADD_SHIFT = 4;

    private final Machine machine;
    private final ThreeSources three;
    private final FloatFusion floats;

    private Fusion(Graph graph, Machine machine, boolean clampsNanToZero) {
        super(graph);
        this.machine = machine;
        three = new ThreeSources(build, machine);
        floats = new FloatFusion(build, machine, clampsNanToZero);
    }

    public static void run(Graph graph, Machine machine, boolean clampsNanToZero) {
        BytePermutations.run(graph, machine);
        new Fusion(graph, machine, clampsNanToZero).sweep();
    }

    @Override
    protected Node rewrite(Node node) {
        Node fused = node.vector && !node.isFlag() ? fuse(node) : null;
        if (fused == null) {
            return keep(node);
        }
        fused.uses = node.uses;
        fused.knownZeros = node.knownZeros;
        fused.signBits = node.signBits;
        return fused;
    }

    private @Nullable Node fuse(Node node) {
        if (node.op == Op.VECTOR || node.op == Op.FLOAT_NEGATE || node.op == Op.SELECT) {
            return floats.fuse(node);
        }
        if (node.op == Op.MUL
                && node.dwords == 1
                && node.b().isConstant()
                && multiplyAddKey(node.a(), node.b()) == null) {
            return shiftAndAdd(node.a(), (int) node.b().immediate);
        }
        if (node.op == Op.FIELD_SIGNED) {
            return signedLoad(node);
        }
        if (node.op == Op.SHL) {
            boolean fuses = node.dwords == 1 && node.a().op == Op.ADD && isAbsorbable(node.a(), node);
            return fuses
                    ? three.ifCheap(Key.V_ADD_LSHL_U32, node.a().a(), node.a().b(), node.b())
                    : null;
        }
        if (!node.op.isCommutative()) {
            return null;
        }
        Node fused = fuse(node, node.a(), node.b());
        return fused != null ? fused : fuse(node, node.b(), node.a());
    }

    /** A full product takes four times as long. */
    private @Nullable Node shiftAndAdd(Node value, int factor) {
        Node shift = build.constant(Integer.numberOfTrailingZeros(factor - 1));
        return Integer.bitCount(factor - 1) == 1 ? three.ifCheap(Key.V_LSHL_ADD_U32, value, shift, value) : null;
    }

    static boolean isAbsorbable(Node inner, Node outer) {
        return inner.uses == 1 && inner.vector && inner.block.loop == outer.block.loop;
    }

    private static @Nullable Node signedLoad(Node field) {
        Node load = field.a();
        if (load.op != Op.LOAD || load.uses != 1 || field.immediate != 8L * load.access().bytes << 16) {
            return null;
        }
        load.access().signed = true;
        return load;
    }

    private @Nullable Node fuse(Node outer, Node inner, Node other) {
        // A wide product takes the scalar unit two instructions, and adding it takes two more.
        boolean isWideProduct = inner.op == Op.MUL_WIDE_UNSIGNED || inner.op == Op.MUL_WIDE_SIGNED;
        boolean isShiftedScalar = inner.dwords == 1
                && inner.isWithConstant(Op.SHL)
                && other.vector
                && !(other.op == Op.SHL && isAbsorbable(other, outer));
        if (inner.uses != 1
                || inner.block.loop != outer.block.loop
                || !inner.vector && !isWideProduct && !isShiftedScalar) {
            return null;
        }

        if (other.isConstant()
                && outer.dwords == 1
                && inner.inputs.length == 2
                && inner.b().isConstant()) {
            Key clamps = clampKey(outer.op, other.immediate, inner.op, inner.b().immediate);
            if (clamps != null) {
                return three.ifCheap(clamps, inner.a(), inner.b(), other);
            }
        }
        if (outer.dwords == 2) {
            return outer.op == Op.ADD ? wideAdd(inner, other) : null;
        }
        if (inner.op == Op.XOR && inner.b().is(-1) && outer.op == Op.AND) {
            return three.ifCheap(Key.V_BFI_B32, inner.a(), build.constant(0), other);
        }
        if (outer.op == Op.OR && inner.op == Op.AND && isClearedByMask(other)) {
            Node mask = other.a();
            if (inner.a() == mask || inner.b() == mask) {
                return three.ifCheap(Key.V_BFI_B32, mask, inner.a() == mask ? inner.b() : inner.a(), other.c());
            }
        }
        Node inserted = inner.op == Op.AND ? bitInsert(outer, inner, other) : null;
        inserted = inserted == null && inner.op == Op.AND && other.op == Op.AND
                ? bitInsert(outer, other, inner)
                : inserted;
        if (inserted != null) {
            return inserted;
        }
        Key key = key(outer.op, inner);
        if (key == null) {
            return outer.op == Op.ADD && inner.op == Op.MUL
                    ? multiplyAdd(inner, other)
                    : truthTable(outer, inner, other);
        }
        Node fused = three.ifCheap(key, inner.a(), inner.b(), other);
        return fused != null ? fused : truthTable(outer, inner, other);
    }

    /** Any two bitwise operations. The table is their result on three bytes that hold every combination of bits. */
    private @Nullable Node truthTable(Node outer, Node inner, Node other) {
        Node fused = isBitwise(outer) && isBitwise(inner)
                ? three.ifCheap(Key.V_BITOP3_B32, inner.a(), inner.b(), other)
                : null;
        if (fused != null) {
            fused.immediate = bitwise(outer.op, bitwise(inner.op, 0xf0, 0xcc), 0xaa);
        }
        return fused;
    }

    private static boolean isBitwise(Node node) {
        return node.op == Op.AND || node.op == Op.OR || node.op == Op.XOR;
    }

    private static int bitwise(Op op, int a, int b) {
        return op == Op.AND ? a & b : op == Op.OR ? a | b : a ^ b;
    }

    /** Without an instruction for it: the low half of a wide multiply-add, whose addend may have anything in its high half. */
    private @Nullable Node multiplyAdd(Node product, Node addend) {
        if (machine.has(Key.V_MAD_U32)) {
            return three.ifCheap(Key.V_MAD_U32, product.a(), product.b(), addend);
        }
        boolean isCheap = machine.isAtLeast(Generation.GFX9) && addend.vector;
        Node wide = isCheap
                ? three.ifCheap(Key.V_MAD_U64_U32, product.a(), product.b(), build.pack(addend, build.undefined()))
                : null;
        return wide == null ? null : build.low(wide);
    }

    /** A minimum of a maximum, or the reverse, is a median if the bounds are in order. */
    private static @Nullable Key clampKey(Op outer, long outerBound, Op inner, long innerBound) {
        if (outer == Op.SMIN && inner == Op.SMAX || outer == Op.SMAX && inner == Op.SMIN) {
            return (outer == Op.SMIN) == (innerBound <= outerBound) ? Key.V_MED3_I32 : null;
        }
        if (outer == Op.UMIN && inner == Op.UMAX || outer == Op.UMAX && inner == Op.UMIN) {
            return (outer == Op.UMIN) == (Long.compareUnsigned(innerBound, outerBound) <= 0) ? Key.V_MED3_U32 : null;
        }
        return null;
    }

    /** The instruction for {@code outer(inner(a, b), c)}. */
    private static @Nullable Key key(Op outer, Node inner) {
        if (outer == inner.op) {
            return switch (outer) {
                case ADD -> Key.V_ADD3_U32;
                case OR -> Key.V_OR3_B32;
                case XOR -> Key.V_XOR3_B32;
                case SMIN -> Key.V_MIN3_I32;
                case SMAX -> Key.V_MAX3_I32;
                case UMIN -> Key.V_MIN3_U32;
                case UMAX -> Key.V_MAX3_U32;
                default -> null;
            };
        }
        return switch (inner.op) {
            case SHL -> outer == Op.ADD ? Key.V_LSHL_ADD_U32 : outer == Op.OR ? Key.V_LSHL_OR_B32 : null;
            case AND -> outer == Op.OR ? Key.V_AND_OR_B32 : null;
            case SMAX -> outer == Op.SMIN ? Key.V_MAXMIN_I32 : null;
            case SMIN -> outer == Op.SMAX ? Key.V_MINMAX_I32 : null;
            case UMAX -> outer == Op.UMIN ? Key.V_MAXMIN_U32 : null;
            case UMIN -> outer == Op.UMAX ? Key.V_MINMAX_U32 : null;
            case XOR -> outer == Op.ADD ? Key.V_XAD_U32 : null;
            case MUL -> outer == Op.ADD ? multiplyAddKey(inner.a(), inner.b()) : null;
            default -> null;
        };
    }

    private static @Nullable Key multiplyAddKey(Node a, Node b) {
        if (a.fitsUnsigned(24) && b.fitsUnsigned(24)) {
            return Key.V_MAD_U32_U24;
        }
        return a.fitsSigned(24) && b.fitsSigned(24) ? Key.V_MAD_I32_I24 : null;
    }

    /** {@code m & x | ~m & y}, or its other spelling {@code (x ^ y) & m ^ y}. */
    private @Nullable Node bitInsert(Node outer, Node masked, Node other) {
        for (int side = 0; side < 2; side++) {
            Node mask = masked.inputs[side];
            Node value = masked.inputs[1 - side];
            if (outer.op == Op.XOR && value.op == Op.XOR && (value.a() == other || value.b() == other)) {
                return three.ifCheap(Key.V_BFI_B32, mask, value.a() == other ? value.b() : value.a(), other);
            }
            for (int otherSide = 0; otherSide < 2 && outer.op == Op.OR && other.op == Op.AND; otherSide++) {
                if (isComplement(other.inputs[otherSide], mask)) {
                    return three.ifCheap(Key.V_BFI_B32, mask, value, other.inputs[1 - otherSide]);
                }
            }
        }
        return null;
    }

    /** Whether it is {@code ~a & c}, already fused. */
    private static boolean isClearedByMask(Node node) {
        return node.op == Op.VECTOR
                && node.detail(Opcode.class).is(Key.V_BFI_B32)
                && node.b().is(0);
    }

    private static boolean isComplement(Node node, Node of) {
        return of.isConstant()
                ? node.is(~of.immediate)
                : node.op == Op.XOR && node.a() == of && node.b().is(-1);
    }

    private @Nullable Node wideAdd(Node inner, Node other) {
        return switch (inner.op) {
            case MUL_WIDE_UNSIGNED -> three.ifPresent(machine.wideMultiplyAdd(false), inner.a(), inner.b(), other);
            case MUL_WIDE_SIGNED -> three.ifPresent(machine.wideMultiplyAdd(true), inner.a(), inner.b(), other);
            case SHL ->
                inner.b().isConstant() && inner.b().immediate <= LARGEST_WIDE_ADD_SHIFT
                        ? three.ifPresent(Key.V_LSHL_ADD_U64, inner.a(), inner.b(), other)
                        : null;
            default -> null;
        };
    }
}
