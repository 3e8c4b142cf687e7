package dev.wavesmith.emulator.vector;

import static dev.wavesmith.emulator.numeric.Arithmetic.bits;
import static dev.wavesmith.emulator.numeric.Arithmetic.single;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.Division;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.emulator.numeric.Rounding;
import dev.wavesmith.emulator.numeric.Transcendental;
import dev.wavesmith.isa.Generation;
import org.jspecify.annotations.Nullable;

/** Floating-point arithmetic in one format. Flushing as the mode asks, and the modifiers, are the caller's.
 * It is a record so that HotSpot takes its fields for constants in a fused loop.
 */
public record FloatFunctions(FloatFormat format, int mode, long seed, boolean limitsAngles) {
    public static @Nullable LaneFunction find(Key key, Settings settings) {
        FloatFormat format = key.format();
        if (format == null) {
            return null;
        }
        FloatFunctions functions =
                new FloatFunctions(format, settings.mode(), settings.seed(), settings.isBefore(Generation.GFX9));
        String stem = key.stem();
        LaneFunction function = null;
        if (Mode.rounding(settings.mode(), format) == Rounding.NEAREST_EVEN && format != FloatFormat.F16) {
            function = format == FloatFormat.F32 ? hostSingle(stem) : hostDouble(stem);
        }
        return function != null ? function : functions.find(stem);
    }

    @Nullable
    LaneFunction find(String stem) {
        LaneFunction function = arithmetic(stem);
        if (function == null) {
            function = selection(stem);
        }
        if (function == null) {
            function = parts(stem);
        }
        return function != null ? function : approximation(stem);
    }

    private static @Nullable LaneFunction hostSingle(String stem) {
        return switch (stem) {
            case "add" -> HostSingle.ADD;
            case "sub" -> HostSingle.SUBTRACT;
            case "subrev" -> HostSingle.SUBTRACT_REVERSED;
            case "mul" -> HostSingle.MULTIPLY;
            case "fma", "fmac", "fmaak", "fmamk" -> HostSingle.FMA;
            case "mad", "mac", "madak", "madmk" -> Arithmetic::nearestSingleMad;
            default -> null;
        };
    }

    private static @Nullable LaneFunction hostDouble(String stem) {
        return switch (stem) {
            case "add" -> HostDouble.ADD;
            case "mul" -> HostDouble.MULTIPLY;
            case "fma", "fmac", "fmaak", "fmamk" -> HostDouble.FMA;
            default -> null;
        };
    }

    private @Nullable LaneFunction arithmetic(String stem) {
        return switch (stem) {
            case "add" -> (a, b, c) -> Arithmetic.add(format, mode, a, b);
            case "sub" -> (a, b, c) -> Arithmetic.add(format, mode, a, b ^ format.signBit);
            case "subrev" -> (a, b, c) -> Arithmetic.add(format, mode, b, a ^ format.signBit);
            case "mul" -> (a, b, c) -> Arithmetic.multiply(format, mode, a, b);
            case "fma", "fmac", "fmaak", "fmamk", "fma_legacy" -> (a, b, c) -> Arithmetic.fma(format, mode, a, b, c);
            case "mad", "mac", "madak", "madmk" -> (a, b, c) -> Arithmetic.mad(format, mode, a, b, c);
            case "mul_dx9_zero" -> (a, b, c) -> eitherZero(a, b) ? 0 : Arithmetic.multiply(format, mode, a, b);
            case "fma_dx9_zero", "fmac_dx9_zero" ->
                (a, b, c) -> eitherZero(a, b) ? c : Arithmetic.fma(format, mode, a, b, c);
            case "mad_legacy", "mac_legacy" ->
                (a, b, c) -> format == FloatFormat.F32 && eitherZero(format.flush(a), format.flush(b))
                        ? Arithmetic.mad(format, mode, 0, 0, c)
                        : Arithmetic.mad(format, mode, a, b, c);
            case "mullit" ->
                (a, b, c) -> {
                    boolean lit = single(b) > -Float.MAX_VALUE && single(c) > 0;
                    long product = eitherZero(a, b) ? 0 : Arithmetic.multiply(format, mode, a, b);
                    return lit ? product : bits(-Float.MAX_VALUE);
                };
            case "ldexp" ->
                (a, b, c) -> Arithmetic.ldexp(format, mode, a, format == FloatFormat.F16 ? (short) b : (int) b);
            case "div_scale" -> (a, b, c) -> Division.scale(format, a, b, c);
            case "div_fixup", "div_fixup_legacy" -> (a, b, c) -> Division.fixUp(format, mode, a, b, c);
            case "trig_preop" -> (a, b, c) -> Transcendental.twoOverPiSegment(a, (int) b);
            default -> null;
        };
    }

    private boolean eitherZero(long a, long b) {
        return format.decode(a) == 0 || format.decode(b) == 0;
    }

    private @Nullable LaneFunction selection(String stem) {
        return switch (stem) {
            case "min" -> (a, b, c) -> min(a, b);
            case "max" -> (a, b, c) -> max(a, b);
            case "min3", "min3_num" -> (a, b, c) -> min(min(a, b), c);
            case "max3", "max3_num" -> (a, b, c) -> max(max(a, b), c);
            case "minmax" -> (a, b, c) -> max(min(a, b), c);
            case "maxmin" -> (a, b, c) -> min(max(a, b), c);
            case "med3" -> (a, b, c) -> Arithmetic.median(format, mode, a, b, c);
            case "minimum" -> (a, b, c) -> minimum(a, b);
            case "maximum" -> (a, b, c) -> maximum(a, b);
            case "minimum3" -> (a, b, c) -> minimum(minimum(a, b), c);
            case "maximum3" -> (a, b, c) -> maximum(maximum(a, b), c);
            case "minimummaximum" -> (a, b, c) -> maximum(minimum(a, b), c);
            case "maximumminimum" -> (a, b, c) -> minimum(maximum(a, b), c);
            case "min_legacy" -> (a, b, c) -> single(a) < single(b) ? a : b;
            case "max_legacy" -> (a, b, c) -> single(a) >= single(b) ? a : b;
            case "cubeid", "cubesc", "cubetc", "cubema" ->
                (a, b, c) -> bits(cube(stem, single(a), single(b), single(c)));
            default -> null;
        };
    }

