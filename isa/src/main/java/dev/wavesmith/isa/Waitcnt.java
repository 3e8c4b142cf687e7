package dev.wavesmith.isa;

/** The three fields of {@code s_waitcnt}'s immediate, on one generation. A field at its maximum waits for nothing. */
public final class Waitcnt {
    private final boolean reordered;
    private final int maxVm;
    private final int maxLgkm;

    Waitcnt(Generation generation) {
        reordered = generation.atLeast(Generation.GFX11);
        maxVm = generation.atLeast(Generation.GFX9) ? 63 : 15;
        maxLgkm = generation.atLeast(Generation.GFX10) ? 63 : 15;
    }

    public int maxVm() {
        return maxVm;
    }

    public int maxExp() {
        return 7;
    }

    public int maxLgkm() {
        return maxLgkm;
    }

    /** The immediate for these counts. One that is too large, or negative, waits for nothing. */
    public int pack(int vm, int exp, int lgkm) {
        int v = vm < 0 ? maxVm : Math.min(vm, maxVm);
        int e = exp < 0 ? 7 : Math.min(exp, 7);
        int l = lgkm < 0 ? maxLgkm : Math.min(lgkm, maxLgkm);
        return reordered ? v << 10 | l << 4 | e : (v >> 4) << 14 | l << 8 | e << 4 | v & 15;
    }

    public int vm(int immediate) {
        return (reordered ? immediate >> 10 : (immediate >> 14) << 4 | immediate & 15) & maxVm;
    }

    public int exp(int immediate) {
        return (reordered ? immediate : immediate >> 4) & 7;
    }

    public int lgkm(int immediate) {
        return immediate >> (reordered ? 4 : 8) & maxLgkm;
    }
}
