package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.assembler.emit.SectionBuffer.Fixup;
import dev.wavesmith.assembler.emit.SectionBuffer.Use;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ObjectBuilder;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.codeobject.RelocationType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns laid-out sections into an object: stores each fixup or makes it a relocation, and lists the symbols. */
final class ObjectFinisher {
    /** A relocation against a symbol, or else against the start of a section. */
    private record Pending(
            Position place,
            RelocationType type,
            @Nullable SymbolState symbol,
            @Nullable SectionBuffer base,
            long addend) {}

    private final ObjectEmitter emitter;
    private final Evaluator evaluator;
    private final ObjectBuilder builder;
    private final List<Pending> relocations = new ArrayList<>();
    private final List<Diagnostic> errors = new ArrayList<>();

    ObjectFinisher(ObjectEmitter emitter) {
        this.emitter = emitter;
        evaluator = emitter.evaluator();
        Platform platform = emitter.platform();
        builder = new ObjectBuilder(platform.osAbi(), platform.abiVersion(), platform.elfFlags(emitter.target()));
    }

    byte[] finish() {
        for (SectionBuffer buffer : emitter.sections) {
            try {
                buffer.payForAlignment();
            } catch (AssemblyException fault) {
                throw new InputException(emitter.origin.error(String.valueOf(fault.getMessage())));
            }
            addSection(buffer);
        }
        for (StatedRelocation stated : emitter.statedRelocations) {
            try {
                relocations.add(resolve(stated));
            } catch (AssemblyException fault) {
                report(stated.origin(), fault);
            }
        }
        if (emitter.fileName != null) {
            builder.addSymbol(new ElfFile.Symbol(emitter.fileName, Elf.STB_LOCAL, Elf.STT_FILE, 0, Elf.SHN_ABS, 0, 0));
        }
        for (SymbolState symbol : emitter.symbols) {
            try {
                addSymbol(symbol);
            } catch (AssemblyException fault) {
                report(symbol.origin, fault);
            }
        }
        if (!errors.isEmpty()) {
            throw new InputException(errors);
        }
        for (Pending pending : relocations) {
            int symbol =
                    pending.symbol != null ? pending.symbol.handle : pending.base != null ? handleOf(pending.base) : 0;
            Position place = pending.place;
            builder.addRelocation(place.section().handle, (int) place.offset(), pending.type, symbol, pending.addend);
        }
        for (SectionBuffer buffer : emitter.sections) {
            if (!buffer.section().group().isEmpty()) {
                addToGroup(buffer);
            }
        }
        if (emitter.addressSignificant != null) {
            List<Integer> handles = new ArrayList<>();
            for (SymbolState symbol : emitter.addressSignificant) {
                if (symbol.handle != 0) {
                    handles.add(symbol.handle);
                }
            }
            builder.addAddressSignificanceTable(handles);
        }
        return builder.build();
    }

    private void addSection(SectionBuffer buffer) {
        Section section = buffer.section();
        long flags = section.flags() | (section.group().isEmpty() ? 0 : Elf.SHF_GROUP);
        buffer.handle = builder.addSection(
                section.name(),
                section.type(),
                flags,
                buffer.alignment,
                section.entrySize(),
                buffer.bytes(),
                buffer.size());
        if (section.type() == Elf.SHT_NOBITS) {
            boolean zeros = buffer.fixups.isEmpty();
            for (int i = 0; i < buffer.bytes().size(); i++) {
                zeros &= buffer.bytes().array()[i] == 0;
            }
            if (!zeros) {
                report(null, new AssemblyException("section " + section.name() + " can hold only zeros"));
            }
            return;
        }
        for (Fixup fixup : buffer.fixups) {
            try {
                resolve(fixup);
            } catch (AssemblyException fault) {
                report(fixup.origin(), fault);
            }
        }
    }

