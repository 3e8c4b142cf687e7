package dev.wavesmith.assembler;

import static dev.wavesmith.assembler.Programs.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.Linker;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkingTest {
    private static final long BASE = 0x7000_0000_0000L;

    private static CodeObject link(CodeObject... objects) {
        return CodeObject.read("linked", Linker.link(List.of(objects)));
    }

    private static int addressOf(CodeObject object, String name) {
        return (int) object.elf().symbols().stream()
                .filter(symbol -> symbol.name().equals(name))
                .findFirst()
                .orElseThrow()
                .value();
    }

    @Test
    void aLoadedImageHoldsTheAddressesThatTheSourceNamed() {
        CodeObject linked = link(
                object("gfx900", Programs.sample()),
                object("gfx900:xnack-", ".data\n.globl external\nexternal: .long 1"));
        ByteBuffer image = ByteBuffer.wrap(linked.load(BASE)).order(ByteOrder.LITTLE_ENDIAN);
        int kernel = addressOf(linked, "lookup");
        assertThat(linked.target().targetId()).isEqualTo("gfx900:xnack-");
        assertThat(linked.kernel("lookup").entryAddress()).isEqualTo(kernel);
        assertThat(image.getInt(kernel + 4 + image.getInt(kernel + 8)))
                .as("the table's first entry")
                .isEqualTo(10);
        assertThat(image.getLong(kernel + 24 + image.getInt(kernel + 28)))
                .as("the GOT slot")
                .isEqualTo(BASE + addressOf(linked, "helper"));
        assertThat(image.getLong(addressOf(linked, "counter"))).isEqualTo(BASE + addressOf(linked, "table") + 4);
        assertThat(image.getLong(addressOf(linked, "counter") + 8)).isEqualTo(BASE + addressOf(linked, "external"));
    }

    @Test
    void keepsOneCopyOfGroupsAndOfStrings() {
        CodeObject part = object("gfx900", """
                .section .text.f,"axG",@progbits,f,comdat
                .globl f
                f: s_endpgm
                .section .rodata.str,"aMS",@progbits,1
                .asciz "same"
                """);
        ElfFile linked = link(part, part).elf();
        assertThat(linked.section(".text").size()).isEqualTo(4);
        assertThat(linked.section(".rodata").size()).isEqualTo(5);
    }

    @Test
    void refusesObjectsThatDoNotFitTogether() {
        CodeObject definition = object("gfx900", ".globl f\nf: s_endpgm");
        assertThatThrownBy(() -> link(definition, definition)).hasMessageContaining("duplicate symbol 'f'");
        assertThatThrownBy(() -> link(definition, object("gfx906", ""))).hasMessageContaining("another processor");
        assertThatThrownBy(() -> link(object("gfx900:xnack+", ""), object("gfx900:xnack-", "")))
                .hasMessageContaining("xnack");
        assertThatThrownBy(() -> link(object("gfx900", "s_mov_b32 s0, g@rel32@lo")))
                .hasMessageContaining("undefined");
        assertThatThrownBy(() -> link(object("gfx900", "g: s_mov_b32 s0, g@abs32@lo")))
                .hasMessageContaining("until loading");
    }
}
