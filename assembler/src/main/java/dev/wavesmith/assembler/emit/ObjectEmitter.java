package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.assembler.dwarf.LineTableWriter;
import dev.wavesmith.assembler.emit.SectionBuffer.Fixup;
import dev.wavesmith.assembler.emit.SectionBuffer.Use;
import dev.wavesmith.assembler.source.MacroTable;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelSettings;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.ObjectBuilder;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object. Beyond {@link Emitter}, it offers what only the source language needs. */
public final class ObjectEmitter implements Emitter {
    private static final class GeneratedCode implements Origin {
        @Override
        public List<Diagnostic> error(String message) {
            return List.of(Diagnostic.error("<generated code>", message));
        }
    }

    final List<SectionBuffer> sections = new ArrayList<>();
    final List<SymbolState> symbols = new ArrayList<>();
    final List<StatedRelocation> statedRelocations = new ArrayList<>();
    Origin origin = new GeneratedCode();

    @Nullable
    String fileName;

    @Nullable
    List<SymbolState> addressSignificant;

    private final Map<String, SectionBuffer> sectionsByKey = new HashMap<>();
    private final Map<String, SymbolState> symbolsByName = new HashMap<>();
    private final SectionBuffer.Allowance allowance = new SectionBuffer.Allowance();
    private final MacroTable macros = new MacroTable();
    private final Evaluator evaluator;
    private Target target;
    private Platform platform;
    private SectionBuffer current;
    private boolean laidOut;
    private final SourceFiles sourceFiles = new SourceFiles();
    private @Nullable LineTableWriter lineTable;
    private boolean namesIsa;
    private @Nullable Path includeDirectory;

    public ObjectEmitter(Target target, Platform platform) {
        this.target = target;
        this.platform = platform;
        current = new SectionBuffer(Section.TEXT, allowance);
        current.alignment = 4;
        sections.add(current);
        sectionsByKey.put(keyOf(Section.TEXT, ""), current);
        evaluator = new Evaluator(this);
    }

    /** Throws unless a value fits a field as either a signed or an unsigned number. */
    public static void checkFits(long value, int size) {
        if (size < 8 && value >>> 8 * size != 0 && value >> 8 * size - 1 != -1) {
            throw new AssemblyException("the value " + value + " does not fit in " + 8 * size + " bits");
        }
    }

    /** Records the target in the way that a compiler's output does. */
    public void header() {
        namesIsa = !platform.isHsa();
    }

    public Target target() {
        return target;
    }

    public Platform platform() {
        return platform;
    }

    public void retarget(Target newTarget, Platform newPlatform) {
        target = newTarget;
        platform = newPlatform;
    }

    public Evaluator evaluator() {
        return evaluator;
    }

    public MacroTable macros() {
        return macros;
    }

    public Origin origin() {
        return origin;
    }

    public void setOrigin(Origin newOrigin) {
        origin = newOrigin;
    }

    public void setFileName(String name) {
        fileName = name;
    }

    /** The list of symbols whose address matters; asking for it gives the object that table. */
    public List<SymbolState> addressSignificant() {
        if (addressSignificant == null) {
            addressSignificant = new ArrayList<>();
        }
        return addressSignificant;
    }

    @Override
    public SymbolState symbol(String name) {
        SymbolState symbol = symbolsByName.get(name);
        return symbol != null ? symbol : newSymbol(name);
    }

    public @Nullable SymbolState findSymbol(String name) {
        return symbolsByName.get(name);
    }

    /** A new symbol that takes over a name; expressions that hold the old one keep it. */
    public SymbolState newSymbol(String name) {
        SymbolState symbol = new SymbolState(name);
        symbolsByName.put(name, symbol);
        symbols.add(symbol);
        return symbol;
    }

    /** A nameless label at this place. */
    public SymbolState here() {
        SymbolState symbol = new SymbolState(".");
        symbol.temporary = true;
        symbol.position = current.here();
        return symbol;
    }

    public SectionBuffer current() {
        return current;
    }

    public void switchTo(SectionBuffer buffer) {
        current = buffer;
    }

    /** The section with this name, group and distinguishing id, made on first use. */
    public SectionBuffer buffer(Section section, String uniqueId) {
        String key = keyOf(section, uniqueId);
        SectionBuffer buffer = sectionsByKey.get(key);
        if (buffer == null) {
            if (sections.size() == ObjectBuilder.MOST_SECTIONS) {
                throw new AssemblyException("an object can have at most " + ObjectBuilder.MOST_SECTIONS + " sections");
            }
            buffer = new SectionBuffer(section, allowance);
            sectionsByKey.put(key, buffer);
            sections.add(buffer);
        }
        return buffer;
    }

