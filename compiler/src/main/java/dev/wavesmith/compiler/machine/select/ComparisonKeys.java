package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.isa.Key;

/** The instruction for each relation and width. */
final class ComparisonKeys {
    /** By {@link dev.wavesmith.compiler.graph.FloatRelation}: for 16, 32 and 64 bits. */
    private static final Key[][] FLOATS = {
        {Key.V_CMP_F_F16, Key.V_CMP_F_F32, Key.V_CMP_F_F64},
        {Key.V_CMP_EQ_F16, Key.V_CMP_EQ_F32, Key.V_CMP_EQ_F64},
        {Key.V_CMP_GT_F16, Key.V_CMP_GT_F32, Key.V_CMP_GT_F64},
        {Key.V_CMP_GE_F16, Key.V_CMP_GE_F32, Key.V_CMP_GE_F64},
        {Key.V_CMP_LT_F16, Key.V_CMP_LT_F32, Key.V_CMP_LT_F64},
        {Key.V_CMP_LE_F16, Key.V_CMP_LE_F32, Key.V_CMP_LE_F64},
        {Key.V_CMP_LG_F16, Key.V_CMP_LG_F32, Key.V_CMP_LG_F64},
        {Key.V_CMP_O_F16, Key.V_CMP_O_F32, Key.V_CMP_O_F64},
        {Key.V_CMP_U_F16, Key.V_CMP_U_F32, Key.V_CMP_U_F64},
        {Key.V_CMP_NLG_F16, Key.V_CMP_NLG_F32, Key.V_CMP_NLG_F64},
        {Key.V_CMP_NLE_F16, Key.V_CMP_NLE_F32, Key.V_CMP_NLE_F64},
        {Key.V_CMP_NLT_F16, Key.V_CMP_NLT_F32, Key.V_CMP_NLT_F64},
        {Key.V_CMP_NGE_F16, Key.V_CMP_NGE_F32, Key.V_CMP_NGE_F64},
        {Key.V_CMP_NGT_F16, Key.V_CMP_NGT_F32, Key.V_CMP_NGT_F64},
        {Key.V_CMP_NEQ_F16, Key.V_CMP_NEQ_F32, Key.V_CMP_NEQ_F64},
        {Key.V_CMP_T_F16, Key.V_CMP_T_F32, Key.V_CMP_T_F64}
    };

    private ComparisonKeys() {}

    static Key ofFloats(int relation, int bits) {
        return FLOATS[relation][bits / 32];
    }

    static Key vector(Relation relation, boolean wide) {
        return switch (relation) {
            case EQ -> wide ? Key.V_CMP_EQ_U64 : Key.V_CMP_EQ_U32;
            case NE -> wide ? Key.V_CMP_NE_U64 : Key.V_CMP_NE_U32;
            case ULT -> wide ? Key.V_CMP_LT_U64 : Key.V_CMP_LT_U32;
            case UGE -> wide ? Key.V_CMP_GE_U64 : Key.V_CMP_GE_U32;
            case UGT -> wide ? Key.V_CMP_GT_U64 : Key.V_CMP_GT_U32;
            case ULE -> wide ? Key.V_CMP_LE_U64 : Key.V_CMP_LE_U32;
            case SLT -> wide ? Key.V_CMP_LT_I64 : Key.V_CMP_LT_I32;
            case SGE -> wide ? Key.V_CMP_GE_I64 : Key.V_CMP_GE_I32;
            case SGT -> wide ? Key.V_CMP_GT_I64 : Key.V_CMP_GT_I32;
            case SLE -> wide ? Key.V_CMP_LE_I64 : Key.V_CMP_LE_I32;
        };
    }

    /** The scalar unit compares two dwords only for equality. */
    static Key scalar(Relation relation, boolean wide) {
        return switch (relation) {
            case EQ -> wide ? Key.S_CMP_EQ_U64 : Key.S_CMP_EQ_U32;
            case NE -> wide ? Key.S_CMP_LG_U64 : Key.S_CMP_LG_U32;
            case ULT -> Key.S_CMP_LT_U32;
            case UGE -> Key.S_CMP_GE_U32;
            case UGT -> Key.S_CMP_GT_U32;
            case ULE -> Key.S_CMP_LE_U32;
            case SLT -> Key.S_CMP_LT_I32;
            case SGE -> Key.S_CMP_GE_I32;
            case SGT -> Key.S_CMP_GT_I32;
            case SLE -> Key.S_CMP_LE_I32;
        };
    }
}
