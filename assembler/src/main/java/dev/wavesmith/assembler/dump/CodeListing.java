package dev.wavesmith.assembler.dump;

import dev.wavesmith.assembler.ObjectDump.Detail;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.KernelCodeField;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.VgprBanks;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Disassembles sections in the layout of {@code llvm-objdump -d}. */
public final class CodeListing {
    private static final int COMMENT_COLUMN = 60;
    private static final int SHORTEST_SKIPPED_ZEROS = 8;
    private static final int DATA_BYTES_PER_ROW = 8;
    private static final byte[] DIGITS = "0123456789ABCDEF".getBytes(StandardCharsets.US_ASCII);

    private final CodeObject object;
    private final ElfFile elf;
    private final Target target;
    private final InstructionSet instructions;
    private final Set<Detail> details;
    private final Page page;
    private final ByteSink out;
    private final Instruction instruction;
    private final @Nullable SourceLines lines;
    private final View view;
    private final boolean showsAddresses;
    private final boolean showsEncodings;
    private final byte[] comment = new byte[128];
    private final Map<Integer, List<Section>> relocationTables = new HashMap<>();
    private int labelCount;
    /** The setting of the last {@code s_set_vgpr_msb}, until control leaves the straight line: llvm-objdump's guess. */
    private int vgprBanks;

    /** What is known of the section at hand. */
    private final class Listed {
        final Section section;
        final byte[] bytes;
        final SectionSymbols symbols;
        final TreeMap<Integer, String> relocations = new TreeMap<>();
        final TreeMap<Integer, String> branchLabels = new TreeMap<>();
        final @Nullable CertainBanks banks;

        Listed(Section section, List<Symbol> members) {
            this.section = section;
            bytes = elf.contents(section);
            symbols = new SectionSymbols(section, members);
            banks = target.has(Feature.VGPR_BANKS) ? new CertainBanks(instructions, bytes, entries(members)) : null;
        }

        private int[] entries(List<Symbol> members) {
            int[] functions = members.stream()
                    .filter(symbol -> symbol.type() == Elf.STT_FUNC)
                    .mapToInt(symbol -> (int) (symbol.value() - section.address()))
                    .toArray();
            return functions.length > 0 ? functions : new int[] {0};
        }
    }

