package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.runtime.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tasks and the order among them. An executable graph is a copy of one. */
public final class Graph {
    public final List<Node> nodes = new ArrayList<>();

    /** It holds each once for each entry. */
    public final List<Shared> held = new ArrayList<>();

    /** For a copy: its node for each node of the original. */
    private final Map<Node, Node> copies = new HashMap<>();

    public Node add(Task task, Origin origin, Collection<Node> dependencies) {
        Node node = new Node(this, task, origin);
        for (Node dependency : dependencies) {
            Status.INVALID_VALUE.unless(dependency.graph == this && !node.dependencies.contains(dependency));
            node.dependencies.add(dependency);
        }
        nodes.add(node);
        return node;
    }

    public void remove(Node node) {
        nodes.remove(node);
        nodes.forEach(other -> other.dependencies.remove(node));
    }

    public Graph copy() {
        Graph copy = new Graph();
        for (Node node : nodes) {
            Task task = node.task instanceof Task.Child child
                    ? new Task.Child(child.graph().copy())
                    : node.task;
            copy.copies.put(node, copy.add(task, node.origin, List.of()));
        }
        copy.copies.forEach((node, own) -> node.dependencies.forEach(each -> own.dependencies.add(copy.copyOf(each))));
        held.forEach(copy::hold);
        return copy;
    }

    public void hold(Shared shared) {
        shared.hold(1);
        held.add(shared);
    }

    /** This copy's node for one of the original's, or of a graph within that. */
    public Node copyOf(Node original) {
        return Status.INVALID_VALUE.ifNull(search(original));
    }

    private @Nullable Node search(Node original) {
        Node found = copies.get(original);
        for (int i = 0; found == null && i < nodes.size(); i++) {
            found = nodes.get(i).task instanceof Task.Child child
                    ? child.graph().search(original)
                    : null;
        }
        return found;
    }

    public void destroy() {
        for (Node node : nodes) {
            if (node.task instanceof Task.Child child) {
                child.graph().destroy();
            }
        }
        held.forEach(shared -> shared.drop(1));
        held.clear();
    }

    /** Each node after its dependencies. A cycle is refused. */
    List<Node> inOrder() {
        Map<Node, List<Node>> dependents = new HashMap<>();
        Map<Node, Integer> waiting = new HashMap<>();
        List<Node> order = new ArrayList<>();
        for (Node node : nodes) {
            node.dependencies.forEach(each -> dependents
                    .computeIfAbsent(each, unused -> new ArrayList<>())
                    .add(node));
            waiting.put(node, node.dependencies.size());
            if (node.dependencies.isEmpty()) {
                order.add(node);
            }
        }
        for (int next = 0; next < order.size(); next++) {
            for (Node dependent : dependents.getOrDefault(order.get(next), List.of())) {
                if (waiting.merge(dependent, -1, Integer::sum) == 0) {
                    order.add(dependent);
                }
            }
        }
        Status.INVALID_VALUE.unless(order.size() == nodes.size());
        return order;
    }
}
