package dev.wavesmith.hip.graph;

/** Something that lasts as long as a graph, a copy of one or the program holds it. */
public final class Shared {
    private final Runnable release;
    private long holders;

    public Shared(long holders, Runnable release) {
        this.holders = holders;
        this.release = release;
    }

    public void hold(long count) {
        holders += count;
    }

    public void drop(long count) {
        if (count <= holders) {
            holders -= count;
            if (holders == 0) {
                release.run();
            }
        }
    }
}