    private void resolve(Fixup fixup) {
        Value value = evaluator.evaluateForRelocation(fixup.value());
        if (value == null || value.added() == null && value.subtracted() != null) {
            throw new AssemblyException("this expression is neither a number nor an address that a linker can supply");
        }
        SymbolState symbol = value.added();
        if (symbol == null) {
            // A branch to a number takes it for the offset field, as it does when the number is known at once.
            store(fixup, value.constant());
            return;
        }
        if (!symbol.isDefined() && symbol.temporary) {
            throw new AssemblyException("undefined label '" + symbol.name() + "'");
        }
        Position place = fixup.position();
        long addend = value.constant();
        boolean relative =
                fixup.use() == Use.BRANCH || fixup.use() == Use.LITERAL && Syntax.isRelativeLiteral(fixup.value());
        if (value.subtracted() != null) {
            Position from = value.subtracted().position;
            if (from == null || from.section() != place.section() || relative) {
                throw new AssemblyException(
                        "cannot subtract '" + value.subtracted().name() + "', which is "
                                + (value.subtracted().isDefined() ? "in another section" : "undefined"));
            }
            addend += place.offset() - from.offset();
            relative = true;
        }
        Value home = evaluator.evaluate(symbol);
        Position target = home == null || home.added() == null ? null : home.added().position;
        long targetOffset = home == null || target == null ? 0 : target.offset() + home.constant();
        RelocationType specifier = value.specifier();
        if (specifier == null
                && relative
                && target != null
                && target.section() == place.section()
                && !symbol.isExternal()) {
            storeDistance(fixup, targetOffset + addend - place.offset());
            return;
        }
        RelocationType type = specifier != null ? specifier : impliedType(fixup, symbol, relative);
        if (type.size() > fixup.size() || fixup.use() == Use.BRANCH && specifier != null) {
            throw new AssemblyException("@" + type.specifier() + " does not fit this operand");
        }
        if (type == RelocationType.REL16) {
            // Until it is linked, the branch points at itself.
            storeDistance(fixup, 0);
        }
        // In a mergeable section an offset from the section's start would pick the wrong string.
        boolean needsSymbol = target == null
                || symbol.isExternal()
                || type.usesGlobalOffsetTable()
                || addend != 0 && (target.section().section().flags() & Elf.SHF_MERGE) != 0;
        if (target != null && !needsSymbol) {
            relocations.add(new Pending(place, type, null, target.section(), targetOffset + addend));
        } else if (home != null && home.isAbsolute() && !symbol.isExternal() && !type.usesGlobalOffsetTable()) {
            relocations.add(new Pending(place, type, null, null, home.constant() + addend));
        } else {
            symbol.neededByRelocation = true;
            relocations.add(new Pending(place, type, symbol, null, addend));
        }
    }

    private Pending resolve(StatedRelocation stated) {
        Value at = evaluator.evaluate(stated.place());
        Position base = at == null || at.subtracted() != null
                ? null
                : at.added() == null ? new Position(stated.section(), 0, null) : at.added().position;
        if (at == null || base == null) {
            throw new AssemblyException("the place of a relocation must be a number or a label");
        }
        Position place = base.plus(at.constant());
        if (place.offset() < 0
                || place.offset()
                        > place.section().bytes().size() - stated.type().size()) {
            throw new AssemblyException(
                    "this relocation lies outside " + place.section().section().name());
        }
        Value value = evaluator.evaluateForRelocation(stated.value());
        if (value == null || value.subtracted() != null) {
            throw new AssemblyException("this expression is neither a number nor an address that a linker can supply");
        }
        SymbolState symbol = value.added();
        if (symbol != null && symbol.temporary && symbol.position != null && !symbol.isExternal()) {
            Position label = symbol.position;
            return new Pending(place, stated.type(), null, label.section(), label.offset() + value.constant());
        }
        if (symbol != null) {
            if (symbol.temporary && !symbol.isDefined()) {
                throw new AssemblyException("undefined label '" + symbol.name() + "'");
            }
            symbol.neededByRelocation = true;
        }
        return new Pending(place, stated.type(), symbol, null, value.constant());
    }

    private static RelocationType impliedType(Fixup fixup, SymbolState symbol, boolean relative) {
        if (fixup.use() == Use.BRANCH) {
            if (!symbol.isDefined()) {
                throw new AssemblyException("undefined label '" + symbol.name() + "'");
            }
            return RelocationType.REL16;
        }
        // Graphics drivers patch these two words of the scratch descriptor.
        if (symbol.name().equals("SCRATCH_RSRC_DWORD0") || symbol.name().equals("SCRATCH_RSRC_DWORD1")) {
            return RelocationType.ABS32_LO;
        }
        return switch (fixup.size()) {
            case 4 -> relative ? RelocationType.REL32 : RelocationType.ABS32;
            case 8 -> relative ? RelocationType.REL64 : RelocationType.ABS64;
            default -> throw new AssemblyException("the address of '" + symbol.name() + "' needs 4 or 8 bytes");
        };
    }

