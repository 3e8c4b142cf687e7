package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.process.Origin;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Scheduler;
import dev.wavesmith.hip.runtime.Stream;
import dev.wavesmith.hip.runtime.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A graph that can be launched. Its branches are lanes of their own, so a missing edge shows as a race. */
public final class Executable {
    public final Graph graph;
    public final long flags;

    /** Its launches follow each other, in whatever streams they are. */
    public @Nullable Work last;

    /** What hipGraphExecUpdate answers, by hipGraphExecUpdateResult's numbers. */
    public record Update(int result, @Nullable Node culprit) {}

    public Executable(Graph original, long flags) {
        original.inOrder();
        this.graph = original.copy();
        this.flags = flags;
    }

    public void launch(Gpu gpu, Stream stream, Origin origin) {
        Work start = gpu.streams.issue(stream, Operation.MARKER, origin, last == null ? List.of() : List.of(last));
        last = gpu.streams.issue(stream, Operation.MARKER, origin, issue(gpu.scheduler, graph, start));
    }

    /** Returns the work at the end of each branch. */
    private static List<Work> issue(Scheduler scheduler, Graph graph, Work start) {
        Map<Node, Work> issued = new HashMap<>();
        Set<Work> ends = new LinkedHashSet<>();
        for (Node node : graph.inOrder()) {
            List<Work> after = new ArrayList<>(List.of(start));
            node.dependencies.forEach(dependency -> after.add(issued.get(dependency)));
            // A node goes on in a dependency's lane if no other has, and otherwise starts one.
            Object lane = node;
            for (Work earlier : after) {
                if (lane == node && ends.remove(earlier)) {
                    lane = earlier.lane;
                }
            }
            if (node.task instanceof Task.Child child) {
                after.addAll(
                        issue(scheduler, child.graph(), scheduler.issue(Operation.MARKER, node.origin, lane, after)));
            } else if (node.task instanceof Task.WaitFor wait && wait.event().recorded != null) {
                after.add(wait.event().recorded);
            }
            Operation operation =
                    node.isEnabled && node.task instanceof Task.Run run ? run.operation() : Operation.MARKER;
            Work work = scheduler.issue(operation, node.origin, lane, after);
            if (node.task instanceof Task.Signal signal) {
                signal.event().recorded = work;
            }
            issued.put(node, work);
            ends.add(work);
        }
        return List.copyOf(ends);
    }

    /** Takes the tasks of a graph of the same shape. If the shape differs, nothing changes. */
    public Update update(Graph other) {
        Update verdict = compare(graph, other);
        if (verdict.result == 0) {
            adopt(graph, other);
        }
        return verdict;
    }

    public static Update compare(Graph own, Graph other) {
        if (own.nodes.size() != other.nodes.size()) {
            return new Update(2, null);
        }
        Map<Node, Node> pairs = new HashMap<>();
        for (int i = 0; i < own.nodes.size(); i++) {
            pairs.put(own.nodes.get(i), other.nodes.get(i));
        }
        for (int i = 0; i < own.nodes.size(); i++) {
            Node old = own.nodes.get(i);
            Node node = other.nodes.get(i);
            if (old.dependencies.size() != node.dependencies.size()
                    || !old.dependencies.stream().map(pairs::get).allMatch(node.dependencies::contains)) {
                return new Update(2, node);
            }
            if (old.task.type() != node.task.type()) {
                return new Update(3, node);
            }
            if (old.task instanceof Task.Child child && node.task instanceof Task.Child otherChild) {
                Update inner = compare(child.graph(), otherChild.graph());
                if (inner.result != 0) {
                    return inner;
                }
            }
        }
        return new Update(0, null);
    }

    public static void adopt(Graph own, Graph other) {
        for (int i = 0; i < own.nodes.size(); i++) {
            Node old = own.nodes.get(i);
            Node node = other.nodes.get(i);
            if (old.task instanceof Task.Child child && node.task instanceof Task.Child otherChild) {
                adopt(child.graph(), otherChild.graph());
            } else {
                old.task = node.task;
                old.origin = node.origin;
            }
        }
        other.held.forEach(own::hold);
    }
}
