package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/** The {@link Folder}'s rules for comparisons, flags and selection. */
final class FlagFolder {
    private final Builder build;

    FlagFolder(Builder build) {
        this.build = build;
    }

    @Nullable
    Node logic(Op op, Node a, Node b) {
        if (a == b) {
            return op == Op.XOR ? build.flag(false) : a;
        }
        if (b.is(0)) {
            return op == Op.AND ? b : a;
        }
        if (b.is(-1)) {
            return op == Op.AND ? a : op == Op.OR ? b : build.not(a);
        }
        return null;
    }

    @Nullable
    Node not(Node flag) {
        return switch (flag.op) {
            case CONSTANT -> build.flag(flag.is(0));
            case NOT -> flag.a();
            case COMPARE -> build.compare(flag.relation().opposite(), flag.a(), flag.b());
            case FLOAT_COMPARE ->
                build.pure(flag.op, Node.FLAG, flag.immediate ^ FloatRelation.ALWAYS, null, flag.a(), flag.b());
            default -> null;
        };
    }

    @Nullable
    Node select(Node condition, Node ifSet, Node ifClear) {
        if (ifSet == ifClear || condition.is(-1) || ifClear.op == Op.UNDEFINED) {
            return ifSet;
        }
        if (condition.is(0) || ifSet.op == Op.UNDEFINED) {
            return ifClear;
        }
        if (condition.op == Op.NOT) {
            return build.select(condition.a(), /* ifSet= */ ifClear, /* ifClear= */ ifSet);
        }
        if (condition.op != Op.COMPARE || condition.a().dwords != 1) {
            return null;
        }
        Node simpler = byComparison(condition, ifSet, ifClear);
        Node opposite = simpler == null ? olderOpposite(condition) : null;
        return opposite != null ? build.select(opposite, /* ifSet= */ ifClear, /* ifClear= */ ifSet) : simpler;
    }

    /** {@code x > 7} and {@code x < 8} need only one comparison. */
    private @Nullable Node olderOpposite(Node comparison) {
        Relation relation = comparison.relation();
        Node bound = comparison.b();
        if (!bound.isConstant() || !bound.fitsUnsigned(30) || bound.is(0)) {
            return null;
        }
        int step = switch (relation.unsigned()) {
            case UGT -> 1;
            case ULT -> -1;
            default -> 0;
        };
        Node opposite = step == 0
                ? null
                : build.existing(
                        Op.COMPARE,
                        Node.FLAG,
                        relation.swapped(),
                        comparison.a(),
                        build.constant((int) bound.immediate + step));
        return opposite != null && opposite.id < comparison.id ? opposite : null;
    }

    private @Nullable Node byComparison(Node comparison, Node ifSet, Node ifClear) {
        Node a = comparison.a();
        Node b = comparison.b();
        Relation relation = comparison.relation();
        if (relation == Relation.NE && b.is(0) && a.fitsUnsigned(1) && ifClear.is(0)) {
            return ifSet.is(1) ? a : ifSet.is(-1) ? build.field(a, 0, 1, true) : null;
        }
        if (!(a == ifSet && b == ifClear) && !(a == ifClear && b == ifSet)) {
            return null;
        }
        return switch (a == ifSet ? relation : relation.swapped()) {
            case EQ -> ifClear;
            case NE -> ifSet;
            case ULT, ULE -> build.binary(Op.UMIN, a, b);
            case UGT, UGE -> build.binary(Op.UMAX, a, b);
            case SLT, SLE -> build.binary(Op.SMIN, a, b);
            case SGT, SGE -> build.binary(Op.SMAX, a, b);
        };
    }

    @Nullable
    Node compare(Relation relation, Node a, Node b) {
        if (a == b) {
            return build.flag(relation.holds(0, 0));
        }
        if (a.isConstant()) {
            return b.isConstant()
                    ? build.flag(relation.holds(a.immediate, b.immediate))
                    : build.compare(relation.swapped(), b, a);
        }
        if (a.dwords == 2) {
            return compareWide(relation, a, b);
        }
        if (!b.isConstant()) {
            return !relation.isEquality()
                    ? null
                    : isZeroOrOne(b)
                            ? againstFlag(relation, a, b)
                            : isZeroOrOne(a) ? againstFlag(relation, b, a) : null;
        }
        if (a.op == Op.SELECT && a.b().isConstant() && a.c().isConstant()) {
            return build.select(a.a(), build.compare(relation, a.b(), b), build.compare(relation, a.c(), b));
        }
        boolean aboveRange = (b.immediate & 0xffffffffL) > KnownBits.maximum(a);
        return aboveRange && !relation.isSigned() ? build.flag(relation.holds(0, 1)) : null;
    }

    private static boolean isZeroOrOne(Node node) {
        return node.op == Op.SELECT && node.b().is(1) && node.c().is(0);
    }

    /** One bit against an extended flag is logic on flags. */
    private @Nullable Node againstFlag(Relation relation, Node bit, Node extended) {
        return bit.fitsUnsigned(1) ? build.xor(build.compare(relation, bit, 0), extended.a()) : null;
    }

    private @Nullable Node compareWide(Relation relation, Node a, Node b) {
        if (a.fitsUnsigned(32) && b.fitsUnsigned(32)) {
            return build.compare(relation.unsigned(), build.low(a), build.low(b));
        }
        if (Folder.isSignExtended(a) && Folder.isSignExtended(b)) {
            return build.compare(relation, build.low(a), build.low(b));
        }
        // Against a multiple of 2^32, or one less, the high dwords decide.
        int decisiveLow = switch (relation.unsigned()) {
            case ULT, UGE -> 0;
            case UGT, ULE -> -1;
            default -> 1;
        };
        if (b.isConstant() && decisiveLow != 1 && (int) b.immediate == decisiveLow) {
            return build.compare(relation, build.high(a), build.high(b));
        }
        return null;
    }
}
