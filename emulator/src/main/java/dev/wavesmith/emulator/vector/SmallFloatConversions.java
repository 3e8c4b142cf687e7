package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.emulator.numeric.Rounding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Conversions to and from floats of 4, 6 and 8 bits, and those that scale or round stochastically. Their names follow
 * one grammar: {@code v_cvt[_scale|_scalef32][_sr][_pk|_pkCOUNT|_2xpk16]_TO_FROM}.
 */
public final class SmallFloatConversions {
    private static final int UNSCALED = 127 << 23;

    private final Pipeline pipeline;
    private final Instruction instruction;
    private final Modifiers modifiers;
    private final FloatFormat to;
    private final FloatFormat from;
    private final boolean stochastic;
    private final boolean saturates;
    private final boolean isCdna5;
    private final int count;

    private SmallFloatConversions(
            Pipeline pipeline,
            Instruction instruction,
            Settings settings,
            Modifiers modifiers,
            FloatFormat to,
            FloatFormat from) {
        String name = instruction.opcode().key().text();
        this.pipeline = pipeline;
        this.instruction = instruction;
        this.modifiers = modifiers;
        this.to = to;
        this.from = from;
        this.isCdna5 = !settings.isBefore(Generation.GFX12_5);
        this.stochastic = name.contains("_sr_");
        this.saturates = (settings.mode() & Mode.HALF_OVERFLOW_SATURATES) != 0 && to.width < 32;
        this.count = count(name);
    }

    /** How many elements a lane converts. */
    private static int count(String name) {
        for (String word : name.split("_", -1)) {
            int count = switch (word) {
                case "pk" -> 2;
                case "pk8" -> 8;
                case "pk16" -> 16;
                case "pk32", "2xpk16" -> 32;
                default -> 0;
            };
            if (count != 0) {
                return count;
            }
        }
        return 1;
    }

    /** The format that a word of a mnemonic names. */
    public static @Nullable FloatFormat format(String word, Settings settings) {
        boolean unsignedZero = settings.has(Feature.GFX940_INSTS) && !settings.has(Feature.GFX950_INSTS);
        return switch (word) {
            case "f64" -> FloatFormat.F64;
            case "f32", "xf32" -> FloatFormat.F32;
            case "f16" -> FloatFormat.F16;
            case "bf16" -> FloatFormat.BF16;
            case "fp8" -> unsignedZero ? FloatFormat.FP8_FNUZ : FloatFormat.FP8;
            case "bf8" -> unsignedZero ? FloatFormat.BF8_FNUZ : FloatFormat.BF8;
            case "fp6" -> FloatFormat.FP6;
            case "bf6" -> FloatFormat.BF6;
            case "fp4", "f4" -> FloatFormat.FP4;
            default -> null;
        };
    }

    static boolean addPasses(Pipeline pipeline, Instruction instruction, Settings settings, Modifiers modifiers) {
        String[] words = instruction.opcode().key().text().split("_", -1);
        FloatFormat to = format(words[words.length - 2], settings);
        FloatFormat from = format(words[words.length - 1], settings);
        if (!words[1].equals("cvt") || to == null || from == null) {
            return false;
        }
        if (!settings.isBefore(Generation.GFX12_5) && instruction.get(Modifier.CLAMP) != 0) {
            // Between f32 and fp8, the bit picks another format.
            to = to == FloatFormat.FP8 && from == FloatFormat.F32 ? FloatFormat.E5M3 : to;
            from = from == FloatFormat.FP8 && to == FloatFormat.F32 ? FloatFormat.E5M3 : from;
        }
        SmallFloatConversions conversion =
                new SmallFloatConversions(pipeline, instruction, settings, modifiers, to, from);
        if (conversion.count == 2 && to.width == 16 && from.width == 32) {
            conversion.addStochasticHalves();
            return true;
        }
        boolean scales = words[2].equals("scalef32");
        Value scale =
                scales ? modifiers.raw(modifiers.hasSource(2) ? 2 : 1, ValueType.F32) : Value.constant(UNSCALED, false);
        if (words[2].equals("scale")) {
            ScaleSelect select = ScaleSelect.of(instruction.get(Modifier.SCALE_SEL), from.width);
            conversion.addBlock(modifiers.raw(1, ValueType.I32), select);
        } else if (conversion.count > 2) {
            conversion.addBlock(scale, null);
        } else if (to.width > from.width) {
            conversion.addWidening(scale, !scales && !settings.isBefore(Generation.GFX12));
        } else {
            conversion.addNarrowing(scale);
        }
        return true;
    }

    /** Widening multiplies by the scale and narrowing divides by it. Only its exponent counts. */
    private long convert(long element, long scale, long random) {
        int biased = FloatFormat.F32.biasedExponent(scale);
        int exponent = to.width > from.width ? biased - 127 : 127 - biased;
        double value = biased == 255 ? Double.NaN : Math.scalb(from.decode(element), exponent);
        if (to == FloatFormat.E5M3) {
            value = Math.min(Math.abs(value), saturates ? to.decode(to.largest) : Double.POSITIVE_INFINITY);
        }
        boolean limits = saturates && !(isCdna5 && count > 2 && Double.isInfinite(value));
        return stochastic
                ? to.encodeStochastically(value, (int) random, limits)
                : to.encode(value, Rounding.NEAREST_EVEN, limits);
    }

