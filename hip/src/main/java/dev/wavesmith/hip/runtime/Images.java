package dev.wavesmith.hip.runtime;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.codeobject.OffloadBundle;
import dev.wavesmith.hip.process.HostMemory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads device code out of a program's memory, where nothing but its own headers say how long it is. */
final class Images {
    private static final int MOST_ENTRIES = 4096;
    private static final int ELF_HEADER_SIZE = 64;

    /** What a compiler puts around the bundle that it registers: "HIPF", a version, and the bundle's address. */
    private static final int WRAPPER_MAGIC = 0x48495046;

    /** A code object and the target id that it is for. Its bytes are read on demand. */
    record Image(String targetId, Supplier<CodeObject> code) {}

    private Images() {}

    static List<Image> at(HostMemory memory, long address) {
        ByteBuffer start = memory.read(address, 4);
        if (start.getInt(0) == WRAPPER_MAGIC) {
            return inFile(memory, memory.getLong(address + 8));
        }
        return inFile(memory, address);
    }

    private static List<Image> inFile(HostMemory memory, long address) {
        ByteBuffer start = memory.read(address, OffloadBundle.MAGIC.length());
        String magic = StandardCharsets.ISO_8859_1.decode(start.duplicate()).toString();
        if (magic.equals(OffloadBundle.MAGIC)) {
            return inBundle(memory, address);
        }
        long size;
        if (ElfFile.isElf(start)) {
            size = elfSize(memory, address);
        } else {
            // The first version of a compressed bundle does not give its size.
            Status.INVALID_IMAGE.unless(magic.startsWith(OffloadBundle.COMPRESSED_MAGIC) && start.getShort(4) > 1);
            size = start.getShort(4) == 2 ? start.getInt(8) : start.getLong(8);
        }
        return of(FatBinary.of("the program's device code", bytes(memory, address, size)));
    }

    static List<Image> of(FatBinary file) {
        List<Image> images = new ArrayList<>();
        for (FatBinary.Entry entry : file) {
            if (entry.isCodeObject()) {
                CodeObject code = entry.codeObject();
                images.add(new Image(code.target().targetId(), () -> code));
            }
        }
        return images;
    }

    /** A library has code for many processors, and only one's is worth copying. */
    private static List<Image> inBundle(HostMemory memory, long address) {
        List<Image> images = new ArrayList<>();
        long at = address + OffloadBundle.MAGIC.length() + 8;
        long count = memory.getLong(at - 8);
        Status.INVALID_IMAGE.unless(count >= 0 && count <= MOST_ENTRIES);
        for (int i = 0; i < count; i++) {
            long[] entry = memory.getLongs(at, 3);
            String id = new String(bytes(memory, at + 24, entry[2]), StandardCharsets.UTF_8);
            at += 24 + entry[2];
            if (id.contains("-gfx") && entry[1] != 0) {
                images.add(new Image(
                        id.substring(id.indexOf("-gfx") + 1),
                        () -> CodeObject.read(id, bytes(memory, address + entry[0], entry[1]))));
            }
        }
        return images;
    }

    private static long elfSize(HostMemory memory, long address) {
        ByteBuffer header = memory.read(address, ELF_HEADER_SIZE);
        long table = header.getLong(40);
        int sections = header.getChar(60);
        long size = table + 64L * sections;
        ByteBuffer entries = memory.read(address + table, 64 * sections);
        for (int at = 0; at < entries.limit(); at += 64) {
            if (entries.getInt(at + 4) != Elf.SHT_NOBITS) {
                size = Math.max(size, entries.getLong(at + 24) + entries.getLong(at + 32));
            }
        }
        return size;
    }

    private static byte[] bytes(HostMemory memory, long address, long size) {
        Status.INVALID_IMAGE.unless(size >= 0 && size <= CodeObject.LARGEST_IMAGE);
        return memory.getBytes(address, (int) size);
    }
}
