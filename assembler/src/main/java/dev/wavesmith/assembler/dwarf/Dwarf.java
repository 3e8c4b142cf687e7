package dev.wavesmith.assembler.dwarf;

/** The numbers of DWARF's line tables, named as in its specification without the {@code DW_}. */
final class Dwarf {
    static final int LNS_COPY = 1;
    static final int LNS_ADVANCE_PC = 2;
    static final int LNS_ADVANCE_LINE = 3;
    static final int LNS_SET_FILE = 4;
    static final int LNS_SET_COLUMN = 5;
    static final int LNS_NEGATE_STATEMENT = 6;
    static final int LNS_SET_BASIC_BLOCK = 7;
    static final int LNS_CONST_ADD_PC = 8;
    static final int LNS_FIXED_ADVANCE_PC = 9;
    static final int LNS_SET_PROLOGUE_END = 10;
    static final int LNS_SET_EPILOGUE_BEGIN = 11;

    static final int LNE_END_SEQUENCE = 1;
    static final int LNE_SET_ADDRESS = 2;
    static final int LNE_SET_DISCRIMINATOR = 4;

    static final int LNCT_PATH = 1;
    static final int LNCT_DIRECTORY_INDEX = 2;
    static final int LNCT_MD5 = 5;
    static final int LNCT_LLVM_SOURCE = 0x2001;

    static final int FORM_DATA2 = 0x05;
    static final int FORM_STRING = 0x08;
    static final int FORM_DATA1 = 0x0b;
    static final int FORM_STRP = 0x0e;
    static final int FORM_UDATA = 0x0f;
    static final int FORM_DATA16 = 0x1e;
    static final int FORM_LINE_STRP = 0x1f;

    private Dwarf() {}
}
