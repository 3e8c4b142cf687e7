package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** {@code null}, {@code none} or {@code zeroinitializer}. Never an integer or floating-point scalar. */
public final class ZeroConstant extends Constant {
    ZeroConstant(IrType type) {
        super(type);
    }

    @Override
    public Constant element(int index) {
        return zero(type.member(index));
    }

    @Override
    public boolean isZero() {
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ZeroConstant that && type == that.type;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
