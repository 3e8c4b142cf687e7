package dev.wavesmith.codeobject.link;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.write.OutputSection;
import org.jspecify.annotations.Nullable;

/** A local symbol, or what all objects together say of a global one. */
final class LinkSymbol {
    ElfFile file;
    ElfFile.Symbol entry;
    /** The section that defines it; null if it has none or that section was dropped. */
    @Nullable
    InputSection input;
    /** The section that the linker itself placed it in, at {@link #placedOffset}. */
    @Nullable
    OutputSection placedIn;

    long placedOffset;
    int visibility;
    int dynamicIndex;
    boolean needsGotSlot;
    int gotSlot;

    LinkSymbol(ElfFile file, ElfFile.Symbol entry, @Nullable InputSection input) {
        this.file = file;
        this.entry = entry;
        this.input = input;
        visibility = entry.visibility();
    }

    /** Takes in another object's definition of, or reference to, the same name. */
    void resolve(LinkSymbol other) {
        if (other.visibility != Elf.STV_DEFAULT) {
            visibility = visibility == Elf.STV_DEFAULT ? other.visibility : Math.min(visibility, other.visibility);
        }
        Strength ours = strength();
        Strength theirs = other.strength();
        if (ours == Strength.DEFINED && theirs == Strength.DEFINED) {
            if (isAbsolute() && other.isAbsolute() && entry.value() == other.entry.value()) {
                return;
            }
            throw other.file.error("duplicate symbol '" + name() + "', also defined in " + file.name());
        }
        if (ours == Strength.COMMON && theirs == Strength.COMMON) {
            long alignment = Math.max(entry.value(), other.entry.value());
            long size = Math.max(entry.size(), other.entry.size());
            entry = new ElfFile.Symbol(
                    name(), entry.binding(), entry.type(), visibility, Elf.SHN_COMMON, alignment, size);
        } else if (theirs.compareTo(ours) > 0) {
            file = other.file;
            entry = other.entry;
            input = other.input;
        }
    }

    String name() {
        return entry.name();
    }

    boolean isAbsolute() {
        return entry.section() == Elf.SHN_ABS;
    }

    boolean isCommon() {
        return entry.section() == Elf.SHN_COMMON;
    }

    boolean isDefined() {
        return input != null || placedIn != null || isAbsolute() || isCommon();
    }

    /** Whether the loader sees it. */
    boolean isDynamic() {
        return entry.binding() != Elf.STB_LOCAL && (visibility == Elf.STV_DEFAULT || visibility == Elf.STV_PROTECTED);
    }

    /** Whether the loader, and not the linker, decides what it refers to. */
    boolean isPreemptible() {
        return entry.binding() != Elf.STB_LOCAL && visibility == Elf.STV_DEFAULT;
    }

    /** The address of the symbol plus an addend. In a merged section the addend to a section symbol picks the piece. */
    long address(long addend) {
        if (input != null) {
            return entry.type() == Elf.STT_SECTION
                    ? input.addressOf(entry.value() + addend)
                    : input.addressOf(entry.value()) + addend;
        }
        return addend + (placedIn != null ? placedIn.address + placedOffset : isAbsolute() ? entry.value() : 0);
    }

    void writeTo(OutputSection table, int nameOffset, int binding) {
        OutputSection home = input != null ? input.output : placedIn;
        int section = home != null ? home.index : isAbsolute() ? Elf.SHN_ABS : Elf.SHN_UNDEF;
        table.putSymbol(
                nameOffset, binding, entry.type(), visibility, section, address(0), isDefined() ? entry.size() : 0);
    }

    private Strength strength() {
        boolean weak = entry.binding() == Elf.STB_WEAK;
        if (!isDefined()) {
            return weak ? Strength.WEAK_REFERENCE : Strength.REFERENCE;
        }
        return isCommon() ? Strength.COMMON : weak ? Strength.WEAK_DEFINITION : Strength.DEFINED;
    }

    private enum Strength {
        WEAK_REFERENCE,
        REFERENCE,
        WEAK_DEFINITION,
        COMMON,
        DEFINED
    }
}
