package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/**
 * Appends nodes to a block. A pure node is first folded, then looked up among those that dominate it, so expansions
 * can be written for the general case and still come out short.
 */
public final class Builder {
    private final Graph graph;
    private final ValueTable values = new ValueTable();
    private final Folder folder = new Folder(this);
    private Block block;
    private int origin;

    public Builder(Graph graph) {
        this.graph = graph;
        this.block = graph.entry;
    }

    public Graph graph() {
        return graph;
    }

    public Block block() {
        return block;
    }

    public void appendTo(Block block) {
        this.block = block;
    }

    public int position() {
        return graph.positionOf(origin);
    }

    /** Sets the source offset that new nodes get. */
    public void setPosition(int position) {
        origin = graph.newOrigin(position, graph.lineOf(origin));
    }

    /** Sets which of {@link Graph#lines} new nodes get. */
    public void setLine(int line) {
        origin = graph.newOrigin(position(), line);
    }

    /** Gives new nodes the offset and the line of this one. */
    public void standFor(Node node) {
        origin = node.origin;
    }

    public Node pure(Op op, int dwords, long immediate, @Nullable Object detail, Node... inputs) {
        return shared(op, dwords, immediate, detail, inputs, 0);
    }

    /** An operation on two dwords that comes with promises for {@link Node#noWrap}. */
    public Node promised(Op op, Node a, Node b, int noWrap) {
        return shared(op, 1, 0, null, new Node[] {a, b}, noWrap);
    }

    /** A dword extended with zeros, with the promise that it has no sign. */
    public Node widenNonNegative(Node value) {
        return shared(Op.PACK, 2, 0, null, new Node[] {value, constant(0)}, Node.NO_SIGNED_WRAP);
    }

    private Node shared(Op op, int dwords, long immediate, @Nullable Object detail, Node[] inputs, int noWrap) {
        Node node = simpler(op, dwords, immediate, detail, inputs, noWrap);
        if (node == null) {
            node = pinned(op, dwords, immediate, detail, inputs);
            node.noWrap = (byte) noWrap;
            values.add(node, graph.nodeCount());
        }
        return node;
    }

    /** The pure node without an immediate that computes this here, if there is one already. */
    @Nullable
    Node existing(Op op, int dwords, Object detail, Node... inputs) {
        return values.find(op, dwords, inputs, 0, detail, block);
    }

    /** A node that is neither folded nor shared. */
    public Node pinned(Op op, int dwords, long immediate, @Nullable Object detail, Node... inputs) {
        Node node = graph.newNode(op, dwords, inputs, block);
        node.immediate = immediate;
        node.detail = detail;
        node.origin = origin;
        KnownBits.compute(node);
        Uniformity.update(node, graph.scalarUnit);
        block.nodes.add(node);
        return node;
    }

    /** Appends an existing node, or returns a simpler one with the same value. */
    Node refold(Node node) {
        if (node.op.isPure()) {
            Node simpler = simpler(node.op, node.dwords, node.immediate, node.detail, node.inputs, node.noWrap);
            if (simpler != null && !losesUniformity(node, simpler)) {
                return simpler;
            }
            KnownBits.compute(node);
            values.add(node, graph.nodeCount());
        }
        block.nodes.add(node);
        return node;
    }

    /** A node stays divergent when its inputs fold to uniform ones, so it cannot serve the users of an equal, uniform one. */
    private static boolean losesUniformity(Node node, Node replacement) {
        boolean divergent = node.divergent;
        boolean vector = node.vector;
        for (Node input : node.inputs) {
            divergent |= input.divergent;
            vector |= input.vector;
        }
        return replacement.divergent && !divergent || replacement.vector && !vector;
    }

    private @Nullable Node simpler(
            Op op, int dwords, long immediate, @Nullable Object detail, Node[] inputs, int noWrap) {
        boolean commutes = op.isCommutative() || op == Op.VECTOR && FloatFolder.commutes(detail);
        if (commutes && comesAfter(inputs[0], inputs[1])) {
            Node first = inputs[0];
            inputs[0] = inputs[1];
            inputs[1] = first;
        }
        Node folded = folder.fold(op, dwords, immediate, detail, inputs);
        if (folded != null) {
            return folded;
        }
        Node equal = values.find(op, dwords, inputs, immediate, detail, block);
        if (equal != null) {
            equal.noWrap &= (byte) noWrap;
        }
        return equal;
    }

    /** Constants go last, and the rest in a fixed order so that equal values look alike. */
    private static boolean comesAfter(Node first, Node second) {
        return first.isConstant() != second.isConstant() ? first.isConstant() : first.id > second.id;
    }

    public Node constant(int value) {
        return graph.constant(1, value);
    }

    public Node constant64(long value) {
        return graph.constant(2, value);
    }

    public Node flag(boolean value) {
        return graph.constant(Node.FLAG, value ? -1 : 0);
    }

    public Node undefined() {
        return graph.undefined(1);
    }

    public Node unary(Op op, Node a) {
        return pure(op, a.dwords, 0, null, a);
    }

    /** An operation whose result is as wide as its first input. */
    public Node binary(Op op, Node a, Node b) {
        return pure(op, a.dwords, 0, null, a, b);
    }

