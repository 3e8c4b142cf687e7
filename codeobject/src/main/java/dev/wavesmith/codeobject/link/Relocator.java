package dev.wavesmith.codeobject.link;

import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.RelocationType;
import dev.wavesmith.codeobject.write.OutputSection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sorts relocations into those that the linker applies and those left to the loader, and builds the GOT. */
final class Relocator {
    private record Site(OutputSection section, long offset, RelocationType type, LinkSymbol symbol, long addend)
            implements Comparable<Site> {
        long address() {
            return section.address + offset;
        }

        int dynamicSymbol() {
            return symbol.isPreemptible() ? symbol.dynamicIndex : 0;
        }

        @Override
        public int compareTo(Site other) {
            int bySymbol = Integer.compare(dynamicSymbol(), other.dynamicSymbol());
            return bySymbol != 0 ? bySymbol : Long.compare(address(), other.address());
        }
    }

    final OutputSection table = new OutputSection(".rela.dyn", Elf.SHT_RELA, Elf.SHF_ALLOC, 8, Elf.RELA_SIZE);
    final OutputSection got = new OutputSection(".got", Elf.SHT_PROGBITS, Elf.SHF_ALLOC | Elf.SHF_WRITE, 8, 0);

    private final List<Site> atLinkTime = new ArrayList<>();
    private final List<Site> atLoadTime = new ArrayList<>();
    private int relativeCount;

    int relativeCount() {
        return relativeCount;
    }

    /** Checks and records one relocation; the dynamic table grows to make room for it. */
    void add(InputSection section, Relocation relocation, LinkSymbol symbol) {
        RelocationType type = RelocationType.of(relocation.type());
        if (type == null || type == RelocationType.RELATIVE64) {
            throw section.file.error("unsupported relocation type " + relocation.type());
        }
        if (type == RelocationType.NONE) {
            return;
        }
        long offset = relocation.offset();
        if (offset < 0 || offset > section.header.size() - type.size() || section.header.type() == Elf.SHT_NOBITS) {
            throw section.file.error("a relocation lies outside " + section.header.name());
        }
        Site site = new Site(section.output, section.offsetOf(offset), type, symbol, relocation.addend());
        if (!section.output.has(Elf.SHF_ALLOC)) {
            atLinkTime.add(site);
            return;
        }
        boolean missing = !symbol.isDefined() && symbol.entry.binding() != Elf.STB_WEAK;
        if (symbol.entry.section() == Elf.SHN_AMDGPU_LDS) {
            throw refusal(
                    section.file, site, "only a graphics driver places the LDS variables that .amdgpu_lds declares");
        } else if (missing && !symbol.isPreemptible()) {
            throw refusal(section.file, site, "the symbol is undefined");
        } else if (type.usesGlobalOffsetTable()) {
            symbol.needsGotSlot = true;
            atLinkTime.add(site);
        } else if (type.isRelativeToPlace()) {
            if (symbol.isAbsolute() || !symbol.isDefined()) {
                throw refusal(
                        section.file, site, symbol.isAbsolute() ? "the symbol is absolute" : "the symbol is undefined");
            }
            atLinkTime.add(site);
        } else if (hasFixedValue(symbol) || symbol.isAbsolute() && type != RelocationType.ABS64) {
            atLinkTime.add(site);
        } else if (type != RelocationType.ABS64 || !section.output.has(Elf.SHF_WRITE)) {
            throw refusal(
                    section.file,
                    site,
                    missing
                            ? "the symbol is undefined"
                            : "its address is not known until loading; use @rel32, @gotpcrel32, or .quad in a writable section");
        } else {
            leaveToLoader(site);
        }
    }

    /** Patches the sections and writes the dynamic table, once everything has its address. */
    void apply() {
        for (Site site : atLinkTime) {
            long target = site.type.usesGlobalOffsetTable()
                    ? got.address + 8L * site.symbol.gotSlot + site.addend
                    : site.symbol.address(site.addend);
            long value = site.type.compute(target, site.address());
            if (!fits(site.type, value)) {
                throw refusal(site.symbol.file, site, "the value " + value + " is out of range");
            }
            site.type.store(site.section.contents.array(), (int) site.offset, value);
        }
        Collections.sort(atLoadTime);
        table.contents.truncate(0);
        for (Site site : atLoadTime) {
            boolean symbolic = site.symbol.isPreemptible();
            RelocationType type = symbolic ? RelocationType.ABS64 : RelocationType.RELATIVE64;
            table.contents.put64(site.address()).put32(type.number()).put32(site.dynamicSymbol());
            table.contents.put64(symbolic ? site.addend : site.symbol.address(site.addend));
        }
    }

    private static boolean fits(RelocationType type, long value) {
        return switch (type) {
            case REL16 -> value == (short) value;
            case REL32, GOTPCREL -> value == (int) value;
            case ABS32 -> value == (int) value || value >>> 32 == 0;
            default -> true;
        };
    }

    /** Whether the value is the same wherever the code object is loaded. */
    private static boolean hasFixedValue(LinkSymbol symbol) {
        return !symbol.isPreemptible() && (symbol.isAbsolute() || !symbol.isDefined());
    }

    /** Gives a symbol its slot in the GOT, if a relocation asked for one. */
    void addToGot(LinkSymbol symbol) {
        if (symbol.needsGotSlot) {
            Site slot = new Site(got, got.size(), RelocationType.ABS64, symbol, 0);
            symbol.gotSlot = (int) (got.size() / 8);
            got.contents.put64(0);
            if (hasFixedValue(symbol)) {
                atLinkTime.add(slot);
            } else {
                leaveToLoader(slot);
            }
        }
    }

    private void leaveToLoader(Site site) {
        atLoadTime.add(site);
        table.contents.fill(Elf.RELA_SIZE, 0);
        relativeCount += site.symbol.isPreemptible() ? 0 : 1;
    }

    private static InputException refusal(ElfFile file, Site site, String reason) {
        return file.error("cannot resolve " + site.type.elfName() + " against '" + site.symbol.name() + "' in "
                + site.section.name + ": " + reason);
    }
}
