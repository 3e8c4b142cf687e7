package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.numeric.Arithmetic;

/** What the host computes in one instruction, in f32 rounded to nearest. */
public enum HostSingle implements LaneFunction {
    ADD {
        @Override
        public float compute(float a, float b, float c) {
            return a + b;
        }
    },
    SUBTRACT {
        @Override
        public float compute(float a, float b, float c) {
            return a - b;
        }
    },
    SUBTRACT_REVERSED {
        @Override
        public float compute(float a, float b, float c) {
            return b - a;
        }
    },
    MULTIPLY {
        @Override
        public float compute(float a, float b, float c) {
            return a * b;
        }
    },
    FMA {
        @Override
        public float compute(float a, float b, float c) {
            return Math.fma(a, b, c);
        }
    };

    /** Any NaN in a source gives a NaN, but not always the right one. */
    public abstract float compute(float a, float b, float c);

    @Override
    public long apply(long a, long b, long c) {
        return Arithmetic.settledSingle(
                compute(Arithmetic.single(a), Arithmetic.single(b), Arithmetic.single(c)), a, b, c);
    }
}
