package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.runtime.Refusal;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A graph that is being recorded from one stream, and from those that have joined it through events. */
public final class Capture {
    /** The values of hipStreamCaptureMode. */
    public static final int GLOBAL = 0;

    public static final int RELAXED = 2;

    public final Graph graph;
    public final long id;

    final Stream first;
    final int mode;
    final Thread thread = Thread.currentThread();

    /** For each stream, the nodes that its next will depend on. */
    final Map<Stream, Set<Node>> frontiers = new HashMap<>();

    boolean isInvalid;

    Capture(Graph graph, long id, Stream first, int mode) {
        this.graph = graph;
        this.id = id;
        this.first = first;
        this.mode = mode;
    }

    public boolean isInvalid() {
        return isInvalid;
    }

    public Set<Node> frontier(Stream stream) {
        return frontiers.computeIfAbsent(stream, joining -> new LinkedHashSet<>());
    }

    public void add(Stream stream, Task task, Origin origin) {
        Status.CAPTURE_INVALIDATED.unless(!isInvalid);
        Set<Node> frontier = frontier(stream);
        Node node = graph.add(task, origin, frontier);
        frontier.clear();
        frontier.add(node);
    }

    /** A call that a capture cannot hold spoils it. */
    public Refusal spoil(Status status) {
        isInvalid = true;
        return status.refusal();
    }

    /** Whether all that other streams have added leads to the first stream's end. */
    boolean isJoined() {
        Set<Node> reached = new HashSet<>();
        Deque<Node> left = new ArrayDeque<>(frontier(first));
        for (Node node = left.poll(); node != null; node = left.poll()) {
            if (reached.add(node)) {
                left.addAll(node.dependencies);
            }
        }
        return frontiers.values().stream().allMatch(reached::containsAll);
    }
}
