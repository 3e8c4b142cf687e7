package dev.wavesmith.emulator.scalar;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.ScalarOperand;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.emulator.vector.Comparisons;
import dev.wavesmith.emulator.vector.Conversions;
import dev.wavesmith.emulator.vector.FloatFunctions;
import dev.wavesmith.emulator.vector.Key;
import dev.wavesmith.emulator.vector.LaneFunction;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Scalar arithmetic, compares and moves. */
public final class ScalarAlu {
    private static final long DWORD = 0xffffffffL;

    /** The result for two zero-extended sources. It sets SCC itself. */
    private interface Function {
        long apply(Wave wave, long a, long b);
    }

    private final Instruction instruction;
    private final Key key;
    private final ScalarOperand destination;
    private final ScalarOperand first;
    private final ScalarOperand second;

    private ScalarAlu(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        this.instruction = instruction;
        this.key = Key.of(opcode.key().text());
        this.destination = ScalarOperand.of(instruction, Role.DST);
        if (opcode.encoding() == Encoding.SOPK) {
            int immediate = instruction.get(Modifier.IMMEDIATE);
            first = opcode.has(Role.SRC0) ? ScalarOperand.of(instruction, Role.SRC0) : destination;
            second = ScalarOperand.constant(key.isSigned() ? (short) immediate : immediate);
        } else {
            first = ScalarOperand.of(instruction, Role.SRC0);
            second = ScalarOperand.of(instruction, Role.SRC1);
        }
    }

    /** The instruction's operation, or null if the emulator has none. */
    public static @Nullable Operation bind(Instruction instruction, Settings settings) {
        Operation control = Control.bind(instruction, settings);
        return control != null ? control : new ScalarAlu(instruction).bind(settings);
    }

    private @Nullable Operation bind(Settings settings) {
        String stem = key.stem();
        if (stem.startsWith("cmp")) {
            return compare(settings);
        }
        if (key.format() != null || stem.startsWith("cvt_")) {
            return floatingPoint(settings);
        }
        if (stem.endsWith("_saveexec") || stem.endsWith("_wrexec")) {
            return changeExec(stem);
        }
        if (stem.startsWith("movrel")) {
            return moveRelative(stem);
        }
        if (stem.startsWith("bitcmp")) {
            int wanted = stem.charAt(6) - '0';
            return wave -> wave.setScc((first.read(wave) >>> (second.read(wave) & (key.bits() - 1)) & 1) == wanted);
        }
        LongBinaryOperator tested = bitwise(stem);
        if (tested == null) {
            tested = shiftsAndCounts(stem);
        }
        if (tested != null) {
            return settingNonzero(tested);
        }
        Function arithmetic = arithmetic(stem);
        Function function = arithmetic != null ? arithmetic : moves(stem);
        if (function == null) {
            return null;
        }
        return wave -> destination.write(wave, function.apply(wave, first.read(wave), second.read(wave)));
    }

    private Operation settingNonzero(LongBinaryOperator function) {
        long mask = instruction.dwords(Role.DST) > 1 ? -1 : DWORD;
        return wave -> {
            long result = function.applyAsLong(first.read(wave), second.read(wave)) & mask;
            destination.write(wave, result);
            wave.setScc(result != 0);
        };
    }

    private static @Nullable LongBinaryOperator bitwise(String stem) {
        return switch (stem) {
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            case "xor" -> (a, b) -> a ^ b;
            case "nand" -> (a, b) -> ~(a & b);
            case "nor" -> (a, b) -> ~(a | b);
            case "xnor" -> (a, b) -> ~(a ^ b);
            case "and_not0" -> (a, b) -> ~a & b;
            case "and_not1" -> (a, b) -> a & ~b;
            case "or_not0" -> (a, b) -> ~a | b;
            case "or_not1" -> (a, b) -> a | ~b;
            case "not" -> (a, b) -> ~a;
            default -> null;
        };
    }

    /** Like the bitwise operations, these set SCC if their result is not zero. */
    private @Nullable LongBinaryOperator shiftsAndCounts(String stem) {
        int limit = key.bits() - 1;
        return switch (stem) {
            case "lshl" -> (a, b) -> a << (b & limit);
            case "lshr" -> (a, b) -> a >>> (b & limit);
            case "ashr" -> (a, b) -> key.extend(a) >> (b & limit);
            case "bfe" -> (a, b) -> extract(key.extend(a), (int) b & limit, (int) (b >> 16) & 0x7f);
            case "abs" -> (a, b) -> Math.abs((long) (int) a);
            case "absdiff" -> (a, b) -> Math.abs((long) (int) (a - b));
            case "bcnt0_i32" -> (a, b) -> key.bits() - Long.bitCount(a);
            case "bcnt1_i32" -> (a, b) -> Long.bitCount(a);
            case "wqm" -> (a, b) -> anyOfQuads(a) * 15;
            case "quadmask" -> (a, b) -> regroup(anyOfQuads(a), 4, 1);
            default -> null;
        };
    }

