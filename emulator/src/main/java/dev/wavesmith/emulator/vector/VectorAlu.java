package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.Division;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds vector ALU instructions to their operations. */
public final class VectorAlu {
    private final Pipeline pipeline;
    private final Instruction instruction;
    private final Settings settings;
    private final Modifiers modifiers;
    private final Key key;

    private VectorAlu(Pipeline pipeline, Instruction instruction, Settings settings, @Nullable Value movedSource) {
        this.pipeline = pipeline;
        this.instruction = instruction;
        this.settings = settings;
        this.modifiers = new Modifiers(pipeline, instruction, settings, movedSource);
        this.key = Key.of(instruction.opcode().key().text());
    }

    /** The instruction's operation, or null if the emulator has none. */
    public static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Operation across = LaneInstructions.bind(instruction, settings);
        if (across != null) {
            return across;
        }
        if (instruction.dualY() != null) {
            return bindPair(instruction, instruction.dualY(), settings);
        }
        Pipeline pipeline = new Pipeline();
        Encoding encoding = instruction.opcode().encoding();
        Value moved =
                encoding.isDpp() || encoding.isDpp8() ? pipeline.temporary(instruction.dwords(Role.SRC0) > 1) : null;
        if (!new VectorAlu(pipeline, instruction, settings, moved).addPasses()) {
            return null;
        }
        return moved == null ? pipeline.build() : new DataParallel(instruction, settings, moved, pipeline.passes());
    }

    /** Both halves read their sources before either writes. */
    private static @Nullable Operation bindPair(Instruction x, Instruction y, Settings settings) {
        Pipeline pipeline = new Pipeline();
        VectorAlu first = new VectorAlu(pipeline, x, settings, null);
        VectorAlu second = new VectorAlu(pipeline, y, settings, null);
        if (!overwritesSource(x, y)) {
            return first.addPasses() && second.addPasses() ? pipeline.build() : null;
        }
        Value destination = first.modifiers.destination();
        Value before = pipeline.temporary(destination.isWide());
        Value after = pipeline.temporary(destination.isWide());
        pipeline.move(before, destination);
        boolean known = first.addPasses();
        pipeline.move(after, destination);
        pipeline.move(destination, before);
        known &= second.addPasses();
        pipeline.move(destination, after);
        return known ? pipeline.build() : null;
    }

    /** The sources of a second half are single registers. */
    private static boolean overwritesSource(Instruction x, Instruction y) {
        for (int index = 0; index < 3; index++) {
            int distance = y.get(Role.source(index)) - x.get(Role.DST);
            if (distance >= 0 && distance < x.dwords(Role.DST)) {
                return true;
            }
        }
        return false;
    }

    private boolean addPasses() {
        Opcode opcode = instruction.opcode();
        if (opcode.is(Trait.COMPARE)) {
            return addComparison();
        }
        if (opcode.is(Trait.MIX)
                || opcode.key().text().startsWith("v_pk_")
                || opcode.key().text().startsWith("v_dot")) {
            return new PackedInstructions(pipeline, instruction, settings, modifiers).addPasses();
        }
        if (key.stem().equals("div_fmas")) {
            return addDivisionFma(Objects.requireNonNull(key.format()));
        }
        if (key.stem().startsWith("perm_pk16")) {
            TableLookups.addPasses(pipeline, instruction);
            return true;
        }
        String name = opcode.key().text().substring(2);
        // On gfx1250 this one rounds to nearest in every mode.
        boolean isNearest = name.equals("cvt_pk_f16_f32") && !settings.isBefore(Generation.GFX12_5);
        LaneFunction function = Conversions.find(name, isNearest ? settings.mode() & ~0xf : settings.mode());
        if (function == null) {
            function = BrainFloats.find(name, settings);
        }
        if (function == null && key.format() != null) {
            function = FloatFunctions.find(key, settings);
        }
        if (function != null) {
            addFunction(function, true);
            return true;
        }
        if (key.stem().startsWith("bitop")) {
            function = IntegerFunctions.truthTable(instruction.get(Modifier.BITOP3));
        } else if (key.format() == null) {
            function = IntegerFunctions.find(key, instruction.get(Modifier.CLAMP) != 0);
        }
        if (function != null) {
            addFunction(function, false);
            return true;
        }
        return SmallFloatConversions.addPasses(pipeline, instruction, settings, modifiers);
    }

    private boolean addComparison() {
        LaneFunction test = Comparisons.find(key);
        if (test == null) {
            return false;
        }
        boolean flushes = !key.stem().endsWith("class");
        pipeline.computeMask(
                test,
                ScalarOperand.of(instruction, Role.SDST),
                instruction.opcode().writesImplicitly(Operands.EXEC),
                modifiers.source(0, flushes),
                modifiers.source(1, flushes),
                Value.ZERO);
        return true;
    }

    private void addFunction(LaneFunction function, boolean isFloat) {
        String stem = key.stem();
        // Before gfx9, minimum and maximum pass denormals through in every mode.
        boolean selects = stem.startsWith("min") || stem.startsWith("max") || stem.equals("med3");
        boolean flushes = isFloat && !(selects && settings.isBefore(Generation.GFX9));
        Value a = modifiers.source(0, flushes);
        Value b = modifiers.source(1, flushes);
        Value c = modifiers.source(2, flushes);
        if (stem.startsWith("mbcnt") || stem.equals("permlane_idx_gen")) {
            c = Value.LANE_NUMBERS;
        } else if (stem.startsWith("cvt_pkaccum")) {
            c = modifiers.destination();
        }
        int flags = instruction.get(Role.SDST);
        if (flags != Operands.OFF && flags != Operands.NULL) {
            pipeline.computeMask(flag(), ScalarOperand.of(instruction, Role.SDST), false, a, b, c);
        }
        ValueType type = modifiers.type(Role.DST);
        FloatFormat format = isFloat && !type.isPacked() ? Modifiers.format(type) : null;
        List<LaneFunction> finishing = modifiers.finishing(format, flushes);
        if (modifiers.writesWholeRegisters()) {
            modifiers.compute(function, finishing, modifiers.destination(), a, b, c);
        } else {
            modifiers.deliver(modifiers.compute(function, finishing, pipeline.temporary(false), a, b, c));
        }
    }

    /** The carry, or the flag of v_div_scale. */
    private LaneFunction flag() {
        FloatFormat format = key.format();
        if (format == null) {
            return Objects.requireNonNull(IntegerFunctions.carry(key));
        }
        // On gfx6 the f64 flag cannot be relied on, and compilers work it out themselves.
        boolean works = format != FloatFormat.F64 || !settings.isBefore(Generation.GFX7);
        return (operand, denominator, numerator) ->
                works && Division.scalesQuotient(format, denominator, numerator) ? 1 : 0;
    }

    /** v_div_fmas: one function for the lanes that VCC names, and another for the rest. */
    private boolean addDivisionFma(FloatFormat format) {
        int mode = settings.mode();
        Value a = modifiers.source(0, false);
        Value b = modifiers.source(1, false);
        Value c = modifiers.source(2, false);
        if (format == FloatFormat.F32) {
            // The flag travels in the high half of the last source, so that the instruction is one function.
            Value flagged = pipeline.compute(
                    (x, flag, z) -> x | flag << 32,
                    pipeline.temporary(true),
                    c,
                    pipeline.laneBits(
                            new ScalarOperand(Operands.VCC, settings.target().waveSize() == 64, 0)),
                    Value.ZERO);
            LaneFunction either = (x, y, z) -> z >>> 32 == 0
                    ? Arithmetic.fma(FloatFormat.F32, mode, x, y, z)
                    : Division.fmaAndScaleBack(FloatFormat.F32, mode, x, y, z);
            modifiers.compute(either, modifiers.finishing(format, true), modifiers.destination(), a, b, flagged);
            return true;
        }
        Value result = pipeline.temporary(true);
        LaneFunction plain = (x, y, z) -> Arithmetic.fma(format, mode, x, y, z);
        LaneFunction scaled = (x, y, z) -> Division.fmaAndScaleBack(format, mode, x, y, z);
        LaneLoop scaling = new LaneLoop(scaled, result, a, b, c);
        pipeline.compute(plain, result, a, b, c);
        pipeline.add((wave, lanes) -> {
            long flagged = lanes & wave.mask(Operands.VCC);
            if (flagged != 0) {
                scaling.run(wave, flagged);
            }
        });
        modifiers.compute(
                LaneFunction.FIRST,
                modifiers.finishing(format, true),
                modifiers.destination(),
                result,
                Value.ZERO,
                Value.ZERO);
        return true;
    }
}
