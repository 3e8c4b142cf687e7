package dev.wavesmith.base;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Finds the loops of a graph. A cycle with several entries has as its header the one that a search meets first. */
public final class Loops {
    /**
     * A loop, with those inside it.
     *
     * @param depth 1 for an outermost loop
     */
    public record Loop(int header, BitSet nodes, int depth) {}

    private final int[][] successors;
    private final IntList[] predecessors;

    /** A node's descendants in the search are numbered from its {@code first} to before its {@code end}. */
    private final int[] first;

    private final int[] end;
    private int visited;

    private Loops(int[][] successors) {
        this.successors = successors;
        predecessors = new IntList[successors.length];
        first = new int[successors.length];
        end = new int[successors.length];
        Arrays.setAll(predecessors, node -> new IntList(2));
        Arrays.fill(first, -1);
    }

    /** In the order of their headers. The search starts at node 0, and again at each node that it has not met. */
    public static List<Loop> of(int[][] successors) {
        return new Loops(successors).find();
    }

    private List<Loop> find() {
        int[] nextEdge = new int[successors.length];
        for (int node = 0; node < successors.length; node++) {
            if (first[node] < 0) {
                search(node, nextEdge);
            }
        }
        List<Loop> found = new ArrayList<>();
        int[] depths = new int[successors.length];
        for (int header = 0; header < successors.length; header++) {
            BitSet nodes = body(header);
            if (!nodes.isEmpty()) {
                nodes.stream().forEach(node -> depths[node]++);
                found.add(new Loop(header, nodes, 0));
            }
        }
        found.replaceAll(loop -> new Loop(loop.header, loop.nodes, depths[loop.header]));
        return found;
    }

    private void search(int root, int[] nextEdge) {
        IntList path = new IntList();
        path.add(root);
        first[root] = visited++;
        while (!path.isEmpty()) {
            int node = path.get(path.size() - 1);
            if (nextEdge[node] == successors[node].length) {
                end[path.removeLast()] = visited;
                continue;
            }
            int next = successors[node][nextEdge[node]++];
            predecessors[next].add(node);
            if (first[next] < 0) {
                first[next] = visited++;
                path.add(next);
            }
        }
    }

    /** The descendants of a node from which it can be reached again; none if it heads no loop. */
    private BitSet body(int header) {
        BitSet nodes = new BitSet();
        IntList work = new IntList();
        work.add(header);
        while (!work.isEmpty()) {
            IntList sources = predecessors[work.removeLast()];
            for (int i = 0; i < sources.size(); i++) {
                int source = sources.get(i);
                if (first[source] >= first[header] && first[source] < end[header] && !nodes.get(source)) {
                    nodes.set(source);
                    work.add(source);
                }
            }
        }
        return nodes;
    }
}
