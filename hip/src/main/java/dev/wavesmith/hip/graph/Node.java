package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.process.Origin;
import java.util.ArrayList;
import java.util.List;

/** A task in a graph. */
public final class Node {
    public final Graph graph;
    public final List<Node> dependencies = new ArrayList<>();
    public Task task;
    public Origin origin;
    public boolean isEnabled = true;

    Node(Graph graph, Task task, Origin origin) {
        this.graph = graph;
        this.task = task;
        this.origin = origin;
    }

    public List<Node> dependents() {
        return graph.nodes.stream()
                .filter(node -> node.dependencies.contains(this))
                .toList();
    }
}
