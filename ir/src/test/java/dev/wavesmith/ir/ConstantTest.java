package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConstantTest {
    @Test
    void everyHalfAndBfloatSurvivesADouble() {
        for (IrType type : List.of(IrType.HALF, IrType.BFLOAT)) {
            for (int bits = 0; bits < 1 << 16; bits++) {
                FloatConstant constant = FloatConstant.ofBits(type, bits);
                assertThat(FloatConstant.ofDoubleBits(type, constant.doubleBits())
                                .bits())
                        .isEqualTo(bits);
            }
        }
    }

    @Test
    void roundsAsJavaDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            // Few significant bits make ties, and the exponents span denormals and overflow.
            double value = Math.scalb((double) (random.nextInt() >> random.nextInt(8)), random.nextInt(300) - 190);
            assertThat((int) FloatConstant.of(IrType.FLOAT, value).bits())
                    .as("%a", value)
                    .isEqualTo(Float.floatToRawIntBits((float) value));
        }
    }

    @Test
    void integersWrapToTheirWidth() {
        IrType wide = new TypeTable().integer(65);
        assertThat(IntConstant.of(IrType.I8, 384).value()).isEqualTo(-128);
        assertThat(IntConstant.of(true).unsignedValue()).isEqualTo(1);
        assertThat(IntConstant.of(wide, BigInteger.ONE.shiftLeft(65).subtract(BigInteger.ONE)))
                .isEqualTo(IntConstant.of(wide, -1));
        assertThat(IntConstant.of(wide, BigInteger.ONE.shiftLeft(64)).isZero()).isFalse();
    }

    @Test
    void predicatesInvertAndSwap() {
        assertThat(ComparePredicate.SLT.inverse()).isEqualTo(ComparePredicate.SGE);
        assertThat(ComparePredicate.ULE.swapped()).isEqualTo(ComparePredicate.UGE);
        assertThat(ComparePredicate.EQ.inverse()).isEqualTo(ComparePredicate.NE);
        assertThat(ComparePredicate.F_OLT.inverse()).isEqualTo(ComparePredicate.F_UGE);
        assertThat(ComparePredicate.F_ULE.swapped()).isEqualTo(ComparePredicate.F_UGE);
    }
}
