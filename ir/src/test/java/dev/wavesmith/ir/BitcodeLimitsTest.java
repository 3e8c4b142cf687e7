package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.util.Arrays;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

/** Bitcode shares its parts by number, so a few records can stand for more than any machine holds. */
class BitcodeLimitsTest {
    private static final int MODULE = 8;
    private static final int CONSTANTS = 11;
    private static final int TYPES = 17;
    private static final int STRING_TABLE = 23;

    private static final int INTEGER_TYPE = 7;
    private static final int VECTOR_TYPE = 12;
    private static final int STRUCT_TYPE = 18;
    private static final int SET_TYPE = 1;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int BINARY = 10;

    private final BitSet bits = new BitSet();
    private int size;

    private void fixed(long value, int width) {
        for (int i = 0; i < width; i++) {
            bits.set(size++, (value >> i & 1) != 0);
        }
    }

    /** Writes without abbreviations, whose ids then take two bits everywhere. */
    private void record(long code, long... fields) {
        fixed(3, 2);
        variable(code);
        variable(fields.length);
        Arrays.stream(fields).forEach(this::variable);
    }

    private void variable(long value) {
        fixed(value & 31 | (value > 31 ? 32 : 0), 6);
        if (value > 31) {
            variable(value >> 5);
        }
    }

    private void block(int id, Runnable contents) {
        fixed(1, 2);
        fixed(id, 8);
        fixed(2, 4);
        int length = size + 31 & -32;
        size = length + 32;
        contents.run();
        int end = size + 2 + 31 & -32;
        size = length;
        fixed((end - length) / 32 - 1, 32);
        size = end;
    }

    private void assertRefused(Runnable moreTypes, Runnable constants, String message) {
        fixed(0xDEC04342L, 32);
        block(MODULE, () -> {
            block(TYPES, () -> {
                record(INTEGER_TYPE, 32);
                moreTypes.run();
            });
            block(CONSTANTS, constants);
        });
        block(STRING_TABLE, () -> {});
        Source source = new Source("a.bc", Arrays.copyOf(bits.toByteArray(), size / 8));
        assertThatThrownBy(() -> IrReader.read(source))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void typesThatDouble() {
        assertRefused(
                () -> {
                    for (int type = 0; type < 60; type++) {
                        record(STRUCT_TYPE, 0, type, type);
                    }
                },
                () -> {},
                "4 MiB to spell");
    }

    @Test
    void constantsThatDouble() {
        assertRefused(
                () -> {},
                () -> {
                    // Sums of numbers would be worked out as they are read.
                    record(UNDEF);
                    for (int value = 0; value < 60; value++) {
                        record(BINARY, 0, value, value);
                    }
                },
                "written out in full");
    }

    @Test
    void aConstantThatHoldsItself() {
        assertRefused(() -> {}, () -> record(BINARY, 0, 0, 0), "nests deeper than 200");
    }

    @Test
    void splatsOfLongVectors() {
        assertRefused(
                () -> record(VECTOR_TYPE, 1 << 20, 0),
                () -> {
                    record(SET_TYPE, 1);
                    for (int value = 0; value < 1000; value++) {
                        record(INTEGER, 2);
                    }
                },
                "written out in full");
    }
}
