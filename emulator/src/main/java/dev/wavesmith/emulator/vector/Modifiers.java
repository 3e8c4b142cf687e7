package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.numeric.Arithmetic;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The passes that fetch a vector instruction's sources and deliver its result, with all their modifiers. */
final class Modifiers {
    private static final int SELECT_DWORD = 6;
    private static final int UNUSED_SIGN_EXTENDS = 1;
    private static final int UNUSED_PRESERVES = 2;
    private static final int OP_SEL_DESTINATION = 3;

    private final Pipeline pipeline;
    private final Instruction instruction;
    private final Settings settings;
    private final @Nullable Value movedSource;

    /** {@code movedSource} is where DPP has put the source that it moves. */
    Modifiers(Pipeline pipeline, Instruction instruction, Settings settings, @Nullable Value movedSource) {
        this.pipeline = pipeline;
        this.instruction = instruction;
        this.settings = settings;
        this.movedSource = movedSource;
    }

    static @Nullable FloatFormat format(ValueType type) {
        return switch (type) {
            case F16, PACKED_F16 -> FloatFormat.F16;
            case F32, PACKED_F32 -> FloatFormat.F32;
            case F64 -> FloatFormat.F64;
            default -> null;
        };
    }

    boolean bit(Modifier modifier, int index) {
        return (instruction.get(modifier) >> index & 1) != 0;
    }

    ValueType type(Role role) {
        return instruction.opcode().operand(role).type();
    }

    boolean hasSource(int index) {
        return instruction.opcode().has(Role.source(index));
    }

    Value raw(int index, ValueType type) {
        if (movedSource != null && index == DataParallel.movedIndex(instruction, settings)) {
            return movedSource;
        }
        // gfx1250 gives bf16 arithmetic the f32 constant, whose high half op_sel has to pick.
        boolean getsSingle =
                (type == ValueType.BF16 || type == ValueType.PACKED_BF16) && !settings.isBefore(Generation.GFX12_5);
        return pipeline.read(instruction, Role.source(index), getsSingle ? ValueType.F32 : type);
    }

    /** A source that is one value in each lane; zero if the instruction has none. */
    Value source(int index, boolean obeysDenormalMode) {
        if (!hasSource(index)) {
            return Value.ZERO;
        }
        ValueType type = type(Role.source(index));
        Value value = raw(index, type);
        if (type == ValueType.LANE_MASK) {
            return value;
        }
        if (instruction.opcode().encoding().isSdwa() && index < 2) {
            int select = instruction.get(index == 0 ? Modifier.SRC0_SEL : Modifier.SRC1_SEL);
            value = select == SELECT_DWORD
                    ? value
                    : field(value, shift(select), width(select), bit(Modifier.SEXT, index));
        }
        if (type.isHalf()) {
            boolean tied = instruction.opcode().isTied(Role.source(index));
            value = half(value, bit(Modifier.OP_SEL, tied ? OP_SEL_DESTINATION : index));
        }
        int width = value.isWide() ? 64 : type.isHalf() ? 16 : 32;
        value = sign(value, width, bit(Modifier.ABS, index), bit(Modifier.NEG, index));
        return obeysDenormalMode && !type.isPacked() ? flushInput(value, format(type)) : value;
    }

    Value half(Value value, boolean high) {
        return field(value, high ? 16 : 0, 16, false);
    }

    Value field(Value value, int shift, int width, boolean signed) {
        int above = 32 - shift - width;
        int below = 32 - width;
        return signed
                ? pipeline.map((a, b, c) -> (int) a << above >> below, value)
                : pipeline.map((a, b, c) -> (int) a << above >>> below, value);
    }

    Value sign(Value value, int width, boolean absolute, boolean negate) {
        long kept = absolute ? ~(1L << (width - 1)) : -1;
        long flipped = negate ? 1L << (width - 1) : 0;
        return absolute || negate ? pipeline.map((a, b, c) -> (a & kept) ^ flipped, value) : value;
    }

    Value flushInput(Value value, @Nullable FloatFormat format) {
        boolean flushes = format != null && Mode.flushesInputs(settings.mode(), format);
        return format != null && flushes ? pipeline.map(flush(format), value) : value;
    }

    private static LaneFunction flush(FloatFormat format) {
        return (a, b, c) -> format.flush(a);
    }

