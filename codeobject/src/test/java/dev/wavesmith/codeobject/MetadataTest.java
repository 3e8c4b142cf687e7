package dev.wavesmith.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quicktheories.QuickTheory.qt;
import static org.quicktheories.generators.SourceDSL.longs;
import static org.quicktheories.generators.SourceDSL.strings;

import dev.wavesmith.base.ByteSink;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetadataTest {
    private static String yaml(Metadata tree) {
        ByteSink text = new ByteSink();
        tree.printYaml(text);
        return text.toString();
    }

    @Test
    void printsSortedKeysInLlvmsLayout() {
        Metadata tree = new Metadata.Mapping()
                .put(
                        "b",
                        List.of(new Metadata.Mapping().put(".type_name", "int*").put(".size", 8)))
                .put("a", "12");
        assertThat(yaml(tree)).isEqualTo("""
                ---
                a:               !str '12'
                b:
                  - .size:           8
                    .type_name:      'int*'
                ...
                """);
    }

    @Test
    void typesScalarsByTheirTextAsLlvmDoes() {
        Metadata tree = Metadata.fromYaml("[-1, 0x10, 010, 1.5, 'true', n, !str 7, 18446744073709551615]");
        assertThat(HexFormat.of().formatHex(tree.toMessagePack()))
                .isEqualTo("98ff1008ca3fc00000c3a16ea137cfffffffffffffffff");
    }

    @Test
    void anyStringAndNumberSurvivesBothForms() {
        qt().withFixedSeed(1)
                .withExamples(300)
                .forAll(strings().betweenCodePoints(0, 0x17f).ofLengthBetween(0, 4), longs().all())
                .checkAssert((text, number) -> {
                    Metadata tree = new Metadata.Mapping()
                            .put(text, List.of(new Metadata.Text(text), new Metadata.Int(number)));
                    assertThat(Metadata.fromYaml(yaml(tree))).isEqualTo(tree);
                    assertThat(Metadata.fromMessagePack(tree.toMessagePack())).isEqualTo(tree);
                });
    }

    @Test
    void refusesMessagePackThatLiesAboutItsSizeOrNestsWithoutEnd() {
        byte[] nested = new byte[10_000];
        Arrays.fill(nested, (byte) 0x91);
        for (byte[] bytes :
                List.of(HexFormat.of().parseHex("db7fffffff"), HexFormat.of().parseHex("dd7fffffff"), nested)) {
            assertThatThrownBy(() -> Metadata.fromMessagePack(bytes)).isInstanceOf(IllegalArgumentException.class);
        }
    }
}