    public CodeListing(CodeObject object, Target target, Set<Detail> details, View view, Page page) {
        this.view = view;
        showsAddresses = !details.contains(Detail.NO_ADDRESSES);
        showsEncodings = !details.contains(Detail.NO_ENCODINGS);
        this.object = object;
        this.target = target;
        this.details = details;
        this.page = page;
        elf = object.elf();
        out = page.out;
        instructions = target.instructions();
        instruction = new Instruction(instructions.opcode(0));
        lines = details.contains(Detail.LINE_NUMBERS) || details.contains(Detail.SOURCE)
                ? new SourceLines(elf, view, details)
                : null;
        for (Section table : elf.sections()) {
            if (details.contains(Detail.RELOCATIONS) && table.isRelocationTable()) {
                relocationTables
                        .computeIfAbsent(table.info(), patched -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    /** Prints the named symbols, or all if there are none, and returns the named symbols that exist. */
    public Set<String> print(Set<String> symbolNames) {
        List<List<Symbol>> members = new ArrayList<>();
        for (int i = 0; i < elf.sections().size(); i++) {
            members.add(new ArrayList<>());
        }
        for (Symbol symbol : elf.symbols()) {
            if (symbol.isInSection()) {
                members.get(symbol.section()).add(symbol);
            }
        }
        Set<String> found = new HashSet<>();
        for (Section section : elf.sections()) {
            boolean wanted = view.sections.isEmpty()
                    ? section.isCode() || details.contains(Detail.ALL_SECTIONS)
                    : view.sections.contains(section.name());
            if (wanted && section.size() > 0 && section.type() != Elf.SHT_NOBITS && section.type() != 0) {
                printSection(new Listed(section, members.get(section.index())), symbolNames, found);
            }
        }
        return found;
    }

    private void printSection(Listed listed, Set<String> names, Set<String> found) {
        collectRelocations(listed);
        if (lines != null) {
            lines.startSection();
        }
        List<Symbol> symbols = listed.symbols.sorted;
        long base = listed.section.address();
        String heading = "\nDisassembly of section " + listed.section.name() + ":\n";
        for (int first = 0, next; first < symbols.size(); first = next) {
            next = Math.max(
                    first + 1, listed.symbols.countUpTo(symbols.get(first).value()));
            Symbol shown = null;
            for (Symbol symbol : symbols.subList(first, next)) {
                if (names.isEmpty() || names.contains(symbol.name()) || names.contains(view.name(symbol.name()))) {
                    shown = symbol;
                    found.add(symbol.name());
                    found.add(view.name(symbol.name()));
                }
            }
            int symbolStart = (int) (symbols.get(first).value() - base);
            int symbolEnd = next < symbols.size() ? (int) (symbols.get(next).value() - base) : listed.bytes.length;
            int start = Math.max(symbolStart, View.offsetOf(view.startAddress, base, listed.bytes.length));
            int end = View.offsetOf(view.stopAddress, base, symbolEnd);
            if (shown == null || start >= end) {
                continue;
            }
            out.text(heading);
            printLabel(shown.value(), view.name(shown.name()));
            heading = "";
            start += start == symbolStart ? printDescriptor(listed, symbols.subList(first, next), start) : 0;
            if (shown.type() == Elf.STT_OBJECT && listed.section.isCode() && !details.contains(Detail.ALL_SECTIONS)) {
                printData(listed, start, end);
            } else {
                printCode(listed, shown, start, end);
            }
        }
    }

    private void printLabel(long address, String name) {
        out.put8('\n');
        if (showsAddresses) {
            out.hex(address, 16).put8(' ');
        }
        out.text("<" + name + ">:\n");
    }

    /** Prints the descriptor or kernel header that one of the symbols names, if any, and returns its size. */
    private int printDescriptor(Listed listed, List<Symbol> symbols, int start) {
        for (Symbol symbol : symbols) {
            if (CodeObject.isKernelHeader(symbol) && listed.bytes.length - start >= KernelCodeField.HEADER_SIZE) {
                KernelHeaders.print(listed.bytes, start, out);
                return KernelCodeField.HEADER_SIZE;
            }
            KernelSettings settings =
                    CodeObject.isDescriptor(symbol) ? KernelSettings.decode(object.descriptorAt(symbol), target) : null;
            if (settings != null) {
                String name = symbol.name();
                out.text(".amdhsa_kernel " + name.substring(0, name.length() - CodeObject.DESCRIPTOR_SUFFIX.length())
                        + "\n");
                settings.print(out, object.version());
                out.text(".end_amdhsa_kernel\n");
                return KernelDescriptor.SIZE;
            }
        }
        return 0;
    }

    private void printCode(Listed listed, Symbol function, int start, int end) {
        vgprBanks = 0;
        boolean skipsZeros = !details.contains(Detail.ZEROS);
        if (details.contains(Detail.BRANCH_LABELS)) {
            collectBranchLabels(listed, start, end);
        }
        if (lines != null) {
            lines.startFunction(
                    view.name(function.name()), listed.section.index(), listed.section.address() + start, out);
        }
        boolean annotated = lines != null || !listed.relocations.isEmpty() || !listed.branchLabels.isEmpty();
        for (int at = start; at < end; ) {
            int zeros = skipsZeros && listed.bytes[at] == 0 ? skippableZeros(listed, at, end) : 0;
            if (zeros > 0) {
                out.text("\t\t...\n");
                at += zeros;
            } else {
                at += annotated ? printAnnotated(listed, at) : printInstruction(listed, at);
            }
        }
    }

    private static int skippableZeros(Listed listed, int start, int end) {
        Integer relocation = listed.relocations.ceilingKey(start);
        int limit = relocation == null ? end : Math.min(end, relocation);
        int at = start;
        while (at < limit && listed.bytes[at] == 0) {
            at++;
        }
        return at - start < SHORTEST_SKIPPED_ZEROS ? 0 : at - start & ~3;
    }

    private int printAnnotated(Listed listed, int at) {
        long base = listed.section.address();
        String label = listed.branchLabels.get(at);
        if (label != null) {
            printLabel(base + at, label);
        }
        if (lines != null) {
            lines.print(listed.section.index(), base + at, out);
        }
        int size = printInstruction(listed, at);
        for (Map.Entry<Integer, String> relocation :
                listed.relocations.subMap(at, at + size).entrySet()) {
            out.text("\t\t");
            if (showsAddresses) {
                out.hex(base + relocation.getKey(), 16).text(":  ");
            }
            out.text(relocation.getValue() + "\n");
        }
        return size;
    }

    private int printInstruction(Listed listed, int at) {
        byte[] bytes = listed.bytes;
        int lineStart = out.size();
        out.put8('\t');
        int size = instructions.decode(bytes, at, bytes.length, instruction);
        String destination = "";
        if (size == 0) {
            size = printUndecodable(bytes, at);
        } else if (instruction.opcode().is(Trait.BRANCH)) {
            destination = printBranch(listed, at);
        } else {
            int setting = listed.banks == null ? 0 : listed.banks.settingAt(at, vgprBanks);
            (setting == 0 ? instruction : VgprBanks.resolve(instruction, setting)).printDisassembly(out, null);
        }
        if (size != 0 && instruction.opcode().is(Key.S_SET_VGPR_MSB)) {
            vgprBanks = VgprBanks.settingOf(instruction);
        } else if (size != 0 && vgprBanks != 0 && endsBlock(instruction.opcode())) {
            vgprBanks = 0;
        }
        if (showsAddresses || showsEncodings || !destination.isEmpty()) {
            out.fill(Math.max(0, COMMENT_COLUMN - (out.size() - lineStart)), ' ');
            printComment(bytes, at, showsEncodings ? size : 0, listed.section.address() + at);
        }
        if (!destination.isEmpty()) {
            out.text(destination);
        }
        page.endLine();
        return size;
    }

    private static boolean endsBlock(Opcode opcode) {
        return (opcode.is(Trait.BRANCH) && !opcode.is(Key.S_CALL_B64))
                || opcode.is(Key.S_SETPC_B64)
                || opcode.is(Key.S_ENDPGM);
    }

    /** Prints a branch, and returns what follows the comment if no label names its destination. */
    private String printBranch(Listed listed, int at) {
        int offset = destinationOf(at);
        long address = listed.section.address() + offset;
        Symbol label = listed.symbols.label(address);
        String name = label != null ? label.name() : listed.branchLabels.get(offset);
        instruction.printDisassembly(out, name);
        if (name != null || instruction.opcode().encoding() != Encoding.SOPP) {
            return "";
        }
        Symbol enclosing = listed.symbols.enclosing(address);
        long distance = address - enclosing.value();
        return " <" + view.name(enclosing.name()) + (distance == 0 ? "" : "+0x" + Long.toHexString(distance)) + ">";
    }

    private int destinationOf(int branch) {
        return branch + 4 + 4 * (short) instruction.get(Modifier.IMMEDIATE);
    }

    private int printUndecodable(byte[] bytes, int at) {
        int size = Math.min(4, bytes.length - at);
        out.text(size == 4 ? ".long 0x" : ".byte 0x");
        for (int i = 0; i < size; i++) {
            out.text(size < 4 && i > 0 ? ", 0x" : "").hex(bytes[size == 4 ? at + 3 - i : at + i] & 0xff, 2);
        }
        return size;
    }

    /** Prints the address and the words of an instruction, through an array because this is the hottest path. */
    private void printComment(byte[] bytes, int start, int size, long address) {
        byte[] text = comment;
        int length = 0;
        text[length++] = '/';
        text[length++] = '/';
        if (showsAddresses) {
            text[length++] = ' ';
            for (int shift = address >>> 48 == 0 ? 44 : 60; shift >= 0; shift -= 4) {
                text[length++] = DIGITS[(int) (address >>> shift) & 15];
            }
            text[length++] = ':';
        }
        int step = size < 4 ? 1 : 4;
        for (int word = start; word < start + size; word += step) {
            text[length++] = ' ';
            for (int i = word + step - 1; i >= word; i--) {
                text[length++] = DIGITS[bytes[i] >> 4 & 15];
                text[length++] = DIGITS[bytes[i] & 15];
            }
        }
        out.put(text, 0, length);
    }

    private void printData(Listed listed, int start, int end) {
        for (int row = start; row < end; row += DATA_BYTES_PER_ROW) {
            int count = Math.min(DATA_BYTES_PER_ROW, end - row);
            String address = Long.toHexString(listed.section.address() + row);
            out.fill(Math.max(0, 8 - address.length()), ' ').text(address).put8(':');
            for (int i = row; i < row + count; i++) {
                out.put8(' ').hex(listed.bytes[i] & 0xff, 2);
            }
            out.fill(3 * (DATA_BYTES_PER_ROW - count) + 9, ' ');
            for (int i = row; i < row + count; i++) {
                page.character(listed.bytes[i]);
            }
            page.endLine();
        }
    }

    private void collectBranchLabels(Listed listed, int start, int end) {
        listed.branchLabels.clear();
        for (int at = start, size; at < end; at += size == 0 ? 4 : size) {
            size = instructions.decode(listed.bytes, at, listed.bytes.length, instruction);
            if (size != 0
                    && instruction.opcode().is(Trait.BRANCH)
                    && destinationOf(at) >= start
                    && destinationOf(at) < end) {
                listed.branchLabels.put(destinationOf(at), "");
            }
        }
        for (Map.Entry<Integer, String> label : listed.branchLabels.entrySet()) {
            label.setValue("L" + labelCount++);
        }
    }

    private void collectRelocations(Listed listed) {
        for (Section table : relocationTables.getOrDefault(listed.section.index(), List.of())) {
            List<Symbol> symbols = elf.symbols(elf.section(table.link()));
            for (Relocation relocation : elf.relocations(table)) {
                String text = Tables.typeName(relocation) + "\t" + Tables.valueOf(relocation, table, symbols, view);
                listed.relocations.put((int) (relocation.offset() - listed.section.address()), text);
            }
        }
    }
}
