package dev.wavesmith.emulator.vector;

import static dev.wavesmith.emulator.numeric.Arithmetic.single;
import static dev.wavesmith.emulator.numeric.FloatFormat.BF16;
import static dev.wavesmith.emulator.numeric.FloatFormat.F16;
import static dev.wavesmith.emulator.numeric.FloatFormat.F32;
import static dev.wavesmith.emulator.numeric.FloatFormat.F64;

import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.emulator.numeric.Rounding;
import org.jspecify.annotations.Nullable;

/** Conversions between types of 16 bits and more, and packing. */
public final class Conversions {
    private Conversions() {}

    /** For a key less its first word, such as {@code cvt_f32_i32}. */
    public static @Nullable LaneFunction find(String name, int mode) {
        LaneFunction function = plain(name, mode);
        return function != null ? function : packing(name, mode);
    }

    private static @Nullable LaneFunction plain(String name, int mode) {
        return switch (name) {
            case "cvt_f32_i32" -> (a, b, c) -> F32.round((int) a, mode);
            case "cvt_f32_u32" -> (a, b, c) -> F32.round((double) a, mode);
            case "cvt_f64_i32" -> (a, b, c) -> F64.encode((int) a);
            case "cvt_f64_u32" -> (a, b, c) -> F64.encode((double) a);
            case "cvt_f16_i16" -> (a, b, c) -> F16.round((short) a, mode);
            case "cvt_f16_u16" -> (a, b, c) -> F16.round((double) a, mode);
            case "cvt_f32_ubyte0", "cvt_f32_ubyte1", "cvt_f32_ubyte2", "cvt_f32_ubyte3" -> {
                int shift = 8 * (name.charAt(name.length() - 1) - '0');
                yield (a, b, c) -> F32.encode((double) (a >> shift & 0xff));
            }
            case "cvt_off_f32_i4" -> (a, b, c) -> F32.encode(((int) a << 28 >> 28) / 16.0);
            case "cvt_i32_f32" -> (a, b, c) -> (int) single(a);
            case "cvt_u32_f32" -> (a, b, c) -> Arithmetic.toInteger(single(a), 0, 0xffffffffL);
            case "cvt_i32_f64" -> (a, b, c) -> (int) F64.decode(a);
            case "cvt_u32_f64" -> (a, b, c) -> Arithmetic.toInteger(F64.decode(a), 0, 0xffffffffL);
            case "cvt_i16_f16" -> (a, b, c) -> signedWord(F16.decode(a));
            case "cvt_u16_f16" -> (a, b, c) -> unsignedWord(F16.decode(a));
            case "cvt_floor_i32_f32" -> (a, b, c) -> (int) Math.floor(single(a));
            case "cvt_nearest_i32_f32" -> (a, b, c) -> (int) Math.floor(single(a) + 0.5);
            case "cvt_norm_i16_f16" -> (a, b, c) -> signedNormal(F16.decode(a));
            case "cvt_norm_u16_f16" -> (a, b, c) -> unsignedNormal(F16.decode(a));
            case "cvt_f16_f32" -> (a, b, c) -> F16.round(single(a), mode);
            case "cvt_f32_f16" -> (a, b, c) -> F32.encode(F16.decode(a));
            case "cvt_hi_f32_f16" -> (a, b, c) -> F32.encode(F16.decode(a >>> 16));
            case "cvt_f32_bf16" -> (a, b, c) -> a << 16;
            case "cvt_f32_f64" -> (a, b, c) -> F32.round(F64.decode(a), mode);
            case "cvt_f64_f32" -> (a, b, c) -> F64.encode(single(a));
            case "cvt_i32_i16" -> (a, b, c) -> (short) a;
            case "cvt_u32_u16" -> (a, b, c) -> a & 0xffff;
            default -> null;
        };
    }

