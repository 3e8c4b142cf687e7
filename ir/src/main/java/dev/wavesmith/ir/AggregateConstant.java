package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** A vector, array or struct given element by element. */
public final class AggregateConstant extends Constant {
    private final IrValue[] elements;

    /** Keeps {@code elements}, which are constants or will be replaced with constants. */
    public AggregateConstant(IrType type, IrValue[] elements) {
        super(type);
        this.elements = elements;
    }

    /** False while a reader has yet to see the element's definition. */
    public boolean isResolved(int index) {
        return elements[index].resolved() instanceof Constant;
    }

    @Override
    public Constant element(int index) {
        return (Constant) elements[index].resolved();
    }

    @Override
    public boolean isZero() {
        for (int i = 0; i < elements.length; i++) {
            if (!element(i).isZero()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof AggregateConstant that) || type != that.type) {
            return false;
        }
        for (int i = 0; i < elements.length; i++) {
            if (!element(i).equals(that.element(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int i = 0; i < elements.length; i++) {
            hash = hash * 31 + element(i).hashCode();
        }
        return hash;
    }
}
