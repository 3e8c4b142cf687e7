package dev.wavesmith.compiler.target;

import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.isa.Key;
import org.jspecify.annotations.Nullable;

/** An atomic operation, with its instructions for one dword and for two. */
@SuppressWarnings("ImmutableEnumChecker") // A record of keys is immutable.
public enum AtomicOp {
    SWAP(
            new Forms(
                    Key.GLOBAL_ATOMIC_SWAP_B32,
                    Key.FLAT_ATOMIC_SWAP_B32,
                    Key.BUFFER_ATOMIC_SWAP_B32,
                    Key.DS_STORE_B32,
                    Key.DS_STOREXCHG_RTN_B32),
            new Forms(
                    Key.GLOBAL_ATOMIC_SWAP_B64,
                    Key.FLAT_ATOMIC_SWAP_B64,
                    Key.BUFFER_ATOMIC_SWAP_B64,
                    Key.DS_STORE_B64,
                    Key.DS_STOREXCHG_RTN_B64)),
    COMPARE_AND_SWAP(
            new Forms(
                    Key.GLOBAL_ATOMIC_CMPSWAP_B32,
                    Key.FLAT_ATOMIC_CMPSWAP_B32,
                    Key.BUFFER_ATOMIC_CMPSWAP_B32,
                    Key.DS_CMPSTORE_B32,
                    Key.DS_CMPSTORE_RTN_B32),
            new Forms(
                    Key.GLOBAL_ATOMIC_CMPSWAP_B64,
                    Key.FLAT_ATOMIC_CMPSWAP_B64,
                    Key.BUFFER_ATOMIC_CMPSWAP_B64,
                    Key.DS_CMPSTORE_B64,
                    Key.DS_CMPSTORE_RTN_B64)),
    ADD(
            new Forms(
                    Key.GLOBAL_ATOMIC_ADD_U32,
                    Key.FLAT_ATOMIC_ADD_U32,
                    Key.BUFFER_ATOMIC_ADD_U32,
                    Key.DS_ADD_U32,
                    Key.DS_ADD_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_ADD_U64,
                    Key.FLAT_ATOMIC_ADD_U64,
                    Key.BUFFER_ATOMIC_ADD_U64,
                    Key.DS_ADD_U64,
                    Key.DS_ADD_RTN_U64)),
    SUBTRACT(
            new Forms(
                    Key.GLOBAL_ATOMIC_SUB_U32,
                    Key.FLAT_ATOMIC_SUB_U32,
                    Key.BUFFER_ATOMIC_SUB_U32,
                    Key.DS_SUB_U32,
                    Key.DS_SUB_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_SUB_U64,
                    Key.FLAT_ATOMIC_SUB_U64,
                    Key.BUFFER_ATOMIC_SUB_U64,
                    Key.DS_SUB_U64,
                    Key.DS_SUB_RTN_U64)),
    AND(
            new Forms(
                    Key.GLOBAL_ATOMIC_AND_B32,
                    Key.FLAT_ATOMIC_AND_B32,
                    Key.BUFFER_ATOMIC_AND_B32,
                    Key.DS_AND_B32,
                    Key.DS_AND_RTN_B32),
            new Forms(
                    Key.GLOBAL_ATOMIC_AND_B64,
                    Key.FLAT_ATOMIC_AND_B64,
                    Key.BUFFER_ATOMIC_AND_B64,
                    Key.DS_AND_B64,
                    Key.DS_AND_RTN_B64)),
    OR(
            new Forms(
                    Key.GLOBAL_ATOMIC_OR_B32,
                    Key.FLAT_ATOMIC_OR_B32,
                    Key.BUFFER_ATOMIC_OR_B32,
                    Key.DS_OR_B32,
                    Key.DS_OR_RTN_B32),
            new Forms(
                    Key.GLOBAL_ATOMIC_OR_B64,
                    Key.FLAT_ATOMIC_OR_B64,
                    Key.BUFFER_ATOMIC_OR_B64,
                    Key.DS_OR_B64,
                    Key.DS_OR_RTN_B64)),
    XOR(
            new Forms(
                    Key.GLOBAL_ATOMIC_XOR_B32,
                    Key.FLAT_ATOMIC_XOR_B32,
                    Key.BUFFER_ATOMIC_XOR_B32,
                    Key.DS_XOR_B32,
                    Key.DS_XOR_RTN_B32),
            new Forms(
                    Key.GLOBAL_ATOMIC_XOR_B64,
                    Key.FLAT_ATOMIC_XOR_B64,
                    Key.BUFFER_ATOMIC_XOR_B64,
                    Key.DS_XOR_B64,
                    Key.DS_XOR_RTN_B64)),
    SMAX(
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_I32,
                    Key.FLAT_ATOMIC_MAX_I32,
                    Key.BUFFER_ATOMIC_MAX_I32,
                    Key.DS_MAX_I32,
                    Key.DS_MAX_RTN_I32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_I64,
                    Key.FLAT_ATOMIC_MAX_I64,
                    Key.BUFFER_ATOMIC_MAX_I64,
                    Key.DS_MAX_I64,
                    Key.DS_MAX_RTN_I64)),
    SMIN(
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_I32,
                    Key.FLAT_ATOMIC_MIN_I32,
                    Key.BUFFER_ATOMIC_MIN_I32,
                    Key.DS_MIN_I32,
                    Key.DS_MIN_RTN_I32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_I64,
                    Key.FLAT_ATOMIC_MIN_I64,
                    Key.BUFFER_ATOMIC_MIN_I64,
                    Key.DS_MIN_I64,
                    Key.DS_MIN_RTN_I64)),
    UMAX(
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_U32,
                    Key.FLAT_ATOMIC_MAX_U32,
                    Key.BUFFER_ATOMIC_MAX_U32,
                    Key.DS_MAX_U32,
                    Key.DS_MAX_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_U64,
                    Key.FLAT_ATOMIC_MAX_U64,
                    Key.BUFFER_ATOMIC_MAX_U64,
                    Key.DS_MAX_U64,
                    Key.DS_MAX_RTN_U64)),
    UMIN(
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_U32,
                    Key.FLAT_ATOMIC_MIN_U32,
                    Key.BUFFER_ATOMIC_MIN_U32,
                    Key.DS_MIN_U32,
                    Key.DS_MIN_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_U64,
                    Key.FLAT_ATOMIC_MIN_U64,
                    Key.BUFFER_ATOMIC_MIN_U64,
                    Key.DS_MIN_U64,
                    Key.DS_MIN_RTN_U64)),
    INCREMENT(
            new Forms(
                    Key.GLOBAL_ATOMIC_INC_U32,
                    Key.FLAT_ATOMIC_INC_U32,
                    Key.BUFFER_ATOMIC_INC_U32,
                    Key.DS_INC_U32,
                    Key.DS_INC_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_INC_U64,
                    Key.FLAT_ATOMIC_INC_U64,
                    Key.BUFFER_ATOMIC_INC_U64,
                    Key.DS_INC_U64,
                    Key.DS_INC_RTN_U64)),
    DECREMENT(
            new Forms(
                    Key.GLOBAL_ATOMIC_DEC_U32,
                    Key.FLAT_ATOMIC_DEC_U32,
                    Key.BUFFER_ATOMIC_DEC_U32,
                    Key.DS_DEC_U32,
                    Key.DS_DEC_RTN_U32),
            new Forms(
                    Key.GLOBAL_ATOMIC_DEC_U64,
                    Key.FLAT_ATOMIC_DEC_U64,
                    Key.BUFFER_ATOMIC_DEC_U64,
                    Key.DS_DEC_U64,
                    Key.DS_DEC_RTN_U64)),
    SUBTRACT_IF_ENOUGH(
            new Forms(
                    Key.GLOBAL_ATOMIC_COND_SUB_U32,
                    Key.FLAT_ATOMIC_COND_SUB_U32,
                    Key.BUFFER_ATOMIC_COND_SUB_U32,
                    Key.DS_COND_SUB_U32,
                    Key.DS_COND_SUB_RTN_U32),
            null),
    SUBTRACT_TO_ZERO(
            new Forms(
                    Key.GLOBAL_ATOMIC_CSUB_U32,
                    Key.FLAT_ATOMIC_SUB_CLAMP_U32,
                    Key.BUFFER_ATOMIC_CSUB_U32,
                    Key.DS_SUB_CLAMP_U32,
                    Key.DS_SUB_CLAMP_RTN_U32),
            null),
    FLOAT_ADD(
            new Forms(
                    Key.GLOBAL_ATOMIC_ADD_F32,
                    Key.FLAT_ATOMIC_ADD_F32,
                    Key.BUFFER_ATOMIC_ADD_F32,
                    Key.DS_ADD_F32,
                    Key.DS_ADD_RTN_F32),
            new Forms(
                    Key.GLOBAL_ATOMIC_ADD_F64,
                    Key.FLAT_ATOMIC_ADD_F64,
                    Key.BUFFER_ATOMIC_ADD_F64,
                    Key.DS_ADD_F64,
                    Key.DS_ADD_RTN_F64)),
    FLOAT_MIN(
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_F32,
                    Key.FLAT_ATOMIC_MIN_F32,
                    Key.BUFFER_ATOMIC_MIN_F32,
                    Key.DS_MIN_F32,
                    Key.DS_MIN_RTN_F32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MIN_F64,
                    Key.FLAT_ATOMIC_MIN_F64,
                    Key.BUFFER_ATOMIC_MIN_F64,
                    Key.DS_MIN_F64,
                    Key.DS_MIN_RTN_F64)),
    FLOAT_MAX(
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_F32,
                    Key.FLAT_ATOMIC_MAX_F32,
                    Key.BUFFER_ATOMIC_MAX_F32,
                    Key.DS_MAX_F32,
                    Key.DS_MAX_RTN_F32),
            new Forms(
                    Key.GLOBAL_ATOMIC_MAX_F64,
                    Key.FLAT_ATOMIC_MAX_F64,
                    Key.BUFFER_ATOMIC_MAX_F64,
                    Key.DS_MAX_F64,
                    Key.DS_MAX_RTN_F64)),
    ADD_HALVES(
            new Forms(
                    Key.GLOBAL_ATOMIC_PK_ADD_F16,
                    Key.FLAT_ATOMIC_PK_ADD_F16,
                    Key.BUFFER_ATOMIC_PK_ADD_F16,
                    Key.DS_PK_ADD_F16,
                    Key.DS_PK_ADD_RTN_F16),
            null),
    ADD_BFLOATS(
            new Forms(
                    Key.GLOBAL_ATOMIC_PK_ADD_BF16,
                    Key.FLAT_ATOMIC_PK_ADD_BF16,
                    Key.BUFFER_ATOMIC_PK_ADD_BF16,
                    Key.DS_PK_ADD_BF16,
                    Key.DS_PK_ADD_RTN_BF16),
            null);

    private record Forms(
            @Nullable Key global,
            @Nullable Key flat,
            @Nullable Key buffer,
            @Nullable Key lds,
            @Nullable Key ldsReturning) {}

    private final Forms narrow;
    private final @Nullable Forms wide;

    AtomicOp(Forms narrow, @Nullable Forms wide) {
        this.narrow = narrow;
        this.wide = wide;
    }

    /** Null if no processor has it. Only LDS has other instructions for returning the old value. */
    public @Nullable Key find(Route route, long bits, boolean returns) {
        Forms forms = bits == 32 ? narrow : bits == 64 ? wide : null;
        if (forms == null) {
            return null;
        }
        return switch (route) {
            case GLOBAL -> forms.global;
            case FLAT -> forms.flat;
            case BUFFER -> forms.buffer;
            case LDS -> returns ? forms.ldsReturning : forms.lds;
            case SCRATCH -> null;
        };
    }

    public Key key(Route route, long bits, boolean returns) {
        Key key = find(route, bits, returns);
        if (key == null) {
            throw new UnsupportedException("this atomic operation on " + bits + " bits");
        }
        return key;
    }
}
