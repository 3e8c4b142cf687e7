package dev.wavesmith.differential.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Operations whose result depends on other lanes, and on which of those are active. */
public final class Waves {
    public static final List<String> REDUCTIONS = List.of("umin", "umax", "min", "max", "add", "and", "or", "xor");

    private Waves() {}

    /** The operands of an operation in one wave. */
    static final class Wave {
        final int size;
        long active;
        private final long[][][] operands;
        private final int[] places;

        private Wave(int size, long[][][] operands) {
            this.size = size;
            this.operands = operands;
            places = new int[size];
        }

        boolean isActive(int lane) {
            return (active >>> lane & 1) != 0;
        }

        long[] operand(int index, int lane) {
            Undefined.unless(isActive(lane), "an inactive lane is read");
            return operands[index][places[lane]];
        }

        long word(int index, int lane) {
            return operand(index, lane)[0];
        }

        /** For an operand that must be the same in all lanes. */
        long uniform(int index) {
            long first = word(index, Long.numberOfTrailingZeros(active));
            for (int lane = 0; lane < size; lane++) {
                Undefined.unless(!isActive(lane) || word(index, lane) == first, "an operand is not uniform");
            }
            return first;
        }
    }

    interface WaveMeaning {
        long[] apply(Wave wave, int lane);
    }

    static Expression of(Type type, String text, WaveMeaning meaning, Expression... operands) {
        Expression.Meaning byWave = (self, lanes, values) -> {
            Kernel kernel = lanes.get(0).kernel;
            int size = kernel.waveSize();
            Wave[] waves = new Wave[(kernel.items() + size - 1) / size];
            Arrays.setAll(waves, unused -> new Wave(size, values));
            for (int place = 0; place < lanes.size(); place++) {
                int item = lanes.get(place).item;
                waves[item / size].active |= 1L << item % size;
                waves[item / size].places[item % size] = place;
            }
            return lanes.stream()
                    .map(lane -> meaning.apply(waves[lane.item / size], lane.item % size))
                    .toArray(long[][]::new);
        };
        return Expression.collective(type, text, byWave, operands);
    }

    private static String call(String name, Type type, String arguments) {
        return "call " + type + " @llvm.amdgcn." + name + "." + type.suffix() + "(" + arguments + ")";
    }

    /** The result is at least as wide as the wave. */
    public static Expression ballot(Expression flag, Type type) {
        WaveMeaning meaning = (wave, lane) -> {
            long mask = 0;
            for (int other = 0; other < wave.size; other++) {
                mask |= wave.isActive(other) ? wave.word(0, other) << other : 0;
            }
            return new long[] {mask};
        };
        return of(type, call("ballot", type, "$0"), meaning, flag);
    }

    /** The mask is uniform, and as wide as the wave. */
    public static Expression inverseBallot(Expression mask) {
        String text = "call i1 @llvm.amdgcn.inverse.ballot." + mask.type() + "($0)";
        return of(Type.I1, text, (wave, lane) -> new long[] {wave.uniform(0) >>> lane & 1}, mask);
    }

    /** How many bits of an {@code i64} belong to lower lanes. */
    public static Expression countBelow(Expression mask) {
        String text = """
                %~low = trunc $0 to i32
                %~shifted = lshr $0, 32
                %~high = trunc i64 %~shifted to i32
                %~some = call i32 @llvm.amdgcn.mbcnt.lo(i32 %~low, i32 0)
                call i32 @llvm.amdgcn.mbcnt.hi(i32 %~high, i32 %~some)""";
        return of(
                Type.I32,
                text,
                (wave, lane) -> new long[] {Long.bitCount(wave.word(0, lane) & (1L << lane) - 1)},
                mask);
    }

    public static Expression readFirst(Expression value) {
        return of(
                value.type(),
                call("readfirstlane", value.type(), "$0"),
                (wave, lane) -> wave.operand(0, Long.numberOfTrailingZeros(wave.active)),
                value);
    }

    public static Expression readLast(Expression value) {
        String text = """
                %~active = call i64 @llvm.amdgcn.ballot.i64(i1 true)
                %~zeros = call i64 @llvm.ctlz.i64(i64 %~active, i1 true)
                %~count = trunc i64 %~zeros to i32
                %~last = sub i32 63, %~count
                """ + call("readlane", value.type(), "$0, i32 %~last");
        return of(
                value.type(),
                text,
                (wave, lane) -> wave.operand(0, 63 - Long.numberOfLeadingZeros(wave.active)),
                value);
    }

