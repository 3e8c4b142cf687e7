package dev.wavesmith.assembler.dump;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The symbols of one section by address, and by name at the same address, with one at its start in any case. */
final class SectionSymbols {
    private static final class Order implements Comparator<Symbol> {
        @Override
        public int compare(Symbol left, Symbol right) {
            int byAddress = Long.compare(left.value(), right.value());
            return byAddress != 0 ? byAddress : left.name().compareTo(right.name());
        }
    }

    final List<Symbol> sorted = new ArrayList<>();

    SectionSymbols(ElfFile.Section section, List<Symbol> members) {
        for (Symbol symbol : members) {
            long offset = symbol.value() - section.address();
            if (symbol.type() != Elf.STT_SECTION
                    && !symbol.name().isEmpty()
                    && offset >= 0
                    && offset <= section.size()) {
                sorted.add(symbol);
            }
        }
        sorted.sort(new Order());
        if (sorted.isEmpty() || sorted.get(0).value() != section.address()) {
            int type = section.isCode() ? Elf.STT_FUNC : Elf.STT_OBJECT;
            sorted.add(0, new Symbol(section.name(), Elf.STB_LOCAL, type, 0, section.index(), section.address(), 0));
        }
    }

    /** The last symbol at or before an address, or the first of all. */
    Symbol enclosing(long address) {
        return sorted.get(Math.max(0, countUpTo(address) - 1));
    }

    /** The first plain label at an address, if there is one. */
    @Nullable
    Symbol label(long address) {
        Symbol found = null;
        for (int i = countUpTo(address) - 1; i >= 0 && sorted.get(i).value() == address; i--) {
            found = sorted.get(i).type() == Elf.STT_NOTYPE ? sorted.get(i) : found;
        }
        return found;
    }

    int countUpTo(long address) {
        int low = 0;
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Long.compareUnsigned(sorted.get(middle).value(), address) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
