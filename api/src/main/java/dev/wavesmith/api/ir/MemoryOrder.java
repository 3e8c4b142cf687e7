package dev.wavesmith.api.ir;

import dev.wavesmith.ir.AtomicOrdering;
import java.util.List;

/** How an atomic access or a fence orders the other accesses, as in C++. */
public enum MemoryOrder {
    /** Not at all. */
    RELAXED(AtomicOrdering.MONOTONIC),
    /** Later accesses see what was released to the value that it read. */
    ACQUIRE(AtomicOrdering.ACQUIRE),
    /** Earlier accesses are seen by whoever acquires the value that it wrote. */
    RELEASE(AtomicOrdering.RELEASE),
    /** Both ways. */
    ACQUIRE_RELEASE(AtomicOrdering.ACQ_REL),
    /** Both ways, and all such operations have one order. */
    SEQUENTIAL(AtomicOrdering.SEQ_CST);

    final AtomicOrdering ordering;

    MemoryOrder(AtomicOrdering ordering) {
        this.ordering = ordering;
    }

    void requireNoneOf(String operation, MemoryOrder... meaningless) {
        if (List.of(meaningless).contains(this)) {
            throw new IllegalArgumentException(operation + " cannot have the order " + this);
        }
    }

    /** What is left of it when nothing is written. */
    MemoryOrder ofReading() {
        return this == RELEASE ? RELAXED : this == ACQUIRE_RELEASE ? ACQUIRE : this;
    }
}
