package dev.wavesmith.emulator.vector;

import static dev.wavesmith.emulator.numeric.FloatFormat.BF16;
import static dev.wavesmith.emulator.numeric.FloatFormat.F16;
import static dev.wavesmith.emulator.numeric.FloatFormat.F32;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Instructions with several elements in a source: packed arithmetic, mixed precision and dot products. */
final class PackedInstructions {
    private final Pipeline pipeline;
    private final Instruction instruction;
    private final Settings settings;
    private final Modifiers modifiers;
    private final String name;

    PackedInstructions(Pipeline pipeline, Instruction instruction, Settings settings, Modifiers modifiers) {
        this.pipeline = pipeline;
        this.instruction = instruction;
        this.settings = settings;
        this.modifiers = modifiers;
        this.name = instruction.opcode().key().text();
    }

    boolean addPasses() {
        if (instruction.opcode().is(Trait.MIX)) {
            addMixed();
            return true;
        }
        return name.startsWith("v_dot") ? addDot() : addPacked(Key.of(name.substring(2)));
    }

    private boolean addPacked(Key key) {
        FloatFormat format = key.format();
        boolean isBrain = name.endsWith("_bf16");
        LaneFunction function = isBrain
                ? BrainFloats.find(key.stem(), settings)
                : format != null ? FloatFunctions.find(key, settings) : integerFunction(key);
        if (function == null) {
            return false;
        }
        Value[][] elements = {{Value.ZERO, Value.ZERO, Value.ZERO}, {Value.ZERO, Value.ZERO, Value.ZERO}};
        for (int index = 0; index < 3 && modifiers.hasSource(index); index++) {
            Value raw = modifiers.raw(index, modifiers.type(Role.source(index)));
            for (int half = 0; half < 2; half++) {
                elements[half][index] = modifiers.flushInput(element(raw, index, half), format);
            }
        }
        if (key.stem().equals("mov")) {
            elements[1][0] = elements[0][1];
        }
        Value results = pipeline.temporary(true);
        for (int half = 0; half < 2; half++) {
            Value[] sources = elements[half];
            modifiers.compute(
                    function,
                    modifiers.finishing(isBrain ? BF16 : format, !isBrain),
                    results.dword(half),
                    sources[0],
                    sources[1],
                    sources[2]);
        }
        Value destination = modifiers.destination();
        if (destination.isWide()) {
            pipeline.move(destination.dword(0), results.dword(0));
            pipeline.move(destination.dword(1), results.dword(1));
        } else {
            join(destination, results.dword(0), results.dword(1));
        }
        return true;
    }

    private @Nullable LaneFunction integerFunction(Key key) {
        boolean clamp = instruction.get(Modifier.CLAMP) != 0;
        boolean adds = key.stem().equals("add") || key.stem().equals("sub");
        LaneFunction function = IntegerFunctions.find(adds ? key.withStem(key.stem() + "_nc") : key, clamp);
        boolean rectifies = clamp && (key.stem().equals("min3") || key.stem().equals("max3"));
        return function != null && rectifies ? (a, b, c) -> Math.max(0, function.apply(a, b, c)) : function;
    }

    /** Whether both halves of the operation get the low half of a source. */
    private boolean isReplicated(Value raw, int index) {
        int operand = instruction.get(Role.source(index));
        if (raw.isWide()) {
            return !Operands.isVector(operand) && !settings.isBefore(Generation.GFX12_5);
        }
        return Operands.isInlineConstant(operand)
                && !instruction.opcode().has(Modifier.OP_SEL_HI)
                && !settings.isBefore(Generation.GFX11);
    }

    /** What a source gives to the low (0) or high (1) half of the operation. */
    private Value element(Value raw, int index, int half) {
        boolean high = instruction.opcode().has(Modifier.OP_SEL_HI)
                ? modifiers.bit(half == 0 ? Modifier.OP_SEL : Modifier.OP_SEL_HI, index)
                : half == 1;
        high &= !isReplicated(raw, index);
        Value element = raw.isWide() ? raw.dword(high ? 1 : 0) : modifiers.half(raw, high);
        boolean negate = modifiers.bit(half == 0 ? Modifier.NEG : Modifier.NEG_HI, index);
        return modifiers.sign(element, raw.isWide() ? 32 : 16, false, negate);
    }

    private Value join(Value result, Value low, Value high) {
        return pipeline.compute((a, b, c) -> (a & 0xffff) | b << 16, result, low, high, Value.ZERO);
    }

