package dev.wavesmith.assembler;

import static dev.wavesmith.assembler.Programs.meaning;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.assembler.ObjectDump.Detail;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import java.io.ByteArrayOutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectDumpTest {
    static String disassemble(CodeObject object, Set<Detail> details) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ObjectDump dump = new ObjectDump(object, Set.of(), out);
        dump.title();
        dump.sectionHeaders();
        dump.symbols();
        dump.disassemble(object.target(), details, Set.of());
        return out.toString(UTF_8);
    }

    private static Source restore(byte[] bytes) {
        CodeObject object = CodeObject.read("object", bytes);
        return new Source("restored.s", ObjectDump.toSource(object, object.target()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx600", "gfx900:xnack-", "gfx1010", "gfx1100", "gfx1200"})
    void objectsAndLinkedCodeObjectsRebuildFromTheirSource(String processor) {
        byte[] object = Programs.assemble(processor, Programs.sample()).bytes();
        Source source = restore(object);
        assertThat(meaning(
                        Assembler.forSource(source, "", "", "").toObject(source).bytes()))
                .isEqualTo(meaning(object));

        byte[] linked = Linker.link(List.of(CodeObject.read("object", object)));
        source = restore(linked);
        assertThat(meaning(Assembler.forSource(source, "", "", "")
                        .toCodeObject(source)
                        .bytes()))
                .isEqualTo(meaning(linked));
        assertThat(new String(source.bytes(), UTF_8))
                .contains(
                        "table@rel32@lo",
                        "helper@gotpcrel32@hi",
                        ".amdhsa_kernel lookup",
                        ".quad\texternal",
                        ".custom:");
    }

    @Test
    void anyWordsComeBackUnchanged() {
        Random random = new Random(1);
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < 2000; i++) {
            words.append(".long ").append(random.nextInt()).append('\n');
        }
        for (String processor : List.of("gfx700", "gfx90a", "gfx1010", "gfx1200")) {
            byte[] object = Programs.assemble(processor, words.toString()).bytes();
            Source source = restore(object);
            assertThat(meaning(Assembler.forSource(source, "", "", "")
                            .toObject(source)
                            .bytes()))
                    .isEqualTo(meaning(object));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void showsTheLinesThatLocDirectivesGave(int file) {
        CodeObject object = Programs.object("gfx900", """
                .file %1$d "/src" "k.cl"
                k: .loc %1$d 7
                s_nop 0
                .loc %1$d 300 2 prologue_end
                s_endpgm
                """.formatted(file));
        for (CodeObject form : List.of(object, CodeObject.read("linked", Linker.link(List.of(object))))) {
            assertThat(disassemble(form, Set.of(Detail.LINE_NUMBERS)))
                    .contains("; /src/k.cl:7\n\ts_nop 0", "; /src/k.cl:300\n\ts_endpgm");
        }
    }

    @Test
    void aDamagedFileIsReadOrRefusedButNeverCrashesATool() {
        byte[] object = Programs.assemble("gfx900", Programs.sample()).bytes();
        byte[] linked = Linker.link(List.of(CodeObject.read("object", object)));
        Random random = new Random(1);
        int refusals = 0;
        for (int round = 0; round < 1000; round++) {
            byte[] damaged = (round % 2 == 0 ? object : linked).clone();
            for (int i = 0; i < 3; i++) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            }
            try {
                CodeObject read = CodeObject.read("damaged", damaged);
                disassemble(read, EnumSet.allOf(Detail.class));
                read.kernels();
                restore(damaged);
                if (!read.isLinked()) {
                    Linker.link(List.of(read));
                }
            } catch (InputException refused) {
                refusals++;
            }
        }
        assertThat(refusals).isBetween(100, 900);
    }
}
