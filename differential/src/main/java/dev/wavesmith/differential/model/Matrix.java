package dev.wavesmith.differential.model;

/** Products of matrices of signed bytes, which are exact. They take whole waves. */
public enum Matrix {
    MFMA_4(4, 1, 4),
    MFMA_16(16, 1, 16),
    MFMA_32(32, 1, 32),
    /** In waves of 32. Lanes 16 apart must hold the same factors. */
    WMMA_RDNA3(16, 4, 8),
    /** In waves of 32. */
    WMMA_RDNA4(16, 2, 8),
    WMMA_CDNA5(16, 8, 8);

    private final int side;
    private final int factorWords;
    private final int accumulatorWords;

    Matrix(int side, int factorWords, int accumulatorWords) {
        this.side = side;
        this.factorWords = factorWords;
        this.accumulatorWords = accumulatorWords;
    }

    public Type factor() {
        return Type.I32.times(factorWords);
    }

    public Type accumulator() {
        return Type.I32.times(accumulatorWords);
    }

    public Expression multiplyAdd(Expression a, Expression b, Expression sum) {
        Type accumulator = accumulator();
        String call = factorWords == 1
                ? "mfma.i32." + side + "x" + side + "x4i8($0, $1, $2, i32 0, i32 0, i32 0)"
                : this == WMMA_CDNA5
                        ? "wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 true, $0, i1 true, $1, $2, i1 false, i1 false, i1 false)"
                        : "wmma.i32.16x16x16.iu8.v8i32." + factor().suffix()
                                + "(i1 true, $0, i1 true, $1, $2, i1 false)";
        return Waves.of(
                accumulator,
                "call " + accumulator + " @llvm.amdgcn." + call,
                (wave, lane) -> Integers.elementwise(
                        accumulator, register -> wave.operand(2, lane)[register] + product(wave, lane, register)),
                a,
                b,
                sum);
    }

    private long product(Waves.Wave wave, int lane, int register) {
        int column = lane % side;
        return switch (this) {
            case MFMA_4 -> dot(wave, lane - column + register, lane);
            case MFMA_16 -> dot(wave, register / 4 * 16 + lane / 16 * 4 + register % 4, register / 4 * 16 + column);
            case MFMA_32 -> dot(wave, register / 4 * 8 + lane / 32 * 4 + register % 4, register / 16 * 32 + column);
            case WMMA_RDNA3 -> {
                int row = 2 * register + lane / 16;
                long product = dot(wave, row, column);
                Undefined.unless(product == dot(wave, row + 16, column + 16), "the halves of a factor differ");
                yield product;
            }
            case WMMA_RDNA4, WMMA_CDNA5 -> {
                int row = lane / 16 * 8 + register;
                yield dot(wave, row, column) + dot(wave, row + 16, column + 16);
            }
        };
    }

    private static long dot(Waves.Wave wave, int laneOfA, int laneOfB) {
        long[] a = wave.operand(0, laneOfA);
        long[] b = wave.operand(1, laneOfB);
        long sum = 0;
        for (int i = 0; i < 4 * a.length; i++) {
            sum += (long) (byte) (a[i / 4] >> i % 4 * 8) * (byte) (b[i / 4] >> i % 4 * 8);
        }
        return sum;
    }
}
