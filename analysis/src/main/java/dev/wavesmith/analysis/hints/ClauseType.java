package dev.wavesmith.analysis.hints;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Generation;

/** The kinds of instruction that may share a clause. */
public enum ClauseType {
    /** May be in no clause. */
    NONE,
    VALU,
    SCALAR_MEMORY,
    LDS,
    LOAD,
    STORE,
    ATOMIC,
    FLAT_LOAD,
    FLAT_STORE,
    FLAT_ATOMIC,
    IMAGE_LOAD,
    IMAGE_STORE,
    IMAGE_ATOMIC,
    SAMPLE,
    BVH;

    /** gfx10 and gfx12.5 do not tell loads from stores, and only gfx11 tells images from buffers. */
    public static ClauseType of(Code code, int index) {
        if (code.target().generation() == Generation.GFX12_5 && code.is(index, Facts.VMEM | Facts.COPY)) {
            return code.is(index, Facts.IMAGE) ? NONE : code.is(index, Facts.FLAT) ? FLAT_LOAD : LOAD;
        }
        if (!code.is(index, Facts.VMEM)) {
            return code.is(index, Facts.VALU)
                    ? VALU
                    : code.is(index, Facts.SMEM) ? SCALAR_MEMORY : code.is(index, Facts.DS) ? LDS : NONE;
        }
        Generation generation = code.target().generation();
        if (generation == Generation.GFX10) {
            return code.is(index, Facts.FLAT) ? FLAT_LOAD : LOAD;
        }
        if (code.is(index, Facts.FLAT)) {
            return choose(code, index, FLAT_LOAD, FLAT_STORE, FLAT_ATOMIC);
        }
        if (code.is(index, Facts.IMAGE) && generation == Generation.GFX11) {
            boolean samples = code.instruction(index).uses(Counter.SAMPLE);
            ClauseType load = code.instruction(index).uses(Counter.BVH) ? BVH : samples ? SAMPLE : IMAGE_LOAD;
            return choose(code, index, load, IMAGE_STORE, IMAGE_ATOMIC);
        }
        return choose(code, index, LOAD, STORE, ATOMIC);
    }

    private static ClauseType choose(Code code, int index, ClauseType load, ClauseType store, ClauseType atomic) {
        return code.is(index, Facts.ATOMIC) ? atomic : code.is(index, Facts.STORE) ? store : load;
    }
}
