package dev.wavesmith.api.ir;

import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Work across the lanes of a wave, from {@link FunctionBuilder#wave}. A lane is active if its work-item has reached the
 * same place. What is read from any other lane is undefined.
 */
public final class Wave {
    /** The pattern of {@code ds_swizzle} that exchanges among 32 lanes, to which the mask is added. */
    private static final int SWIZZLE_KEEPS_LANE = 0x1f;

    private static final int SWIZZLE_XOR_SHIFT = 10;

    private final FunctionBuilder f;
    private final Body body;
    private final @Nullable GpuTarget target;

    Wave(FunctionBuilder f, Body body, @Nullable GpuTarget target) {
        this.f = f;
        this.body = body;
        this.target = target;
    }

    /** Returns the number of lanes, 32 or 64, as an {@code i32}. */
    public IntValue size() {
        return target != null ? f.i32(target.waveSize()) : f.call(Type.I32, "llvm.amdgcn.wavefrontsize");
    }

    /** Returns the work-item's lane, as an {@code i32}. */
    public IntValue laneId() {
        IntValue low = f.call(Type.I32, "llvm.amdgcn.mbcnt.lo", f.i32(-1), f.i32(0));
        return target != null && target.waveSize() == 32
                ? low
                : f.call(Type.I32, "llvm.amdgcn.mbcnt.hi", f.i32(-1), low);
    }

    /** Returns the value that another lane has. Lane numbers wrap around. */
    public <V extends Value<V>> V shuffle(V value, IntValue lane) {
        lane.require(lane.type().lanes() == 1, "a scalar");
        IntValue source = lane.to(Type.I32).and(size().sub(1));
        return byDwords(value, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.wave.shuffle.i32", dword, source));
    }

    /** Returns the value of the lane whose number differs from this one's in the bits of a mask. */
    public <V extends Value<V>> V shuffleXor(V value, int mask) {
        if (mask < 0 || mask >= (target == null ? 64 : target.waveSize())) {
            throw new IllegalArgumentException("the mask " + mask + " leads out of the wave");
        }
        if (mask >= 32) {
            return shuffle(value, laneId().xor(mask));
        }
        IntValue pattern = f.i32(mask << SWIZZLE_XOR_SHIFT | SWIZZLE_KEEPS_LANE);
        return byDwords(value, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.ds.swizzle", dword, pattern));
    }

    /** Returns the value of the first active lane, which the compiler can then keep in scalar registers. */
    public <V extends Value<V>> V first(V value) {
        return byDwords(value, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.readfirstlane.i32", dword));
    }

    /** Returns a {@code u64} with a bit for each active lane in which a condition holds. */
    public IntValue ballot(BoolValue condition) {
        condition.require(condition.type().lanes() == 1, "a scalar");
        return f.call(Type.U64, "llvm.amdgcn.ballot.i64", condition);
    }

    /** Returns whether a condition holds in any active lane. */
    public BoolValue any(BoolValue condition) {
        return ballot(condition).ne(0);
    }

    /** Returns whether a condition holds in all active lanes. */
    public BoolValue all(BoolValue condition) {
        return ballot(condition.not()).eq(0);
    }

    /** Returns the sum over the active lanes. Floats are added in pairs, as a tree. */
    public <V extends NumberValue<V>> V sum(V value) {
        return reduce(value, neutral(value.type(), 0, 0, -0.0), (a, b) -> a.add(b));
    }

    /** Returns the least of the active lanes' values. */
    public <V extends NumberValue<V>> V min(V value) {
        long greatest = -1L >>> (Long.SIZE + 1 - value.type().scalarBits());
        return reduce(value, neutral(value.type(), greatest, -1, Double.NaN), (a, b) -> a.min(b));
    }

    /** Returns the greatest of the active lanes' values. */
    public <V extends NumberValue<V>> V max(V value) {
        long least = -1L << (value.type().scalarBits() - 1);
        return reduce(value, neutral(value.type(), least, 0, Double.NaN), (a, b) -> a.max(b));
    }

    private <V extends NumberValue<V>> V neutral(Type<V> type, long signed, long unsigned, double floating) {
        return type.kind() == Type.Kind.FLOAT
                ? body.floating(type, floating)
                : body.wrap(
                        type,
                        Constant.integer(type.in(body.types), type.kind() == Type.Kind.SIGNED ? signed : unsigned));
    }

    /**
     * Combines the active lanes' values, in any order and grouping, and gives all of them the result.
     *
     * @param neutral a constant that changes nothing that it is combined with
     * @param combine arithmetic on its two arguments, without branches or memory
     */
    public <V extends Value<V>> V reduce(V value, V neutral, BinaryOperator<V> combine) {
        if (!(value.alike(neutral) instanceof Constant)) {
            throw new IllegalArgumentException("the neutral value must be a constant");
        }
        // The neutral value may be just what a fast-math flag rules out.
        int liberties = body.fastMath;
        body.fastMath = 0;
        try {
            return overWholeWave(value, dwords(neutral), combine);
        } finally {
            body.fastMath = liberties;
        }
    }

    /** The inactive lanes take part with the neutral value, so that the exchanges need no tests. */
    private <V extends Value<V>> V overWholeWave(V value, IntValue neutral, BinaryOperator<V> combine) {
        IrBlock block = body.current();
        V half = byDwords(
                value, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.set.inactive.i32", dword, part(neutral, i)));
        for (int mask = 1; mask < 32; mask *= 2) {
            half = combine.apply(half, shuffleXor(half, mask));
        }
        V whole = readLane(half, f.i32(0));
        if (target == null || target.waveSize() == 64) {
            whole = size().eq(64).select(combine.apply(whole, readLane(half, size().sub(1))), whole);
        }
        if (body.current() != block) {
            throw new IllegalArgumentException("a reduction cannot branch; use select");
        }
        return first(byDwords(whole, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.strict.wwm.i32", dword)));
    }

    private <V extends Value<V>> V readLane(V value, IntValue lane) {
        return byDwords(value, (dword, i) -> f.call(Type.I32, "llvm.amdgcn.readlane.i32", dword, lane));
    }

    /** Lanes exchange 32 bits at a time. */
    private <V extends Value<V>> V byDwords(V value, BiFunction<IntValue, Integer, IntValue> move) {
        IntValue all = dwords(value);
        int count = all.type().lanes();
        IntValue moved = all;
        for (int i = 0; i < count; i++) {
            IntValue dword = move.apply(part(all, i), i);
            moved = count == 1 ? dword : moved.withLane(i, dword);
        }
        IrValue padded = body.cast(IrOpcode.BITCAST, moved.ir(), body.types.integer(Integer.SIZE * count));
        return body.fromBits(
                value.type(),
                body.cast(
                        IrOpcode.TRUNC, padded, body.types.integer(value.type().bits())));
    }

    private IntValue dwords(Value<?> value) {
        body.operand(value);
        Type<IntValue> type = Type.I32.vector((value.type().bits() + Integer.SIZE - 1) / Integer.SIZE);
        return body.fromBits(type, body.cast(IrOpcode.ZEXT, value.bits(), body.types.integer(type.bits())));
    }

    private static IntValue part(IntValue dwords, int index) {
        return dwords.type().lanes() == 1 ? dwords : dwords.lane(index);
    }
}
