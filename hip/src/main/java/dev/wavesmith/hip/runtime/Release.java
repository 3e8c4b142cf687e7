package dev.wavesmith.hip.runtime;

import java.util.List;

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
        return new Footprint(List.of(), List.of(new Footprint.Span(block.address, block.address + block.size)));
    }
}
