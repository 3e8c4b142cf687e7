package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.dump.KernelHeaders;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.KernelCodeField;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Prints the contents of one section as labels, instructions and data. */
final class PartPrinter {
    private static final int KERNEL_ALIGNMENT = 256;
    private static final int S_NOP = 0xbf800000;
    private static final int S_CODE_END = 0xbf9f0000;
    private static final int WORDS_PER_LINE = 8;
    private static final int SHORTEST_FILL = 16;

    private final Part part;
    private final Target target;
    private final TextEmitter text;
    private final ByteSink out;
    private final Declarations declarations;
    private final InstructionText instructions;
    /** The labels that end symbols. They stay before any padding, where the other labels come after it. */
    private final NavigableMap<Long, String> ends = new TreeMap<>();
    /** Where the last sized symbol ends; what follows, up to the next symbol, is padding. */
    private long paddingStart = Long.MAX_VALUE;

    PartPrinter(Part part, Target target, TextEmitter text, Declarations declarations, InstructionText instructions) {
        this.part = part;
        this.target = target;
        this.text = text;
        this.declarations = declarations;
        this.instructions = instructions;
        out = text.out();
    }

    void print() {
        for (Map.Entry<Long, List<Symbol>> entry : part.symbols.entrySet()) {
            for (Symbol symbol : entry.getValue()) {
                if (endsAtLabel(symbol, entry.getKey())) {
                    long end = entry.getKey() + symbol.size();
                    ends.put(end, part.localName(end) + "_end");
                }
            }
        }
        for (long at = 0; at <= part.size(); ) {
            List<Symbol> symbols = part.symbols.getOrDefault(at, List.of());
            Declarations.Restated descriptor = printNames(at, symbols);
            long size;
            if (descriptor != null) {
                printInnerLabels(at, KernelDescriptor.SIZE);
                declarations.declare(descriptor.kernel());
                text.descriptorHere(descriptor.kernel().name(), descriptor.settings());
                size = KernelDescriptor.SIZE;
            } else {
                size = at == part.size() ? 1 : printItem(at, symbols);
            }
            at += size;
        }
    }

    private boolean endsAtLabel(Symbol symbol, long offset) {
        return part.header.isCode() && symbol.size() > 0 && symbol.size() <= part.size() - offset;
    }

    /** Prints the labels at an offset, and returns the descriptor that starts there, if any. */
    private Declarations.@Nullable Restated printNames(long at, List<Symbol> symbols) {
        int alignment = alignmentAt(at);
        String label = part.labels.get(at);
        if (ends.containsKey(at)) {
            out.text(ends.getOrDefault(at, "")).text(":\n");
        }
        if (alignment > 1) {
            out.put8('\n');
            text.line(".p2align\t" + Integer.numberOfTrailingZeros(alignment));
        }
        if (label != null) {
            out.text(label).text(":\n");
        }
        Declarations.Restated descriptor = null;
        for (Symbol symbol : symbols) {
            Declarations.Restated restated = descriptor == null ? declarations.restated(symbol) : null;
            if (restated != null) {
                descriptor = restated;
                continue;
            }
            declarations.declare(symbol);
            String name = Syntax.name(symbol.name());
            if (endsAtLabel(symbol, at)) {
                paddingStart = at + symbol.size();
                text.line(".size\t" + name + ", " + ends.get(paddingStart) + "-" + name);
            } else if (symbol.size() != 0) {
                text.line(".size\t" + name + ", " + symbol.size());
            } else if (at >= paddingStart) {
                paddingStart = Long.MAX_VALUE;
            }
            out.text(name).text(":\n");
        }
        return descriptor;
    }

    /** The alignment that the hardware needs of the symbols at an offset, if they have it. */
    private int alignmentAt(long at) {
        for (Symbol symbol : part.symbols.getOrDefault(at, List.of())) {
            boolean entryPoint = part.header.isCode() && declarations.isEntryPoint(symbol);
            int wanted = CodeObject.isDescriptor(symbol) ? KernelDescriptor.SIZE : entryPoint ? KERNEL_ALIGNMENT : 1;
            if (wanted > 1 && at % wanted == 0 && part.header.alignment() >= wanted) {
                return wanted;
            }
        }
        return 1;
    }

