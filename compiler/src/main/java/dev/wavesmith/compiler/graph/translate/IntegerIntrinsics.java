package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The generic intrinsics on one integer element of any width. */
final class IntegerIntrinsics {
    /** The selector with which {@code v_perm_b32} reverses the bytes of its second source. */
    private static final int REVERSED_BYTES = 0x00010203;

    private final Machine machine;
    private final Builder build;
    private final Integers integers;
    private final Division division;
    private final Floats floats;

    IntegerIntrinsics(Translation in) {
        machine = in.machine;
        build = in.build;
        integers = in.integers;
        division = in.division;
        floats = in.floats;
    }

    /** The result, before it is cut to its own width; or null if the intrinsic is none of these. */
    @Nullable
    Node apply(String name, int bits, Node[] in) {
        return switch (name) {
            case "llvm.smin" -> extreme(Op.SMIN, bits, in[0], in[1]);
            case "llvm.smax" -> extreme(Op.SMAX, bits, in[0], in[1]);
            case "llvm.umin" -> extreme(Op.UMIN, bits, in[0], in[1]);
            case "llvm.umax" -> extreme(Op.UMAX, bits, in[0], in[1]);
            case "llvm.abs" -> absolute(integers.clean(in[0], bits, true));
            case "llvm.ctpop" -> resized(countOnes(integers.clean(in[0], bits, false)), bits);
            case "llvm.ctlz" -> resized(countZeros(Op.LEADING_ZEROS, in[0], bits, in[1].is(-1)), bits);
            case "llvm.cttz" -> resized(countZeros(Op.TRAILING_ZEROS, in[0], bits, in[1].is(-1)), bits);
            case "llvm.bitreverse" -> reverse(integers.clean(in[0], bits, false), bits, false);
            case "llvm.bswap" -> reverse(in[0], bits, true);
            case "llvm.fshl" -> funnel(true, bits, in[0], in[1], in[2]);
            case "llvm.fshr" -> funnel(false, bits, in[0], in[1], in[2]);
            case "llvm.uadd.sat" -> saturating(Op.ADD, false, bits, in[0], in[1]);
            case "llvm.sadd.sat" -> saturating(Op.ADD, true, bits, in[0], in[1]);
            case "llvm.usub.sat" -> saturating(Op.SUB, false, bits, in[0], in[1]);
            case "llvm.ssub.sat" -> saturating(Op.SUB, true, bits, in[0], in[1]);
            default -> null;
        };
    }

    /** The one-dword -1, 0 or 1 of {@code llvm.scmp} and {@code llvm.ucmp}. */
    Node threeWayCompare(boolean signed, int bits, Node a, Node b) {
        Node x = integers.clean(a, bits, signed);
        Node y = integers.clean(b, bits, signed);
        Node greater = build.select(integers.compare(signed ? Relation.SGT : Relation.UGT, x, y), 1, 0);
        return build.select(integers.compare(signed ? Relation.SLT : Relation.ULT, x, y), build.constant(-1), greater);
    }

    Node extreme(Op op, int bits, Node a, Node b) {
        boolean signed = op == Op.SMIN || op == Op.SMAX;
        Key whole = op == Op.SMIN
                ? Key.V_MIN_I64
                : op == Op.SMAX ? Key.V_MAX_I64 : op == Op.UMIN ? Key.V_MIN_U64 : Key.V_MAX_U64;
        if (bits == 64
                && (a.divergent || b.divergent)
                && !(a.fitsUnsigned(32) && b.fitsUnsigned(32))
                && machine.has(whole)) {
            Node extreme = build.pure(Op.VECTOR, 2, 0, machine.opcode(whole), a, b);
            extreme.knownZeros |= a.knownZeros & b.knownZeros;
            return extreme;
        }
        return integers.extreme(op, integers.clean(a, bits, signed), integers.clean(b, bits, signed));
    }

    private Node absolute(Node value) {
        return value.dwords == 1
                ? build.binary(Op.SMAX, value, build.negate(value))
                : integers.applySign(value, integers.sign(value));
    }

    private Node resized(Node dword, int bits) {
        return integers.extend(dword, 32, Integers.dwords(bits), false);
    }

    private Node countOnes(Node value) {
        Node count = build.constant(0);
        for (Node part : integers.parts(value)) {
            count = build.add(count, build.unary(Op.COUNT_ONES, part));
        }
        return count;
    }

    /** A limb that is zero counts as -1, which stays the largest when its place is or-ed in. */
    private Node countZeros(Op op, Node value, int bits, boolean zeroIsPoison) {
        Node clean = integers.clean(value, bits, false);
        boolean leading = op == Op.LEADING_ZEROS;
        Node[] parts = integers.parts(leading ? integers.shift(Op.SHL, clean, -bits & 31) : clean);
        Node count = build.unary(op, parts[leading ? parts.length - 1 : 0]);
        for (int i = 1; i < parts.length; i++) {
            Node inLimb = build.unary(op, parts[leading ? parts.length - 1 - i : i]);
            count = build.binary(Op.UMIN, count, build.binary(Op.OR, inLimb, 32L * i));
        }
        return zeroIsPoison ? count : build.binary(Op.UMIN, count, bits);
    }

