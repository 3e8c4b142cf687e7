package dev.wavesmith.base;

import dev.wavesmith.base.demangle.Names;

/** Turns the symbols that C++ compilers make by the Itanium ABI back into declarations, spelled as llvm-cxxfilt does. */
public final class Demangler {
    private Demangler() {}

    /** The symbol itself if it is not mangled, is malformed, or would come to an absurd length. */
    public static String demangle(String symbol) {
        return symbol.startsWith("_Z") ? Names.demangle(symbol).orElse(symbol) : symbol;
    }
}
