package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A value of one or two dwords as a constant plus multiples of factors, or of products of two. It wraps as the value does. */
final class Polynomial {
    /** A multiple of one factor or two. */
    record Term(long coefficient, Factor first, @Nullable Factor second) {
        boolean isVector() {
            return first.node().vector || second != null && second.node().vector;
        }

        boolean isInvariantIn(Loop loop) {
            return !loop.contains(first.node().block) && (second == null || !loop.contains(second.node().block));
        }

        private boolean hasFactors(Factor a, @Nullable Factor b) {
            return Factor.areEqual(first, a) && Factor.areEqual(second, b)
                    || Factor.areEqual(first, b) && Factor.areEqual(second, a);
        }
    }

    final int dwords;
    final ArrayList<Term> terms = new ArrayList<>(4);
    long constant;

    Polynomial(int dwords) {
        this.dwords = dwords;
    }

    private long wrapped(long value) {
        return dwords == 1 ? (int) value : value;
    }

    /** Adds a multiple of the product of two factors, either of which may be absent. */
    void add(long coefficient, @Nullable Factor a, @Nullable Factor b) {
        Factor first = a != null ? a : b;
        Factor second = a != null ? b : null;
        if (first == null) {
            constant = wrapped(constant + coefficient);
            return;
        }
        int index = indexOf(first, second);
        long sum = wrapped(coefficient + (index < 0 ? 0 : terms.remove(index).coefficient));
        if (sum != 0) {
            terms.add(new Term(sum, first, second));
        }
    }

    private int indexOf(Factor first, @Nullable Factor second) {
        for (int i = 0; i < terms.size(); i++) {
            if (terms.get(i).hasFactors(first, second)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether every term, or with {@code vectorOnly} every term in VGPRs, is one of the other's too. */
    boolean termsAreIn(Polynomial other, boolean vectorOnly) {
        for (int i = 0; i < terms.size(); i++) {
            Term term = terms.get(i);
            if (!vectorOnly || term.isVector()) {
                int index = other.indexOf(term.first, term.second);
                if (index < 0 || other.terms.get(index).coefficient != term.coefficient) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean differsByConstantFrom(Polynomial other) {
        return dwords == other.dwords && terms.size() == other.terms.size() && termsAreIn(other, false);
    }

    Polynomial minus(Polynomial other) {
        Polynomial difference = new Polynomial(dwords);
        difference.terms.addAll(terms);
        difference.constant = wrapped(constant - other.constant);
        for (Term term : other.terms) {
            difference.add(-term.coefficient, term.first, term.second);
        }
        return difference;
    }

    /** The sum of the terms that the scalar unit can compute, or of the others; in both cases without the constant. */
    Node build(Builder build, boolean vectorTerms) {
        Node sum = build.graph().constant(dwords, 0);
        for (Term term : terms) {
            if (term.isVector() == vectorTerms) {
                Node product = term.first.build(build);
                product = term.second == null ? product : build.multiply(product, term.second.build(build));
                sum = build.add(sum, build.multiply(product, build.graph().constant(dwords, term.coefficient)));
            }
        }
        return sum;
    }
}