    private long min(long a, long b) {
        return Arithmetic.min(format, mode, a, b);
    }

    private long max(long a, long b) {
        return Arithmetic.max(format, mode, a, b);
    }

    private long minimum(long a, long b) {
        return Arithmetic.minimum(format, a, b);
    }

    private long maximum(long a, long b) {
        return Arithmetic.maximum(format, a, b);
    }

    private static float cube(String stem, float x, float y, float z) {
        int axis = Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y) ? 2 : Math.abs(y) >= Math.abs(x) ? 1 : 0;
        float major = axis == 2 ? z : axis == 1 ? y : x;
        boolean negative = major < 0;
        return switch (stem) {
            case "cubeid" -> 2 * axis + (negative ? 1 : 0);
            case "cubema" -> 2 * major;
            case "cubesc" -> axis == 1 ? x : axis == 2 ? (negative ? -x : x) : (negative ? z : -z);
            default -> axis == 1 ? (negative ? -z : z) : -y;
        };
    }

    private @Nullable LaneFunction parts(String stem) {
        return switch (stem) {
            case "floor" -> (a, b, c) -> format.encode(Math.floor(format.decode(a)));
            case "ceil" -> (a, b, c) -> format.encode(Math.ceil(format.decode(a)));
            case "rndne" -> (a, b, c) -> format.encode(Math.rint(format.decode(a)));
            case "trunc" -> (a, b, c) -> format.encode(Arithmetic.truncate(format.decode(a)));
            case "fract" ->
                (a, b, c) -> {
                    long fraction = Arithmetic.add(format, mode, a, format.encode(-Math.floor(format.decode(a))));
                    return fraction == format.encode(1) ? fraction - 1 : fraction;
                };
            case "frexp_exp_i32", "frexp_exp_i16" -> (a, b, c) -> Arithmetic.frexpExponent(format.decode(a));
            case "frexp_mant" ->
                (a, b, c) -> format.encode(Math.scalb(format.decode(a), -Arithmetic.frexpExponent(format.decode(a))));
            default -> null;
        };
    }

    private @Nullable LaneFunction approximation(String stem) {
        // The old clamp forms turn an infinite result into the largest number, and two legacy forms into zero.
        int split = stem.indexOf('_');
        String variant = stem.substring(split + 1);
        if (split > 0 && (variant.equals("clamp") || variant.equals("legacy"))) {
            LaneFunction plain = approximation(stem.substring(0, split));
            if (plain == null || (variant.equals("legacy") && stem.charAt(0) != 'r')) {
                return plain;
            }
            long replacement = variant.equals("clamp") ? format.largest : 0;
            return (a, b, c) -> {
                long result = plain.apply(a, b, c);
                return Double.isInfinite(format.decode(result)) ? (result & format.signBit) | replacement : result;
            };
        }
        return switch (stem) {
            case "rcp", "rcp_iflag" -> (a, b, c) -> reciprocal(a);
            case "rsq" -> (a, b, c) -> approximate(1 / Math.sqrt(argument(a)));
            case "sqrt" -> (a, b, c) -> approximate(Math.sqrt(argument(a)));
            case "exp" -> (a, b, c) -> approximate(Transcendental.exp2(argument(a)));
            case "log" ->
                (a, b, c) -> approximate(
                        isNearestSingle()
                                ? Transcendental.log2ForSingle(argument(a))
                                : Transcendental.log2(argument(a)));
            case "sin" -> (a, b, c) -> periodic(Transcendental.sine(angle(a), isNearestSingle()));
            case "tanh" -> (a, b, c) -> hyperbolicTangent(format.decode(a));
            case "cos" -> (a, b, c) -> periodic(Transcendental.cosine(angle(a), isNearestSingle()));
            default -> null;
        };
    }

    private boolean isNearestSingle() {
        return format == FloatFormat.F32 && seed == 0;
    }

    private double argument(long bits) {
        return format.decode(format == FloatFormat.F32 ? format.flush(bits) : bits);
    }

    /** Before gfx9, an angle beyond 256 turns counts as none. */
    private double angle(long bits) {
        double turns = format.decode(bits);
        return limitsAngles && Double.isFinite(turns) && Math.abs(turns) > 256 ? 0 : turns;
    }

    /** Unlike the other approximations, these keep denormals. */
    private long periodic(double value) {
        return Math.abs(value) < Float.MIN_NORMAL ? format.encode(value) : approximate(value);
    }

    /** Only the middle of the range is approximated. */
    private long hyperbolicTangent(double x) {
        if (Math.abs(x) < 0x1p-10) {
            return format.encode(x);
        }
        return Math.abs(x) >= 8 ? format.encode(Math.signum(x)) : approximate(StrictMath.tanh(x));
    }

    /** Newton's steps cannot mend an estimate where the significand is all ones, yet AMD's f64 division is exact. */
    private long reciprocal(long bits) {
        boolean exact = format == FloatFormat.F64 && Long.numberOfTrailingZeros(~bits) >= format.fractionBits;
        return exact ? format.encode(1 / argument(bits)) : approximate(1 / argument(bits));
    }

    private long approximate(double value) {
        return Transcendental.approximate(format, value, seed);
    }
}
