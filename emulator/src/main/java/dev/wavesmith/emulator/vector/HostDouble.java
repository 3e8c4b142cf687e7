package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.numeric.Arithmetic;

/** What the host computes in one instruction, in f64 rounded to nearest. */
public enum HostDouble implements LaneFunction {
    ADD {
        @Override
        public double compute(double a, double b, double c) {
            return a + b;
        }
    },
    MULTIPLY {
        @Override
        public double compute(double a, double b, double c) {
            return a * b;
        }
    },
    FMA {
        @Override
        public double compute(double a, double b, double c) {
            return Math.fma(a, b, c);
        }
    };

    /** Any NaN in a source gives a NaN, but not always the right one. */
    public abstract double compute(double a, double b, double c);

    @Override
    public long apply(long a, long b, long c) {
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        double z = Double.longBitsToDouble(c);
        return Double.doubleToRawLongBits(Arithmetic.settled(compute(x, y, z), x, y, z));
    }
}