    public Node binary(Op op, Node a, long constant) {
        boolean isShift = op == Op.SHL || op == Op.LSHR || op == Op.ASHR;
        if (isShift && constant == 0 && a.op != Op.UNDEFINED) {
            return a;
        }
        return binary(op, a, graph.constant(isShift ? 1 : a.dwords, constant));
    }

    public Node add(Node a, Node b) {
        return binary(Op.ADD, a, b);
    }

    public Node subtract(Node a, Node b) {
        return binary(Op.SUB, a, b);
    }

    public Node negate(Node a) {
        return subtract(graph.constant(a.dwords, 0), a);
    }

    public Node and(Node a, Node b) {
        return bitwise(Op.AND, a, b);
    }

    public Node or(Node a, Node b) {
        return bitwise(Op.OR, a, b);
    }

    public Node xor(Node a, Node b) {
        return bitwise(Op.XOR, a, b);
    }

    /** AND, OR or XOR of flags, or of one or two dwords. */
    public Node bitwise(Op op, Node a, Node b) {
        return a.dwords == 2 ? pack(binary(op, low(a), low(b)), binary(op, high(a), high(b))) : binary(op, a, b);
    }

    public Node not(Node a) {
        return a.isFlag() ? unary(Op.NOT, a) : xor(a, graph.constant(a.dwords, -1));
    }

    /** Like {@link #multiply}, but a product of two full dword pairs stays one node, in which addresses can see it. */
    public Node multiplyWhole(Node a, Node b) {
        boolean isShort = a.fitsUnsigned(32) && b.fitsUnsigned(32)
                || Folder.isSignExtended(a) && Folder.isSignExtended(b)
                || b.isConstant() && (a.isConstant() || Long.bitCount(b.immediate) <= 1);
        return isShort ? multiply(a, b) : binary(Op.MUL, a, b);
    }

    /** The low half of the product of one or two dwords. */
    public Node multiply(Node a, Node b) {
        if (a.dwords == 1) {
            return binary(Op.MUL, a, b);
        }
        if (b.isConstant() && Long.bitCount(b.immediate) == 1) {
            return binary(Op.SHL, a, Long.numberOfTrailingZeros(b.immediate));
        }
        if (!(a.fitsUnsigned(32) && b.fitsUnsigned(32)) && Folder.isSignExtended(a) && Folder.isSignExtended(b)) {
            return pure(Op.MUL_WIDE_SIGNED, 2, 0, null, low(a), low(b));
        }
        Node product = multiplyWide(low(a), low(b));
        Node upper = add(add(high(product), multiply(low(a), high(b))), multiply(high(a), low(b)));
        return pack(low(product), upper);
    }

    public Node multiplyWide(Node a, Node b) {
        return pure(Op.MUL_WIDE_UNSIGNED, 2, 0, null, a, b);
    }

    public Node field(Node value, int offset, int width, boolean signed) {
        return pure(signed ? Op.FIELD_SIGNED : Op.FIELD_UNSIGNED, 1, offset | width << 16, null, value);
    }

    public Node funnelRight(Node high, Node low, Node amount) {
        return pure(Op.FUNNEL_RIGHT, 1, 0, null, high, low, amount);
    }

    public Node compare(Relation relation, Node a, Node b) {
        return pure(Op.COMPARE, Node.FLAG, 0, relation, a, b);
    }

    public Node compare(Relation relation, Node a, long constant) {
        return compare(relation, a, graph.constant(a.dwords, constant));
    }

    public Node floatCompare(int relation, int bits, Node a, Node b) {
        return pure(Op.FLOAT_COMPARE, Node.FLAG, relation | bits << 8, null, a, b);
    }

    /** Chooses between flags, or between values of any number of dwords. */
    public Node select(Node condition, Node ifSet, Node ifClear) {
        if (ifSet.isFlag()) {
            if (ifSet.is(-1) || ifClear.is(-1)) {
                return ifSet.is(-1) ? or(condition, ifClear) : or(not(condition), ifSet);
            }
            return or(and(condition, ifSet), and(not(condition), ifClear));
        }
        if (ifSet.dwords == 1) {
            return pure(Op.SELECT, 1, 0, null, condition, ifSet, ifClear);
        }
        Node[] parts = new Node[ifSet.dwords];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = select(condition, part(ifSet, i), part(ifClear, i));
        }
        return pack(parts);
    }

    public Node select(Node condition, int ifSet, int ifClear) {
        return select(condition, constant(ifSet), constant(ifClear));
    }

    public Node pack(Node... parts) {
        return parts.length == 1 ? parts[0] : pure(Op.PACK, parts.length, 0, null, parts);
    }

    public Node part(Node value, int index) {
        if (value.op == Op.PACK) {
            return value.inputs[index];
        }
        return value.dwords == 1 ? value : pure(Op.PART, 1, index, null, value);
    }

    public Node low(Node value) {
        return part(value, 0);
    }

    public Node high(Node value) {
        return part(value, 1);
    }

    /** One dword extended to two. */
    public Node widen(Node value, boolean signed) {
        return pack(value, signed ? binary(Op.ASHR, value, 31) : constant(0));
    }
}
