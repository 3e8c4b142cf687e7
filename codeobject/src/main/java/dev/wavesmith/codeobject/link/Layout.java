package dev.wavesmith.codeobject.link;

import static dev.wavesmith.codeobject.write.ElfWriter.alignUp;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile.Segment;
import dev.wavesmith.codeobject.write.ElfWriter;
import dev.wavesmith.codeobject.write.OutputSection;
import java.util.ArrayList;
import java.util.List;

/** Orders the output's sections, gives them addresses and file offsets, and groups them into segments. */
final class Layout {
    static final long LARGEST_FILE = 1 << 30;
    static final long LARGEST_RESERVATION = 1L << 40;
    static final long LARGEST_ALIGNMENT = 1 << 24;

    private static final int PAGE = 0x1000;

    /** The kinds of section, in the order of the file. Each run of one {@code load} number is a segment. */
    private enum Rank {
        NOTE(0),
        LOADER_TABLE(0),
        READ_ONLY(0),
        CODE(1),
        WRITABLE_CODE(2),
        RELOCATED_ONLY(3),
        DATA(4),
        ZEROED(4),
        NOT_LOADED(-1);

        final int load;

        Rank(int load) {
            this.load = load;
        }
    }

    final List<OutputSection> sections = new ArrayList<>();
    final List<Segment> segments = new ArrayList<>();

    private final OutputSection padding =
            new OutputSection(".relro_padding", Elf.SHT_NOBITS, Elf.SHF_ALLOC | Elf.SHF_WRITE, 1, 0);
    private final List<List<OutputSection>> loads = new ArrayList<>();
    private final List<List<OutputSection>> noteRuns = new ArrayList<>();
    private List<OutputSection> relocatedOnly = List.of();

    /** Lays out sections whose sizes are final, unless they are not loaded. */
    Layout(List<OutputSection> unordered, OutputSection dynamic) {
        order(unordered);
        ElfWriter.number(sections);
        List<List<OutputSection>> filled = new ArrayList<>();
        for (List<OutputSection> load : loads) {
            if (!isEmpty(load)) {
                filled.add(load);
            }
        }
        // lld sizes the header before it drops the segments that turn out empty.
        long headerEnd = Elf.HEADER_SIZE + (4L + loads.size() + noteRuns.size()) * Elf.PROGRAM_HEADER_SIZE;
        assignAddresses(headerEnd);
        long tableSize = (4L + filled.size() + noteRuns.size()) * Elf.PROGRAM_HEADER_SIZE;
        segments.add(new Segment(Elf.PT_PHDR, Elf.PF_R, Elf.HEADER_SIZE, Elf.HEADER_SIZE, tableSize, tableSize, 8));
        for (List<OutputSection> load : filled) {
            segments.add(loadSegment(load));
        }
        segments.add(span(Elf.PT_DYNAMIC, Elf.PF_R | Elf.PF_W, List.of(dynamic), 8));
        segments.add(span(Elf.PT_GNU_RELRO, Elf.PF_R, relocatedOnly, 1));
        segments.add(new Segment(Elf.PT_GNU_STACK, Elf.PF_R | Elf.PF_W, 0, 0, 0, 0, 0));
        for (List<OutputSection> run : noteRuns) {
            segments.add(span(Elf.PT_NOTE, Elf.PF_R, run, run.get(0).alignment));
        }
    }

    private void order(List<OutputSection> unordered) {
        int currentLoad = -1;
        for (Rank rank : Rank.values()) {
            List<OutputSection> members = new ArrayList<>();
            for (OutputSection section : unordered) {
                if (rankOf(section) == rank) {
                    members.add(section);
                }
            }
            if (rank == Rank.RELOCATED_ONLY) {
                members.add(padding);
                relocatedOnly = members;
            }
            sections.addAll(members);
            if (rank.load >= 0 && !members.isEmpty()) {
                if (rank.load != currentLoad) {
                    loads.add(new ArrayList<>());
                    currentLoad = rank.load;
                }
                loads.get(loads.size() - 1).addAll(members);
            }
            for (int i = 0; rank == Rank.NOTE && i < members.size(); i++) {
                if (i == 0 || members.get(i).alignment != members.get(i - 1).alignment) {
                    noteRuns.add(new ArrayList<>());
                }
                noteRuns.get(noteRuns.size() - 1).add(members.get(i));
            }
        }
    }

