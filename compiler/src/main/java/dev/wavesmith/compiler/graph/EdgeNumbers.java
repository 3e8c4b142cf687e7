package dev.wavesmith.compiler.graph;

/** Which of its target's predecessors each edge is. Searching instead would be quadratic where very many edges meet. */
public final class EdgeNumbers {
    private final int[] numbers;

    public EdgeNumbers(Graph graph) {
        numbers = new int[2 * graph.blocks.size()];
        for (Block block : graph.blocks) {
            for (int edge = 0; edge < block.predecessors.size(); edge++) {
                numbers[slot(block.predecessors.get(edge), block)] = edge;
            }
        }
    }

    public int of(Block source, Block target) {
        return numbers[slot(source, target)];
    }

    private static int slot(Block source, Block target) {
        return 2 * source.index + source.successors.indexOf(target);
    }
}
