package dev.wavesmith.assembler;

import static dev.wavesmith.assembler.Programs.assemble;
import static dev.wavesmith.assembler.Programs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a backquote ends a line. */
class SourceLanguageTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '$', textBlock = """
            .byte 1+2*3, 1|2+4, 1<2, 2&&3, -8>>62, ~0&0xf, 010, 0b11, 'a' => 0707ff01030f080361
            x = 1 ` .byte x ` x = x+1 ` .byte x => 0102
            .byte y ` y = 3 ` y = 4 ` .byte y => 0304
            .byte max(1, z), alignto(z, 4), or(1, z) ` .set z, 6 => 060807
            1: .byte 2f-1b ` 2: ` 1: .byte 1b-2b => 0100
            .uleb128 b-a ` a: .zero 2 ` b: .sleb128 -65 => 020000bf7f
            .fill n, 2, 0x102 ` .p2align 3, 0xee ` .org 9, 7 ` n = 2 => 02010201eeeeeeee07
            .byte 1 ` .p2align 3 => 01000000000080bf
            .ascii "a;\\x41\\101" ` .asciz "//" => 613b41412f2f00
            .float 1.5 ` .double -2 => 0000c03f00000000000000c0
            .byte 1 /* ` */ , 2 // 3 ` # 4 => 0102
            .if 0 ` .if 1 ` .byte 1 ` .endif ` .elseif 2 ` .byte 2 ` .else ` .byte 3 ` .endif => 02
            .ifdef q ` .byte 1 ` .endif ` .ifc a , a ` .byte 2 ` .endif ` .ifb ` .byte 3 ` .endif => 0203
            .macro .m a, b=5, c:vararg ` .byte \\a, \\b \\c ` .endm ` .m 1 + 1 3 ` .m b=7, a=6, c=,8,9 => 020306070809
            .macro m n ` .if \\n == 0 ` .exitm ` .endif ` .byte \\@ ` m \\n-1 ` .endm ` m 3 => 000102
            .altmacro ` .macro m n ` v\\n = n ` .endm ` m %1+2 ` .byte v3 => 03
            .rept 2 ` .irp x, 1, 2 ` .irpc y, 34 ` .byte 0x\\x\\y ` .endr ` .endr ` .endr => 1314232413142324
            n = 2 ` V_MOV_B32 v[n+1], s7 ` .byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr => 0702067e0408
            .pushsection .data ` .byte 1 ` .popsection ` .byte 2 ` .end ` .byte 3 => 02
            .byte 7, here-.text ` here: => 0702
            s_mov_b32 s0, later ` later = 5 => ff0080be05000000
            .subsection 2 ` b: .byte 3 ` .text 1 ` .byte 2 ` .previous ` .byte 4 ` .text ` a: .byte b-a => 02020304
            .byte 1 ` .pushsection .text, 5 ` .balign 4, 9 ` .byte 3 ` .popsection ` .zero n ` n = 1 => 0100090903
            """)
    void givesTheseBytes(String source, String expected) {
        assertThat(text(source.replace('`', '\n'))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '$', textBlock = """
            .byte 1, 256 => 1:10: error: the value 256 does not fit in 8 bits
            .byte late`late = 300 => 1:1: error: the value 300 does not fit
            a:`a: => 2:1: error: symbol 'a' is already defined
            .long 1/0 => 1:8: error: division by zero
            .if missing`.endif => 1:5: error: expected a number that is known at this point; 'missing' is not defined
            .if 1 => 1:1: error: this has no matching .endif
            s_branch nowhere => 1:1: error: undefined label 'nowhere'
            s_branch 1f => no later label 1
            x: s_branch x+4 => 1:13: error: a branch takes a label
            s_branch far`.zero 0x20000`far: => a branch reaches -32768 to 32767
            a = b`b = a => is defined in terms of itself
            .macro m`m`.endm`m => nest more than 100 deep
            .rept 1<<40`.endr => come to more than 256 MiB
            .zero 1<<40 => more than 256 MiB
            .bss`.byte 1 => can hold only zeros
            .amdgcn_target "amdgcn-amd-amdhsa--gfx1100" => but the options ask for amdgcn-amd-amdhsa--gfx900
            .amdhsa_kernel k`.amdhsa_next_free_sgpr 1`.end_amdhsa_kernel => .amdhsa_next_free_vgpr is required
            .amdgpu_metadata`a: 1`a: 2`.end_amdgpu_metadata => 3:1: error: invalid metadata: this key appears twice
            /* open => has no end
            .reloc 1, R_AMDGPU_ABS32, x`.long 0 => 1:1: error: this relocation lies outside .text
            .reloc 0, R_X86_64_64 => 1:11: error: expected the name of a relocation
            .weakref a, a`.long a => is defined in terms of itself
            v_ceil_f32 v1, abs-(v2) => expected '('
            """)
    void reportsTheCause(String source, String expected) {
        Assembly assembly = assemble("gfx900", source.replace('`', '\n'));
        assertThat(assembly.failed()).isTrue();
        assertThat(assembly.diagnostics().get(0).render()).contains(expected);
    }

    @Test
    void reportsEveryBadLineWithTheMacroCallThatLedThere() {
        Assembly assembly = assemble("gfx900", ".macro m x\n  .byte \\x\n.endm\nm 999\n.nonsense\n");
        assertThat(assembly.diagnostics())
                .extracting(found -> found.severity() + " " + found.line() + " " + found.sourceLine())
                .containsExactly("ERROR 2   .byte 999", "NOTE 4 m 999", "ERROR 5 .nonsense");
    }

    @Test
    void lineEndsAByteOrderMarkAndCommentsChangeNothing() {
        assertThat(text("\ufeff\ts_nop 1 ; gr\u00fc\u00df\r\nx:\ts_endpgm\r\n")).isEqualTo(text("s_nop 1\ns_endpgm"));
    }

    @Test
    void padsTheBranchOffsetThatRdna1GetsWrong() {
        String source = "s_branch over\n.fill 0x3f, 4, 0\nover: s_endpgm";
        ElfFile padded = Programs.object("gfx1010", source).elf();
        ElfFile plain = Programs.object("gfx1030", source).elf();
        assertThat(padded.view(padded.section(".text")).getLong(0)).isEqualTo(0xbf800000_bf820040L);
        assertThat(plain.view(plain.section(".text")).getLong(0)).isEqualTo(0xbf82003fL);
    }

    @Test
    void includesFilesAndTellsWhereInstructionsCameFrom(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("part.inc"), "s_nop COUNT\n");
        Assembly assembly = new Assembler(Target.of("gfx900"), Programs.HSA)
                .includeDirectory(directory)
                .define("COUNT", 2)
                .keepPositions()
                .toObject(Source.of("in.s", " s_nop 0\n.include \"part.inc\"\n"));
        assertThat(assembly.positions())
                .containsExactly(
                        new Assembly.Position(".text", 0, 1, false), new Assembly.Position(".text", 4, 9, true));
    }

    @Test
    void aListingAssemblesToTheSameObject() {
        Assembler assembler = new Assembler(Target.of("gfx900"), Programs.HSA);
        Source source = Source.of("in.s", Programs.sample());
        Source listing = new Source("listing.s", assembler.toText(source, true).bytes());
        assertThat(Programs.meaning(assembler.toObject(listing).bytes()))
                .isEqualTo(Programs.meaning(assembler.toObject(source).bytes()));
    }

    @Test
    void damagedSourceDrawsDiagnosticsAndNeverAnException() {
        Random random = new Random(1);
        String alphabet = "\n\"'\\@().,:=-019 /*;";
        for (int round = 0; round < 400; round++) {
            StringBuilder source = new StringBuilder(Programs.sample());
            for (int i = 0; i < 3; i++) {
                source.setCharAt(random.nextInt(source.length()), alphabet.charAt(random.nextInt(alphabet.length())));
            }
            Assembly assembly = assemble("gfx900", source.toString());
            assertThat(assembly.failed())
                    .isEqualTo(assembly.diagnostics().stream()
                            .anyMatch(found -> found.severity() == Diagnostic.Severity.ERROR));
        }
    }

    @Test
    void aFileOfOtherTextGetsAdviceOnlyAtFirst() {
        List<Diagnostic> errors =
                assemble("gfx900", ".rept 1000\ns_nop\\+ 0\n.endr").diagnostics();
        assertThat(errors.get(0).message()).contains("did you mean s_nop?");
        assertThat(errors.get(errors.size() - 2).message()).isEqualTo("'s_nop999' is not an instruction of gfx900");
    }
}