    /** The bits that an element takes in a register. */
    private static int stored(FloatFormat format) {
        return format == FloatFormat.E5M3 ? 8 : format.width;
    }

    private long convertPacked(long elements, long scale, long random) {
        long first = convert(elements, scale, random);
        return count == 1 ? first : first | convert(elements >>> from.width, scale, nextRandom(random)) << stored(to);
    }

    private static long nextRandom(long random) {
        return (random << 1 ^ (random >>> 31 & 1) * 197) & 0xffffffffL;
    }

    /** CDNA 5 gets two fractions of the last place out of each random number. */
    private static long halfOf(long random, int half) {
        return (random >>> 16 * half & 0xffff) << 16;
    }

    private void addWidening(Value scale, boolean hasByteSelect) {
        int width = count * stored(from);
        int shift = width * (instruction.get(Modifier.OP_SEL) & (width == 8 ? 3 : 1));
        if (instruction.opcode().encoding().isSdwa()) {
            shift = Modifiers.shift(instruction.get(Modifier.SRC0_SEL));
        } else if (hasByteSelect && width == 8) {
            shift = 8 * instruction.get(Modifier.BYTE_SEL);
        }
        Value source = modifiers.field(modifiers.raw(0, ValueType.I32), shift, width, false);
        if (count * to.width == 16) {
            Value result = pipeline.compute(this::convertPacked, pipeline.temporary(false), source, scale, Value.ZERO);
            modifiers.insert(result, modifiers.bit(Modifier.OP_SEL, 3) ? 16 : 0, 16, true);
        } else {
            pipeline.compute(this::convertPacked, modifiers.destination(), source, scale, Value.ZERO);
        }
    }

    private void addStochasticHalves() {
        pipeline.compute(
                (a, b, random) ->
                        convert(a, UNSCALED, halfOf(random, 0)) | convert(b, UNSCALED, halfOf(random, 1)) << 16,
                modifiers.destination(),
                modifiers.source(0, true),
                modifiers.source(1, true),
                modifiers.raw(2, ValueType.I32));
    }

    private Value wideSource() {
        if (count == 2 && from.width == 16 && isCdna5) {
            // One modifier is for both halves.
            long kept = modifiers.bit(Modifier.ABS, 0) ? 0x7fff7fffL : -1;
            long flipped = modifiers.bit(Modifier.NEG, 0) ? 0x80008000L : 0;
            return pipeline.map((a, b, c) -> (a & kept) ^ flipped, modifiers.raw(0, ValueType.PACKED_F16));
        }
        return count == 2 && instruction.dwords(Role.SRC0) == 2
                ? modifiers.raw(0, ValueType.PACKED_F32)
                : modifiers.source(0, true);
    }

    private void addNarrowing(Value scale) {
        Value source = wideSource();
        if (count == 2 && from.width == 32 && !source.isWide()) {
            source = pipeline.compute(
                    (a, b, c) -> a | b << 32, pipeline.temporary(true), source, modifiers.source(1, true), Value.ZERO);
        }
        Value random = stochastic ? modifiers.raw(1, ValueType.I32) : Value.ZERO;
        Value result = pipeline.compute(this::convertPacked, pipeline.temporary(false), source, scale, random);
        int width = count * stored(to);
        int select = instruction.get(Modifier.OP_SEL);
        int shift = width == 16 ? 16 * (select >> 3 & 1) : 8 * ((select >> 2 & 3) | instruction.get(Modifier.BYTE_SEL));
        modifiers.insert(result, shift, width, true);
    }

    /**
     * Many elements in each lane. The form with two sources takes them in turn.
     *
     * @param select null if each lane has its own scale, as an f32
     */
    private void addBlock(Value scale, @Nullable ScaleSelect select) {
        boolean interleaves = instruction.opcode().key().text().contains("2xpk16");
        int first = instruction.get(Role.SRC0);
        int second = instruction.get(Role.SRC1);
        int destination = instruction.get(Role.DST);
        if (!Operands.isVector(first) || (interleaves && !Operands.isVector(second))) {
            throw Fault.unsupported("a block conversion of scalar sources");
        }
        Value random = stochastic ? modifiers.raw(1, ValueType.I32) : Value.ZERO;
        pipeline.add((wave, lanes) -> {
            long[] results = new long[count];
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long seed = random.low(wave.vector)[lane];
                int[] scales = scale.low(wave.vector);
                long factor = select == null ? scales[lane] : (long) select.exponent(scales, lane) << 23;
                for (int i = 0; i < count; i++) {
                    int register = interleaves && i % 2 == 1 ? second : first;
                    long element = Elements.get(wave, register, lane, interleaves ? i / 2 : i, from.width);
                    results[i] = convert(element, factor, isCdna5 ? halfOf(seed, i % 2) : seed);
                    seed = isCdna5 && i % 2 == 0 ? seed : nextRandom(seed);
                }
                for (int i = 0; i < count; i++) {
                    Elements.put(wave, destination, lane, i, to.width, results[i]);
                }
            }
        });
    }
}
