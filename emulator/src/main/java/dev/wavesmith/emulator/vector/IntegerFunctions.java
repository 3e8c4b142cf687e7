package dev.wavesmith.emulator.vector;

import org.jspecify.annotations.Nullable;

/** Integer arithmetic and bit operations. */
final class IntegerFunctions {
    private static final long DWORD = 0xffffffffL;

    private IntegerFunctions() {}

    static @Nullable LaneFunction find(Key key, boolean clamp) {
        LaneFunction function = clamp ? saturating(key) : null;
        if (function == null) {
            function = boundedSum(key, clamp);
        }
        if (function == null) {
            function = arithmetic(key);
        }
        if (function == null) {
            function = selection(key);
        }
        if (function == null) {
            function = shifts(key);
        }
        return function != null ? function : bitwise(key);
    }

    /** The carry or borrow that goes with a result. */
    static @Nullable LaneFunction carry(Key key) {
        return switch (key.stem()) {
            case "add_co", "add_co_ci" -> (a, b, c) -> (a + b + c) >>> 32;
            case "sub_co", "sub_co_ci" -> (a, b, c) -> (a - b - c) >>> 32;
            case "subrev_co", "subrev_co_ci" -> (a, b, c) -> (b - a - c) >>> 32;
            case "mad_u64" -> (a, b, c) -> Long.compareUnsigned(a * b + c, c) < 0 ? 1 : 0;
            case "mad_i64" -> (a, b, c) -> signOfSum((long) (int) a * (int) b, c);
            default -> null;
        };
    }

    /** Bit 64 of the sum. */
    private static long signOfSum(long x, long y) {
        return ((x & y) + ((x ^ y) >> 1)) >>> 63;
    }

    private static @Nullable LaneFunction saturating(Key key) {
        if (key.bits() == 64) {
            return switch (key.stem()) {
                case "add_nc" -> (a, b, c) -> Long.compareUnsigned(a + b, a) < 0 ? -1 : a + b;
                case "sub_nc" -> (a, b, c) -> Long.compareUnsigned(a, b) < 0 ? 0 : a - b;
                default -> null;
            };
        }
        Key dword = new Key("", key.letter(), 32);
        return switch (key.stem()) {
            case "add_nc", "add_co", "add_co_ci" -> (a, b, c) -> key.saturate(key.extend(a) + key.extend(b) + c);
            case "sub_nc", "sub_co", "sub_co_ci" -> (a, b, c) -> key.saturate(key.extend(a) - key.extend(b) - c);
            case "subrev_nc", "subrev_co", "subrev_co_ci", "subrev" ->
                (a, b, c) -> key.saturate(key.extend(b) - key.extend(a) - c);
            case "mad", "mad_legacy" -> (a, b, c) -> key.saturate(key.extend(a) * key.extend(b) + key.extend(c));
            case "mul_i32", "mul_u32", "mad_i32", "mad_u32" ->
                (a, b, c) -> dword.saturate(key.extend(a) * key.extend(b) + dword.extend(c));
            case "mad_u64", "mad_nc_u64" -> (a, b, c) -> Long.compareUnsigned(a * b + c, c) < 0 ? -1 : a * b + c;
            case "mad_i64", "mad_nc_i64" ->
                (a, b, c) -> {
                    long product = (long) (int) a * (int) b;
                    long sign = signOfSum(product, c);
                    return sign == (product + c) >>> 63 ? product + c : Long.MAX_VALUE + sign;
                };
            case "sad", "sad_hi", "msad" -> (a, b, c) -> Math.min(DWORD, differences(key, a, b) + c);
            default -> null;
        };
    }

    /** The sum always saturates. Clamping turns a negative result into zero. */
    private static @Nullable LaneFunction boundedSum(Key key, boolean clamp) {
        long lowest = clamp ? 0 : Long.MIN_VALUE;
        return switch (key.stem()) {
            case "add_max" ->
                (a, b, c) -> Math.max(lowest, Math.max(key.saturate(key.extend(a) + key.extend(b)), key.extend(c)));
            case "add_min" ->
                (a, b, c) -> Math.max(lowest, Math.min(key.saturate(key.extend(a) + key.extend(b)), key.extend(c)));
            default -> null;
        };
    }