    private long extract(long value, int offset, int width) {
        long shifted = key.isSigned() ? value >> offset : value >>> offset;
        if (width == 0 || width >= 64) {
            return width == 0 ? 0 : shifted;
        }
        return key.isSigned() ? shifted << -width >> -width : shifted << -width >>> -width;
    }

    /** Sets the lowest bit of each group of four that has any. */
    private static long anyOfQuads(long bits) {
        return (bits | bits >>> 1 | bits >>> 2 | bits >>> 3) & 0x1111111111111111L;
    }

    /** Moves bit {@code i * from} to bit {@code i * to}. */
    private static long regroup(long bits, int from, int to) {
        long result = 0;
        for (int i = 0; i * Math.max(from, to) < 64; i++) {
            result |= (bits >>> i * from & 1) << i * to;
        }
        return result;
    }

    private @Nullable Function arithmetic(String stem) {
        boolean signed = key.isSigned();
        return switch (stem) {
            case "add", "addk" ->
                signed ? (wave, a, b) -> overflow(wave, (long) (int) a + (int) b) : (wave, a, b) -> carry(wave, a + b);
            case "sub" ->
                signed ? (wave, a, b) -> overflow(wave, (long) (int) a - (int) b) : (wave, a, b) -> carry(wave, a - b);
            case "addc" -> (wave, a, b) -> carry(wave, a + b + wave.scalar[Operands.SCC]);
            case "subb" -> (wave, a, b) -> carry(wave, a - b - wave.scalar[Operands.SCC]);
            case "lshl1_add", "lshl2_add", "lshl3_add", "lshl4_add" -> {
                int shift = stem.charAt(4) - '0';
                yield (wave, a, b) -> carry(wave, (a << shift) + b);
            }
            case "add_nc" -> (wave, a, b) -> a + b;
            case "sub_nc" -> (wave, a, b) -> a - b;
            case "mul", "mulk" -> (wave, a, b) -> a * b;
            case "mul_hi" -> (wave, a, b) -> key.extend(a) * key.extend(b) >>> 32;
            case "min" -> (wave, a, b) -> choose(wave, key.extend(a) < key.extend(b), a, b);
            case "max" -> (wave, a, b) -> choose(wave, key.extend(a) > key.extend(b), a, b);
            default -> null;
        };
    }

    private static long carry(Wave wave, long exact) {
        wave.setScc(exact >>> 32 != 0);
        return exact;
    }

    private static long overflow(Wave wave, long exact) {
        wave.setScc(exact != (int) exact);
        return exact;
    }

    private static long choose(Wave wave, boolean isFirst, long a, long b) {
        wave.setScc(isFirst);
        return isFirst ? a : b;
    }

    /** These leave SCC alone. */
    private @Nullable Function moves(String stem) {
        int limit = key.bits() - 1;
        return switch (stem) {
            case "mov" -> (wave, a, b) -> a;
            case "movk" -> (wave, a, b) -> b;
            case "cselect" -> (wave, a, b) -> wave.scc() ? a : b;
            case "cmov" -> (wave, a, b) -> wave.scc() ? a : destination.read(wave);
            case "cmovk" -> (wave, a, b) -> wave.scc() ? b : a;
            case "sext_i32" -> (wave, a, b) -> key.extend(a);
            case "brev" -> (wave, a, b) -> Long.reverse(a) >>> -key.bits();
            case "bfm" -> (wave, a, b) -> ((1L << (a & limit)) - 1) << (b & limit);
            case "bitset0" -> (wave, a, b) -> destination.read(wave) & ~(1L << (a & limit));
            case "bitset1" -> (wave, a, b) -> destination.read(wave) | 1L << (a & limit);
            case "bitreplicate_b64" -> (wave, a, b) -> regroup(a, 1, 2) * 3;
            case "ctz_i32" -> (wave, a, b) -> trailingZeros(a);
            case "ff0_i32" -> (wave, a, b) -> trailingZeros(key.extend(~a));
            case "clz_i32" -> (wave, a, b) -> leadingZeros(a);
            case "cls", "cls_i32" -> (wave, a, b) -> leadingZeros(key.extend(a) ^ key.extend(a) >> 63);
            case "pack_ll_b32" -> (wave, a, b) -> (a & 0xffff) | b << 16;
            case "pack_lh_b32" -> (wave, a, b) -> (a & 0xffff) | b >>> 16 << 16;
            case "pack_hl_b32" -> (wave, a, b) -> a >>> 16 | b << 16;
            case "pack_hh_b32" -> (wave, a, b) -> a >>> 16 | b >>> 16 << 16;
            default -> null;
        };
    }

