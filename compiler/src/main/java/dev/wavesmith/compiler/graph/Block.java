package dev.wavesmith.compiler.graph;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A basic block on a lane's path. One with two successors, which differ, ends in a BRANCH node. */
public final class Block {
    public final ArrayList<Block> predecessors = new ArrayList<>(2);
    public final ArrayList<Block> successors = new ArrayList<>(2);
    public final ArrayList<Node> phis = new ArrayList<>(0);
    public ArrayList<Node> nodes = new ArrayList<>();

    /** The place in {@link Graph#blocks}. */
    public int index;

    /** The immediate dominator; the entry's is itself. */
    public Block dominator = this;

    /** The innermost loop around the block. */
    public @Nullable Loop loop;

    /**
     * The nearest dominator that is in no loop which this block is outside of. The blocks from there up to this one
     * are reached through it alone.
     */
    public Block anchor = this;

    /**
     * The indices, in order, of the later blocks where lanes may be waiting while this block runs. The wave goes on to
     * the first of them when it has no lanes left here.
     */
    public int[] pending = {};

    /** Whether lanes may have to wait for the wave to come to this block, so that it must set {@code exec} itself. */
    public boolean gathersLanes;

    /** Whether lanes may take different successors. */
    public boolean splitsLanes;

    int treeEntry;
    int treeExit;

    public void addSuccessor(Block successor) {
        successors.add(successor);
        successor.predecessors.add(this);
    }

    public boolean dominates(Block other) {
        return treeEntry <= other.treeEntry && other.treeExit <= treeExit;
    }

    public boolean isLoopHeader() {
        return loop != null && loop.header == this;
    }

    public Node last() {
        return nodes.get(nodes.size() - 1);
    }
}
