package dev.wavesmith.compiler.target;

import dev.wavesmith.compiler.target.MemoryLimits.Route;
import dev.wavesmith.isa.Key;

/** A plain load or store of one size, with its instruction on each route. */
public enum Transfer {
    LOAD_U8(Key.GLOBAL_LOAD_U8, Key.FLAT_LOAD_U8, Key.SCRATCH_LOAD_U8, Key.BUFFER_LOAD_U8, Key.DS_LOAD_U8),
    LOAD_I8(Key.GLOBAL_LOAD_I8, Key.FLAT_LOAD_I8, Key.SCRATCH_LOAD_I8, Key.BUFFER_LOAD_I8, Key.DS_LOAD_I8),
    LOAD_U16(Key.GLOBAL_LOAD_U16, Key.FLAT_LOAD_U16, Key.SCRATCH_LOAD_U16, Key.BUFFER_LOAD_U16, Key.DS_LOAD_U16),
    LOAD_I16(Key.GLOBAL_LOAD_I16, Key.FLAT_LOAD_I16, Key.SCRATCH_LOAD_I16, Key.BUFFER_LOAD_I16, Key.DS_LOAD_I16),
    LOAD_B32(Key.GLOBAL_LOAD_B32, Key.FLAT_LOAD_B32, Key.SCRATCH_LOAD_B32, Key.BUFFER_LOAD_B32, Key.DS_LOAD_B32),
    LOAD_B64(Key.GLOBAL_LOAD_B64, Key.FLAT_LOAD_B64, Key.SCRATCH_LOAD_B64, Key.BUFFER_LOAD_B64, Key.DS_LOAD_B64),
    LOAD_B96(Key.GLOBAL_LOAD_B96, Key.FLAT_LOAD_B96, Key.SCRATCH_LOAD_B96, Key.BUFFER_LOAD_B96, Key.DS_LOAD_B96),
    LOAD_B128(Key.GLOBAL_LOAD_B128, Key.FLAT_LOAD_B128, Key.SCRATCH_LOAD_B128, Key.BUFFER_LOAD_B128, Key.DS_LOAD_B128),
    LOAD_LOW_HALF(
            Key.GLOBAL_LOAD_D16_B16,
            Key.FLAT_LOAD_D16_B16,
            Key.SCRATCH_LOAD_D16_B16,
            Key.BUFFER_LOAD_D16_B16,
            Key.DS_LOAD_U16_D16),
    LOAD_HIGH_HALF(
            Key.GLOBAL_LOAD_D16_HI_B16,
            Key.FLAT_LOAD_D16_HI_B16,
            Key.SCRATCH_LOAD_D16_HI_B16,
            Key.BUFFER_LOAD_D16_HI_B16,
            Key.DS_LOAD_U16_D16_HI),
    STORE_THIRD_BYTE(
            Key.GLOBAL_STORE_D16_HI_B8,
            Key.FLAT_STORE_D16_HI_B8,
            Key.SCRATCH_STORE_D16_HI_B8,
            Key.BUFFER_STORE_D16_HI_B8,
            Key.DS_STORE_B8_D16_HI),
    STORE_HIGH_HALF(
            Key.GLOBAL_STORE_D16_HI_B16,
            Key.FLAT_STORE_D16_HI_B16,
            Key.SCRATCH_STORE_D16_HI_B16,
            Key.BUFFER_STORE_D16_HI_B16,
            Key.DS_STORE_B16_D16_HI),
    STORE_B8(Key.GLOBAL_STORE_B8, Key.FLAT_STORE_B8, Key.SCRATCH_STORE_B8, Key.BUFFER_STORE_B8, Key.DS_STORE_B8),
    STORE_B16(Key.GLOBAL_STORE_B16, Key.FLAT_STORE_B16, Key.SCRATCH_STORE_B16, Key.BUFFER_STORE_B16, Key.DS_STORE_B16),
    STORE_B32(Key.GLOBAL_STORE_B32, Key.FLAT_STORE_B32, Key.SCRATCH_STORE_B32, Key.BUFFER_STORE_B32, Key.DS_STORE_B32),
    STORE_B64(Key.GLOBAL_STORE_B64, Key.FLAT_STORE_B64, Key.SCRATCH_STORE_B64, Key.BUFFER_STORE_B64, Key.DS_STORE_B64),
    STORE_B96(Key.GLOBAL_STORE_B96, Key.FLAT_STORE_B96, Key.SCRATCH_STORE_B96, Key.BUFFER_STORE_B96, Key.DS_STORE_B96),
    STORE_B128(
            Key.GLOBAL_STORE_B128,
            Key.FLAT_STORE_B128,
            Key.SCRATCH_STORE_B128,
            Key.BUFFER_STORE_B128,
            Key.DS_STORE_B128);

