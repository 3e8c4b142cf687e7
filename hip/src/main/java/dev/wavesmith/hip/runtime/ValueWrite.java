package dev.wavesmith.hip.runtime;

import java.util.List;

/** Stores a word that another stream or the host may be waiting for, which is no race. */
public record ValueWrite(Fill store) implements Operation {
    @Override
    public Footprint run(Work work) {
        store.run(work);
        long address = store.to().address();
        return new Footprint(
                List.of(), List.of(new Footprint.Span(address, address + store.elementSize(), true, null)));
    }
}
