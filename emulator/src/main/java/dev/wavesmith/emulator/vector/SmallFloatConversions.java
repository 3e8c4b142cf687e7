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
 * one grammar: {@code v_cvt[_scalef32][_sr][_pk|_pk32|_2xpk16]_TO_FROM}.
 */
public final class SmallFloatConversions {
    private final Pipeline pipeline;
    private final Instruction instruction;
    private final Modifiers modifiers;
    private final FloatFormat to;
    private final FloatFormat from;
    private final boolean stochastic;
    private final boolean saturates;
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
        this.stochastic = name.contains("_sr_");
        this.saturates = (settings.mode() & Mode.HALF_OVERFLOW_SATURATES) != 0 && to.width < 32;
        this.count = name.contains("pk32_") || name.contains("2xpk16_") ? 32 : name.contains("_pk_") ? 2 : 1;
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
            case "fp4" -> FloatFormat.FP4;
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
        SmallFloatConversions conversion =
                new SmallFloatConversions(pipeline, instruction, settings, modifiers, to, from);
        boolean scales = words[2].equals("scalef32");
        Value scale = scales
                ? modifiers.raw(modifiers.hasSource(2) ? 2 : 1, ValueType.F32)
                : Value.constant(127 << 23, false);
        if (conversion.count == 32) {
            conversion.addBlock(scale);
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
        return stochastic
                ? to.encodeStochastically(value, (int) random, saturates)
                : to.encode(value, Rounding.NEAREST_EVEN, saturates);
    }

    private long convertPacked(long elements, long scale, long random) {
        long first = convert(elements, scale, random);
        return count == 1 ? first : first | convert(elements >>> from.width, scale, nextRandom(random)) << to.width;
    }

    private static long nextRandom(long random) {
        return (random << 1 ^ (random >>> 31 & 1) * 197) & 0xffffffffL;
    }

    private void addWidening(Value scale, boolean hasByteSelect) {
        int width = count * from.width;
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

    private void addNarrowing(Value scale) {
        Value source = count == 2 && instruction.dwords(Role.SRC0) == 2
                ? modifiers.raw(0, ValueType.PACKED_F32)
                : modifiers.source(0, true);
        if (count == 2 && from.width == 32 && !source.isWide()) {
            source = pipeline.compute(
                    (a, b, c) -> a | b << 32, pipeline.temporary(true), source, modifiers.source(1, true), Value.ZERO);
        }
        Value random = stochastic ? modifiers.raw(1, ValueType.I32) : Value.ZERO;
        Value result = pipeline.compute(this::convertPacked, pipeline.temporary(false), source, scale, random);
        int width = count * to.width;
        int select = instruction.get(Modifier.OP_SEL);
        int shift = width == 16 ? 16 * (select >> 3 & 1) : 8 * ((select >> 2 & 3) | instruction.get(Modifier.BYTE_SEL));
        modifiers.insert(result, shift, width, true);
    }

    /** Thirty-two elements in each lane. The form with two sources takes them in turn. */
    private void addBlock(Value scale) {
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
                for (int i = 0; i < count; i++, seed = nextRandom(seed)) {
                    int register = interleaves && i % 2 == 1 ? second : first;
                    long element = Elements.get(wave, register, lane, interleaves ? i / 2 : i, from.width);
                    results[i] = convert(element, scale.low(wave.vector)[lane], seed);
                }
                for (int i = 0; i < count; i++) {
                    Elements.put(wave, destination, lane, i, to.width, results[i]);
                }
            }
        });
    }
}
