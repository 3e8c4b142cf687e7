package dev.wavesmith.compiler.graph;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Builds random expressions, and checks what they fold to, and all that is claimed of its bits, by plain evaluation. */
class FolderTest {
    private static final int GRAPHS = 3000;
    private static final int STEPS = 40;
    private static final int SAMPLES = 8;
    private static final long DWORD = 0xffffffffL;
    private static final List<Op> SHIFTS = List.of(Op.SHL, Op.LSHR, Op.ASHR);
    private static final List<Op> LOGIC = List.of(Op.AND, Op.OR, Op.XOR);
    private static final List<Op> SUMS = List.of(Op.ADD, Op.SUB);
    private static final List<Op> NARROW =
            List.of(Op.MUL, Op.MUL_HIGH_SIGNED, Op.MUL_HIGH_UNSIGNED, Op.SMIN, Op.SMAX, Op.UMIN, Op.UMAX);

    @Test
    void foldingKeepsEveryValue() {
        for (int seed = 0; seed < GRAPHS; seed++) {
            Expressions expressions = new Expressions(seed);
            for (int step = 0; step < STEPS; step++) {
                expressions.addOne();
            }
        }
    }

    private static final class Expressions {
        private final int seed;
        private final SplittableRandom random;
        private final Builder build = new Builder(new Graph(new ScalarUnit(true, true, false)));
        private final List<Node> nodes = new ArrayList<>();
        private final Map<Node, long[]> values = new HashMap<>();

        Expressions(int seed) {
            this.seed = seed;
            random = new SplittableRandom(seed);
            for (int dwords : new int[] {1, 1, 2, Node.FLAG}) {
                Node input = build.pinned(Op.INPUT, dwords, 0, null);
                long[] samples = new long[SAMPLES];
                Arrays.setAll(samples, unused -> fit(dwords, number()));
                values.put(input, samples);
                nodes.add(input);
            }
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        private long number() {
            long power = 1L << (random.nextBoolean() ? 8 * random.nextInt(5) : random.nextInt(64));
            long field = (power - 1) << 8 * random.nextInt(4);
            return pick(List.of(0L, -1L, power, power - 1, -power, field, ~field, random.nextLong()));
        }

        /** Prefers recent nodes, so that expressions grow deep. */
        private Node node(int dwords) {
            List<Node> alike =
                    nodes.stream().filter(node -> node.dwords == dwords).toList();
            return pick(alike.subList(random.nextInt(4) == 0 ? 0 : Math.max(0, alike.size() - 3), alike.size()));
        }

        private Node operand(int dwords) {
            return random.nextBoolean() ? node(dwords) : build.graph().constant(dwords, fit(dwords, number()));
        }

        private Node amount() {
            return random.nextInt(5) == 0
                    ? node(1)
                    : build.constant(random.nextBoolean() ? 8 * random.nextInt(6) : random.nextInt(70));
        }

        void addOne() {
            int width = random.nextInt(4) == 0 ? 2 : 1;
            switch (random.nextInt(20)) {
                case 0, 1, 2, 3 -> add(pick(SHIFTS), width, 0, node(width), amount());
                case 4, 5, 6 -> add(pick(LOGIC), 1, 0, node(1), operand(1));
                case 7, 8 -> add(pick(SUMS), width, 0, operand(width), operand(width));
                case 9 -> add(pick(NARROW), 1, 0, node(1), operand(1));
                case 10 -> add(pick(List.of(Op.MUL_WIDE_SIGNED, Op.MUL_WIDE_UNSIGNED)), 2, 0, node(1), operand(1));
                case 11, 12 -> {
                    int offset = random.nextBoolean() ? 8 * random.nextInt(3) : random.nextInt(32);
                    int bits = Math.min(32 - offset, random.nextBoolean() ? 8 : random.nextInt(1, 32));
                    add(pick(List.of(Op.FIELD_SIGNED, Op.FIELD_UNSIGNED)), 1, offset | bits << 16, node(1));
                }
                case 13 -> add(Op.FUNNEL_RIGHT, 1, 0, operand(1), operand(1), amount());
                case 14 -> {
                    Node low = operand(1);
                    add(
                            Op.PACK,
                            2,
                            0,
                            low,
                            pick(List.of(operand(1), build.constant(0), build.binary(Op.ASHR, low, 31))));
                }
                case 15 -> add(Op.PART, 1, random.nextInt(2), node(2));
                case 16 -> add(Op.SELECT, 1, 0, node(Node.FLAG), operand(1), operand(1));
                case 17 -> add(pick(LOGIC), Node.FLAG, 0, node(Node.FLAG), operand(Node.FLAG));
                case 18 -> add(Op.NOT, Node.FLAG, 0, node(Node.FLAG));
                default -> add(Op.COMPARE, Node.FLAG, 0, operand(width), operand(width));
            }
        }

        private void add(Op op, int dwords, long immediate, Node... inputs) {
            Relation relation = op == Op.COMPARE ? pick(List.of(Relation.values())) : null;
            Node plain = build.graph().newNode(op, dwords, inputs.clone(), build.block());
            plain.immediate = immediate;
            plain.detail = relation;
            Node folded = build.pure(op, dwords, immediate, relation, inputs);
            assertEquals(dwords, folded.dwords);
            assertTrue(
                    Arrays.equals(evaluate(plain), evaluate(folded)),
                    () -> "seed " + seed + ": " + op + " became " + folded.op);
            nodes.add(folded);
        }

        private long[] evaluate(Node node) {
            long[] result = values.get(node);
            if (result != null) {
                return result;
            }
            result = new long[SAMPLES];
            for (int sample = 0; sample < SAMPLES; sample++) {
                long[] inputs = new long[3];
                for (int i = 0; i < node.inputs.length; i++) {
                    inputs[i] = evaluate(node.inputs[i])[sample];
                }
                result[sample] = fit(node.dwords, meaning(node, inputs[0], inputs[1], inputs[2]));
                checkClaims(node, result[sample]);
            }
            values.put(node, result);
            return result;
        }

        private void checkClaims(Node node, long value) {
            if (!node.isFlag()) {
                assertEquals(
                        0,
                        (node.dwords == 1 ? value & DWORD : value) & node.knownZeros,
                        () -> "seed " + seed + ": zeros of " + node.op);
                long top = value >> (32 - node.signBits);
                assertTrue(
                        node.dwords == 2 || top == 0 || top == -1, () -> "seed " + seed + ": sign bits of " + node.op);
            }
        }
    }