    private Node reverse(Node value, int bits, boolean byBytes) {
        Node[] parts = new Node[value.dwords];
        for (int i = 0; i < parts.length; i++) {
            Node part = build.part(value, parts.length - 1 - i);
            parts[i] = byBytes ? reverseBytes(part) : build.unary(Op.REVERSE_BITS, part);
        }
        return integers.shift(Op.LSHR, build.pack(parts), -bits & 31);
    }

    private Node reverseBytes(Node dword) {
        if (machine.has(Key.V_PERM_B32)) {
            return floats.vector(Key.V_PERM_B32, build.constant(0), dword, build.constant(REVERSED_BYTES));
        }
        Node evenBytes = build.binary(Op.AND, build.funnelRight(dword, dword, build.constant(24)), 0x00ff00ff);
        return build.or(
                evenBytes, build.binary(Op.AND, build.funnelRight(dword, dword, build.constant(8)), 0xff00ff00));
    }

    private Node funnel(boolean left, int bits, Node high, Node low, Node rawAmount) {
        if (bits == 1) {
            return left ? high : low;
        }
        if (bits == 32) {
            return left ? integers.funnelLeft(high, low, rawAmount) : build.funnelRight(high, low, rawAmount);
        }
        Node amount = Integer.bitCount(bits) == 1
                ? build.binary(Op.AND, build.low(rawAmount), bits - 1)
                : division.smallRemainder(integers.clean(rawAmount, bits, false), bits);
        // The other half moves in two steps, since it may have to move by the whole width.
        Node rest = build.subtract(build.constant(bits - 1), amount);
        Node cleanLow = integers.clean(low, bits, false);
        Node upper = integers.shift(Op.SHL, left ? high : integers.shift(Op.SHL, high, 1), left ? amount : rest);
        Node lower =
                integers.shift(Op.LSHR, left ? integers.shift(Op.LSHR, cleanLow, 1) : cleanLow, left ? rest : amount);
        return integers.bitwise(Op.OR, upper, lower);
    }

    private Node saturating(Op op, boolean signed, int bits, Node a, Node b) {
        Opcode clamping = machine.find(
                op == Op.ADD
                        ? (signed ? Key.V_ADD_NC_I32 : Key.V_ADD_NC_U32)
                        : (signed ? Key.V_SUB_NC_I32 : Key.V_SUB_NC_U32));
        if (clamping == null && !signed && machine.has(Feature.INSTS_16_BIT)) {
            clamping = machine.find(op == Op.ADD ? Key.V_ADD_CO_U32 : Key.V_SUB_CO_U32);
        }
        if (bits == 32 && clamping != null) {
            return build.pure(Op.VECTOR, 1, 1, clamping, a, b);
        }
        if (bits < 32) {
            Node exact = build.binary(op, integers.clean(a, bits, signed), integers.clean(b, bits, signed));
            int largest = (1 << bits - (signed ? 1 : 0)) - 1;
            if (!signed) {
                return op == Op.ADD ? build.binary(Op.UMIN, exact, largest) : build.binary(Op.SMAX, exact, 0);
            }
            return build.binary(Op.SMAX, build.binary(Op.SMIN, exact, largest), ~largest);
        }
        Node[] outcome = withOverflow(op, signed, bits, a, b);
        int dwords = Integers.dwords(bits);
        Node limit;
        if (signed) {
            Node largest =
                    integers.constant(dwords, BigInteger.ONE.shiftLeft(bits - 1).subtract(BigInteger.ONE));
            limit = integers.bitwise(Op.XOR, largest, integers.sign(integers.clean(a, bits, true)));
        } else {
            limit = integers.constant(dwords, op == Op.ADD ? -1 : 0);
        }
        return build.select(outcome[1], limit, outcome[0]);
    }

    /** The wrapped result of ADD, SUB or MUL, and whether it differs from the exact one. */
    Node[] withOverflow(Op op, boolean signed, int bits, Node a, Node b) {
        int dwords = Integers.dwords(bits);
        if (op != Op.MUL && bits % 32 == 0) {
            Node result = op == Op.ADD ? integers.add(a, b) : integers.subtract(a, b);
            if (!signed) {
                return new Node[] {result, integers.compare(Relation.ULT, op == Op.ADD ? result : a, b)};
            }
            Node shouldFall = integers.compare(op == Op.ADD ? Relation.SLT : Relation.SGT, b, 0);
            return new Node[] {result, build.xor(integers.compare(Relation.SLT, result, a), shouldFall)};
        }
        int exactDwords = op == Op.MUL ? Integers.dwords(2L * bits) : dwords;
        Node x = integers.extend(a, bits, exactDwords, signed);
        Node y = integers.extend(b, bits, exactDwords, signed);
        Node exact =
                op == Op.MUL ? integers.multiply(x, y) : op == Op.ADD ? integers.add(x, y) : integers.subtract(x, y);
        Node result = integers.extend(exact, 32 * exactDwords, dwords, false);
        return new Node[] {
            result, integers.compare(Relation.NE, exact, integers.extend(result, bits, exactDwords, signed))
        };
    }
}
