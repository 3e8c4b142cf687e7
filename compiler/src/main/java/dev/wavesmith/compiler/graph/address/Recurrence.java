package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.address.Factor.Extension;
import org.jspecify.annotations.Nullable;

/** A value that grows by the same step in each iteration of a loop. Both polynomials are invariant in it. */
record Recurrence(Polynomial start, Polynomial step) {
    /** Null unless each term of the value is invariant, or a loop counter times something invariant. */
    static @Nullable Recurrence of(Polynomial value, Loop loop, Builder atPreheader) {
        Recurrence result = new Recurrence(new Polynomial(value.dwords), new Polynomial(value.dwords));
        result.start.constant = value.constant;
        for (Polynomial.Term term : value.terms) {
            Factor second = term.second();
            boolean secondVaries = second != null && loop.contains(second.node().block);
            if (term.isInvariantIn(loop)) {
                result.start.add(term.coefficient(), term.first(), second);
            } else if (secondVaries && loop.contains(term.first().node().block)) {
                return null;
            } else {
                Factor counter = second != null && secondVaries ? second : term.first();
                if (!result.add(term.coefficient(), counter, secondVaries ? term.first() : second, loop, atPreheader)) {
                    return null;
                }
            }
        }
        return result;
    }

    private boolean add(long coefficient, Factor counter, @Nullable Factor times, Loop loop, Builder atPreheader) {
        Node node = counter.node();
        Node next = nextValue(node, loop);
        if (next == null || counter.addend() != 0 || next.op != Op.ADD && next.op != Op.SUB) {
            return false;
        }
        Extension extension = counter.extension();
        Node increment = next.a() == node ? next.b() : next.b() == node && next.op == Op.ADD ? next.a() : null;
        if (increment == null
                || loop.contains(increment.block)
                || (next.noWrap & extension.promise) != extension.promise) {
            return false;
        }
        Node first = node.op == Op.PHI
                ? node.a()
                : atPreheader.pack(node.a().a(), node.b().a());
        add(start, coefficient, first, extension, times);
        add(step, next.op == Op.SUB ? -coefficient : coefficient, increment, extension, times);
        return true;
    }

    private static void add(Polynomial sum, long coefficient, Node node, Extension extension, @Nullable Factor times) {
        if (node.isConstant()) {
            sum.add(coefficient * extension.of(node), times, null);
        } else {
            sum.add(coefficient, new Factor(node, extension), times);
        }
    }

    /** What one of the header's phis, or a pair of them, holds in the next iteration. */
    private static @Nullable Node nextValue(Node node, Loop loop) {
        if (node.op == Op.PHI) {
            return node.block == loop.header ? node.b().resolved() : null;
        }
        if (node.op != Op.PACK || node.dwords != 2) {
            return null;
        }
        Node low = nextValue(node.a(), loop);
        Node high = nextValue(node.b(), loop);
        boolean isPair = low != null && high != null && isPart(low, 0) && isPart(high, 1) && low.a() == high.a();
        return low != null && isPair ? low.a() : null;
    }

    private static boolean isPart(Node node, int index) {
        return node.op == Op.PART && node.immediate == index;
    }
}