    private static long trailingZeros(long bits) {
        return bits == 0 ? -1 : Long.numberOfTrailingZeros(bits);
    }

    private long leadingZeros(long bits) {
        return bits == 0 ? -1 : Long.numberOfLeadingZeros(bits << -key.bits());
    }

    private @Nullable Operation changeExec(String stem) {
        LongBinaryOperator function = bitwise(stem.substring(0, stem.lastIndexOf('_')));
        if (function == null) {
            return null;
        }
        boolean savesOld = stem.endsWith("_saveexec");
        long mask = key.bits() == 64 ? -1 : DWORD;
        return wave -> {
            long old = wave.pair(Operands.EXEC);
            long exec = function.applyAsLong(first.read(wave), old) & mask;
            destination.write(wave, savesOld ? old : exec);
            wave.setPair(Operands.EXEC, exec | (old & ~mask));
            wave.setScc(exec != 0);
        };
    }

    private Operation moveRelative(String stem) {
        boolean twoIndexes = stem.equals("movrelsd_2");
        int from = instruction.get(Role.SRC0);
        int to = instruction.get(Role.DST);
        int dwords = key.bits() / 32;
        return wave -> {
            long m0 = wave.scalar[Operands.M0] & DWORD;
            long value = stem.equals("movreld")
                    ? first.read(wave)
                    : wave.pair(indexed(from + (twoIndexes ? m0 & 0x3ff : m0), dwords));
            if (stem.equals("movrels")) {
                destination.write(wave, value);
                return;
            }
            int register = indexed(to + (twoIndexes ? m0 >> 16 & 0x3ff : m0), dwords);
            for (int i = 0; i < dwords; i++) {
                wave.scalar[register + i] = (int) (value >>> 32 * i);
            }
        };
    }

    private static int indexed(long register, int dwords) {
        if (register + dwords > Operands.VCC) {
            throw new Fault(
                    Finding.Kind.REGISTER_OUT_OF_RANGE,
                    Fault.WHOLE_WAVE,
                    "the index selects s" + register + ", which does not exist");
        }
        return (int) register;
    }

    private @Nullable Operation compare(Settings settings) {
        LaneFunction test = Comparisons.find(key);
        if (test == null) {
            return null;
        }
        LaneFunction flushed = flushing(test, settings.mode());
        return wave -> wave.setScc(flushed.apply(first.read(wave), second.read(wave), 0) != 0);
    }

    private @Nullable Operation floatingPoint(Settings settings) {
        int mode = settings.mode();
        LaneFunction conversion =
                Conversions.find(instruction.opcode().key().text().substring(2), mode);
        LaneFunction function = conversion != null ? conversion : FloatFunctions.find(key, settings);
        if (function == null) {
            return null;
        }
        LaneFunction flushed = key.stem().equals("cvt_hi_f32") ? function : flushing(function, mode);
        ScalarOperand third = ScalarOperand.of(instruction, Role.SRC2);
        ValueType type = instruction.opcode().operand(Role.DST).type();
        FloatFormat format = type == ValueType.F16 ? FloatFormat.F16 : FloatFormat.F32;
        boolean flushes = type.isFloat() && !type.isPacked() && Mode.flushesResults(mode, format);
        return wave -> {
            long result = flushed.apply(first.read(wave), second.read(wave), third.read(wave));
            destination.write(wave, flushes ? format.flush(result) : result);
        };
    }

    /** Cuts floating-point sources to their width, and flushes them if the mode says so. */
    private LaneFunction flushing(LaneFunction function, int mode) {
        FloatFormat format = key.format();
        if (format == null) {
            return function;
        }
        long mask = 2 * format.signBit - 1;
        if (Mode.flushesInputs(mode, format)) {
            return (a, b, c) -> function.apply(format.flush(a & mask), format.flush(b & mask), format.flush(c & mask));
        }
        return (a, b, c) -> function.apply(a & mask, b & mask, c & mask);
    }
}
