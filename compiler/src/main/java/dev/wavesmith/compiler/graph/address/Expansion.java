package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.address.Factor.Extension;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies a value out into a {@link Polynomial}. It looks through the extension of a dword only where that dword
 * cannot wrap, or would be poison if it did; so a wide result holds wherever the value is not poison.
 */
final class Expansion {
    private static final int MOST_STEPS = 32;
    private static final int MOST_TERMS = 8;

    private final @Nullable Loop loop;
    private int steps;

    private Expansion(@Nullable Loop loop) {
        this.loop = loop;
    }

    /** Null if the value is too involved. Given a loop, what is computed outside it stays whole. */
    static @Nullable Polynomial of(Node value, @Nullable Loop loop) {
        Expansion expansion = new Expansion(loop);
        Polynomial result = new Polynomial(value.dwords);
        expansion.add(result, value, Extension.NONE, 1, null, true);
        return expansion.steps <= MOST_STEPS && result.terms.size() <= MOST_TERMS ? result : null;
    }

    /** Whether the two-dword value is its first input, extended. */
    static Extension extensionOf(Node value) {
        if (value.op != Op.PACK || value.dwords != 2) {
            return Extension.NONE;
        }
        Node high = value.b();
        boolean isSign = high.op == Op.ASHR && high.a() == value.a() && high.b().is(31);
        isSign |= value.noWrap != 0 && value.a().noWrap != Node.NO_UNSIGNED_WRAP;
        return isSign ? Extension.SIGNED : high.is(0) ? Extension.UNSIGNED : Extension.NONE;
    }

    /** Adds {@code scale * times * node}; a product is multiplied out only if {@code mayMultiply}. */
    private void add(
            Polynomial sum, Node node, Extension wanted, long scale, @Nullable Factor times, boolean mayMultiply) {
        if (node.isConstant()) {
            sum.add(scale * wanted.of(node), times, null);
            return;
        }
        if (++steps > MOST_STEPS) {
            return;
        }
        boolean isOpen = loop == null || loop.contains(node.block);
        Extension extension = isOpen ? exactExtension(node, wanted) : null;
        if (extension == null && isOpen && node.isWithConstant(Op.ADD)) {
            // The part of a constant that falls into bits known to be clear cannot carry.
            int clear = (1 << Math.min(Long.numberOfTrailingZeros(~node.a().knownZeros), 30)) - 1;
            int addend = (int) node.b().immediate;
            sum.add(scale * (addend & clear), times, null);
            sum.add(scale, new Factor(node.a(), addend & ~clear, wanted), times);
        } else if (extension == null || !addParts(sum, node, extension, scale, times, mayMultiply)) {
            sum.add(scale, new Factor(node, wanted), times);
        }
    }

    private boolean addParts(
            Polynomial sum, Node node, Extension extension, long scale, @Nullable Factor times, boolean mayMultiply) {
        switch (node.op) {
            case ADD, SUB, OR -> {
                if (node.op == Op.OR && !isSum(node, sum)) {
                    return false;
                }
                add(sum, node.a(), extension, scale, times, mayMultiply);
                add(sum, node.b(), extension, node.op == Op.SUB ? -scale : scale, times, mayMultiply);
            }
            case SHL -> {
                if (!node.b().isConstant()) {
                    return false;
                }
                add(sum, node.a(), extension, scale << node.b().immediate, times, mayMultiply);
            }
            case PACK -> {
                if (extensionOf(node) == Extension.NONE) {
                    return false;
                }
                Node dword = node.a();
                boolean isOpen = loop == null || loop.contains(dword.block);
                if (isOpen && node.noWrap != 0 && dword.isWithConstant(Op.ADD) && dword.b().immediate >= 0) {
                    // Had it overflowed, the sum would have a sign.
                    addParts(sum, dword, Extension.SIGNED, scale, times, mayMultiply);
                } else {
                    add(sum, dword, extensionOf(node), scale, times, mayMultiply);
                }
            }
            case MUL, MUL_WIDE_SIGNED, MUL_WIDE_UNSIGNED -> {
                Extension ofOperands = node.op == Op.MUL
                        ? extension
                        : node.op == Op.MUL_WIDE_SIGNED ? Extension.SIGNED : Extension.UNSIGNED;
                if (node.b().isConstant()) {
                    add(sum, node.a(), ofOperands, scale * ofOperands.of(node.b()), times, mayMultiply);
                } else if (mayMultiply) {
                    addProduct(sum, node, ofOperands, scale);
                } else {
                    return false;
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** A polynomial of one dword rests on no promise, since the value may never be used as an address. */
    private static boolean isSum(Node or, Polynomial within) {
        return (or.a().knownZeros | or.b().knownZeros) == -1 || or.noWrap != 0 && within.dwords == 2;
    }

    private void addProduct(Polynomial sum, Node product, Extension extension, long scale) {
        Polynomial right = new Polynomial(sum.dwords);
        add(right, product.b(), extension, 1, null, false);
        for (Polynomial.Term term : right.terms) {
            add(sum, product.a(), extension, scale * term.coefficient(), term.first(), false);
        }
        if (right.constant != 0) {
            add(sum, product.a(), extension, scale * right.constant, null, false);
        }
    }

    /** How the node's operands are to be extended to give its own extension, or null if no way does. */
    static @Nullable Extension exactExtension(Node node, Extension wanted) {
        boolean neverCarries = node.op == Op.ADD && (node.a().knownZeros | node.b().knownZeros) == -1;
        if (wanted == Extension.NONE || (node.noWrap & wanted.promise) != 0 || neverCarries) {
            return wanted;
        }
        // Both extensions of a value without a sign are the same.
        boolean isEither = node.fitsUnsigned(31);
        if ((isEither || wanted == Extension.UNSIGNED)
                && ((node.noWrap & Node.NO_UNSIGNED_WRAP) != 0 || isTooSmallToWrap(node))) {
            return Extension.UNSIGNED;
        }
        return isEither && (node.noWrap & Node.NO_SIGNED_WRAP) != 0 ? Extension.SIGNED : null;
    }

    private static boolean isTooSmallToWrap(Node node) {
        return switch (node.op) {
            case ADD -> (~node.a().knownZeros + ~node.b().knownZeros) >>> 32 == 0;
            case MUL -> (~node.a().knownZeros * ~node.b().knownZeros) >>> 32 == 0;
            case SHL -> node.b().isConstant() && node.a().fitsUnsigned(32 - (int) node.b().immediate);
            default -> false;
        };
    }
}
