package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import java.math.BigInteger;

/** Integer arithmetic on any number of dwords. Up to two are native; more are worked on limb by limb. */
final class Integers {
    private final Builder build;

    Integers(Builder build) {
        this.build = build;
    }

    static int dwords(long bits) {
        return (int) (bits + 31 >> 5);
    }

    Node constant(int dwords, long value) {
        return dwords <= 2 ? build.graph().constant(dwords, value) : constant(dwords, BigInteger.valueOf(value));
    }

    Node constant(int dwords, BigInteger value) {
        Node[] parts = new Node[dwords];
        for (int i = 0; i < dwords; i++) {
            parts[i] = build.constant(value.shiftRight(32 * i).intValue());
        }
        return build.pack(parts);
    }

    Node[] parts(Node value) {
        Node[] parts = new Node[value.dwords];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.part(value, i);
        }
        return parts;
    }

    /** Fills the bits above the value's width with zeros or its sign. A flag becomes a dword. */
    Node clean(Node value, int bits, boolean signed) {
        if (value.isFlag()) {
            return build.select(value, signed ? -1 : 1, 0);
        }
        if (bits % 32 == 0) {
            return value;
        }
        Node[] parts = parts(value);
        parts[parts.length - 1] = build.field(parts[parts.length - 1], 0, bits % 32, signed);
        return build.pack(parts);
    }

    /** A clean value of this many dwords: extended if it had fewer, cut if it had more. */
    Node extend(Node value, int bits, int dwords, boolean signed) {
        Node clean = bits > 32 * dwords ? value : clean(value, bits, signed);
        if (clean.dwords == dwords) {
            return clean;
        }
        Node[] parts = new Node[dwords];
        for (int i = 0; i < dwords; i++) {
            if (i < clean.dwords) {
                parts[i] = build.part(clean, i);
            } else {
                parts[i] = signed ? build.binary(Op.ASHR, parts[clean.dwords - 1], 31) : build.constant(0);
            }
        }
        return build.pack(parts);
    }

    /** The leaf of this width that the value's low bits make. */
    Node truncate(Node value, int bits) {
        if (bits == 1) {
            return value.isFlag() ? value : build.compare(Relation.NE, build.binary(Op.AND, build.low(value), 1), 0);
        }
        return extend(value, 32 * value.dwords, dwords(bits), false);
    }

    Node bitwise(Op op, Node a, Node b) {
        if (a.dwords <= 2) {
            return build.bitwise(op, a, b);
        }
        Node[] parts = parts(a);
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.binary(op, parts[i], build.part(b, i));
        }
        return build.pack(parts);
    }

    Node add(Node a, Node b) {
        return addOrSubtract(Op.ADD, a, b);
    }

    Node subtract(Node a, Node b) {
        return addOrSubtract(Op.SUB, a, b);
    }

    private Node addOrSubtract(Op op, Node a, Node b) {
        if (a.dwords <= 2) {
            return build.binary(op, a, b);
        }
        Node[] parts = new Node[a.dwords];
        Node carry = build.constant64(0);
        for (int i = 0; i < parts.length; i++) {
            Node limb = build.binary(op, build.widen(build.part(a, i), false), build.widen(build.part(b, i), false));
            limb = build.add(limb, carry);
            parts[i] = build.low(limb);
            carry = build.widen(build.high(limb), op == Op.SUB);
        }
        return build.pack(parts);
    }

    /** The value, negated where {@code sign} is all ones. */
    Node applySign(Node value, Node sign) {
        return subtract(bitwise(Op.XOR, value, sign), sign);
    }

    /** All ones if the clean signed value is negative, else zero. */
    Node sign(Node value) {
        return extend(build.binary(Op.ASHR, build.part(value, value.dwords - 1), 31), 32, value.dwords, true);
    }

    Node multiply(Node a, Node b) {
        if (a.dwords <= 2) {
            return build.multiply(a, b);
        }
        Node[] sum = parts(constant(a.dwords, 0));
        for (int i = 0; i < sum.length; i++) {
            Node carry = build.constant(0);
            for (int j = 0; i + j < sum.length; j++) {
                Node limb = multiplyAdd(build.part(a, i), build.part(b, j), sum[i + j]);
                limb = build.add(limb, build.widen(carry, false));
                sum[i + j] = build.low(limb);
                carry = build.high(limb);
            }
        }
        return build.pack(sum);
    }

    /** Two dwords from three, which cannot overflow. */
    Node multiplyAdd(Node a, Node b, Node addend) {
        return build.add(build.multiplyWide(a, b), build.widen(addend, false));
    }

    /** The upper half of the unsigned product of one or two dwords. */
    Node multiplyHigh(Node a, Node b) {
        if (a.dwords == 1) {
            return build.binary(Op.MUL_HIGH_UNSIGNED, a, b);
        }
        Node first = multiplyAdd(build.high(a), build.low(b), multiplyHigh(build.low(a), build.low(b)));
        Node second = multiplyAdd(build.low(a), build.high(b), build.low(first));
        return build.add(
                multiplyAdd(build.high(a), build.high(b), build.high(first)), build.widen(build.high(second), false));
    }

    Node shift(Op op, Node value, int amount) {
        return shift(op, value, build.constant(amount));
    }

    /** Shifts by a one-dword amount. A value to be shifted right must be clean. */
    Node shift(Op op, Node value, Node amount) {
        if (value.dwords <= 2) {
            return build.binary(op, value, amount);
        }
        Node[] parts = parts(value);
        Node fill = op == Op.ASHR ? build.binary(op, parts[parts.length - 1], 31) : build.constant(0);
        int direction = op == Op.SHL ? -1 : 1;
        for (int step = 1; step < parts.length; step *= 2) {
            Node moves = build.compare(Relation.NE, build.binary(Op.AND, amount, 32L * step), 0);
            Node[] old = parts.clone();
            for (int i = 0; i < parts.length; i++) {
                parts[i] = build.select(moves, limb(old, i + direction * step, fill), old[i]);
            }
        }
        Node[] old = parts.clone();
        for (int i = 0; i < parts.length; i++) {
            Node neighbour = limb(old, i + direction, fill);
            parts[i] =
                    op == Op.SHL ? funnelLeft(old[i], neighbour, amount) : build.funnelRight(neighbour, old[i], amount);
        }
        return build.pack(parts);
    }

    private static Node limb(Node[] parts, int index, Node outside) {
        return index >= 0 && index < parts.length ? parts[index] : outside;
    }

    /** The high dword of (high : low) shifted left by the amount modulo 32. */
    Node funnelLeft(Node high, Node low, Node amount) {
        if (amount.isConstant()) {
            return (amount.immediate & 31) == 0 ? high : build.funnelRight(high, low, build.negate(amount));
        }
        if (high == low) {
            return build.funnelRight(high, low, build.negate(amount));
        }
        Node one = build.constant(1);
        return build.funnelRight(
                build.binary(Op.LSHR, high, one), build.funnelRight(high, low, one), build.not(amount));
    }

    /** Compares clean values. */
    Node compare(Relation relation, Node a, Node b) {
        if (a.dwords <= 2) {
            return build.compare(relation, a, b);
        }
        Node result = build.compare(relation.unsigned(), build.low(a), build.low(b));
        for (int i = 1; i < a.dwords; i++) {
            Node x = build.part(a, i);
            Node y = build.part(b, i);
            Node here = build.compare(i == a.dwords - 1 ? relation : relation.unsigned(), x, y);
            if (relation.isEquality()) {
                result = build.binary(relation == Relation.EQ ? Op.AND : Op.OR, result, here);
            } else {
                result = build.select(build.compare(Relation.EQ, x, y), result, here);
            }
        }
        return result;
    }

    Node compare(Relation relation, Node a, long constant) {
        return compare(relation, a, constant(a.dwords, constant));
    }

    /** SMIN, SMAX, UMIN or UMAX of clean values. */
    Node extreme(Op op, Node a, Node b) {
        if (a.dwords == 1) {
            return build.binary(op, a, b);
        }
        Relation firstWins = switch (op) {
            case SMIN -> Relation.SLT;
            case SMAX -> Relation.SGT;
            case UMIN -> Relation.ULT;
            default -> Relation.UGT;
        };
        return build.select(compare(firstWins, a, b), a, b);
    }
}