    private static @Nullable LaneFunction arithmetic(Key key) {
        return switch (key.stem()) {
            case "add_nc", "add_co" -> (a, b, c) -> a + b;
            case "sub_nc", "sub_co" -> (a, b, c) -> a - b;
            case "subrev_nc", "subrev_co", "subrev" -> (a, b, c) -> b - a;
            case "add_co_ci", "add3" -> (a, b, c) -> a + b + c;
            case "sub_co_ci" -> (a, b, c) -> a - b - c;
            case "subrev_co_ci" -> (a, b, c) -> b - a - c;
            case "mul_lo", "mul" -> (a, b, c) -> a * b;
            case "mul_hi" -> key.isSigned() ? (a, b, c) -> (long) (int) a * (int) b >> 32 : (a, b, c) -> a * b >>> 32;
            case "mul_i32", "mad_i32" -> (a, b, c) -> key.extend(a) * key.extend(b) + c;
            case "mul_u32", "mad_u32" -> (a, b, c) -> (a & 0xffffff) * (b & 0xffffff) + c;
            case "mul_hi_i32", "mul_hi_u32" -> (a, b, c) -> key.extend(a) * key.extend(b) >> 32;
            case "mad", "mad_legacy", "mad_u64", "mad_nc_u64" -> (a, b, c) -> a * b + c;
            case "mad_i64", "mad_nc_i64" -> (a, b, c) -> (long) (int) a * (int) b + c;
            case "xad" -> (a, b, c) -> (a ^ b) + c;
            case "sad", "sad_hi", "msad" -> (a, b, c) -> differences(key, a, b) + c;
            case "qsad_pk_u16", "mqsad_pk_u16" -> slidingDifferences(key);
            case "lerp" -> IntegerFunctions::averageBytes;
            case "sat_pk4_i4", "sat_pk4_u4" -> (a, b, c) -> saturateToNibbles(key, a);
            case "prng" -> (a, b, c) -> a << 1 ^ (a >>> 31) * 197;
            default -> null;
        };
    }

    private static @Nullable LaneFunction selection(Key key) {
        boolean isUnsignedLong = key.bits() == 64 && !key.isSigned();
        return switch (key.stem()) {
            case "mov", "accvgpr_read", "accvgpr_write", "accvgpr_mov" -> LaneFunction.FIRST;
            case "cndmask" -> (a, b, c) -> a ^ ((a ^ b) & -c);
            case "min" ->
                isUnsignedLong
                        ? (a, b, c) -> Long.compareUnsigned(a, b) < 0 ? a : b
                        : (a, b, c) -> Math.min(key.extend(a), key.extend(b));
            case "max" ->
                isUnsignedLong
                        ? (a, b, c) -> Long.compareUnsigned(a, b) > 0 ? a : b
                        : (a, b, c) -> Math.max(key.extend(a), key.extend(b));
            case "min3" -> (a, b, c) -> Math.min(Math.min(key.extend(a), key.extend(b)), key.extend(c));
            case "max3" -> (a, b, c) -> Math.max(Math.max(key.extend(a), key.extend(b)), key.extend(c));
            case "minmax" -> (a, b, c) -> Math.max(Math.min(key.extend(a), key.extend(b)), key.extend(c));
            case "maxmin" -> (a, b, c) -> Math.min(Math.max(key.extend(a), key.extend(b)), key.extend(c));
            case "med3" -> (a, b, c) -> median(key.extend(a), key.extend(b), key.extend(c));
            default -> null;
        };
    }

    private static @Nullable LaneFunction shifts(Key key) {
        boolean dword = key.bits() == 32;
        int limit = key.bits() - 1;
        return switch (key.stem()) {
            case "lshlrev" -> dword ? (a, b, c) -> (int) b << (int) a : (a, b, c) -> b << (a & limit);
            case "lshrrev" -> dword ? (a, b, c) -> (int) b >>> (int) a : (a, b, c) -> b >>> (a & limit);
            case "ashrrev" -> dword ? (a, b, c) -> (int) b >> (int) a : (a, b, c) -> key.extend(b) >> (a & limit);
            case "lshl" -> (a, b, c) -> a << (b & limit);
            case "lshr" -> (a, b, c) -> a >>> (b & limit);
            case "ashr" -> (a, b, c) -> key.extend(a) >> (b & limit);
            // The 64-bit form shifts by at most 4, and otherwise not at all.
            case "lshl_add" ->
                dword ? (a, b, c) -> (a << (b & 31)) + c : (a, b, c) -> (a << ((b & 7) > 4 ? 0 : b & 7)) + c;
            case "add_lshl" -> (a, b, c) -> (a + b) << (c & 31);
            case "lshl_or" -> (a, b, c) -> a << (b & 31) | c;
            case "alignbit" -> (a, b, c) -> (a << 32 | b) >>> (c & 31);
            case "alignbyte" -> (a, b, c) -> (a << 32 | b) >>> 8 * (c & 3);
            case "bfm" -> (a, b, c) -> ((1L << (a & 31)) - 1) << (b & 31);
            case "bfe" ->
                key.isSigned()
                        ? (a, b, c) -> (c & 31) == 0 ? 0 : (int) a >> (int) b << (int) -c >> (int) -c
                        : (a, b, c) -> a >>> (b & 31) & ((1L << (c & 31)) - 1);
            default -> null;
        };
    }

