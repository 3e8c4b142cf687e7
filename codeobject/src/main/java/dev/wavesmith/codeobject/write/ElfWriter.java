package dev.wavesmith.codeobject.write;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile.Segment;
import java.util.List;

/** Serialises an AMDGPU ELF file from its identity in the ELF header, its segments and its sections. */
public record ElfWriter(int osAbi, int abiVersion, int flags) {
    /** Numbers the sections from 1, as {@link #write} expects. */
    public static void number(List<OutputSection> sections) {
        for (int i = 0; i < sections.size(); i++) {
            sections.get(i).index = i + 1;
        }
    }

    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** Writes the file, after adding the sections' names to {@code names}, which is one of them. */
    public byte[] write(int fileType, List<Segment> segments, List<OutputSection> sections, OutputSection names) {
        int[] nameOffsets = new int[sections.size()];
        for (int i = 0; i < nameOffsets.length; i++) {
            nameOffsets[i] = names.putString(sections.get(i).name);
        }
        long end = Elf.HEADER_SIZE + (long) segments.size() * Elf.PROGRAM_HEADER_SIZE;
        for (OutputSection section : sections) {
            if (section.offset < 0) {
                section.offset = alignUp(end, section.alignment);
            }
            if (section.type != Elf.SHT_NOBITS) {
                end = section.offset + section.size();
            }
        }
        long table = alignUp(end, 8);
        ByteSink file = new ByteSink(Math.toIntExact(table + (sections.size() + 1L) * Elf.SECTION_HEADER_SIZE));
        file.put32(0x464c457f)
                .put8(2)
                .put8(1)
                .put8(1)
                .put8(osAbi)
                .put8(abiVersion)
                .fill(7, 0);
        file.put16(fileType).put16(Elf.EM_AMDGPU).put32(1).put64(0);
        file.put64(segments.isEmpty() ? 0 : Elf.HEADER_SIZE)
                .put64(table)
                .put32(flags)
                .put16(Elf.HEADER_SIZE);
        file.put16(segments.isEmpty() ? 0 : Elf.PROGRAM_HEADER_SIZE).put16(segments.size());
        file.put16(Elf.SECTION_HEADER_SIZE).put16(sections.size() + 1).put16(names.index);
        for (Segment segment : segments) {
            file.put32(segment.type()).put32(segment.flags()).put64(segment.offset());
            file.put64(segment.address()).put64(segment.address());
            file.put64(segment.fileSize()).put64(segment.memorySize()).put64(segment.alignment());
        }
        for (OutputSection section : sections) {
            if (section.type != Elf.SHT_NOBITS) {
                file.fill((int) section.offset - file.size(), 0);
                file.put(section.contents.array(), 0, section.contents.size());
            }
        }
        file.align(8).fill(Elf.SECTION_HEADER_SIZE, 0);
        for (int i = 0; i < nameOffsets.length; i++) {
            OutputSection section = sections.get(i);
            file.put32(nameOffsets[i]).put32(section.type).put64(section.flags).put64(section.address);
            file.put64(section.offset).put64(section.size());
            file.put32(section.link == null ? 0 : section.link.index).put32(section.info);
            file.put64(section.alignment).put64(section.entrySize);
        }
        // The buffer was sized exactly.
        return file.array();
    }
}