    /** The value and the lane's number are uniform. That lane may be inactive. */
    public static Expression writeLane(Expression value, Expression number, Expression old) {
        WaveMeaning meaning = (wave, lane) -> {
            long written = wave.uniform(0);
            Undefined.unless(wave.uniform(1) < wave.size, "there is no such lane");
            return new long[] {wave.word(1, lane) == lane ? written : wave.word(2, lane)};
        };
        return of(old.type(), call("writelane", old.type(), "$0, $1, $2"), meaning, value, number, old);
    }

    public static Expression reduce(String operation, Expression value) {
        Type type = value.type();
        WaveMeaning meaning = (wave, lane) -> {
            long result = wave.word(0, lane);
            for (int other = 0; other < wave.size; other++) {
                if (other != lane && wave.isActive(other)) {
                    result = Accesses.combine(operation, type, result, wave.word(0, other));
                }
            }
            return new long[] {result};
        };
        return of(type, call("wave.reduce." + operation, type, "$0, i32 0"), meaning, value);
    }

    /** From the lane whose number differs in these of the low five bits; zero if that is inactive. */
    public static Expression swizzle(Expression value, int flipped) {
        return of(Type.I32, swizzleText("$0", flipped), (wave, lane) -> readOr(wave, lane ^ flipped, 0), value);
    }

    private static String swizzleText(String operand, int flipped) {
        return "call i32 @llvm.amdgcn.ds.swizzle(" + operand + ", i32 " + (flipped << 10 | 31) + ")";
    }

    private static long[] readOr(Wave wave, int lane, long otherwise) {
        return new long[] {lane >= 0 && wave.isActive(lane) ? wave.word(0, lane) : otherwise};
    }

    /** From the lane of the same 32 that the low bits of an {@code i32} number; zero if that is inactive. */
    public static Expression permute(Expression value, Expression source) {
        String text = """
                %~own = and i32 %item, 32
                %~other = and $1, 31
                %~lane = or i32 %~own, %~other
                %~address = shl i32 %~lane, 2
                call i32 @llvm.amdgcn.ds.bpermute(i32 %~address, $0)""";
        return of(
                Type.I32,
                text,
                (wave, lane) -> readOr(wave, (lane & 32) | (int) (wave.word(1, lane) & 31), 0),
                value,
                source);
    }

    /** A control of DPP below 256 permutes each four lanes; 0x111 to 0x11f shift each sixteen up. */
    public static Expression moveWithinRow(Expression value, Expression old, int control) {
        IntUnaryOperator source = lane -> control < 256
                ? (lane & -4) | (control >> 2 * (lane & 3) & 3)
                : lane % 16 < control % 16 ? -1 : lane - control % 16;
        return of(
                Type.I32,
                call("update.dpp", Type.I32, "$1, $0, i32 " + control + ", i32 15, i32 15, i1 false"),
                (wave, lane) -> readOr(wave, source.applyAsInt(lane), wave.word(1, lane)),
                value,
                old);
    }

    /** In whole-wave mode, adds what {@link #swizzle} reads, with a constant in the inactive lanes. */
    public static Expression addAcrossWholeWave(Expression value, int inactive, int flipped) {
        String text = "%~all = " + call("set.inactive", Type.I32, "$0, i32 " + inactive)
                + "\n%~other = " + swizzleText("i32 %~all", flipped)
                + "\n%~sum = add i32 %~all, %~other\n" + call("strict.wwm", Type.I32, "i32 %~sum");
        WaveMeaning meaning = (wave, lane) ->
                new long[] {Type.I32.unsigned(wave.word(0, lane) + readOr(wave, lane ^ flipped, inactive)[0])};
        return of(Type.I32, text, meaning, value);
    }

    /** Passes a value round the whole workgroup, through LDS and between barriers. */
    public static Expression rotate(Kernel kernel, Expression value, int distance) {
        Type type = value.type();
        String array = type + ", ptr addrspace(3) " + kernel.addLdsArray(Type.array(kernel.items(), type));
        String barrier = """
                fence syncscope("workgroup") release
                call void @llvm.amdgcn.s.barrier()
                fence syncscope("workgroup") acquire
                """;
        String text = "%~own = getelementptr " + array + ", i32 %item\n" + barrier
                + "store $0, ptr addrspace(3) %~own\n" + barrier
                + "%~ahead = add i32 %item, " + distance + "\n%~from = urem i32 %~ahead, " + kernel.items()
                + "\n%~other = getelementptr " + array + ", i32 %~from\nload " + type + ", ptr addrspace(3) %~other";
        Expression.Meaning meaning = (self, lanes, values) -> {
            Undefined.unless(lanes.size() == kernel.items(), "not all work-items reach a barrier");
            long[][] results = new long[lanes.size()][];
            Arrays.setAll(results, item -> values[0][(item + distance) % results.length]);
            return results;
        };
        return Expression.collective(type, text, meaning, value);
    }
}
