package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.SchedulingHint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fills the groups that {@code sched.group.barrier} describes, one after another. A group takes, of the instructions
 * before its hint, the first that wait for nothing which another group might want. Members get their pipeline's number,
 * which keeps them in this order from then on.
 */
final class Pipelines {
    private final Region region;
    private final int[] given;
    private final int[] position;
    private final Work[] work;
    private final int wanted;
    /** By kind of work: the positions of its unplaced nodes, and of those among them that nothing holds up. */
    private final BitSet[] unplaced = new BitSet[Work.ALL.length];

    private final BitSet[] available = new BitSet[Work.ALL.length];
    /** By node: its predecessors that are, or depend on, unplaced nodes that some group wants. */
    private final int[] holdUps;

    private final boolean[] isPlaced;
    private final IntList order = new IntList();

    private Pipelines(Region region, int[] given, int wanted) {
        this.region = region;
        this.given = given;
        this.wanted = wanted;
        position = new int[region.size];
        work = new Work[region.size];
        holdUps = new int[region.size];
        isPlaced = new boolean[region.size];
        Arrays.setAll(unplaced, unused -> new BitSet());
        Arrays.setAll(available, unused -> new BitSet());
        int[] starts = region.edges.starts(false);
        for (int i = 0; i < region.size; i++) {
            int node = given[i];
            position[node] = i;
            work[node] = Work.of(region.main(node));
            unplaced[work[node].ordinal()].set(i);
            holdUps[node] = starts[node + 1] - starts[node];
        }
        for (int node = 0; node < region.size; node++) {
            if (starts[node + 1] == starts[node]) {
                release(node);
            }
        }
    }

    /** The order with every group in place; the given one if the region has no group. */
    static int[] arrange(Region region, int[] given) {
        List<Integer> groups = new ArrayList<>();
        int wanted = 0;
        for (int node = 0; node < region.size; node++) {
            SchedulingHint hint = region.main(node).hint;
            if (hint != null && hint.kind() == SchedulingHint.Kind.GROUP) {
                groups.add(node);
                wanted |= hint.mask();
            }
        }
        return groups.isEmpty() ? given : new Pipelines(region, given, wanted).fill(groups);
    }

    private int[] fill(List<Integer> groups) {
        Map<Integer, Integer> numbers = new HashMap<>();
        for (int group : groups) {
            SchedulingHint hint = region.main(group).hint();
            numbers.putIfAbsent(hint.pipeline(), numbers.size() + 1);
            for (int i = 0; i < hint.size(); i++) {
                int member = first(available, hint.mask(), group);
                member = member >= 0 ? member : first(unplaced, hint.mask(), group);
                if (member < 0) {
                    break;
                }
                placeWithSources(member);
                region.main(member).pipeline = numbers.getOrDefault(hint.pipeline(), 0);
            }
        }
        for (int node : given) {
            placeWithSources(node);
        }
        return order.toArray();
    }

    private int first(BitSet[] candidates, int mask, int group) {
        int best = region.size;
        for (Work kind : Work.ALL) {
            BitSet positions = candidates[kind.ordinal()];
            int at = kind.isIn(mask) ? positions.nextSetBit(0) : -1;
            while (at >= 0 && at < best && given[at] > group) {
                at = positions.nextSetBit(at + 1);
            }
            best = at >= 0 ? Math.min(best, at) : best;
        }
        return best < region.size ? given[best] : -1;
    }

    private void placeWithSources(int root) {
        if (isPlaced[root]) {
            return;
        }
        int[] starts = region.edges.starts(false);
        int[] edges = region.edges.all(false);
        IntList found = new IntList();
        isPlaced[root] = true;
        found.add(position[root]);
        for (int next = 0; next < found.size(); next++) {
            int node = given[found.get(next)];
            for (int i = starts[node]; i < starts[node + 1]; i++) {
                int source = Edges.node(edges[i]);
                if (!isPlaced[source]) {
                    isPlaced[source] = true;
                    found.add(position[source]);
                }
            }
        }
        int[] positions = found.toArray();
        Arrays.sort(positions);
        for (int at : positions) {
            int node = given[at];
            order.add(node);
            unplaced[work[node].ordinal()].clear(at);
            available[work[node].ordinal()].clear(at);
            if (work[node].isIn(wanted)) {
                releaseFollowers(node);
            }
        }
    }

    private void release(int node) {
        if (work[node].isIn(wanted)) {
            available[work[node].ordinal()].set(position[node]);
        } else {
            releaseFollowers(node);
        }
    }

    private void releaseFollowers(int root) {
        int[] starts = region.edges.starts(true);
        int[] edges = region.edges.all(true);
        IntList cleared = new IntList();
        cleared.add(root);
        while (!cleared.isEmpty()) {
            int node = cleared.removeLast();
            for (int i = starts[node]; i < starts[node + 1]; i++) {
                int follower = Edges.node(edges[i]);
                if (--holdUps[follower] > 0) {
                    continue;
                }
                if (work[follower].isIn(wanted)) {
                    available[work[follower].ordinal()].set(position[follower]);
                } else {
                    cleared.add(follower);
                }
            }
        }
    }
}
