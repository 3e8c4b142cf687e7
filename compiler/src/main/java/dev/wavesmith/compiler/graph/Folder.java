package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The local simplifications. Each rule returns a node with the same value, or null when none applies. The constant
 * input of a commutative operation comes second.
 */
final class Folder {
    private final Builder build;
    private final BitFolder bits;
    private final FlagFolder flags;
    private final FloatFolder floats;

    Folder(Builder build) {
        this.build = build;
        this.bits = new BitFolder(build);
        this.flags = new FlagFolder(build);
        this.floats = new FloatFolder(build);
    }

    /** Whether a two-dword value is its low dword, sign-extended. */
    static boolean isSignExtended(Node wide) {
        if (wide.isConstant()) {
            return wide.immediate == (int) wide.immediate;
        }
        return wide.fitsUnsigned(31)
                || wide.op == Op.PACK
                        && wide.b().op == Op.ASHR
                        && wide.b().a() == wide.a()
                        && wide.b().b().is(31);
    }

    @Nullable
    Node fold(Op op, int dwords, long immediate, @Nullable Object detail, Node[] in) {
        if (in.length == 2 && in[0].isConstant() && in[1].isConstant() && isArithmetic(op)) {
            return build.graph().constant(dwords, evaluate(op, in[0].dwords == 2, in[0].immediate, in[1].immediate));
        }
        return switch (op) {
            case PACK -> pack(in);
            case PART -> part(in[0], (int) immediate);
            case ADD -> add(in[0], in[1]);
            case SUB -> subtract(in[0], in[1]);
            case MUL -> multiply(in[0], in[1]);
            case MUL_HIGH_UNSIGNED -> productFits(in[0], in[1]) ? build.constant(0) : null;
            case MUL_WIDE_UNSIGNED -> multiplyWide(in[0], in[1]);
            case AND, OR, XOR -> dwords == Node.FLAG ? flags.logic(op, in[0], in[1]) : bits.logic(op, in[0], in[1]);
            case SHL, LSHR, ASHR -> bits.shift(op, in[0], in[1]);
            case FIELD_UNSIGNED, FIELD_SIGNED ->
                bits.field(in[0], (int) immediate & 31, (int) immediate >> 16, op == Op.FIELD_SIGNED);
            case FUNNEL_RIGHT -> bits.funnel(in[0], in[1], in[2]);
            case UMIN ->
                in[1].isConstant() && KnownBits.maximum(in[0]) <= (in[1].immediate & 0xffffffffL) ? in[0] : null;
            case NOT -> flags.not(in[0]);
            case SELECT -> flags.select(in[0], in[1], in[2]);
            case COMPARE -> detail instanceof Relation relation ? flags.compare(relation, in[0], in[1]) : null;
            case FLOAT_COMPARE ->
                floats.compare((int) immediate & FloatRelation.ALWAYS, (int) immediate >> 8, in[0], in[1]);
            case VECTOR -> immediate == 0 && detail instanceof Opcode opcode ? floats.instruction(opcode, in) : null;
            case FLOAT_NEGATE, FLOAT_ABSOLUTE -> sign(op, (int) immediate, in[0]);
            default -> null;
        };
    }

    private static boolean isArithmetic(Op op) {
        return op.isCommutative() || op == Op.SUB || op == Op.SHL || op == Op.LSHR || op == Op.ASHR;
    }

    private static long evaluate(Op op, boolean wide, long a, long b) {
        long unsignedA = wide ? a : a & 0xffffffffL;
        long unsignedB = wide ? b : b & 0xffffffffL;
        int amount = (int) b & (wide ? 63 : 31);
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL, MUL_WIDE_SIGNED -> a * b;
            case MUL_WIDE_UNSIGNED -> unsignedA * unsignedB;
            case MUL_HIGH_UNSIGNED -> unsignedA * unsignedB >>> 32;
            case MUL_HIGH_SIGNED -> a * b >> 32;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHL -> a << amount;
            case LSHR -> unsignedA >>> amount;
            case ASHR -> a >> amount;
            case SMIN -> Math.min(a, b);
            case SMAX -> Math.max(a, b);
            case UMIN -> Math.min(unsignedA, unsignedB);
            case UMAX -> Math.max(unsignedA, unsignedB);
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    private @Nullable Node pack(Node[] parts) {
        if (parts.length == 2 && parts[0].isConstant() && parts[1].isConstant()) {
            return build.constant64(parts[0].immediate & 0xffffffffL | parts[1].immediate << 32);
        }
        for (int i = 0; i < parts.length; i++) {
            if (parts[i].op != Op.PART || parts[i].immediate != i || parts[i].a() != parts[0].a()) {
                return null;
            }
        }
        return parts[0].a().dwords == parts.length ? parts[0].a() : null;
    }

    private @Nullable Node part(Node value, int index) {
        if (value.op == Op.PACK) {
            return value.inputs[index];
        }
        if (value.isConstant()) {
            return build.constant((int) (value.immediate >> 32 * index));
        }
        return value.dwords == 2 && index == 1 && value.fitsUnsigned(32) ? build.constant(0) : null;
    }

    private @Nullable Node add(Node a, Node b) {
        if (b.is(0)) {
            return a;
        }
        if (b.isConstant() && a.isWithConstant(Op.ADD)) {
            return build.binary(Op.ADD, a.a(), a.b().immediate + b.immediate);
        }
        if (b.op == Op.SUB && b.a().is(0)) {
            return build.subtract(a, b.b());
        }
        if (a.op == Op.SUB && a.a().is(0)) {
            return build.subtract(b, a.b());
        }
        boolean neverCarries = (KnownBits.maximum(a) & 0xffffffffL) + (KnownBits.maximum(b) & 0xffffffffL) >>> 32 == 0;
        // A constant added to a pointer stays in sight, for the addressing modes.
        if (a.dwords == 2 && neverCarries && (!b.isConstant() || a.fitsUnsigned(32))) {
            return build.pack(build.add(build.low(a), build.low(b)), build.add(build.high(a), build.high(b)));
        }
        return null;
    }

    private @Nullable Node subtract(Node a, Node b) {
        if (a == b) {
            return build.graph().constant(a.dwords, 0);
        }
        return b.isConstant() ? build.binary(Op.ADD, a, -b.immediate) : null;
    }

    private @Nullable Node multiply(Node a, Node b) {
        if (b.is(0)) {
            return b;
        }
        if (b.is(-1)) {
            return build.negate(a);
        }
        if (b.isConstant() && Long.bitCount(KnownBits.maximum(b)) == 1) {
            return build.binary(Op.SHL, a, Long.numberOfTrailingZeros(b.immediate));
        }
        return null;
    }

    private @Nullable Node multiplyWide(Node a, Node b) {
        return b.is(1) || productFits(a, b) ? build.widen(build.multiply(a, b), false) : null;
    }

    private static boolean productFits(Node a, Node b) {
        return KnownBits.maximum(a) * KnownBits.maximum(b) >>> 32 == 0;
    }

    private @Nullable Node sign(Op op, int width, Node value) {
        long signBit = 1L << width - 1;
        if (value.isConstant()) {
            long result = op == Op.FLOAT_NEGATE ? value.immediate ^ signBit : value.immediate & ~signBit;
            return build.graph().constant(value.dwords, result);
        }
        if (value.op == Op.FLOAT_NEGATE && value.immediate == width) {
            return op == Op.FLOAT_NEGATE ? value.a() : build.pure(op, value.dwords, width, null, value.a());
        }
        return op == Op.FLOAT_ABSOLUTE && value.op == op && value.immediate == width ? value : null;
    }
}
