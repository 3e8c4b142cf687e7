package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as editors and shells save it, in any locale, gives the same result as clean text. */
class SavedFilesTest {
    private static final String MODULE = """
            ; Größe
            define amdgpu_kernel void @"größe"(ptr addrspace(1) %out) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %real = uitofp i32 %id to float
              %scaled = fmul float %real, 1.25
              store float %scaled, ptr addrspace(1) %out
              ret void
            }
            """;

    private static final String SOURCE = """
            .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
            .macro LOAD value:vararg ; Größe
              V_MOV_B32 v0, \\value
            .endm
            .IRP value, 1.5, 2
              LOAD \\value
            .ENDR
            .ifc a,a
              s_endpgm
            .endif
            .ASCII "größe"
            .amdgpu_metadata
            amdhsa.version: [1, 2]
            amdhsa.kernels: []
            amdhsa.printf:
              - |
                1:größe
            .end_amdgpu_metadata
            """;

    enum Form {
        CRLF,
        CR,
        NO_FINAL_NEWLINE,
        MARKED,
        WINDOWS_SHELL,
        BIG_ENDIAN;

        byte[] of(String text) {
            return switch (this) {
                case CRLF -> text.replace("\n", "\r\n").getBytes(UTF_8);
                case CR -> text.replace('\n', '\r').getBytes(UTF_8);
                case NO_FINAL_NEWLINE -> text.stripTrailing().getBytes(UTF_8);
                case MARKED -> ("\uFEFF" + text).getBytes(UTF_8);
                case WINDOWS_SHELL -> ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_16LE);
                case BIG_ENDIAN -> ("\uFEFF" + text).getBytes(UTF_16BE);
            };
        }
    }

    @TempDir
    Path folder;

    private static void assertSameAsClean(Form form, String text, String... words) {
        Outcome clean = Outcome.of(text.getBytes(UTF_8), words);
        assertThat(clean.status()).as(clean.err()).isZero();
        assertThat(Outcome.of(form.of(text), words)).isEqualTo(clean);
    }

    @ParameterizedTest
    @EnumSource
    void irAssemblyAndByteLists(Form form) {
        assertSameAsClean(form, MODULE, "llc", "-mcpu=gfx1100", "-filetype=obj");
        assertSameAsClean(form, SOURCE, "mc", "-filetype=obj");
        assertSameAsClean(form, "0x00,0x00,0x81,0xbf\n", "mc", "-mcpu=gfx900", "-disassemble");
    }

    @ParameterizedTest
    @EnumSource
    void includedFilesAndArgumentFiles(Form form) throws IOException {
        Files.write(folder.resolve("body.s"), form.of(SOURCE));
        Path quoted = Files.write(folder.resolve("quoted"), form.of("-mcpu=gfx1100\n"));
        Path flags = Files.write(folder.resolve("flags"), form.of("-filetype=obj\n-I\n" + folder + "\n"));
        assertThat(Outcome.of(".include \"body.s\"".getBytes(UTF_8), "mc", "@" + quoted, "--flagfile=" + flags))
                .isEqualTo(Outcome.of(SOURCE.getBytes(UTF_8), "mc", "-filetype=obj"));
    }

    @ParameterizedTest
    @EnumSource
    void checkFilesAndTheirInput(Form form) throws IOException {
        Path checks = Files.write(folder.resolve("checks"), form.of("CHECK: größe\nCHECK-NEXT: end\n"));
        assertSameAsClean(form, "größe\nend\n", "filecheck", "--match-full-lines", checks.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"tr-TR", "de-DE", "ar-EG"})
    void theLocaleChangesNothing(String language) {
        Outcome object = Outcome.of(MODULE.getBytes(UTF_8), "llc", "-mcpu=gfx1100", "-filetype=hsaco");
        byte[] code = object.out().getBytes(ISO_8859_1);
        assertSameIn(language, () -> Outcome.of(MODULE.getBytes(UTF_8), "llc", "-mcpu=gfx1100"));
        assertSameIn(language, () -> Outcome.of(SOURCE.getBytes(UTF_8), "mc", "-show-encoding"));
        assertSameIn(language, () -> Outcome.of(code, "objdump", "-dht", "--notes", "-"));
        assertSameIn(language, () -> Outcome.of(code, "info", "-"));
        assertSameIn(language, () -> Outcome.of(code, "lint", "-"));
    }

    private static void assertSameIn(String language, Supplier<Outcome> command) {
        Locale usual = Locale.getDefault();
        Outcome foreign;
        try {
            Locale.setDefault(Locale.forLanguageTag(language));
            foreign = command.get();
        } finally {
            Locale.setDefault(usual);
        }
        assertThat(foreign.status()).as(foreign.err()).isZero();
        assertThat(foreign).isEqualTo(command.get());
    }
}
