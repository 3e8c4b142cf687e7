package dev.wavesmith.assembler.instruction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.ObjectDump;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Instructions that no assembler would write still come back as text, which gives their bytes again. */
class OddBitsTest {
    private static CodeObject assemble(String processor, String text) {
        Source source = Source.of("test.s", text);
        byte[] object = Assembler.forSource(source, "amdgcn-amd-amdhsa", processor, "")
                .toObject(source)
                .bytes();
        return CodeObject.read("test.o", object);
    }

    private static byte[] code(CodeObject object) {
        return object.elf().contents(Objects.requireNonNull(object.elf().section(".text")));
    }

    private static String restored(String processor, String words) {
        CodeObject object = assemble(processor, words);
        String source = new String(ObjectDump.toSource(object, object.target()), StandardCharsets.UTF_8);
        assertThat(code(assemble(processor, source))).isEqualTo(code(object));
        return source;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx950 | 0xd3ac4000, 0x00020501, 0xd3ad8c00, 0x84021108 | blgp:4 odd_bits:[0x4000]
            gfx942 | 0xd8000000, 0x02000100 | ds_add_u32 v0, v1 odd_bits:[0x0,0x2000000]
            gfx900 | 0xd1010000, 0x00000200 | v_add_f32_e64 v0, s0, s1 unchecked:1
            """)
    void saysWhatIsOdd(String processor, String words, String text) {
        assertThat(restored(processor, ".long " + words)).contains(text + "\n");
    }

    @Test
    void anEditKeepsTheBitsUnlessTheyWouldThenMeanSomething() {
        InstructionParser parser = Samples.parser(Target.of("gfx942"));
        assertThat(Samples.bytes(Samples.parse(parser, "ds_add_u32 v5, v6 odd_bits:[0x0,0x2000000]")))
                .containsExactly(0, 0, 0, 0xd8, 5, 6, 0, 2);
        assertThatThrownBy(() -> Samples.parse(parser, "ds_add_rtn_u32 v4, v0, v1 odd_bits:[0x0,0x2000000]"))
                .hasMessageContaining("would make it 'ds_add_rtn_u32 v6, v0, v1'");
        assertThatThrownBy(() -> Samples.parse(parser, "s_nop 0 odd_bits:[0x0,0x1]"))
                .hasMessageContaining("more words");
        assertThatThrownBy(() -> Samples.parse(parser, "s_nop 0 odd_bits:[x]")).hasMessageContaining("hexadecimal");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx700", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250"})
    void everyOpcodeWithABitFlippedIsRestored(String processor) {
        Target target = Target.of(processor);
        Random random = new Random(1);
        StringBuilder words = new StringBuilder();
        for (Instruction sample : new Samples(target, 1).ofEveryOpcode()) {
            byte[] bytes = Samples.bytes(sample);
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            Instruction mutant = target.instructions().decodeLoosely(bytes, 0, bytes.length);
            for (int i = 0; mutant != null && !mutant.opcode().is(Trait.BRANCH) && i < mutant.size(); i++) {
                words.append(".byte ").append(bytes[i] & 0xff).append('\n');
            }
        }
        // A field with a reserved value has no text.
        assertThat(restored(processor, words.toString()).lines())
                .filteredOn(line -> line.contains(".long") && !line.matches(".*(invalid| th:0x|buffer.* offset:-).*"))
                .isEmpty();
    }
}
