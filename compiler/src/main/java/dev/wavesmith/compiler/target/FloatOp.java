package dev.wavesmith.compiler.target;

import dev.wavesmith.isa.Key;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A vector operation on floats, with its instruction for each width. */
public enum FloatOp {
    ADD(Key.V_ADD_F16, Key.V_ADD_F32, Key.V_ADD_F64),
    SUBTRACT(Key.V_SUB_F16, Key.V_SUB_F32, null),
    MULTIPLY(Key.V_MUL_F16, Key.V_MUL_F32, Key.V_MUL_F64),
    FMA(Key.V_FMA_F16, Key.V_FMA_F32, Key.V_FMA_F64),
    MAD(Key.V_MAD_F16, Key.V_MAD_F32, null),
    MIN(Key.V_MIN_F16, Key.V_MIN_F32, Key.V_MIN_F64),
    MAX(Key.V_MAX_F16, Key.V_MAX_F32, Key.V_MAX_F64),
    MINIMUM(Key.V_MINIMUM_F16, Key.V_MINIMUM_F32, Key.V_MINIMUM_F64),
    MAXIMUM(Key.V_MAXIMUM_F16, Key.V_MAXIMUM_F32, Key.V_MAXIMUM_F64),
    MINIMUM3(Key.V_MINIMUM3_F16, Key.V_MINIMUM3_F32, null),
    MAXIMUM3(Key.V_MAXIMUM3_F16, Key.V_MAXIMUM3_F32, null),
    MEDIAN(Key.V_MED3_F16, Key.V_MED3_F32, null),
    SCALE(Key.V_LDEXP_F16, Key.V_LDEXP_F32, Key.V_LDEXP_F64),
    CLASS(Key.V_CMP_CLASS_F16, Key.V_CMP_CLASS_F32, Key.V_CMP_CLASS_F64),
    TRUNCATE(Key.V_TRUNC_F16, Key.V_TRUNC_F32, Key.V_TRUNC_F64),
    FLOOR(Key.V_FLOOR_F16, Key.V_FLOOR_F32, Key.V_FLOOR_F64),
    CEILING(Key.V_CEIL_F16, Key.V_CEIL_F32, Key.V_CEIL_F64),
    ROUND_TO_EVEN(Key.V_RNDNE_F16, Key.V_RNDNE_F32, Key.V_RNDNE_F64),
    RECIPROCAL(Key.V_RCP_F16, Key.V_RCP_F32, Key.V_RCP_F64),
    ROOT(Key.V_SQRT_F16, Key.V_SQRT_F32, Key.V_SQRT_F64),
    RECIPROCAL_ROOT(Key.V_RSQ_F16, Key.V_RSQ_F32, Key.V_RSQ_F64),
    CLAMPED_RECIPROCAL_ROOT(null, Key.V_RSQ_CLAMP_F32, Key.V_RSQ_CLAMP_F64),
    DIVISION_SCALE(null, Key.V_DIV_SCALE_F32, Key.V_DIV_SCALE_F64),
    DIVISION_FMA(null, Key.V_DIV_FMAS_F32, Key.V_DIV_FMAS_F64),
    DIVISION_FIXUP(Key.V_DIV_FIXUP_F16, Key.V_DIV_FIXUP_F32, Key.V_DIV_FIXUP_F64),
    TO_SIGNED(null, Key.V_CVT_I32_F32, Key.V_CVT_I32_F64),
    TO_UNSIGNED(null, Key.V_CVT_U32_F32, Key.V_CVT_U32_F64);

    private static final Map<Key, FloatOp> BY_KEY = new EnumMap<>(Key.class);

    static {
        for (FloatOp operation : values()) {
            for (int bits = 16; bits <= 64; bits *= 2) {
                Key key = operation.find(bits);
                if (key != null) {
                    BY_KEY.put(key, operation);
                }
            }
        }
    }

    private final @Nullable Key f16;
    private final @Nullable Key f32;
    private final @Nullable Key f64;

    FloatOp(@Nullable Key f16, @Nullable Key f32, @Nullable Key f64) {
        this.f16 = f16;
        this.f32 = f32;
        this.f64 = f64;
    }

    public static @Nullable FloatOp of(@Nullable Key key) {
        return BY_KEY.get(key);
    }

    /** Null if no processor has the operation at this width. */
    public @Nullable Key find(int bits) {
        return bits == 32 ? f32 : bits == 64 ? f64 : bits == 16 ? f16 : null;
    }

    public Key key(int bits) {
        Key key = find(bits);
        if (key == null) {
            throw new UnsupportedException("this operation on floats of " + bits + " bits");
        }
        return key;
    }

    /** The width at which the key is this operation, or 0. */
    public int bitsOf(Key key) {
        return key == f32 ? 32 : key == f64 ? 64 : key == f16 ? 16 : 0;
    }
}