    private static Rank rankOf(OutputSection section) {
        if (!section.has(Elf.SHF_ALLOC)) {
            return Rank.NOT_LOADED;
        }
        if (section.has(Elf.SHF_EXECINSTR)) {
            return section.has(Elf.SHF_WRITE) ? Rank.WRITABLE_CODE : Rank.CODE;
        }
        if (!section.has(Elf.SHF_WRITE)) {
            return switch (section.type) {
                case Elf.SHT_NOTE -> Rank.NOTE;
                case Elf.SHT_PROGBITS, Elf.SHT_NOBITS -> Rank.READ_ONLY;
                default -> Rank.LOADER_TABLE;
            };
        }
        return switch (section.name) {
            case ".data.rel.ro", ".got", ".dynamic", ".init_array", ".fini_array", ".ctors", ".dtors" ->
                Rank.RELOCATED_ONLY;
            default -> section.type == Elf.SHT_NOBITS ? Rank.ZEROED : Rank.DATA;
        };
    }

    private void assignAddresses(long headerEnd) {
        long address = headerEnd;
        long fileEnd = headerEnd;
        for (List<OutputSection> load : loads) {
            long addressLessOffset = 0;
            if (load != loads.get(0)) {
                // A new page at the same offset within it, so that the file needs no padding.
                address = alignUp(alignUp(address, PAGE) + address % PAGE, load.get(0).alignment);
                long offset = fileEnd + Math.floorMod(address - fileEnd, alignmentOf(load));
                addressLessOffset = address - offset;
            }
            for (OutputSection section : load) {
                section.address = alignUp(address, section.alignment);
                boolean inFile = section.type != Elf.SHT_NOBITS;
                section.offset = inFile || section == load.get(0) ? section.address - addressLessOffset : fileEnd;
                fileEnd = section.offset + (inFile ? section.size() : 0);
                address = section.address + section.size();
                if (section == padding) {
                    section.reservedSize = alignUp(address, PAGE) - address;
                }
            }
        }
    }

    private Segment loadSegment(List<OutputSection> load) {
        OutputSection first = load.get(0);
        int flags =
                Elf.PF_R | (first.has(Elf.SHF_WRITE) ? Elf.PF_W : 0) | (first.has(Elf.SHF_EXECINSTR) ? Elf.PF_X : 0);
        Segment span = span(Elf.PT_LOAD, flags, load, alignmentOf(load));
        if (load != loads.get(0)) {
            return span;
        }
        // The first segment also maps the headers.
        long start = span.offset();
        return new Segment(
                Elf.PT_LOAD, flags, 0, 0, start + span.fileSize(), start + span.memorySize(), span.alignment());
    }

    private static Segment span(int type, int flags, List<OutputSection> members, long alignment) {
        OutputSection first = members.get(0);
        OutputSection last = members.get(members.size() - 1);
        long fileEnd = last.offset + (last.type == Elf.SHT_NOBITS ? 0 : last.size());
        long memorySize = last.address + last.size() - first.address;
        return new Segment(type, flags, first.offset, first.address, fileEnd - first.offset, memorySize, alignment);
    }

    private static long alignmentOf(List<OutputSection> load) {
        long alignment = PAGE;
        for (OutputSection section : load) {
            alignment = Math.max(alignment, section.alignment);
        }
        return alignment;
    }

    private static boolean isEmpty(List<OutputSection> load) {
        for (OutputSection section : load) {
            if (section.size() > 0) {
                return false;
            }
        }
        return true;
    }
}
