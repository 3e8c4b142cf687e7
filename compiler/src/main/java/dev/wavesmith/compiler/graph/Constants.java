package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/** A graph's one node for each constant. Values that are near each other, as offsets are, have buckets near each other. */
final class Constants {
    private static final int NEAR_BITS = 8;

    private @Nullable Node[] buckets = new Node[64];
    private int size;

    @Nullable
    Node find(int dwords, long value) {
        Node node = buckets[bucket(value)];
        while (node != null && (node.immediate != value || node.dwords != dwords)) {
            node = node.nextWithHash;
        }
        return node;
    }

    void add(Node node) {
        if (++size > buckets.length) {
            grow();
        }
        link(node);
    }

    private void grow() {
        @Nullable Node[] old = buckets;
        buckets = new Node[4 * old.length];
        for (Node chain : old) {
            while (chain != null) {
                Node next = chain.nextWithHash;
                link(chain);
                chain = next;
            }
        }
    }

    private void link(Node node) {
        int bucket = bucket(node.immediate);
        node.nextWithHash = buckets[bucket];
        buckets[bucket] = node;
    }

    private int bucket(long value) {
        int far = (int) ((value >> NEAR_BITS) * 0x9e3779b97f4a7c15L >>> 32);
        return far + (int) (value + (value >> 4 & 15)) & buckets.length - 1;
    }
}
