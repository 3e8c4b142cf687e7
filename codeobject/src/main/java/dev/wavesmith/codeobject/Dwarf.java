package dev.wavesmith.codeobject;

/** The numbers of DWARF's line tables, named as in its specification without the {@code DW_}. */
public final class Dwarf {
    public static final int LNS_COPY = 1;
    public static final int LNS_ADVANCE_PC = 2;
    public static final int LNS_ADVANCE_LINE = 3;
    public static final int LNS_SET_FILE = 4;
    public static final int LNS_SET_COLUMN = 5;
    public static final int LNS_NEGATE_STATEMENT = 6;
    public static final int LNS_SET_BASIC_BLOCK = 7;
    public static final int LNS_CONST_ADD_PC = 8;
    public static final int LNS_FIXED_ADVANCE_PC = 9;
    public static final int LNS_SET_PROLOGUE_END = 10;
    public static final int LNS_SET_EPILOGUE_BEGIN = 11;

    public static final int LNE_END_SEQUENCE = 1;
    public static final int LNE_SET_ADDRESS = 2;
    public static final int LNE_SET_DISCRIMINATOR = 4;

    public static final int LNCT_PATH = 1;
    public static final int LNCT_DIRECTORY_INDEX = 2;
    public static final int LNCT_MD5 = 5;
    public static final int LNCT_LLVM_SOURCE = 0x2001;

    public static final int FORM_DATA2 = 0x05;
    public static final int FORM_DATA4 = 0x06;
    public static final int FORM_DATA8 = 0x07;
    public static final int FORM_STRING = 0x08;
    public static final int FORM_DATA1 = 0x0b;
    public static final int FORM_STRP = 0x0e;
    public static final int FORM_UDATA = 0x0f;
    public static final int FORM_DATA16 = 0x1e;
    public static final int FORM_LINE_STRP = 0x1f;

    private Dwarf() {}
}