    /** Prints one instruction, value or row of data, and returns its size. */
    private long printItem(long at, List<Symbol> symbols) {
        Part.DataValue value = part.values.get(at);
        if (value != null) {
            printInnerLabels(at, value.size());
            text.line((value.size() == 8 ? ".quad\t" : ".long\t") + value.expression());
            return value.size();
        }
        long hardEnd = before(part.values, at, before(part.symbols, at, part.size()));
        long end = before(ends, at, before(part.labels, at, hardEnd));
        if (symbols.stream().anyMatch(CodeObject::isKernelHeader) && end - at >= KernelCodeField.HEADER_SIZE) {
            int mark = out.size();
            if (KernelHeaders.print(part.bytes, (int) at, out)) {
                return KernelCodeField.HEADER_SIZE;
            }
            out.truncate(mark);
        }
        Map.Entry<Long, Long> run = part.code.floorEntry(at);
        if (run == null || at >= run.getValue() || hardEnd - at < 4) {
            return printData(at, before(part.code, at, end));
        }
        long padding = at >= paddingStart ? printPadding(at, end) : 0;
        return padding > 0 ? padding : printInstruction(at, hardEnd);
    }

    private static long before(NavigableMap<Long, ?> marks, long at, long limit) {
        Long next = marks.higherKey(at);
        return next == null ? limit : Math.min(next, limit);
    }

    private long printPadding(long at, long end) {
        int word = part.wordAt(at);
        long stop = at;
        while (stop + 4 <= end && part.wordAt(stop) == word) {
            stop += 4;
        }
        int alignment = alignmentAt(stop);
        if (stop - at < alignment && (word == S_NOP || word == 0)) {
            // The symbol's own alignment pads with s_nop.
            if (word == 0) {
                text.line(".p2align\t" + Integer.numberOfTrailingZeros(alignment) + ", 0");
            }
        } else if (stop - at >= SHORTEST_FILL && (word == S_NOP || word == S_CODE_END || word == 0)) {
            text.line(".fill\t" + (stop - at) / 4 + ", 4, 0x" + Integer.toHexString(word));
        } else {
            return 0;
        }
        return stop - at;
    }

    private long printInstruction(long at, long end) {
        Instruction instruction = target.instructions().decodeLoosely(part.bytes, (int) at, (int) end);
        int size = instruction == null ? 4 : instruction.size();
        printInnerLabels(at, size);
        String operand = part.operands.get(at);
        if (instruction != null && operand != null) {
            instruction.print(out.put8('\t'), operand);
        } else if (instruction != null && instructions.spells(instruction, part.bytes, (int) at)) {
            instructions.appendTo(out.put8('\t'));
        } else {
            printWords(at, size / 4);
            if (instruction != null) {
                instruction.print(out.text(" ; "));
            }
        }
        if (part.looseProgramCounters.contains(at)) {
            out.text(" ; Offsets from this address are plain numbers: moving code may break them.");
        }
        out.put8('\n');
        return size;
    }

    private void printInnerLabels(long at, int size) {
        printInnerLabels(part.labels, at, size);
        printInnerLabels(ends, at, size);
    }

    private void printInnerLabels(NavigableMap<Long, String> labels, long at, int size) {
        if (before(labels, at, at + size) < at + size) {
            for (Map.Entry<Long, String> label :
                    labels.subMap(at + 1, at + size).entrySet()) {
                text.line(".set " + label.getValue() + ", .+" + (label.getKey() - at));
            }
        }
    }

    private long printData(long at, long end) {
        boolean inFile = part.header.type() != Elf.SHT_NOBITS;
        long zeros = inFile ? at : end;
        while (zeros < end && part.bytes[(int) zeros] == 0) {
            zeros++;
        }
        if (!inFile || zeros - at >= SHORTEST_FILL) {
            long count = zeros == end ? zeros - at : zeros - at & ~3;
            text.zeros(count);
            return count;
        }
        if ((part.header.flags() & Elf.SHF_STRINGS) != 0) {
            int stop = (int) at;
            while (stop < end && part.bytes[stop] != 0) {
                stop++;
            }
            text.line((stop < end ? ".asciz\t" : ".ascii\t") + Syntax.string(part.bytes, (int) at, stop));
            return Math.min(stop + 1, end) - at;
        }
        int words = (int) Math.min(WORDS_PER_LINE, (end - at) / 4);
        if (words == 0) {
            text.line(".byte\t" + (part.bytes[(int) at] & 0xff));
            return 1;
        }
        printWords(at, words);
        out.put8('\n');
        return 4L * words;
    }

    private void printWords(long at, int count) {
        for (int i = 0; i < count; i++) {
            out.text(i == 0 ? "\t.long\t0x" : ", 0x").hex(Integer.toUnsignedLong(part.wordAt(at + 4L * i)), 8);
        }
    }
}