    /** Values are kept sign-extended, and so a set flag is -1. */
    private static long fit(int dwords, long value) {
        return dwords == 2 ? value : dwords == 1 ? (int) value : -(value & 1);
    }

    private static long meaning(Node node, long a, long b, long c) {
        boolean isWide = node.dwords == 2;
        int spare = 64 - node.fieldWidth();
        return switch (node.op) {
            case CONSTANT -> node.immediate;
            case PACK -> (a & DWORD) | b << 32;
            case PART -> a >> (32 * node.immediate);
            case ADD -> a + b;
            case SUB -> a - b;
            case SHL -> isWide ? a << b : (int) a << (int) b;
            case LSHR -> isWide ? a >>> b : (int) a >>> (int) b;
            case ASHR -> isWide ? a >> b : (int) a >> (int) b;
            case MUL, MUL_WIDE_SIGNED -> a * b;
            case MUL_WIDE_UNSIGNED -> (a & DWORD) * (b & DWORD);
            case MUL_HIGH_SIGNED -> (a * b) >> 32;
            case MUL_HIGH_UNSIGNED -> ((a & DWORD) * (b & DWORD)) >> 32;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case NOT -> ~a;
            case SMIN -> Math.min(a, b);
            case SMAX -> Math.max(a, b);
            case UMIN -> Math.min(a & DWORD, b & DWORD);
            case UMAX -> Math.max(a & DWORD, b & DWORD);
            case FIELD_SIGNED -> a >> node.fieldOffset() << spare >> spare;
            case FIELD_UNSIGNED -> a >> node.fieldOffset() << spare >>> spare;
            case FUNNEL_RIGHT -> (a << 32 | (b & DWORD)) >> (c & 31);
            case SELECT -> a != 0 ? b : c;
            case COMPARE -> holds(node.relation(), a, b) ? -1 : 0;
            default -> throw new AssertionError("no meaning is given for " + node.op);
        };
    }

    private static boolean holds(Relation relation, long a, long b) {
        return switch (relation) {
            case EQ -> a == b;
            case NE -> a != b;
            case ULT -> Long.compareUnsigned(a, b) < 0;
            case ULE -> Long.compareUnsigned(a, b) <= 0;
            case UGT -> Long.compareUnsigned(a, b) > 0;
            case UGE -> Long.compareUnsigned(a, b) >= 0;
            case SLT -> a < b;
            case SLE -> a <= b;
            case SGT -> a > b;
            case SGE -> a >= b;
        };
    }
}
