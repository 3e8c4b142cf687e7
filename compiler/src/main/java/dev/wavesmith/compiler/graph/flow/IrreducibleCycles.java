package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Dominators;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns each cycle with several entries into a loop, whose new header dispatches on the number of the entry that was
 * meant. No code is duplicated, so convergent operations stay whole, and every definition still dominates its uses.
 * Needs and leaves dominators.
 */
public final class IrreducibleCycles {
    private final Graph graph;

    private IrreducibleCycles(Graph graph) {
        this.graph = graph;
    }

    public static void run(Graph graph) {
        if (!isReducible(graph)) {
            new IrreducibleCycles(graph).mendAll();
            Dominators.compute(graph);
        }
    }

    private static boolean isReducible(Graph graph) {
        for (Block block : graph.blocks) {
            for (Block successor : block.successors) {
                if (successor.index <= block.index && !successor.dominates(block)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void mendAll() {
        ArrayDeque<List<Block>> regions = new ArrayDeque<>();
        regions.add(new ArrayList<>(graph.blocks));
        while (!regions.isEmpty()) {
            for (List<Block> cycle : cycles(regions.remove())) {
                Set<Block> members = new HashSet<>(cycle);
                List<Block> entries = new ArrayList<>();
                for (Block block : cycle) {
                    if (!members.containsAll(block.predecessors)) {
                        entries.add(block);
                    }
                }
                if (entries.size() > 1) {
                    dispatch(entries);
                }
                cycle.removeAll(entries);
                regions.add(cycle);
            }
        }
    }

    /**
     * The strongly connected components with more than one block, by Kosaraju's method. Each lists its blocks in a
     * fixed order.
     */
    private static List<List<Block>> cycles(List<Block> region) {
        Set<Block> unvisited = new HashSet<>(region);
        ArrayList<Block> postorder = new ArrayList<>();
        ArrayDeque<Block> path = new ArrayDeque<>();
        for (Block root : region) {
            if (unvisited.remove(root)) {
                path.push(root);
            }
            while (!path.isEmpty()) {
                if (!pushUnvisitedSuccessor(path, unvisited)) {
                    postorder.add(path.pop());
                }
            }
        }
        unvisited.addAll(region);
        List<List<Block>> cycles = new ArrayList<>();
        for (int i = postorder.size() - 1; i >= 0; i--) {
            List<Block> component = new ArrayList<>();
            if (unvisited.remove(postorder.get(i))) {
                component.add(postorder.get(i));
            }
            for (int next = 0; next < component.size(); next++) {
                for (Block predecessor : component.get(next).predecessors) {
                    if (unvisited.remove(predecessor)) {
                        component.add(predecessor);
                    }
                }
            }
            if (component.size() > 1) {
                cycles.add(component);
            }
        }
        return cycles;
    }

    private static boolean pushUnvisitedSuccessor(ArrayDeque<Block> path, Set<Block> unvisited) {
        for (Block successor : path.element().successors) {
            if (unvisited.remove(successor)) {
                path.push(successor);
                return true;
            }
        }
        return false;
    }

    private void dispatch(List<Block> entries) {
        Block header = graph.newBlock();
        List<Block> sources = new ArrayList<>();
        List<Node> numbers = new ArrayList<>();
        int[] firstEdge = new int[entries.size()];
        for (int number = 0; number < entries.size(); number++) {
            Block entry = entries.get(number);
            firstEdge[number] = sources.size();
            for (Block source : entry.predecessors) {
                // An edge block of its own, since a source may branch to two entries.
                Block edge = graph.newBlock();
                source.successors.set(source.successors.indexOf(entry), edge);
                edge.predecessors.add(source);
                edge.addSuccessor(header);
                sources.add(edge);
                numbers.add(graph.constant(1, number));
            }
            entry.predecessors.clear();
        }
        for (int number = 0; number < entries.size(); number++) {
            movePhis(entries.get(number), header, firstEdge[number]);
        }
        Node meant = graph.newPhi(header, 1, numbers.toArray(Node.NO_INPUTS));
        Builder build = new Builder(graph);
        Block test = header;
        for (int number = 0; number < entries.size() - 1; number++) {
            build.appendTo(test);
            build.pinned(Op.BRANCH, 0, 0, null, build.compare(Relation.EQ, meant, number));
            Block next = number == entries.size() - 2 ? entries.get(number + 1) : graph.newBlock();
            test.addSuccessor(entries.get(number));
            test.addSuccessor(next);
            test = next;
        }
    }

    private void movePhis(Block entry, Block header, int firstEdge) {
        for (Node phi : entry.phis) {
            Node[] inputs = new Node[header.predecessors.size()];
            Arrays.fill(inputs, graph.undefined(phi.dwords));
            System.arraycopy(phi.inputs, 0, inputs, firstEdge, phi.inputs.length);
            phi.inputs = inputs;
            phi.block = header;
            header.phis.add(phi);
        }
        entry.phis.clear();
    }
}
