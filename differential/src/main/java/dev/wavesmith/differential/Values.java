package dev.wavesmith.differential;

import dev.wavesmith.emulator.KernelArgument;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IrType;
import java.util.SplittableRandom;

/** Seeded values of any type, laid out as in memory. NaNs are always quiet, as LLVM promises little for the others. */
final class Values {
    /** Which values are likely. */
    enum Style {
        /** Fit to be indices and trip counts. */
        SMALL,
        /** Powers of two and their neighbours, zeros, infinities and the like. */
        EDGES,
        ANY
    }

    private static final double[] SPECIAL = {
        0,
        0,
        1,
        0.5,
        1.5,
        2,
        2.5,
        4,
        0.29,
        255,
        256,
        65504,
        0x1p-14,
        0x1p-24,
        0x1p-126,
        0x1p-140,
        0x1p-1060,
        2e-80,
        0x1p23,
        0x1p31,
        0x1p32,
        0x1p52,
        0x1p63,
        Float.MAX_VALUE,
        Double.MAX_VALUE,
        Math.nextDown(0.5f),
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final SplittableRandom random;
    private final Style style;

    Values(long seed, Style style) {
        this.random = new SplittableRandom(seed);
        this.style = style;
    }

    /** Writes one value. Every 64-bit pointer in it gets the address given. */
    void write(IrType type, byte[] bytes, int offset, long address) {
        if (type.isPointer()) {
            put(bytes, offset, (int) Math.min(8, type.size()), type.size() == 8 ? address : 16L * random.nextInt(4));
        } else if (type.isFloatingPoint() && type.bits() <= 64) {
            put(bytes, offset, (int) type.size(), FloatConstant.of(type, real()).bits());
        } else if (type.isAggregate()) {
            for (int i = 0; i < type.count(); i++) {
                write(type.member(i), bytes, offset + (int) type.offsetOf(i), address);
            }
        } else if (type.isVector()
                && type.scalarBits() % 8 == 0
                && type.element().size() == type.element().storeSize()) {
            for (int i = 0; i < type.count(); i++) {
                write(type.element(), bytes, offset + i * (int) type.element().size(), address);
            }
        } else {
            for (int low = 0; low < type.bits(); low += 64) {
                int bits = (int) Math.min(64, type.bits() - low);
                put(bytes, offset + low / 8, (bits + 7) / 8, integer(bits) & (-1L >>> (64 - bits)));
            }
        }
    }

    private long integer(int bits) {
        if (style == Style.SMALL) {
            return random.nextInt(8);
        }
        if (style == Style.ANY) {
            return random.nextBoolean() ? random.nextLong() : random.nextLong() >> random.nextInt(64);
        }
        int power = random.nextBoolean() ? random.nextInt(bits) : 8 * random.nextInt(bits / 8 + 1) - random.nextInt(2);
        long near = (power < 0 || power >= bits ? 0 : 1L << power) + random.nextLong(-2, 2) * random.nextInt(2);
        return random.nextInt(3) == 0 ? -near : near;
    }

    private double real() {
        double magnitude = switch (style) {
            case SMALL -> random.nextInt(12) / 4.0;
            case EDGES -> SPECIAL[random.nextInt(SPECIAL.length)];
            case ANY ->
                Math.scalb(
                        1 + random.nextDouble(),
                        random.nextInt(4) == 0 ? random.nextInt(-70, 70) : random.nextInt(-6, 10));
        };
        return random.nextBoolean() && !Double.isNaN(magnitude) ? -magnitude : magnitude;
    }

    static KernelArgument argument(long value, int size) {
        byte[] bytes = new byte[size];
        put(bytes, 0, size, value);
        return new KernelArgument.ByValue(bytes);
    }

    static void put(byte[] bytes, int offset, int count, long value) {
        for (int i = 0; i < count; i++) {
            bytes[offset + i] = (byte) (value >> (8 * i));
        }
    }

    static long get(byte[] bytes, int offset, int count) {
        long value = 0;
        for (int i = Math.min(count, bytes.length - offset) - 1; i >= 0; i--) {
            value = value << 8 | (bytes[offset + i] & 0xff);
        }
        return value;
    }
}
