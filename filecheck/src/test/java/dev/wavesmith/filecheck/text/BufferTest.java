package dev.wavesmith.filecheck.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BufferTest {
    private static final String[] PIECES = {
        "abcdefg", "x y", "\u00a0\u0089", "!\b", "\t", " ", "            ", "\r", "\r\n", "\n"
    };

    @ParameterizedTest
    @CsvSource({"1000, false", "1000, true", "4300000, false", "4300000, true"})
    void smallAndLargeInputsGetTheSameCanonicalForm(int size, boolean keepBlanks) {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        while (text.length() < size) {
            text.append(PIECES[random.nextInt(PIECES.length)]);
        }
        String expected =
                (keepBlanks ? text.toString() : text.toString().replaceAll("[ \t]+", " ")).replace("\r\n", "\n");
        Buffer buffer = Buffer.canonical("input", text.toString().getBytes(ISO_8859_1), keepBlanks);
        assertThat(buffer.slice(0, buffer.length()).getBytes(ISO_8859_1)).isEqualTo(expected.getBytes(ISO_8859_1));
    }
}
