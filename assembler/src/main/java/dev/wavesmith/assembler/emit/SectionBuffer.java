package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** One section's contents so far. Bytes go straight to their final place, unless a {@link Gap} precedes them. */
public final class SectionBuffer {
    /** Counts the bytes of padding and fills in all the sections of an object, since a short line can ask for many. */
    static final class Allowance {
        private static final int LARGEST = 1 << 28;

        private long left = LARGEST;

        void take(long count) {
            if (count < 0 || count > left) {
                throw new AssemblyException("fills and padding come to more than " + (LARGEST >> 20) + " MiB");
            }
            left -= count;
        }
    }

    private static final long LARGEST_RESERVATION = 1L << 40;

    /** A value still to be stored, or turned into a relocation. */
    record Fixup(Position position, Use use, int size, Expression value, Origin origin) {}

    /** What a fixup's bytes are. */
    enum Use {
        DATA,
        LITERAL,
        BRANCH
    }

    private final Section section;
    private final Allowance allowance;
    private ByteSink bytes = new ByteSink();
    /** Zeros of a NOBITS section, which are only counted. */
    private long reserved;

    final List<Fixup> fixups = new ArrayList<>();
    final List<Gap> gaps = new ArrayList<>();
    long alignment = 1;
    boolean comdat = true;
    int handle;
    int symbolHandle;

    /** The section that this is a subsection of; itself, for subsection 0. */
    private SectionBuffer whole = this;

    private final TreeMap<Integer, SectionBuffer> subsections = new TreeMap<>();

    /** Where a subsection starts, once it is joined to its section. */
    long start;

    SectionBuffer(Section section, Allowance allowance) {
        this.allowance = allowance;
        this.section = section;
    }

    public Section section() {
        return section;
    }

    public SectionBuffer whole() {
        return whole;
    }

    /** A part of the same section, which will follow those with lower numbers. */
    public SectionBuffer subsection(int number) {
        SectionBuffer part = number == 0 ? whole : whole.subsections.get(number);
        if (part == null) {
            part = new SectionBuffer(section, allowance);
            part.whole = whole;
            // An empty gap makes every offset and alignment in the subsection wait for the layout.
            part.gaps.add(new Gap(Gap.Kind.FILL, part.here(), Expression.of(0), 0, 1));
            whole.subsections.put(number, part);
        }
        return part;
    }

    void joinSubsections() {
        for (SectionBuffer part : subsections.values()) {
            part.start = size();
            for (Gap gap : part.gaps) {
                gap.firstOffset += part.start;
            }
            gaps.addAll(part.gaps);
            fixups.addAll(part.fixups);
            bytes.put(part.bytes.array(), 0, part.bytes.size());
            reserved += part.reserved;
            alignment = Math.max(alignment, part.alignment);
        }
    }

    public ByteSink bytes() {
        return bytes;
    }

    public long size() {
        return reserved + bytes.size();
    }

    public Position here() {
        return new Position(this, size(), gaps.isEmpty() ? null : gaps.get(gaps.size() - 1));
    }

    /** Makes this a member of a plain group, which a linker does not deduplicate. */
    public void leaveComdat() {
        comdat = false;
    }

    public void put(long value, int size) {
        for (int i = 0; i < size; i++) {
            bytes.put8(i < 8 ? (int) (value >> 8 * i) : 0);
        }
    }

    /** Appends {@code count} bytes of a repeating pattern, after as many zeros as make it come out even. */
    public void fill(long count, long pattern, int patternSize) {
        if (section.type() == Elf.SHT_NOBITS && pattern == 0) {
            if (count < 0 || count > LARGEST_RESERVATION - size()) {
                throw new AssemblyException(
                        "section " + section.name() + " would exceed " + LARGEST_RESERVATION + " bytes");
            }
            reserved += count;
            return;
        }
        allowance.take(count);
        if (pattern == 0 || patternSize == 1) {
            bytes.fill((int) count, (int) pattern);
        } else {
            bytes.fill((int) count % patternSize, 0);
            for (long i = count / patternSize; i > 0; i--) {
                put(pattern, patternSize);
            }
        }
    }

    /** Pads to a power of two, unless that takes more than {@code limit} bytes. */
    public void align(long multiple, long pattern, int patternSize, long limit) {
        alignment = Math.max(alignment, multiple);
        long padding = -size() & multiple - 1;
        padding = padding > limit ? 0 : padding;
        if (!gaps.isEmpty()) {
            Gap gap = new Gap(Gap.Kind.ALIGNMENT, here(), Expression.of(multiple), pattern, patternSize);
            gap.limit = limit;
            gap.firstSize = padding;
            gap.size = padding;
            gaps.add(gap);
        }
        fill(padding, pattern, patternSize);
    }

    /** Pads with {@code s_nop} in code and with zeros elsewhere. */
    public void align(long multiple, long limit) {
        align(multiple, section.isCode() ? CodePadding.S_NOP : 0, 4, limit);
    }

    /** Counts the padding that may precede the section in the file. */
    void payForAlignment() {
        allowance.take(alignment - 1);
    }

    /** Appends a LEB128 number, padded to at least {@code size} bytes. */
    public void putLeb(long value, boolean signed, long size) {
        long rest = value;
        for (long left = Math.max(size, lebSize(value, signed)); left > 0; left--) {
            bytes.put8((int) rest & 0x7f | (left > 1 ? 0x80 : 0));
            rest = signed ? rest >> 7 : rest >>> 7;
        }
    }

    static int lebSize(long value, boolean signed) {
        int bits = signed
                ? 65 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)
                : 64 - Long.numberOfLeadingZeros(value);
        return Math.max(1, (bits + 6) / 7);
    }

    /** Rewrites the contents with each gap at its final size. */
    void closeGaps() {
        if (section.type() == Elf.SHT_NOBITS) {
            reserved += gaps.get(gaps.size() - 1).shift;
            gaps.clear();
            return;
        }
        ByteSink first = bytes;
        bytes = new ByteSink(first.size() + 64);
        int copied = 0;
        for (Gap gap : gaps) {
            bytes.put(first.array(), copied, (int) gap.firstOffset - copied);
            copied = (int) (gap.firstOffset + gap.firstSize);
            allowance.left += gap.firstSize;
            if (gap.kind == Gap.Kind.UNSIGNED_LEB || gap.kind == Gap.Kind.SIGNED_LEB) {
                putLeb(gap.value, gap.kind == Gap.Kind.SIGNED_LEB, gap.size);
            } else {
                fill(gap.size, gap.pattern, gap.patternSize);
            }
        }
        bytes.put(first.array(), copied, first.size() - copied);
        gaps.clear();
    }
}
