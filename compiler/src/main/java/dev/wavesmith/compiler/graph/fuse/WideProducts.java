package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes both halves of a product from one instruction, where a block asks for them apart, as Philox does. Needs divergence, and keeps use counts. */
public final class WideProducts extends Rewriter {
    /** By the ids of the factors: the wide multiplication that the block does anyway, and those whose low half it wants too. */
    private final Map<Long, Op> wide = new HashMap<>();

    private final Map<Node, Op> shared = new HashMap<>();

    private WideProducts(Graph graph) {
        super(graph);
    }

    public static void run(Graph graph, Machine machine) {
        WideProducts pass = new WideProducts(graph);
        for (int i = 0; i < graph.blocks.size() && machine.has(Key.V_MAD_U64_U32); i++) {
            pass.survey(graph.blocks.get(i).nodes);
        }
        if (!pass.shared.isEmpty()) {
            pass.sweep();
            DeadCode.run(graph);
        }
    }

    private static @Nullable Op wideForm(Node node) {
        return !node.vector
                ? null
                : switch (node.op) {
                    case MUL_WIDE_UNSIGNED, MUL_HIGH_UNSIGNED -> Op.MUL_WIDE_UNSIGNED;
                    case MUL_WIDE_SIGNED, MUL_HIGH_SIGNED -> Op.MUL_WIDE_SIGNED;
                    default -> null;
                };
    }

    private static long factors(Node product) {
        return (long) Math.min(product.a().id, product.b().id) << 32 | Math.max(product.a().id, product.b().id);
    }

    private void survey(List<Node> nodes) {
        for (int i = 0; i < nodes.size(); i++) {
            Op form = wideForm(nodes.get(i));
            if (form != null) {
                wide.put(factors(nodes.get(i)), form);
            }
        }
        if (wide.isEmpty()) {
            return;
        }
        Set<Long> wanted = new HashSet<>();
        for (Node node : nodes) {
            if (node.op == Op.MUL && node.vector && wide.containsKey(factors(node))) {
                wanted.add(factors(node));
                shared.put(node, wide.get(factors(node)));
            }
        }
        for (Node node : nodes) {
            Op form = wideForm(node);
            if (form != null && wanted.contains(factors(node))) {
                shared.put(node, form);
            }
        }
        wide.clear();
    }

    @Override
    protected Node rewrite(Node node) {
        Op form = shared.get(node);
        if (form == null) {
            return keep(node);
        }
        Node product = build.pure(form, 2, 0, null, node.a(), node.b());
        return node.dwords == 2 ? product : build.part(product, node.op == Op.MUL ? 0 : 1);
    }
}