    private static String keyOf(Section section, String uniqueId) {
        return section.group().isEmpty() && uniqueId.isEmpty()
                ? section.name()
                : section.name() + '\0' + section.group() + '\0' + uniqueId;
    }

    @Override
    public void section(Section section) {
        current = buffer(section, "");
    }

    @Override
    public void align(int alignment) {
        current.align(alignment, Long.MAX_VALUE);
    }

    @Override
    public void binding(Symbol symbol, Symbol.Binding binding) {
        ((SymbolState) symbol).binding = binding;
    }

    @Override
    public void visibility(Symbol symbol, Symbol.Visibility visibility) {
        ((SymbolState) symbol).visibility = visibility;
    }

    @Override
    public void type(Symbol symbol, Symbol.Type type) {
        ((SymbolState) symbol).type = type.ordinal();
    }

    @Override
    public void size(Symbol symbol, long size) {
        ((SymbolState) symbol).size = Expression.of(size);
    }

    @Override
    public void endSymbol(Symbol symbol) {
        ((SymbolState) symbol).size = Expression.minus(here(), symbol);
    }

    @Override
    public void label(Symbol symbol) {
        undefined(symbol).position = current.here();
    }

    @Override
    public void assign(Symbol symbol, Expression value) {
        undefined(symbol).value = value;
    }

    /** Leaves a variable for the linker to place. */
    public void common(Symbol symbol, int sectionIndex, long size, long alignment) {
        SymbolState state = undefined(symbol);
        state.commonSection = sectionIndex;
        state.commonAlignment = alignment;
        state.type = Elf.STT_OBJECT;
        state.size = Expression.of(size);
    }

    private static SymbolState undefined(Symbol symbol) {
        SymbolState state = (SymbolState) symbol;
        if (state.isDefined()) {
            throw new AssemblyException("symbol '" + symbol.name() + "' is already defined");
        }
        return state;
    }

    @Override
    public void bytes(byte[] data) {
        current.bytes().put(data);
    }

    @Override
    public void zeros(long count) {
        current.fill(count, 0, 1);
    }

    @Override
    public void value(Expression value, int size) {
        if (value instanceof Expression.Constant constant) {
            checkFits(constant.value(), size);
            current.put(constant.value(), size);
        } else {
            current.fixups.add(new Fixup(current.here(), Use.DATA, size, value, origin.frozen()));
            current.put(0, size);
        }
    }

    /** Adds a relocation at a label, or at an offset in the current section. */
    public void relocation(Expression place, RelocationType type, Expression value) {
        statedRelocations.add(new StatedRelocation(current.whole(), place, type, value, origin.frozen()));
    }

    /** Repeats a pattern a number of times that only the layout will tell. */
    public void deferredFill(Expression count, long pattern, int patternSize) {
        addGap(Gap.Kind.FILL, count, pattern, patternSize);
    }

    /** Pads up to an offset in the current section. */
    public void advanceTo(Expression offset, int fill) {
        addGap(Gap.Kind.ORIGIN, offset, fill, 1);
    }

    public void leb(Expression value, boolean signed) {
        if (value instanceof Expression.Constant constant) {
            current.putLeb(constant.value(), signed, 0);
        } else {
            addGap(signed ? Gap.Kind.SIGNED_LEB : Gap.Kind.UNSIGNED_LEB, value, 0, 1);
        }
    }

    private void addGap(Gap.Kind kind, Expression operand, long pattern, int patternSize) {
        Gap gap = new Gap(kind, current.here(), operand, pattern, patternSize);
        gap.origin = origin.frozen();
        current.gaps.add(gap);
    }

    @Override
    public void instruction(Instruction instruction) {
        instruction.encode(current.bytes());
    }

    @Override
    public void instruction(Instruction instruction, Expression operand) {
        boolean wide =
                instruction.get(Role.SRC0) == Operands.LITERAL64 || instruction.get(Role.SRC1) == Operands.LITERAL64;
        instruction(instruction, operand, wide ? 8 : 4);
    }

    /** The same, for a literal of a known size. */
    public void instruction(Instruction instruction, Expression operand, int literalSize) {
        Position start = current.here();
        instruction.encode(current.bytes());
        if (!instruction.opcode().is(Trait.BRANCH)) {
            Position literal = start.plus(instruction.size() - literalSize);
            current.fixups.add(new Fixup(literal, Use.LITERAL, literalSize, operand, origin.frozen()));
            return;
        }
        current.fixups.add(new Fixup(start, Use.BRANCH, 2, operand, origin.frozen()));
        boolean backwards = operand instanceof SymbolState label && label.position != null;
        if (target.has(Feature.GFX10_1_HAZARDS) && !backwards) {
            addGap(Gap.Kind.BRANCH_PADDING, operand, CodePadding.S_NOP, 4);
        }
    }

