package dev.wavesmith.compiler.graph;

import dev.wavesmith.base.IntList;
import dev.wavesmith.ir.DebugLocation;
import java.util.ArrayList;
import java.util.List;

/** One function in SSA form. Every block is reachable, and comes after the blocks that dominate it. */
public final class Graph {
    public final Block entry = new Block();
    public final ArrayList<Block> blocks = new ArrayList<>();

    public final ScalarUnit scalarUnit;

    /** The places in the original source that debug information names. */
    public final ArrayList<DebugLocation> lines = new ArrayList<>(0);

    /** Whether the function allocates stack at run time, and so needs a frame pointer. */
    public boolean movesStackTop;

    /** Whether it has a {@code v_writelane_b32}. */
    public boolean writesLanes;

    /** Whether it has a {@link Op#WIDER_LANES} or {@link Op#SET_INACTIVE} node. */
    public boolean usesInactiveLanes;

    /** Whether it has had an {@link Op#EXTRACT} or {@link Op#INSERT} node. */
    public boolean indexesElements;

    private final Constants constants = new Constants();
    /** Pairs of a position and a line. */
    private final IntList origins = new IntList();

    private final Node undefinedFlag;
    private final Node undefinedDword;
    private int nodeCount;

    public Graph(ScalarUnit scalarUnit) {
        this.scalarUnit = scalarUnit;
        blocks.add(entry);
        newOrigin(0, 0);
        undefinedFlag = newNode(Op.UNDEFINED, Node.FLAG, Node.NO_INPUTS, entry);
        undefinedDword = newNode(Op.UNDEFINED, 1, Node.NO_INPUTS, entry);
    }

    /** An upper bound on node ids. */
    public int nodeCount() {
        return nodeCount;
    }

    int newOrigin(int position, int line) {
        origins.add(position);
        origins.add(line);
        return origins.size() - 2;
    }

    /** The offset in the source of the IR instruction that a {@link Node#origin} stands for. */
    public int positionOf(int origin) {
        return origins.get(origin);
    }

    /** Which of {@link #lines} it belongs to, counted from 1; or 0. */
    public int lineOf(int origin) {
        return origins.get(origin + 1);
    }

    public Block newBlock() {
        Block block = new Block();
        block.index = blocks.size();
        blocks.add(block);
        return block;
    }

    public void setOrder(List<Block> order) {
        blocks.clear();
        for (Block block : order) {
            block.index = blocks.size();
            blocks.add(block);
        }
    }

    /** A node that the caller must put in its block's list. */
    public Node newNode(Op op, int dwords, Node[] inputs, Block block) {
        Node node = new Node(nodeCount++, op, dwords, inputs, block);
        node.knownZeros = dwords == 1 ? -1L << 32 : 0;
        return node;
    }

    public Node newPhi(Block block, int dwords, Node[] inputs) {
        Node phi = newNode(Op.PHI, dwords, inputs, block);
        block.phis.add(phi);
        return phi;
    }

    public Node constant(int dwords, long value) {
        long canonical = dwords == 2 ? value : (int) value;
        Node node = constants.find(dwords, canonical);
        if (node == null) {
            node = newNode(Op.CONSTANT, dwords, Node.NO_INPUTS, entry);
            node.immediate = canonical;
            KnownBits.compute(node);
            constants.add(node);
        }
        return node;
    }

    /** An undefined flag or dword. */
    public Node undefined(int dwords) {
        return dwords == Node.FLAG ? undefinedFlag : undefinedDword;
    }
}
