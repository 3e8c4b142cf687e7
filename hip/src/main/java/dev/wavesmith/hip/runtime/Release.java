package dev.wavesmith.hip.runtime;

/** Frees a block, in a stream's order. */
public record Release(Gpu gpu, Block block) implements Operation {
    @Override
    public Footprint run(Work work) {
        gpu.lock.lock();
        try {
            gpu.blocks.free(block, work.origin);
        } finally {
            gpu.lock.unlock();
        }
        return Footprint.writing(block);
    }
}
