package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/** The {@link Folder}'s rules for bitwise operations, shifts and bit fields. */
final class BitFolder {
    private final Builder build;

    BitFolder(Builder build) {
        this.build = build;
    }

    @Nullable
    Node logic(Op op, Node a, Node b) {
        if (a == b) {
            return op == Op.XOR ? build.constant(0) : a;
        }
        if (a.op == Op.UNDEFINED || b.op == Op.UNDEFINED) {
            return op == Op.AND ? build.constant(0) : a.op == Op.UNDEFINED ? b : a;
        }
        if (!b.isConstant()) {
            return op == Op.OR ? joinedFields(a, b) : null;
        }
        int constant = (int) b.immediate;
        if (a.isWithConstant(op)) {
            return build.binary(op, a.a(), build.binary(op, a.b(), b));
        }
        if (op == Op.AND) {
            return mask(a, constant);
        }
        return constant == 0 ? a : op == Op.OR && constant == -1 ? b : null;
    }

    private @Nullable Node mask(Node value, int mask) {
        int possible = ~(int) value.knownZeros;
        if ((possible & mask) == 0) {
            return build.constant(0);
        }
        if ((possible & ~mask) == 0) {
            return value;
        }
        Node simpler = withoutUnneeded(value, mask);
        if (simpler != value) {
            return build.binary(Op.AND, simpler, mask);
        }
        boolean lowBits = (mask & mask + 1) == 0;
        return lowBits ? fieldOfField(value, 0, Integer.bitCount(mask), false) : null;
    }

    /** A simpler node that agrees with {@code value} in the bits of {@code needed}. */
    private static Node withoutUnneeded(Node value, int needed) {
        if (value.isWithConstant(Op.AND) && (~(int) value.b().immediate & needed) == 0) {
            return value.a();
        }
        if (value.op == Op.OR || value.op == Op.XOR) {
            if ((~(int) value.b().knownZeros & needed) == 0) {
                return value.a();
            }
            if ((~(int) value.a().knownZeros & needed) == 0) {
                return value.b();
            }
        }
        boolean extension = value.op == Op.FIELD_SIGNED && value.fieldOffset() == 0;
        return extension && needed >>> value.fieldWidth() == 0 ? value.a() : value;
    }

    /** Neighbouring pieces of one dword, put back where they were, are that dword under a mask. */
    private @Nullable Node joinedFields(Node a, Node b) {
        Node source = maskedSource(a);
        if (source == null || source != maskedSource(b)) {
            return null;
        }
        return build.binary(Op.AND, source, maskOf(a) | maskOf(b));
    }

    /** The {@code x} for which the node equals {@code x & maskOf(node)}. */
    private static @Nullable Node maskedSource(Node node) {
        if (node.isWithConstant(Op.AND)) {
            return node.a();
        }
        if (!node.isWithConstant(Op.SHL)) {
            return null;
        }
        Node piece = node.a();
        boolean movedBack = piece.op == Op.FIELD_UNSIGNED && node.b().is(piece.fieldOffset())
                || piece.op == Op.LSHR && piece.b() == node.b();
        return movedBack ? piece.a() : null;
    }

    private static int maskOf(Node node) {
        if (node.op == Op.AND) {
            return (int) node.b().immediate;
        }
        int low = node.a().op == Op.LSHR ? -1 : (1 << node.a().fieldWidth()) - 1;
        return low << (int) node.b().immediate;
    }

    @Nullable
    Node field(Node value, int offset, int width, boolean signed) {
        if (offset + width == 32) {
            return build.binary(signed ? Op.ASHR : Op.LSHR, value, offset);
        }
        if (value.isConstant()) {
            int top = (int) value.immediate << 32 - offset - width;
            return build.constant(signed ? top >> 32 - width : top >>> 32 - width);
        }
        if (signed ? value.fitsSigned(offset + width) : value.fitsUnsigned(offset + width)) {
            return build.binary(signed ? Op.ASHR : Op.LSHR, value, offset);
        }
        if (offset == 0 && !signed) {
            return build.binary(Op.AND, value, (1 << width) - 1);
        }
        Node simpler = withoutUnneeded(value, (1 << width) - 1 << offset);
        return simpler != value
                ? build.field(simpler, offset, width, signed)
                : fieldOfField(value, offset, width, signed);
    }

