package dev.wavesmith.assembler;

import dev.wavesmith.codeobject.Elf;

/**
 * A section to emit into. Two with the same name and group are the same section.
 *
 * @param type an {@code Elf.SHT_} value
 * @param flags {@code Elf.SHF_} values
 * @param group the COMDAT group that it belongs to, or empty
 */
public record Section(String name, int type, long flags, long entrySize, String group) {
    public static final Section TEXT = named(".text");
    public static final Section RODATA = named(".rodata");
    public static final Section DATA = named(".data");
    public static final Section BSS = named(".bss");
    /** Constants that hold addresses, which the loader fills in. */
    public static final Section RELRO_DATA = named(".data.rel.ro");

    /** A section with the type and flags that its name implies. */
    public static Section named(String name) {
        int type = name.startsWith(".note") ? Elf.SHT_NOTE : Elf.SHT_PROGBITS;
        long flags = Elf.SHF_ALLOC | Elf.SHF_WRITE;
        if (isIn(name, ".text") || name.equals(".init") || name.equals(".fini")) {
            flags = Elf.SHF_ALLOC | Elf.SHF_EXECINSTR;
        } else if (isIn(name, ".rodata")) {
            flags = Elf.SHF_ALLOC;
        } else if (isIn(name, ".bss")) {
            type = Elf.SHT_NOBITS;
        } else if (isIn(name, ".init_array")) {
            type = Elf.SHT_INIT_ARRAY;
        } else if (isIn(name, ".fini_array")) {
            type = Elf.SHT_FINI_ARRAY;
        } else if (!isIn(name, ".data")) {
            flags = 0;
        }
        return new Section(name, type, flags, 0, "");
    }

    public boolean isCode() {
        return (flags & Elf.SHF_EXECINSTR) != 0;
    }

    private static boolean isIn(String name, String family) {
        return name.startsWith(family) && (name.length() == family.length() || name.charAt(family.length()) == '.');
    }
}
