package dev.wavesmith.emulator.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrintfFormatTest {
    /** The one argument is a double if it has a point, and else a long. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [%5d]       | -42        | [  -42]
            [%-+5i]     | 42         | [+42  ]
            [%05d]      | -42        | [-0042]
            %u %%       | -1         | 4294967295 %
            %hhd        | 255        | -1
            %#lX        | 48879      | 0XBEEF
            %#.4o       | 8          | 0010
            %c          | 65         | A
            [%8.2f]     | 2.675      | [    2.67]
            %.0f        | 2.5        | 2
            %e          | 99999.999  | 1.000000e+05
            %g          | 100000.0   | 100000
            %g          | 1000000.0  | 1e+06
            %G          | 0.00001250 | 1.25E-05
            %g          | 0.0        | 0
            %a          | 1.5        | 0x1.8p+0
            %v2hld      | 8589934593 | 1,2
            %d and %d!  | 1          | 1 and %d!
            %y          | 1          | %y
            """)
    void formatsAsC(String format, String argument, String expected) {
        ByteBuffer bytes = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putLong(
                0,
                argument.contains(".")
                        ? Double.doubleToLongBits(Double.parseDouble(argument))
                        : Long.parseLong(argument));
        assertThat(PrintfFormat.apply(format, new HipArguments(bytes))).isEqualTo(expected);
    }
}
