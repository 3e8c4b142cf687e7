package dev.wavesmith.ir;

import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scalar integer of any width. */
public final class IntConstant extends Constant {
    /** The low 64 bits, sign-extended from the type's width. */
    private final long low;
    /** The signed value, only when it does not fit a long. */
    private final @Nullable BigInteger wide;

    private IntConstant(IrType type, long low, @Nullable BigInteger wide) {
        super(type);
        this.low = low;
        this.wide = wide;
    }

    /** Truncates or sign-extends {@code value} to the type. */
    public static IntConstant of(IrType type, long value) {
        int spare = Math.max(0, 64 - type.scalarBits());
        return new IntConstant(type, value << spare >> spare, null);
    }

    public static IntConstant of(IrType type, BigInteger value) {
        int bits = type.scalarBits();
        if (bits <= 64) {
            return of(type, value.longValue());
        }
        BigInteger signed = value;
        if (value.bitLength() >= bits) {
            BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
            signed = value.and(modulus.subtract(BigInteger.ONE));
            signed = signed.testBit(bits - 1) ? signed.subtract(modulus) : signed;
        }
        return new IntConstant(type, signed.longValue(), signed.bitLength() < 64 ? null : signed);
    }

    public static IntConstant of(boolean value) {
        return of(IrType.I1, value ? 1 : 0);
    }

    /** The low 64 bits, sign-extended: {@code i1 true} is -1. */
    public long value() {
        return low;
    }

    /** The low 64 bits, zero-extended. */
    public long unsignedValue() {
        return low & -1L >>> Math.max(0, 64 - type.scalarBits());
    }

    public BigInteger bigValue() {
        return wide != null ? wide : BigInteger.valueOf(low);
    }

    public BigInteger unsignedBigValue() {
        BigInteger signed = bigValue();
        return signed.signum() < 0 ? signed.add(BigInteger.ONE.shiftLeft(type.scalarBits())) : signed;
    }

    /** Whether {@link #value} is the whole signed value. */
    public boolean fitsLong() {
        return wide == null;
    }

    @Override
    public boolean isZero() {
        return low == 0 && wide == null;
    }

    public boolean isOne() {
        return wide == null && unsignedValue() == 1;
    }

    public boolean isAllOnes() {
        return low == -1 && wide == null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IntConstant that
                && type == that.type
                && low == that.low
                && Objects.equals(wide, that.wide);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(low) * 31 + type.scalarBits();
    }
}
