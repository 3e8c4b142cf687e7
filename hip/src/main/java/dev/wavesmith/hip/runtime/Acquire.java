package dev.wavesmith.hip.runtime;

/** Marks where a stream allocates a block. No work that is not ordered after it may use the block. */
public record Acquire(Block block) implements Operation {
    @Override
    public Footprint run(Work work) {
        return Footprint.writing(block);
    }
}