    /** What omod, flushing and clamp do to a floating-point result, in that order. */
    List<LaneFunction> finishing(@Nullable FloatFormat format, boolean obeysDenormalMode) {
        List<LaneFunction> steps = new ArrayList<>();
        if (format == null) {
            return steps;
        }
        int mode = settings.mode();
        int omod = instruction.get(Modifier.OMOD);
        boolean flushes = Mode.flushesResults(mode, format);
        if (omod != 0 && (!settings.isBefore(Generation.GFX12) || (flushes && (mode & Mode.IEEE) == 0))) {
            int exponent = omod == 3 ? -1 : omod;
            steps.add((a, b, c) -> {
                long scaled = format.flush(Arithmetic.ldexp(format, mode, a, exponent));
                return scaled == format.signBit ? 0 : scaled;
            });
        } else if (flushes && obeysDenormalMode) {
            steps.add(flush(format));
        }
        if (instruction.get(Modifier.CLAMP) != 0) {
            steps.add((a, b, c) -> Arithmetic.clamp(format, mode, a));
        }
        return steps;
    }

    /** Computes a function and its finishing steps, of which only the last writes the result. */
    Value compute(LaneFunction function, List<LaneFunction> finishing, Value result, Value a, Value b, Value c) {
        Value value =
                pipeline.compute(function, finishing.isEmpty() ? result : pipeline.temporary(result.isWide()), a, b, c);
        for (int i = 0; i < finishing.size(); i++) {
            Value next = i == finishing.size() - 1 ? result : value;
            value = pipeline.compute(finishing.get(i), next, value, Value.ZERO, Value.ZERO);
        }
        return value;
    }

    Value destination() {
        return Value.rows(instruction.get(Role.DST), instruction.dwords(Role.DST) > 1);
    }

    /** Whether the result can be computed straight into the destination, without {@link #deliver}. */
    boolean writesWholeRegisters() {
        boolean isHalf =
                type(Role.DST).isHalf() || instruction.opcode().key().text().startsWith("v_ashr_pk_");
        return !isHalf && destinationSelect() == SELECT_DWORD;
    }

    private int destinationSelect() {
        return instruction.opcode().has(Modifier.DST_SEL) ? instruction.get(Modifier.DST_SEL) : SELECT_DWORD;
    }

    /** Puts a result in its part of the destination. */
    void deliver(Value result) {
        int select = destinationSelect();
        if (select == SELECT_DWORD) {
            boolean high = bit(Modifier.OP_SEL, OP_SEL_DESTINATION);
            insert(result, high ? 16 : 0, 16, high || keepsHighHalf());
        } else if (instruction.get(Modifier.DST_UNUSED) == UNUSED_SIGN_EXTENDS) {
            int above = 32 - width(select);
            int shift = shift(select);
            pipeline.compute(
                    (a, b, c) -> (int) a << above >> above << shift, destination(), result, Value.ZERO, Value.ZERO);
        } else {
            insert(result, shift(select), width(select), instruction.get(Modifier.DST_UNUSED) == UNUSED_PRESERVES);
        }
    }

    void insert(Value result, int shift, int width, boolean keepsRest) {
        long field = ((1L << width) - 1) << shift;
        long kept = keepsRest ? ~field : 0;
        pipeline.compute(
                (a, old, c) -> (a << shift & field) | (old & kept), destination(), result, destination(), Value.ZERO);
    }

    /** A 16-bit write zeroes the high half on gfx8 and keeps it from gfx10 on. On gfx9 only newer opcodes keep it. */
    private boolean keepsHighHalf() {
        Opcode opcode = instruction.opcode();
        if (opcode.encoding().isSdwa() || settings.isBefore(Generation.GFX9)) {
            return false;
        }
        if (!settings.isBefore(Generation.GFX10)) {
            return true;
        }
        return switch (Key.of(opcode.key().text()).stem()) {
            case "mad", "mac", "madak", "madmk", "fma", "div_fixup", "min3", "max3", "med3", "bitop3" -> true;
            case "add_nc", "sub_nc" -> opcode.key().text().endsWith("_i16");
            case "ashr_pk_i8", "ashr_pk_u8" -> true;
            default -> false;
        };
    }

    static int shift(int select) {
        return select < 4 ? 8 * select : 16 * (select & 1);
    }

    private static int width(int select) {
        return select < 4 ? 8 : 16;
    }
}
