package dev.wavesmith.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.isa.Target;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FatBinaryTest {
    private static byte[] object(String targetId) {
        Platform platform = Platform.of("amdgcn-amd-amdhsa", 5);
        return new ObjectBuilder(platform.osAbi(), platform.abiVersion(), platform.elfFlags(Target.of(targetId)))
                .build();
    }

    private static byte[] bundle(String... targetIds) {
        return OffloadBundle.write(
                Arrays.stream(targetIds)
                        .map(id -> OffloadBundle.Image.forHip(id, object(id)))
                        .toList(),
                512);
    }

    private static byte[] compressed(byte[] plain, int version, boolean zstd) {
        if (!zstd) {
            return OffloadBundle.compress(plain, version);
        }
        byte[] payload = new byte[2 * plain.length];
        int size = new ZstdCompressor().compress(plain, 0, plain.length, payload, 0, payload.length);
        return OffloadBundle.compressed(plain, version, OffloadBundle.Compression.ZSTD, Arrays.copyOf(payload, size));
    }

    @ParameterizedTest
    @CsvSource({"1,false", "1,true", "2,false", "2,true", "3,false", "3,true"})
    void readsCompressedBundlesOneAfterAnother(int version, boolean zstd) {
        byte[] first = compressed(bundle("gfx900", "gfx1100"), version, zstd);
        byte[] file = new ByteSink()
                .put(first)
                .align(4096)
                .put(first)
                .put(bundle("gfx942"))
                .toArray();
        assertThat(FatBinary.of("f", file))
                .extracting(entry -> entry.bundle() + " " + entry.codeObject().target())
                .containsExactly("0 gfx900", "0 gfx1100", "1 gfx900", "1 gfx1100", "2 gfx942");
    }

    @Test
    void selectsByTargetIdAndListsTheChoicesOtherwise() {
        FatBinary binary = FatBinary.of("f", bundle("gfx90a:xnack+", "gfx90a:xnack-", "gfx1030"));
        assertThat(binary.select("gfx90a:xnack-", -1).target().targetId()).isEqualTo("gfx90a:xnack-");
        assertThatThrownBy(() -> binary.select("gfx90a", -1)).hasMessageContaining("2 code objects match");
        assertThatThrownBy(() -> binary.select("gfx900", -1))
                .hasMessageContaining("gfx90a:xnack+, gfx90a:xnack-, gfx1030");
    }

    @Test
    void everyTruncationIsRefusedWithAMessage() {
        for (byte[] whole : List.of(
                bundle("gfx900"),
                compressed(bundle("gfx900"), 1, true),
                compressed(bundle("gfx900"), 3, false),
                object("gfx900"))) {
            for (int length = 0; length < whole.length; length++) {
                FatBinary truncated = FatBinary.of("f", Arrays.copyOf(whole, length));
                assertThatThrownBy(() -> truncated.select("", -1)).isInstanceOf(InputException.class);
            }
        }
    }

    @Test
    void refusesToExpandBeyondTheLimit() {
        byte[] bomb = new ByteSink()
                .text("CCOB")
                .put16(3)
                .put16(0)
                .put64(40)
                .put64(1L << 40)
                .put64(0)
                .put64(0)
                .toArray();
        assertThatThrownBy(() -> FatBinary.of("f", bomb).select("", -1)).hasMessageContaining("more than the limit");
    }

    @Test
    void restatesAKernelOfVersion2() {
        byte[] header = new byte[KernelCodeField.HEADER_SIZE];
        KernelCodeField.KERNEL_CODE_ENTRY_BYTE_OFFSET.set(header, 0, 256);
        KernelCodeField.ENABLE_SGPR_KERNARG_SEGMENT_PTR.set(header, 0, 1);
        ByteSink notes = new ByteSink();
        ObjectBuilder.putNote(
                notes,
                "AMD",
                Elf.NT_AMD_HSA_ISA_VERSION,
                new ByteSink().put32(0).put32(9).put32(0).put32(7).toArray());
        String yaml =
                "Kernels: [{Name: k, Args: [{Size: 4, Align: 4, ValueKind: ByValue}, {Size: 8, Align: 8, ValueKind: HiddenGlobalOffsetX}]}]";
        ObjectBuilder.putNote(notes, "AMD", Elf.NT_AMD_HSA_METADATA, yaml.getBytes(StandardCharsets.UTF_8));
        ObjectBuilder builder = new ObjectBuilder(Elf.OSABI_HSA, 0, 1);
        int text = builder.addSection(".text", Elf.SHT_PROGBITS, Elf.SHF_ALLOC, 256, 0, new ByteSink().put(header), 0);
        builder.addSection(".note", Elf.SHT_NOTE, Elf.SHF_ALLOC, 4, 0, notes, 0);
        builder.addSymbol(new ElfFile.Symbol("k", Elf.STB_GLOBAL, Elf.STT_AMDGPU_HSA_KERNEL, 0, text, 0, 256));

        CodeObject object = CodeObject.read("f", builder.build());
        CodeObject.Kernel kernel = object.kernel("k");
        assertThat(object.target().targetId()).isEqualTo("gfx906:sramecc-:xnack+");
        assertThat(kernel.entryAddress()).isEqualTo(256);
        assertThat(kernel.descriptor().has(KernelDescriptor.Field.ENABLE_SGPR_KERNARG_SEGMENT_PTR))
                .isTrue();
        assertThat(kernel.metadata().arguments())
                .extracting(argument -> argument.offset() + " " + argument.valueKind())
                .containsExactly("0 by_value", "8 hidden_global_offset_x");
    }

    private static void addMember(ByteSink archive, String name, byte[] contents) {
        archive.text(String.format(Locale.ROOT, "%-48s%-10d`\n", name, contents.length));
        archive.put(contents).fill(contents.length % 2, '\n');
    }

    @Test
    void readsTheMembersOfAnArchiveThatHoldDeviceCode() {
        ByteSink archive = new ByteSink().text("!<arch>\n");
        addMember(archive, "/", new byte[4]);
        addMember(archive, "//", new ByteSink().text("a_rather_long_name.o/\n").toArray());
        addMember(archive, "/0", object("gfx900"));
        addMember(archive, "notes.txt/", new byte[] {'a'});
        addMember(
                archive,
                "#1/8",
                new ByteSink().text("bsd.o\0\0\0").put(bundle("gfx1100")).toArray());
        assertThat(FatBinary.of("lib.a", archive.toArray()))
                .extracting(entry -> entry.name() + " " + entry.codeObject().processor())
                .containsExactly(
                        "lib.a(a_rather_long_name.o) gfx900",
                        "lib.a(bsd.o)(1.hipv4-amdgcn-amd-amdhsa--gfx1100) gfx1100");
    }

    @Test
    void refusesABombBeforeExpandingIt() {
        byte[] bomb = new ByteSink()
                .text("CCOB")
                .put16(1)
                .put16(1)
                .put32(1 << 30)
                .fill(100, 0)
                .toArray();
        assertThatThrownBy(() -> FatBinary.of("bomb", bomb).select("", -1))
                .hasMessageContaining("more than is plausible");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "needs a sparse file")
    void readsAFileOfMoreThanFourGibibytes(@TempDir Path folder) throws IOException {
        long far = 5L << 30;
        byte[] image = object("gfx942");
        ByteSink header = new ByteSink().text("__CLANG_OFFLOAD_BUNDLE__").put64(1);
        header.put64(far).put64(image.length).put64(1).text("x");
        Path path = folder.resolve("large");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.write(header.toArray());
            file.seek(far);
            file.write(image);
            file.write(bundle("gfx1100"));
        }
        assertThat(FatBinary.open(path))
                .extracting(entry -> entry.codeObject().processor())
                .containsExactly("gfx942", "gfx1100");
    }

    @Test
    void aLinkRefusesGibibytesOfZeros() {
        ObjectBuilder builder = new ObjectBuilder(Elf.OSABI_HSA, 3, 0x2c);
        builder.addSection("zeros", Elf.SHT_NOBITS, Elf.SHF_ALLOC, 1, 0, new ByteSink(), 1 << 29);
        assertThatThrownBy(() -> Linker.link(List.of(CodeObject.read("a.o", builder.build()))))
                .hasMessageContaining("padding comes to more than 256 MiB");
    }

    @Test
    void sectionsThatAllCoverTheWholeFileAreRefused() {
        ObjectBuilder builder = new ObjectBuilder(Elf.OSABI_HSA, 3, 0x2c);
        for (int i = 0; i < 20; i++) {
            builder.addSection("s" + i, Elf.SHT_PROGBITS, 0, 1, 0, new ByteSink(), 0);
        }
        ByteBuffer file = ByteBuffer.wrap(builder.build()).order(ByteOrder.LITTLE_ENDIAN);
        for (int index = 2; index < 22; index++) {
            int header = (int) file.getLong(40) + index * Elf.SECTION_HEADER_SIZE;
            file.putLong(header + 24, 0).putLong(header + 32, file.limit());
        }
        assertThatThrownBy(() -> CodeObject.read("a.o", file)).hasMessageContaining("sections overlap");
    }

    @ParameterizedTest
    @CsvSource({"2,gfx900:xnack+", "2,gfx902:xnack-", "3,gfx906:sramecc+:xnack-"})
    void oldVersionsKeepTheirTargetInTheFlags(int version, String targetId) {
        Platform platform = Platform.of("amdgcn-amd-amdhsa", 5).withCodeObjectVersion(version);
        byte[] file = new ObjectBuilder(platform.osAbi(), platform.abiVersion(), platform.elfFlags(Target.of(targetId)))
                .build();
        assertThat(CodeObject.read("old.o", file).target().targetId()).isEqualTo(targetId);
    }
}
