package dev.wavesmith.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ByteSinkTest {
    @Test
    void binaryDataIsLittleEndian() {
        assertThat(new ByteSink(0)
                        .put8(1)
                        .align(2)
                        .put16(0x302)
                        .put32(0x7060504)
                        .toArray())
                .containsExactly(1, 0, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void numbersPrintAsText() {
        assertThat(new ByteSink()
                        .decimal(-5)
                        .decimal(120)
                        .text(" ")
                        .hex(0, 1)
                        .hex(-1L, 1)
                        .hex(0xab, 4))
                .hasToString("-5120 0ffffffffffffffff00ab");
    }
}
