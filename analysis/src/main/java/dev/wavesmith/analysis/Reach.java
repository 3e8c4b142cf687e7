package dev.wavesmith.analysis;

/** What the compiler knows of the memory that one instruction may touch. Equal ones are tracked together. */
public interface Reach {
    boolean mayOverlap(Reach other);
}