    private final Key global;
    private final Key flat;
    private final Key scratch;
    private final Key buffer;
    private final Key lds;

    Transfer(Key global, Key flat, Key scratch, Key buffer, Key lds) {
        this.global = global;
        this.flat = flat;
        this.scratch = scratch;
        this.buffer = buffer;
        this.lds = lds;
    }

    public static Transfer load(int bytes, boolean signed) {
        return switch (bytes) {
            case 1 -> signed ? LOAD_I8 : LOAD_U8;
            case 2 -> signed ? LOAD_I16 : LOAD_U16;
            case 4 -> LOAD_B32;
            case 8 -> LOAD_B64;
            case 12 -> LOAD_B96;
            case 16 -> LOAD_B128;
            default -> throw new UnsupportedException("a load of " + bytes + " bytes");
        };
    }

    public static Transfer store(int bytes) {
        return switch (bytes) {
            case 1 -> STORE_B8;
            case 2 -> STORE_B16;
            case 4 -> STORE_B32;
            case 8 -> STORE_B64;
            case 12 -> STORE_B96;
            case 16 -> STORE_B128;
            default -> throw new UnsupportedException("a store of " + bytes + " bytes");
        };
    }

    /** A store of one or two bytes from the high half of a register. */
    public static Transfer storeHigh(int bytes) {
        return bytes == 1 ? STORE_THIRD_BYTE : STORE_HIGH_HALF;
    }

    public Key key(Route route) {
        return switch (route) {
            case GLOBAL -> global;
            case FLAT -> flat;
            case SCRATCH -> scratch;
            case BUFFER -> buffer;
            case LDS -> lds;
        };
    }

    public static Key scalarLoad(int bytes) {
        return switch (bytes) {
            case 4 -> Key.S_LOAD_B32;
            case 8 -> Key.S_LOAD_B64;
            case 12 -> Key.S_LOAD_B96;
            case 16 -> Key.S_LOAD_B128;
            case 32 -> Key.S_LOAD_B256;
            case 64 -> Key.S_LOAD_B512;
            default -> throw new UnsupportedException("a scalar load of " + bytes + " bytes");
        };
    }

    public static Key scalarBufferLoad(int bytes) {
        return switch (bytes) {
            case 1 -> Key.S_BUFFER_LOAD_U8;
            case 2 -> Key.S_BUFFER_LOAD_U16;
            case 4 -> Key.S_BUFFER_LOAD_B32;
            case 8 -> Key.S_BUFFER_LOAD_B64;
            case 16 -> Key.S_BUFFER_LOAD_B128;
            default -> throw new UnsupportedException("a scalar load of " + bytes + " bytes");
        };
    }

    /** An LDS access in two halves of a dword each, or of two. */
    public static Key ldsPair(boolean isLoad, boolean wide, boolean longStride) {
        if (longStride) {
            return isLoad
                    ? (wide ? Key.DS_LOAD_2ADDR_STRIDE64_B64 : Key.DS_LOAD_2ADDR_STRIDE64_B32)
                    : (wide ? Key.DS_STORE_2ADDR_STRIDE64_B64 : Key.DS_STORE_2ADDR_STRIDE64_B32);
        }
        return isLoad
                ? (wide ? Key.DS_LOAD_2ADDR_B64 : Key.DS_LOAD_2ADDR_B32)
                : (wide ? Key.DS_STORE_2ADDR_B64 : Key.DS_STORE_2ADDR_B32);
    }
}
