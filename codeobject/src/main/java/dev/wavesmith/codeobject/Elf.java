package dev.wavesmith.codeobject;

/** The numbers that the ELF specification and its AMDGPU supplement assign, under their usual names. */
public final class Elf {
    public static final int HEADER_SIZE = 64;
    public static final int SECTION_HEADER_SIZE = 64;
    public static final int PROGRAM_HEADER_SIZE = 56;
    public static final int SYMBOL_SIZE = 24;
    public static final int RELA_SIZE = 24;
    public static final int REL_SIZE = 16;

    public static final int ET_REL = 1;
    public static final int ET_DYN = 3;
    public static final int EM_AMDGPU = 224;

    public static final int OSABI_NONE = 0;
    public static final int OSABI_HSA = 64;
    public static final int OSABI_PAL = 65;
    public static final int OSABI_MESA3D = 66;

    public static final int SHT_PROGBITS = 1;
    public static final int SHT_SYMTAB = 2;
    public static final int SHT_STRTAB = 3;
    public static final int SHT_RELA = 4;
    public static final int SHT_HASH = 5;
    public static final int SHT_DYNAMIC = 6;
    public static final int SHT_NOTE = 7;
    public static final int SHT_NOBITS = 8;
    public static final int SHT_REL = 9;
    public static final int SHT_DYNSYM = 11;
    public static final int SHT_INIT_ARRAY = 14;
    public static final int SHT_FINI_ARRAY = 15;
    public static final int SHT_PREINIT_ARRAY = 16;
    public static final int SHT_GROUP = 17;
    public static final int SHT_LLVM_ADDRSIG = 0x6fff4c03;
    public static final int SHT_GNU_HASH = 0x6ffffff6;

    public static final long SHF_WRITE = 0x1;
    public static final long SHF_ALLOC = 0x2;
    public static final long SHF_EXECINSTR = 0x4;
    public static final long SHF_MERGE = 0x10;
    public static final long SHF_STRINGS = 0x20;
    public static final long SHF_INFO_LINK = 0x40;
    public static final long SHF_LINK_ORDER = 0x80;
    public static final long SHF_GROUP = 0x200;
    public static final long SHF_TLS = 0x400;
    public static final long SHF_COMPRESSED = 0x800;
    public static final long SHF_GNU_RETAIN = 0x200000;
    public static final long SHF_EXCLUDE = 0x80000000L;

    public static final int SHN_UNDEF = 0;
    /** An LDS variable that the linker places; its value is its alignment. Also the first reserved index. */
    public static final int SHN_AMDGPU_LDS = 0xff00;

    public static final int SHN_ABS = 0xfff1;
    public static final int SHN_COMMON = 0xfff2;

    public static final int STB_LOCAL = 0;
    public static final int STB_GLOBAL = 1;
    public static final int STB_WEAK = 2;

    public static final int STT_NOTYPE = 0;
    public static final int STT_OBJECT = 1;
    public static final int STT_FUNC = 2;
    public static final int STT_SECTION = 3;
    public static final int STT_FILE = 4;
    public static final int STT_COMMON = 5;
    public static final int STT_TLS = 6;
    /** A kernel of code object version 2: an {@code amd_kernel_code_t} followed by its code. */
    public static final int STT_AMDGPU_HSA_KERNEL = 10;

    public static final int STV_DEFAULT = 0;
    public static final int STV_HIDDEN = 2;
    public static final int STV_PROTECTED = 3;

    public static final int PT_LOAD = 1;
    public static final int PT_DYNAMIC = 2;
    public static final int PT_NOTE = 4;
    public static final int PT_PHDR = 6;
    public static final int PT_GNU_STACK = 0x6474e551;
    public static final int PT_GNU_RELRO = 0x6474e552;

    public static final int PF_X = 1;
    public static final int PF_W = 2;
    public static final int PF_R = 4;

    public static final int NT_AMD_HSA_ISA_VERSION = 3;
    public static final int NT_AMD_HSA_METADATA = 10;
    public static final int NT_AMD_HSA_ISA_NAME = 11;
    public static final int NT_AMD_PAL_METADATA = 12;
    public static final int NT_AMDGPU_METADATA = 32;

    private Elf() {}
}
