package dev.wavesmith.assembler.dump;

import dev.wavesmith.base.Demangler;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Which parts of a code object are shown, and how its names are. */
public final class View {
    /** All, if there are none. */
    public final Set<String> sections;

    public boolean demangles;
    public long startAddress;
    /** Unsigned, and itself left out. */
    public long stopAddress = -1;
    /** The lines of a source file, by its path; none if it cannot be read. */
    public Function<String, List<String>> sources = path -> List.of();

    public View(Set<String> sections) {
        this.sections = sections;
    }

    String name(String symbol) {
        return demangles ? Demangler.demangle(symbol) : symbol;
    }

    boolean shows(long address) {
        return Long.compareUnsigned(address, startAddress) >= 0 && Long.compareUnsigned(address, stopAddress) <= 0;
    }

    /** The nearest offset to an address in a section that starts at the base and has this size. */
    static int offsetOf(long address, long base, int size) {
        boolean isBefore = Long.compareUnsigned(address, base) < 0;
        return isBefore ? 0 : Long.compareUnsigned(address - base, size) < 0 ? (int) (address - base) : size;
    }
}
