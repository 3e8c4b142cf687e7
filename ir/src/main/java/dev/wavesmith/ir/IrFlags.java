package dev.wavesmith.ir;

/** The bits of {@link IrInstruction#flags}. */
public final class IrFlags {
    public static final int NUW = 1;
    public static final int NSW = 1 << 1;
    public static final int EXACT = 1 << 2;
    public static final int DISJOINT = 1 << 3;
    public static final int NNEG = 1 << 4;
    public static final int SAMESIGN = 1 << 5;
    /** Always comes with {@link #NUSW}. */
    public static final int INBOUNDS = 1 << 6;

    public static final int NUSW = 1 << 7;
    public static final int NNAN = 1 << 8;
    public static final int NINF = 1 << 9;
    public static final int NSZ = 1 << 10;
    public static final int ARCP = 1 << 11;
    public static final int CONTRACT = 1 << 12;
    public static final int AFN = 1 << 13;
    public static final int REASSOC = 1 << 14;
    public static final int FAST = NNAN | NINF | NSZ | ARCP | CONTRACT | AFN | REASSOC;
    public static final int VOLATILE = 1 << 15;
    public static final int WEAK = 1 << 16;
    public static final int TAIL = 1 << 17;
    public static final int MUSTTAIL = 1 << 18;
    public static final int NOTAIL = 1 << 19;

    private IrFlags() {}
}
