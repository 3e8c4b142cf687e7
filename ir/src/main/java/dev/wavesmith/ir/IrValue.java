package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/**
 * Anything that can be an operand. Values keep no lists of their users: a replaced value points to its replacement,
 * and every getter of an operand follows that pointer. {@link Uses} finds users when a pass needs them.
 */
public abstract class IrValue {
    IrType type;

    @Nullable
    IrValue replacement;

    protected IrValue(IrType type) {
        this.type = type;
    }

    public final IrType type() {
        return type;
    }

    /** Makes every use of this value a use of {@code other}, in constant time. This value cannot be used again. */
    public final void replaceWith(IrValue other) {
        IrValue target = other.resolved();
        if (target != this) {
            replacement = target;
        }
    }

    /** This value, or the one that has replaced it. */
    public final IrValue resolved() {
        IrValue last = this;
        while (last.replacement != null) {
            last = last.replacement;
        }
        for (IrValue link = this; link.replacement != null && link.replacement != last; ) {
            IrValue next = link.replacement;
            link.replacement = last;
            link = next;
        }
        return last;
    }
}
