package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Rewriter;
import dev.wavesmith.compiler.graph.fuse.Hoisting;
import dev.wavesmith.compiler.target.Machine;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Computes costly addresses from ones that are at hand: a neighbour plus a constant, a neighbour plus a scalar, or the
 * last iteration's plus a step. An index whose arithmetic may wrap gets the same treatment in one dword. Needs
 * divergence and use counts.
 */
public final class StrengthReduction extends Rewriter {
    private static final int MOST_NEIGHBOURS = 12;

    /** A value that has been used in {@code block}, as {@code base + offset}. */
    private record Neighbour(Node original, Polynomial form, Block block, Node base, long offset) {}

    private final AddressCost cost;
    private final Inductions inductions;
    private final ArrayDeque<Neighbour> neighbours = new ArrayDeque<>();
    private final boolean[] isWrappingIndex;
    private boolean changedLoop;

    private StrengthReduction(Graph graph, Machine machine) {
        super(graph);
        cost = new AddressCost(machine);
        inductions = new Inductions(graph, cost);
        isWrappingIndex = new boolean[graph.nodeCount()];
    }

    public static void run(Graph graph, Machine machine) {
        StrengthReduction pass = new StrengthReduction(graph, machine);
        if (pass.survey()) {
            pass.sweep();
            pass.inductions.finish();
            if (pass.changedLoop) {
                Hoisting.run(graph);
            }
        }
    }

    /** Says whether any address is computed at all. */
    private boolean survey() {
        boolean isWorthwhile = false;
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                Node node = block.nodes.get(i);
                if (node.op.isAccess() && AccessGroup.base(node).op.isPure()) {
                    isWorthwhile |= !AccessGroup.base(node).isFloating() && AccessGroup.base(node).op != Op.PACK;
                    markWrappingIndices(AccessGroup.base(node), 3);
                }
            }
        }
        return isWorthwhile;
    }

    private void markWrappingIndices(Node part, int depth) {
        Factor.Extension extension = Expansion.extensionOf(part);
        if (extension != Factor.Extension.NONE) {
            Node index = part.a();
            isWrappingIndex[index.id] = (index.op == Op.ADD && !index.b().isConstant() || index.op == Op.MUL)
                    && Expansion.exactExtension(index, extension) == null;
        } else if (depth > 0 && part.dwords == 2 && (part.op == Op.ADD || part.op == Op.SHL)) {
            markWrappingIndices(part.a(), depth - 1);
            markWrappingIndices(part.b(), depth - 1);
        }
    }

    @Override
    protected Node rewrite(Node node) {
        if (node.op.isAccess()) {
            Neighbour cheaper = cheaper(AccessGroup.base(node), node.access().space, true);
            if (cheaper != null) {
                node.inputs[node.inputs.length - 1] = cheaper.base;
                node.immediate += cheaper.offset;
                node.immediate = cheaper.base.dwords == 1 ? (int) node.immediate : node.immediate;
            }
        } else if (node.id < isWrappingIndex.length && isWrappingIndex[node.id]) {
            keep(node);
            Neighbour cheaper = cheaper(node, Access.Space.LDS, false);
            return cheaper == null ? node : build.binary(Op.ADD, cheaper.base, cheaper.offset);
        }
        return keep(node);
    }

    /** The value as it is best computed here, or null if nothing is known of it. */
    private @Nullable Neighbour cheaper(Node value, Access.Space space, boolean offsetIsFree) {
        Block block = build.block();
        Neighbour last = neighbours.peekFirst();
        if (last != null && last.original == value && last.block == block) {
            return last;
        }
        Polynomial form = value.block.loop == block.loop && !value.isFloating() ? Expansion.of(value, null) : null;
        if (form == null) {
            return null;
        }
        int saving = cost.of(value, space);
        Neighbour result = saving > (offsetIsFree ? 0 : AddressCost.UNIT) ? atConstantDistance(value, form) : null;
        boolean isNearUsedAddress = result != null;
        boolean paysForAddition = saving > cost.ofAddition(value) + AddressCost.UNIT / 2;
        if (result == null && paysForAddition) {
            result = atScalarDistance(value, form);
        }
        if (result == null && saving > 0) {
            Inductions.Stepped stepped = inductions.find(value, space, paysForAddition, build);
            boolean fits = stepped != null && (value.vector || !stepped.base().vector);
            result = stepped != null && fits
                    ? new Neighbour(value, form, block, stepped.base(), stepped.offset())
                    : null;
        }
        result = result != null ? result : new Neighbour(value, form, block, value, 0);
        if (space == Access.Space.FLAT && !isNearUsedAddress) {
            // The base of a flat access must itself be a valid address.
            result = new Neighbour(value, form, block, build.binary(Op.ADD, result.base, result.offset), 0);
        }
        if (neighbours.size() == MOST_NEIGHBOURS) {
            neighbours.removeLast();
        }
        neighbours.addFirst(result);
        return result;
    }

    /** A neighbour has been used on the way here, so it is not poison. */
    private @Nullable Neighbour atConstantDistance(Node value, Polynomial form) {
        Block block = build.block();
        for (Neighbour other : neighbours) {
            if (other.block.loop == block.loop
                    && other.block.dominates(block)
                    && (value.vector || !other.base.vector)
                    && form.differsByConstantFrom(other.form)) {
                long offset = other.offset + form.constant - other.form.constant;
                return new Neighbour(value, form, block, other.base, offset);
            }
        }
        return null;
    }

    private @Nullable Neighbour atScalarDistance(Node value, Polynomial form) {
        Block block = build.block();
        for (Neighbour other : neighbours) {
            if (other.block != block
                    || other.original.dwords != value.dwords
                    || other.base.vector != value.vector
                    || !form.termsAreIn(other.form, true)
                    || !other.form.termsAreIn(form, true)) {
                continue;
            }
            Polynomial distance = form.minus(other.form);
            if (distance.terms.size() == 1 && isCheap(distance.terms.get(0), block.loop)) {
                Node base = build.add(other.base, distance.build(build, false));
                changedLoop |= block.loop != null;
                return base.vector != value.vector
                        ? null
                        : new Neighbour(value, form, block, base, other.offset + distance.constant);
            }
        }
        return null;
    }

    private static boolean isCheap(Polynomial.Term term, @Nullable Loop loop) {
        return loop == null ? term.second() == null : term.isInvariantIn(loop);
    }
}