    @Override
    public void kernelDescriptor(Symbol kernel, KernelSettings settings) {
        SectionBuffer code = current;
        section(Section.RODATA);
        align(KernelDescriptor.SIZE);
        descriptorHere((SymbolState) kernel, settings.encode());
        current = code;
    }

    /** Puts a kernel's descriptor, with its symbol, at this place. */
    public void descriptorHere(SymbolState kernel, KernelDescriptor descriptor) {
        SymbolState symbol = symbol(kernel.name() + CodeObject.DESCRIPTOR_SUFFIX);
        label(symbol);
        symbol.binding = kernel.binding != null
                ? kernel.binding
                : kernel.isDefined() ? Symbol.Binding.LOCAL : Symbol.Binding.GLOBAL;
        symbol.visibility = kernel.visibility;
        symbol.type = Elf.STT_OBJECT;
        size(symbol, KernelDescriptor.SIZE);
        // The entry offset is fixed at link time, so the loader must not be able to replace the kernel.
        if (kernel.visibility == Symbol.Visibility.DEFAULT) {
            kernel.visibility = Symbol.Visibility.PROTECTED;
        }
        Expression entry = Expression.relocated(kernel, RelocationType.REL64, KernelDescriptor.ENTRY_OFFSET_POSITION);
        Position field = current.here().plus(KernelDescriptor.ENTRY_OFFSET_POSITION);
        current.fixups.add(new Fixup(field, Use.DATA, 8, entry, origin.frozen()));
        bytes(descriptor.encode());
    }

    @Override
    public void metadata(Metadata root) {
        note("AMDGPU", Elf.NT_AMDGPU_METADATA, root.toMessagePack());
    }

    /** Adds a record to {@code .note}, which only HSA loads. */
    public void note(String owner, int type, byte[] description) {
        SectionBuffer notes =
                buffer(new Section(".note", Elf.SHT_NOTE, platform.isHsa() ? Elf.SHF_ALLOC : 0, 0, ""), "");
        notes.align(4, 0, 1, Long.MAX_VALUE);
        ObjectBuilder.putNote(notes.bytes(), owner, type, description);
    }

    /** Adds the note by which platforms other than HSA name the target. */
    public void isaNote(String targetName) {
        note("AMD", Elf.NT_AMD_HSA_ISA_NAME, targetName.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void endOfCode() {
        CodePadding padding = CodePadding.of(target, platform);
        if (padding != null) {
            current.align(padding.alignment(), padding.word(), 4, Long.MAX_VALUE);
            current.fill(4L * padding.words(), padding.word(), 4);
        }
    }

    @Override
    public void sourceLine(String directory, String file, int line, int column) {
        LineTableWriter table = lineTable != null ? lineTable : new LineTableWriter(this);
        lineTable = table;
        int number = sourceFiles.numberOf(directory, file);
        if (!table.hasFile(number)) {
            table.addFile(number, new LineTableWriter.File(directory, file, null, null));
        }
        table.addRow(new LineTableWriter.Row(number, line, column, LineTableWriter.STATEMENT, 0));
        table.placePendingRow();
    }

    @Override
    public void comment(String text) {}

    /** Fixes every offset. What is emitted afterwards must have a size that does not depend on the layout. */
    public void layOut() {
        if (!laidOut) {
            laidOut = true;
            for (SectionBuffer section : sections) {
                section.joinSubsections();
                // A section's name, unless it is defined otherwise, stands for the section's start.
                SymbolState named = findSymbol(section.section().name());
                if (named != null && !named.isDefined() && named.binding == null) {
                    named.position = new Position(section, 0, null);
                    named.temporary = true;
                }
            }
            new Layout(evaluator, origin).settle(sections);
        }
    }

    @Override
    public byte[] finish() {
        if (namesIsa) {
            isaNote(platform.targetName(target));
        }
        layOut();
        if (lineTable != null) {
            lineTable.write();
        }
        return new ObjectFinisher(this).finish();
    }

    /** Where the files that inline assembly includes are found; null if it may read none. */
    public @Nullable Path includeDirectory() {
        return includeDirectory;
    }

    public void setIncludeDirectory(@Nullable Path directory) {
        includeDirectory = directory;
    }
}
