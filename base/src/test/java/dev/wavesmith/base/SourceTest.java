package dev.wavesmith.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceTest {
    @Test
    void anErrorShowsItsLineAndACaret() {
        Source source = Source.of("a.ll", "one\r\n\ttwo three\r\n");
        assertThat(source.error(10, "no").diagnostics().get(0).render())
                .isEqualTo("a.ll:2:6: error: no\n\ttwo three\n\t    ^\n");
    }

    @Test
    void anErrorWithoutAPositionNamesTheFile() {
        assertThat(Source.of("a.ll", "").error(-1, "no")).hasMessage("a.ll: error: no");
    }
}