    private static @Nullable LaneFunction bitwise(Key key) {
        return switch (key.stem()) {
            case "and" -> (a, b, c) -> a & b;
            case "or", "or3" -> (a, b, c) -> a | b | c;
            case "xor", "xor3" -> (a, b, c) -> a ^ b ^ c;
            case "xnor" -> (a, b, c) -> ~(a ^ b);
            case "not" -> (a, b, c) -> ~a;
            case "and_or" -> (a, b, c) -> (a & b) | c;
            case "bfi" -> (a, b, c) -> (a & b) | (~a & c);
            case "bfrev" -> (a, b, c) -> Integer.reverse((int) a);
            case "bcnt_u32" -> (a, b, c) -> Long.bitCount(a) + b;
            // The lane's number stands in for the third source.
            case "mbcnt_lo_u32" -> (a, b, lane) -> Long.bitCount(a & ((1L << lane) - 1)) + b;
            case "mbcnt_hi_u32" -> (a, b, lane) -> Long.bitCount(a << 32 & ((1L << lane) - 1)) + b;
            case "permlane_idx_gen" -> (a, width, lane) -> ((a & 63 & (width - 1)) + (lane & -width)) << 2;
            case "clz_i32" -> (a, b, c) -> a == 0 ? -1 : Integer.numberOfLeadingZeros((int) a);
            case "ctz_i32" -> (a, b, c) -> a == 0 ? -1 : Integer.numberOfTrailingZeros((int) a);
            case "cls" ->
                (a, b, c) -> a == 0 || a == DWORD ? -1 : Integer.numberOfLeadingZeros((int) a ^ (int) a >> 31);
            case "perm" -> (a, b, c) -> permuteBytes(a << 32 | b, c);
            default -> null;
        };
    }

    /** v_bitop3: the table has a bit for each combination of the sources' bits, the first source counting most. */
    static LaneFunction truthTable(int table) {
        return (a, b, c) -> {
            long result = 0;
            for (int row = 0; row < 8; row++) {
                long matches = ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
                result |= matches & -(table >> row & 1);
            }
            return result;
        };
    }

    private static long median(long a, long b, long c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    /** The sum of the elements' absolute differences. The masked forms skip elements where b is zero. */
    static long differences(Key key, long a, long b) {
        boolean masked = key.stem().charAt(0) == 'm';
        long sum = 0;
        for (int shift = 0; shift < 32; shift += key.bits()) {
            long reference = key.extend(b >>> shift);
            sum += masked && reference == 0 ? 0 : Math.abs(key.extend(a >>> shift) - reference);
        }
        return key.stem().equals("sad_hi") ? sum << 16 : sum;
    }

    private static LaneFunction slidingDifferences(Key key) {
        return (a, b, c) -> {
            long result = 0;
            for (int i = 0; i < 4; i++) {
                result |= ((differences(key, a >>> 8 * i, b) + (c >>> 16 * i)) & 0xffff) << 16 * i;
            }
            return result;
        };
    }

    private static long saturateToNibbles(Key key, long bytes) {
        Key nibble = new Key("", key.letter(), 4);
        long result = 0;
        for (int i = 0; i < 4; i++) {
            result |= (nibble.saturate(key.extend(bytes >>> 8 * i)) & 15) << 4 * i;
        }
        return result;
    }

    private static long averageBytes(long a, long b, long roundUp) {
        long result = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            result |= ((a >> shift & 0xff) + (b >> shift & 0xff) + (roundUp >> shift & 1)) >> 1 << shift;
        }
        return result;
    }

    private static long permuteBytes(long bytes, long selectors) {
        long result = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            int selector = (int) (selectors >> shift) & 0xff;
            long chosen;
            if (selector < 8) {
                chosen = bytes >>> 8 * selector;
            } else if (selector < 12) {
                chosen = -(bytes >>> (16 * (selector - 8) + 15) & 1);
            } else {
                chosen = selector == 12 ? 0 : -1;
            }
            result |= (chosen & 0xff) << shift;
        }
        return result;
    }
}
