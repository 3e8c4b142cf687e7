package dev.wavesmith.compiler.graph;

/** Works out a node's known zeros and sign bits from those of its inputs. */
final class KnownBits {
    private static final long HIGH_HALF = -1L << 32;

    private KnownBits() {}

    static void compute(Node node) {
        if (node.dwords == 1) {
            node.knownZeros |= zeros(node) | HIGH_HALF;
            int leadingZeros = Integer.numberOfLeadingZeros(~(int) node.knownZeros);
            node.signBits = (byte) Math.max(node.signBits, Math.max(leadingZeros, signBits(node)));
        } else if (node.dwords == 2) {
            node.knownZeros |= zeros(node);
        }
    }

    /** The largest unsigned value that the node can have. */
    static long maximum(Node node) {
        return ~node.knownZeros;
    }

    private static int length(Node node) {
        return 64 - Long.numberOfLeadingZeros(maximum(node));
    }

    private static int trailingZeros(Node node) {
        return Long.numberOfTrailingZeros(maximum(node));
    }

    private static long above(int bits) {
        return bits >= 64 ? 0 : -1L << Math.max(bits, 0);
    }

    private static long below(int bits) {
        return ~above(bits);
    }

    private static long zeros(Node node) {
        return switch (node.op) {
            case CONSTANT -> ~node.immediate;
            case PACK -> node.a().knownZeros & ~HIGH_HALF | node.b().knownZeros << 32;
            case PART -> node.a().dwords == 2 ? node.a().knownZeros >>> 32 * node.immediate : 0;
            case PER_LANE, READ_LANE, FREEZE, SHARED -> node.a().knownZeros;
            case AND -> node.a().knownZeros | node.b().knownZeros;
            case OR, XOR, SMIN, UMAX -> node.a().knownZeros & node.b().knownZeros;
            case SMAX ->
                node.a().knownZeros & node.b().knownZeros | (node.a().knownZeros | node.b().knownZeros) & 1L << 31;
            case UMIN -> above(Math.min(length(node.a()), length(node.b())));
            case SELECT -> node.b().knownZeros & node.c().knownZeros;
            case ADD -> sumZeros(node.a(), node.b());
            case SUB -> below(Math.min(trailingZeros(node.a()), trailingZeros(node.b())));
            case MUL, MUL_WIDE_UNSIGNED ->
                above(length(node.a()) + length(node.b())) | below(trailingZeros(node.a()) + trailingZeros(node.b()));
            case MUL_HIGH_UNSIGNED -> above(length(node.a()) + length(node.b()) - 32);
            case SHL, LSHR, ASHR -> shiftZeros(node);
            case FIELD_UNSIGNED -> node.a().knownZeros >> node.fieldOffset() | above(node.fieldWidth());
            case LOAD -> node.access().bytes < 4 ? above(8 * node.access().bytes) : 0;
            case COUNT_ONES -> above(6);
            default -> 0;
        };
    }

    /** No carry can arise that does not arise between the two largest values. */
    private static long sumZeros(Node a, Node b) {
        return ~(maximum(a) + maximum(b) | maximum(a) | maximum(b));
    }

    private static long shiftZeros(Node node) {
        Node value = node.a();
        if (!node.b().isConstant()) {
            return node.op == Op.SHL ? below(trailingZeros(value)) : node.op == Op.LSHR ? above(length(value)) : 0;
        }
        int amount = (int) node.b().immediate & 32 * node.dwords - 1;
        return switch (node.op) {
            case SHL -> ~(maximum(value) << amount);
            case LSHR -> ~(maximum(value) >>> amount);
            default -> node.dwords == 1 ? (int) value.knownZeros >> amount : value.knownZeros >> amount;
        };
    }

    private static int signBits(Node node) {
        return switch (node.op) {
            case CONSTANT -> Integer.numberOfLeadingZeros((int) (node.immediate ^ node.immediate >> 63));
            case PER_LANE, READ_LANE, FREEZE, SHARED -> node.a().signBits;
            case AND, OR, XOR, SMIN, SMAX, UMIN, UMAX -> Math.min(node.a().signBits, node.b().signBits);
            case SELECT -> Math.min(node.b().signBits, node.c().signBits);
            case ADD, SUB -> Math.min(node.a().signBits, node.b().signBits) - 1;
            case MUL -> node.a().signBits + node.b().signBits - 33;
            case ASHR -> Math.min(32, node.a().signBits + (node.b().isConstant() ? (int) node.b().immediate & 31 : 0));
            case SHL -> node.b().isConstant() ? node.a().signBits - ((int) node.b().immediate & 31) : 1;
            case FIELD_SIGNED -> 33 - node.fieldWidth();
            default -> 1;
        };
    }
}
