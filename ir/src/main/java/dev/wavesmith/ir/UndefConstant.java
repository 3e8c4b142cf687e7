package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** {@code undef} or {@code poison}. */
public final class UndefConstant extends Constant {
    private final boolean poison;

    UndefConstant(IrType type, boolean poison) {
        super(type);
        this.poison = poison;
    }

    public boolean isPoison() {
        return poison;
    }

    @Override
    public Constant element(int index) {
        return new UndefConstant(type.member(index), poison);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UndefConstant that && type == that.type && poison == that.poison;
    }

    @Override
    public int hashCode() {
        return poison ? 1 : 2;
    }
}
