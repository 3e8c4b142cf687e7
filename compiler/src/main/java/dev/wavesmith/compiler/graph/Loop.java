package dev.wavesmith.compiler.graph;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A natural loop. Its header has two predecessors, the preheader and the latch, and neither has another successor. Its
 * blocks stand together, from the header to the latch.
 */
public final class Loop {
    public final Block header;
    public final Block preheader;
    public final Block latch;
    public @Nullable Loop parent;

    /** The blocks outside that a block inside branches to. */
    public final ArrayList<Block> exits = new ArrayList<>(2);

    /** Whether some lanes may leave while others go round again. */
    public boolean divergent;

    public Loop(Block header, Block preheader, Block latch) {
        this.header = header;
        this.preheader = preheader;
        this.latch = latch;
    }

    public boolean contains(Block block) {
        return header.index <= block.index && block.index <= latch.index;
    }
}
