package dev.wavesmith.assembler;

/** A name for a place or a value. It comes from {@link Emitter#symbol}, and serves only that emitter. */
public non-sealed interface Symbol extends Expression {
    /** Who can refer to a symbol, in ELF's order. */
    enum Binding {
        LOCAL,
        GLOBAL,
        WEAK
    }

    /** Whether a symbol is seen, and can be replaced, from outside its code object, in ELF's order. */
    enum Visibility {
        DEFAULT,
        INTERNAL,
        HIDDEN,
        PROTECTED
    }

    /** What a symbol names, in ELF's order. */
    enum Type {
        NONE,
        OBJECT,
        FUNCTION
    }

    String name();
}
