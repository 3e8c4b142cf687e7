package dev.wavesmith.isa.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SetCompilerTest {
    private static final Scopes SCOPES = new Scopes(lines("10 1010 1030", "11 1100"));
    private static final List<Line> FORMATS =
            lines("format sopp SOPP CONTROL 4", "fixed [31:23] 0x17f", "opcode [22:16]");

    private static List<Line> lines(String... texts) {
        List<Line> lines = new ArrayList<>();
        for (String text : texts) {
            lines.add(new Line("table:" + (lines.size() + 1), List.of(text.split(" ", -1))));
        }
        return lines;
    }

    private static byte[] compile(int set, String... rows) {
        return new SetCompiler(SCOPES, set, FORMATS).compile(lines(rows), List.of());
    }

    @Test
    void encodingsMayNotOverlapWithinOneSet() {
        String[] rows = {"s_nop < 10:sopp=1", "s_sleep < 1030-:sopp=1"};
        assertThat(compile(0, rows)).isNotEmpty();
        assertThat(compile(2, rows)).isNotEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(1, rows))
                .withMessage("table:2: in set 1030, the SOPP encoding of s_sleep overlaps that of s_nop");
    }

    @Test
    void faultyRowsAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(0, "s_nop < sopp=128"))
                .withMessage("table:1: the opcode 128 does not fit its field");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(0, "s_nop < sopp=1 10:sopp=2"))
                .withMessageContaining("two opcodes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(0, "s_nop < 13:sopp=1"))
                .withMessageContaining("'13'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(0, "s_nop < sopp=1", "s_sleep < sopp=2 alias=s_nop"))
                .withMessage("table:2: s_nop is also at table:1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compile(0, "s_nop < sopp=1 brnach"))
                .withMessage("table:1: no format asks about 'brnach'");
    }
}