    private @Nullable Node fieldOfField(Node value, int offset, int width, boolean signed) {
        int innerOffset;
        int innerWidth;
        if (value.isWithConstant(Op.LSHR) || value.isWithConstant(Op.ASHR)) {
            innerOffset = (int) value.b().immediate;
            innerWidth = 32 - innerOffset;
        } else if (value.op == Op.FUNNEL_RIGHT && value.c().isConstant()) {
            int start = offset + (int) value.c().immediate;
            return start + width <= 32 ? build.field(value.b(), start, width, signed) : null;
        } else if (value.op == Op.FIELD_UNSIGNED || value.op == Op.FIELD_SIGNED) {
            innerOffset = value.fieldOffset();
            innerWidth = value.fieldWidth();
        } else {
            return null;
        }
        return offset + width <= innerWidth ? build.field(value.a(), innerOffset + offset, width, signed) : null;
    }

    @Nullable
    Node shift(Op op, Node value, Node amount) {
        int limit = 32 * value.dwords - 1;
        if (value.is(0) || value.op == Op.UNDEFINED) {
            return build.graph().constant(value.dwords, 0);
        }
        if (op == Op.ASHR && value.fitsUnsigned(limit)) {
            return build.binary(Op.LSHR, value, amount);
        }
        if (!amount.isConstant()) {
            Node simpler = withoutUnneeded(amount, limit);
            return simpler != amount ? build.binary(op, value, simpler) : null;
        }
        int count = (int) amount.immediate & limit;
        if (count == 0 || count != amount.immediate) {
            return count == 0 ? value : build.binary(op, value, count);
        }
        if (value.isWithConstant(op) && value.b().immediate + count <= limit) {
            return build.binary(op, value.a(), value.b().immediate + count);
        }
        return value.dwords == 2 ? wideShift(op, value, count) : narrowShift(op, value, count);
    }

    private @Nullable Node narrowShift(Op op, Node value, int count) {
        if (op == Op.LSHR && value.fitsUnsigned(count)) {
            return build.constant(0);
        }
        if (op == Op.ASHR && (value.signBits == 32 || count == 31)) {
            // A sign stays as it is, so that an extension can be recognised.
            return value.signBits == 32 ? value : null;
        }
        Node simpler = withoutUnneeded(value, op == Op.SHL ? -1 >>> count : -1 << count);
        if (simpler != value) {
            return build.binary(op, simpler, count);
        }
        if (op == Op.SHL
                && (value.op == Op.LSHR || value.op == Op.ASHR)
                && value.b().is(count)) {
            return build.binary(Op.AND, value.a(), -1 << count);
        }
        if (op != Op.SHL && value.isWithConstant(Op.SHL) && value.b().immediate <= count) {
            return build.field(value.a(), count - (int) value.b().immediate, 32 - count, op == Op.ASHR);
        }
        if (op == Op.LSHR && value.isWithConstant(Op.AND)) {
            int mask = (int) value.b().immediate >>> count;
            if ((mask & mask + 1) == 0) {
                return build.field(value.a(), count, Integer.bitCount(mask), false);
            }
        }
        return null;
    }

    private @Nullable Node wideShift(Op op, Node value, int count) {
        Node zero = build.constant(0);
        if (count >= 32) {
            if (op == Op.SHL) {
                return build.pack(zero, build.binary(op, build.low(value), count - 32));
            }
            return build.widen(build.binary(op, build.high(value), count - 32), op == Op.ASHR);
        }
        if (op != Op.ASHR && value.fitsUnsigned(op == Op.SHL ? 32 - count : 32)) {
            return build.pack(build.binary(op, build.low(value), count), zero);
        }
        if (op != Op.SHL && value.op == Op.PACK && value.a().is(0)) {
            // The dword was only moved up to be extended and scaled.
            return build.binary(Op.SHL, build.widen(value.b(), op == Op.ASHR), 32 - count);
        }
        return null;
    }

    @Nullable
    Node funnel(Node high, Node low, Node amount) {
        if (!amount.isConstant()) {
            return high.is(0) ? build.binary(Op.LSHR, low, amount) : null;
        }
        int count = (int) amount.immediate & 31;
        if (count == 0) {
            return low;
        }
        if (high.isConstant() || low.is(0)) {
            return build.or(build.binary(Op.SHL, high, 32 - count), build.binary(Op.LSHR, low, count));
        }
        return count != amount.immediate ? build.funnelRight(high, low, build.constant(count)) : null;
    }
}