    private void addMixed() {
        FloatFormat narrow = name.endsWith("_bf16") ? BF16 : F16;
        Value[] sources = new Value[3];
        for (int index = 0; index < 3; index++) {
            boolean isHalf = modifiers.bit(Modifier.OP_SEL_HI, index);
            Value value = modifiers.raw(index, isHalf && narrow == F16 ? ValueType.F16 : ValueType.F32);
            if (isHalf && narrow == BF16) {
                value = pipeline.map(
                        (a, b, c) -> a << 16, modifiers.half(value, modifiers.bit(Modifier.OP_SEL, index)));
            } else if (isHalf) {
                value = modifiers.flushInput(modifiers.half(value, modifiers.bit(Modifier.OP_SEL, index)), F16);
                value = pipeline.map((a, b, c) -> F32.encode(F16.decode(a)), value);
            }
            value = modifiers.sign(value, 32, modifiers.bit(Modifier.ABS, index), modifiers.bit(Modifier.NEG, index));
            sources[index] = modifiers.flushInput(value, F32);
        }
        int mode = settings.mode();
        LaneFunction single =
                Objects.requireNonNull(FloatFunctions.find(new Key(name.substring(2, 5), 'f', 32), settings));
        if (name.contains("_mix_")) {
            modifiers.compute(
                    single,
                    modifiers.finishing(F32, true),
                    modifiers.destination(),
                    sources[0],
                    sources[1],
                    sources[2]);
            return;
        }
        LaneFunction narrowed = narrow == BF16
                ? (a, b, c) -> BF16.encode(F32.decode(single.apply(a, b, c)))
                : (a, b, c) -> F16.round(F32.decode(single.apply(a, b, c)), mode);
        Value result = modifiers.compute(
                narrowed,
                modifiers.finishing(narrow, narrow == F16),
                pipeline.temporary(false),
                sources[0],
                sources[1],
                sources[2]);
        modifiers.insert(result, name.contains("_mixhi_") ? 16 : 0, 16, true);
    }

    private boolean addDot() {
        String[] words = name.split("_", -1);
        String first = words[2];
        int count = words[1].charAt(3) - '0';
        if (first.charAt(0) == 'i' || first.charAt(0) == 'u') {
            addIntegerDot(count, words[words.length - 1]);
            return true;
        }
        FloatFormat sum = SmallFloatConversions.format(first, settings);
        FloatFormat left = SmallFloatConversions.format(words[3], settings);
        FloatFormat right = SmallFloatConversions.format(words[words.length - 1], settings);
        if (sum == null || left == null || right == null) {
            return false;
        }
        // The order and precision of the hardware's additions are not documented; this rounds once.
        LaneFunction function = (a, b, c) -> {
            double total = sum.decode(c);
            for (int shift = 0; shift < 32; shift += left.width) {
                double x = left.decode(a >>> shift);
                double y = right.decode(b >>> shift);
                total = Arithmetic.settled(total + x * y, x, y, total);
            }
            return sum == BF16 ? BF16.flush(truncated(total)) : sum.encode(total);
        };
        Value a = dotSource(0, count);
        Value b = dotSource(1, count);
        // The 8-bit forms take NEG_HI as the absolute value of the accumulator.
        Value c = count == 4
                ? modifiers.sign(
                        modifiers.raw(2, ValueType.F32),
                        32,
                        modifiers.bit(Modifier.NEG_HI, 2),
                        modifiers.bit(Modifier.NEG, 2))
                : modifiers.source(2, false);
        if (sum == F32) {
            pipeline.compute(function, modifiers.destination(), a, b, c);
        } else {
            modifiers.deliver(pipeline.compute(function, pipeline.temporary(false), a, b, c));
        }
        return true;
    }

    /** A bf16 sum is rounded towards zero, as measured on gfx1200. */
    private static long truncated(double value) {
        long nearest = BF16.encode(value);
        return Math.abs(BF16.decode(nearest)) > Math.abs(value) ? nearest - 1 : nearest;
    }

    private Value dotSource(int index, int count) {
        Value raw = modifiers.raw(index, modifiers.type(Role.source(index)));
        if (count != 2) {
            return raw;
        }
        if (instruction.opcode().has(Modifier.OP_SEL_HI)) {
            return join(pipeline.temporary(false), element(raw, index, 0), element(raw, index, 1));
        }
        if (Operands.isInlineConstant(instruction.get(Role.source(index))) && name.endsWith("f16")) {
            raw = join(pipeline.temporary(false), raw, raw);
        }
        long kept = modifiers.bit(Modifier.ABS, index) ? 0x7fff7fff : -1;
        long flipped = modifiers.bit(Modifier.NEG, index) ? 0x80008000L : 0;
        return kept == -1 && flipped == 0 ? raw : pipeline.map((a, b, c) -> (a & kept) ^ flipped, raw);
    }

    private void addIntegerDot(int count, String elementType) {
        // In the mixed forms, NEG says which sources are signed.
        boolean mixed = elementType.startsWith("iu");
        int width = 32 / count;
        char letter = elementType.charAt(0);
        Key left = new Key("", mixed && !modifiers.bit(Modifier.NEG, 0) ? 'u' : letter, width);
        Key right = new Key("", mixed && !modifiers.bit(Modifier.NEG, 1) ? 'u' : letter, width);
        Key sum = new Key("", letter, 32);
        boolean clamp = instruction.get(Modifier.CLAMP) != 0;
        LaneFunction function = (a, b, c) -> {
            long total = sum.extend(c);
            for (int shift = 0; shift < 32; shift += width) {
                total += left.extend(a >>> shift) * right.extend(b >>> shift);
            }
            return clamp ? sum.saturate(total) : total;
        };
        pipeline.compute(
                function,
                modifiers.destination(),
                dotSource(0, count),
                dotSource(1, count),
                modifiers.raw(2, ValueType.I32));
    }
}