    private static void storeDistance(Fixup fixup, long distance) {
        if (fixup.use() != Use.BRANCH) {
            store(fixup, distance);
            return;
        }
        long words = (distance - 4) / 4;
        if (distance % 4 != 0) {
            throw new AssemblyException("the branch target is not a multiple of 4 bytes away");
        }
        if (words != (short) words) {
            throw new AssemblyException(
                    "the branch target is " + words + " dwords away; a branch reaches -32768 to 32767");
        }
        store(fixup, words);
    }

    private static void store(Fixup fixup, long value) {
        ObjectEmitter.checkFits(value, fixup.size());
        byte[] bytes = fixup.position().section().bytes().array();
        int offset = (int) fixup.position().offset();
        for (int i = 0; i < fixup.size(); i++) {
            bytes[offset + i] = (byte) (value >> 8 * i);
        }
    }

    private void addSymbol(SymbolState symbol) {
        // As in LLVM, an LDS variable that nothing else mentions is left out.
        boolean declared = symbol.binding != null
                || symbol.type != Elf.STT_NOTYPE && symbol.commonSection != Elf.SHN_AMDGPU_LDS
                || symbol.visibility != Symbol.Visibility.DEFAULT;
        boolean wanted = declared || symbol.referenced || symbol.position != null || symbol.value != null;
        if (!symbol.neededByRelocation && (!wanted || symbol.temporary && !symbol.isExternal())) {
            return;
        }
        Value value = evaluator.evaluate(symbol);
        SymbolState base = value == null ? null : value.added();
        if (value == null || value.subtracted() != null || base != null && base != symbol && base.position == null) {
            if (symbol.isExternal() && base == null || symbol.neededByRelocation) {
                throw new AssemblyException("the value of '" + symbol.name() + "' cannot be worked out");
            }
            return;
        }
        int section = Elf.SHN_ABS;
        long offset = value.constant();
        if (base != null) {
            section = base.position != null ? base.position.section().handle : base.commonSection;
            offset += base.position != null ? base.position.offset() : base.commonAlignment;
        }
        boolean placed = base == null || base.position != null;
        Symbol.Binding unplaced =
                symbol.hasWeakReference && !symbol.referenced ? Symbol.Binding.WEAK : Symbol.Binding.GLOBAL;
        Symbol.Binding binding = symbol.binding != null ? symbol.binding : placed ? Symbol.Binding.LOCAL : unplaced;
        int type = symbol.type == Elf.STT_NOTYPE && base != null ? base.type : symbol.type;
        long size = sizeOf(symbol.size == null && base != null ? base : symbol);
        symbol.handle = builder.addSymbol(new ElfFile.Symbol(
                symbol.name(), binding.ordinal(), type, symbol.visibility.ordinal(), section, offset, size));
    }

    private long sizeOf(SymbolState symbol) {
        Value size = symbol.size == null ? Value.of(0) : evaluator.evaluate(symbol.size);
        if (size == null || !size.isAbsolute()) {
            throw new AssemblyException("the size of '" + symbol.name() + "' is not a number");
        }
        return size.constant();
    }

    private void addToGroup(SectionBuffer buffer) {
        SymbolState signature = emitter.symbol(buffer.section().group());
        if (signature.handle == 0) {
            signature.handle =
                    builder.addSymbol(new ElfFile.Symbol(signature.name(), Elf.STB_LOCAL, 0, 0, buffer.handle, 0, 0));
        }
        builder.addToGroup(buffer.handle, signature.handle, buffer.comdat);
    }

    private int handleOf(SectionBuffer buffer) {
        if (buffer.symbolHandle == 0) {
            buffer.symbolHandle = builder.addSymbol(new ElfFile.Symbol(
                    buffer.section().name(), Elf.STB_LOCAL, Elf.STT_SECTION, 0, buffer.handle, 0, 0));
        }
        return buffer.symbolHandle;
    }

    private void report(@Nullable Origin origin, AssemblyException fault) {
        errors.addAll((origin != null ? origin : emitter.origin).error(String.valueOf(fault.getMessage())));
        if (errors.size() > Diagnostic.MOST) {
            throw new InputException(errors);
        }
    }
}
