package dev.wavesmith.compiler;

/** What the compiler makes. */
public enum OutputKind {
    ASSEMBLY,
    /** A relocatable ELF object. */
    OBJECT,
    /** A linked code object that a runtime can load. */
    CODE_OBJECT,
    /** IR text, after linking and optimisation. */
    LLVM_IR
}
