package dev.wavesmith.isa;

/** An instruction format. A format keeps its name here when a later generation renames it or moves its fields. */
public enum Encoding {
    SOP1,
    SOP2,
    SOPK,
    SOPC,
    SOPP,
    /** Also SMRD. */
    SMEM,
    VOP1,
    VOP2,
    VOPC,
    /** With or without a scalar destination. */
    VOP3,
    /** Also the matrix instructions. */
    VOP3P,
    VOP1_SDWA,
    VOP2_SDWA,
    VOPC_SDWA,
    VOP1_DPP,
    VOP2_DPP,
    VOPC_DPP,
    VOP3_DPP,
    VOP3P_DPP,
    VOP1_DPP8,
    VOP2_DPP8,
    VOPC_DPP8,
    VOP3_DPP8,
    VOP3P_DPP8,
    /** The first half of a dual instruction; see {@link Instruction#pairWith}. */
    VOPD_X,
    VOPD_Y,
    VOPD3_X,
    VOPD3_Y,
    VINTRP,
    VINTERP,
    LDSDIR,
    DS,
    /** Also the untyped half of VBUFFER. */
    MUBUF,
    /** Also the typed half of VBUFFER. */
    MTBUF,
    FLAT,
    GLOBAL,
    SCRATCH,
    /** Also VIMAGE and VSAMPLE. */
    MIMG,
    EXP;

    public boolean isScalarAlu() {
        return between(SOP1, SOPP);
    }

    public boolean isVectorAlu() {
        return between(VOP1, VINTERP);
    }

    public boolean isSdwa() {
        return between(VOP1_SDWA, VOPC_SDWA);
    }

    /** Whether this is a DPP16 form. */
    public boolean isDpp() {
        return between(VOP1_DPP, VOP3P_DPP);
    }

    public boolean isDpp8() {
        return between(VOP1_DPP8, VOP3P_DPP8);
    }

    public boolean isDual() {
        return between(VOPD_X, VOPD3_Y);
    }

    /** Whether this is FLAT, GLOBAL or SCRATCH. */
    public boolean isFlat() {
        return between(FLAT, SCRATCH);
    }

    public boolean isVectorMemory() {
        return between(MUBUF, MIMG);
    }

    /** The format that an SDWA or DPP form extends; any other format is its own. */
    public Encoding base() {
        return switch (this) {
            case VOP1_SDWA, VOP1_DPP, VOP1_DPP8 -> VOP1;
            case VOP2_SDWA, VOP2_DPP, VOP2_DPP8 -> VOP2;
            case VOPC_SDWA, VOPC_DPP, VOPC_DPP8 -> VOPC;
            case VOP3_DPP, VOP3_DPP8 -> VOP3;
            case VOP3P_DPP, VOP3P_DPP8 -> VOP3P;
            default -> this;
        };
    }

    private boolean between(Encoding first, Encoding last) {
        return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
    }
}