    private static @Nullable LaneFunction packing(String name, int mode) {
        return switch (name) {
            case "pack_b32_f16" -> (a, b, c) -> pack(a, b);
            case "cvt_pk_rtz_f16_f32" -> (a, b, c) -> pack(halfTowardZero(a, mode), halfTowardZero(b, mode));
            case "cvt_pk_f16_f32" -> (a, b, c) -> pack(F16.round(single(a), mode), F16.round(single(b), mode));
            case "cvt_pk_bf16_f32" -> (a, b, c) -> pack(BF16.encode(single(a)), BF16.encode(single(b)));
            case "cvt_sr_pk_bf16_f32" -> (a, b, c) -> pack(stochastic(BF16, a, c), stochastic(BF16, b, c >> 16));
            case "cvt_sr_pk_f16_f32" -> (a, b, c) -> pack(stochastic(F16, a, c), stochastic(F16, b, c >> 16));
            case "cvt_pk_i16_f32" -> (a, b, c) -> pack(signedWord(single(a)), signedWord(single(b)));
            case "cvt_pk_u16_f32" -> (a, b, c) -> pack(unsignedWord(single(a)), unsignedWord(single(b)));
            case "cvt_pk_i16_i32" -> (a, b, c) -> pack(signedWord((int) a), signedWord((int) b));
            case "cvt_pk_u16_u32" -> (a, b, c) -> pack(Math.min(a, 0xffff), Math.min(b, 0xffff));
            case "cvt_pk_norm_i16_f32" -> (a, b, c) -> pack(signedNormal(single(a)), signedNormal(single(b)));
            case "cvt_pk_norm_u16_f32" -> (a, b, c) -> pack(unsignedNormal(single(a)), unsignedNormal(single(b)));
            case "cvt_pk_norm_i16_f16" -> (a, b, c) -> pack(signedNormal(F16.decode(a)), signedNormal(F16.decode(b)));
            case "cvt_pk_norm_u16_f16" ->
                (a, b, c) -> pack(unsignedNormal(F16.decode(a)), unsignedNormal(F16.decode(b)));
            case "cvt_pk_u8_f32", "cvt_pkaccum_u8_f32" ->
                (a, b, c) -> {
                    long shift = 8 * (b & 3);
                    return (c & ~(0xffL << shift)) | Arithmetic.toInteger(Math.rint(single(a)), 0, 255) << shift;
                };
            case "sat_pk_u8_i16" -> (a, b, c) -> packBytes((short) a, (short) (a >> 16), 0, 255);
            case "ashr_pk_i8_i32" -> (a, b, c) -> packBytes((int) a >> (int) c, (int) b >> (int) c, -128, 127);
            case "ashr_pk_u8_i32" -> (a, b, c) -> packBytes((int) a >> (int) c, (int) b >> (int) c, 0, 255);
            default -> null;
        };
    }

    private static long halfTowardZero(long single, int mode) {
        long half = F16.encode(single(single), Rounding.TOWARD_ZERO, false);
        return Mode.flushesResults(mode, F16) ? F16.flush(half) : half;
    }

    /** Sixteen random bits are a fraction of the last place. */
    private static long stochastic(FloatFormat format, long single, long random) {
        return format.encodeStochastically(single(single), (int) random << 16, false);
    }

    private static long signedWord(double value) {
        return Arithmetic.toInteger(value, Short.MIN_VALUE, Short.MAX_VALUE);
    }

    private static long unsignedWord(double value) {
        return Arithmetic.toInteger(value, 0, 0xffff);
    }

    private static long signedNormal(double value) {
        return Arithmetic.toInteger(Math.rint(value * Short.MAX_VALUE), -Short.MAX_VALUE, Short.MAX_VALUE);
    }

    private static long unsignedNormal(double value) {
        return unsignedWord(Math.rint(value * 0xffff));
    }

    private static long pack(long low, long high) {
        return (low & 0xffff) | high << 16;
    }

    private static long packBytes(int low, int high, int lowest, int highest) {
        return (Arithmetic.saturate(low, lowest, highest) & 0xff)
                | (Arithmetic.saturate(high, lowest, highest) & 0xff) << 8;
    }
}
