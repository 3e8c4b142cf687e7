package dev.wavesmith.codeobject.link;

import dev.wavesmith.base.IntList;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.write.ElfWriter;
import dev.wavesmith.codeobject.write.OutputSection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/** One section of one object, and where it went in the output. */
final class InputSection {
    final ElfFile file;
    final ElfFile.Section header;
    final OutputSection output;

    private final Padding padding;
    private long outputOffset;
    /** For a mergeable section: where each of its strings or constants starts, and where the output has it. */
    private int[] pieceStarts = new int[0];

    private int[] pieceOffsets = new int[0];

    InputSection(ElfFile file, ElfFile.Section header, OutputSection output, Padding padding) {
        this.padding = padding;
        this.file = file;
        this.header = header;
        this.output = output;
    }

    /** Appends the whole section to its output. */
    void append() {
        outputOffset = reserve(header.size());
        if (output.type == Elf.SHT_NOBITS) {
            output.reservedSize = outputOffset + header.size();
        } else if (header.type() == Elf.SHT_NOBITS) {
            padding.take(header.size(), file, header.name());
            output.contents.fill((int) header.size(), 0);
        } else {
            output.contents.put(file.contents(header));
        }
    }

    /** Appends the strings or constants that {@code known} does not have yet. */
    void merge(Map<ByteBuffer, Integer> known) {
        byte[] bytes = file.contents(header);
        int unit = (int) header.entrySize();
        IntList starts = new IntList();
        IntList offsets = new IntList();
        for (int start = 0, end; start < bytes.length; start = end) {
            end = (header.flags() & Elf.SHF_STRINGS) != 0 ? endOfString(bytes, start, unit) : start + unit;
            ByteBuffer piece = ByteBuffer.wrap(bytes, start, end - start);
            Integer offset = known.get(piece);
            if (offset == null || offset % Math.max(1, header.alignment()) != 0) {
                offset = (int) reserve(end - start);
                output.contents.put(bytes, start, end - start);
                known.put(piece, offset);
            }
            starts.add(start);
            offsets.add(offset);
        }
        pieceStarts = starts.toArray();
        pieceOffsets = offsets.toArray();
    }

    boolean isMerged() {
        return pieceStarts.length > 0;
    }

    /** Where a byte of this section lies in the output section. */
    long offsetOf(long offset) {
        if (!isMerged()) {
            return outputOffset + offset;
        }
        int found = Arrays.binarySearch(pieceStarts, (int) offset);
        int piece = found >= 0 ? found : Math.max(0, -found - 2);
        return pieceOffsets[piece] + offset - pieceStarts[piece];
    }

    long addressOf(long offset) {
        return output.address + offsetOf(offset);
    }

    private long reserve(long size) {
        long limit = output.type == Elf.SHT_NOBITS ? Layout.LARGEST_RESERVATION : Layout.LARGEST_FILE;
        long start = ElfWriter.alignUp(output.size(), Math.max(1, header.alignment()));
        if (header.alignment() > Layout.LARGEST_ALIGNMENT || size > limit - start) {
            throw file.error("section " + header.name() + " is too large, or too strictly aligned, to link");
        }
        if (output.type != Elf.SHT_NOBITS) {
            padding.take(start - output.size(), file, header.name());
            output.contents.fill((int) (start - output.size()), 0);
        }
        return start;
    }

    private static int endOfString(byte[] bytes, int start, int unit) {
        int end = start;
        for (boolean terminator = false; !terminator && end < bytes.length; end += unit) {
            terminator = true;
            for (int i = end; i < end + unit; i++) {
                terminator &= bytes[i] == 0;
            }
        }
        return end;
    }
}
