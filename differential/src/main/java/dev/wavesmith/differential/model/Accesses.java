package dev.wavesmith.differential.model;

import java.util.List;

/** Operations on memory. */
public final class Accesses {
    public static final List<String> ATOMICS = List.of(
            "xchg",
            "add",
            "sub",
            "and",
            "nand",
            "or",
            "xor",
            "max",
            "min",
            "umax",
            "umin",
            "uinc_wrap",
            "udec_wrap",
            "usub_cond",
            "usub_sat");
    /** Those whose order does not matter. Each has a shared counter to itself. */
    public static final List<String> COUNTING = List.of("add", "sub", "or", "xor", "max", "min", "umax");

    private static final long[] NOTHING = {};

    private Accesses() {}

    private static Contents reach(Expression access, Lane lane, long[] pointer) {
        access.observeAlignment((int) Long.lowestOneBit(pointer[1] | 16));
        return lane.target(pointer);
    }

    public static Expression load(Type type, Expression pointer, boolean isVolatile) {
        return Expression.of(
                type,
                (isVolatile ? "load volatile " : "load ") + type + ", $0, &",
                (self, lane, in) -> reach(self, lane, in[0]).load(type, in[0][1]),
                pointer);
    }

    public static Expression store(Expression value, Expression pointer, boolean isVolatile) {
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            reach(self, lane, in[1]).store(value.type(), in[1][1], in[0]);
            return NOTHING;
        };
        return Expression.of(
                Type.VOID, (isVolatile ? "store volatile" : "store") + " $0, $1, &", meaning, value, pointer);
    }

    /** The value, once it has been stored in an area of its own and loaded again, both volatile. */
    public static Expression throughMemory(Expression value, Area area) {
        String place = Type.pointer(area.space()) + " " + area.name();
        String text = "store volatile $0, " + place + "\nload volatile " + value.type() + ", " + place;
        return Expression.of(value.type(), text, (self, lane, in) -> in[0], value);
    }

    /** A {@code memcpy} if the two never overlap, and else a {@code memmove}. */
    public static Expression copy(Expression to, Expression from, Expression length) {
        String text =
                "call void @llvm.?." + to.type().suffix() + "." + from.type().suffix() + "." + length.type() + "("
                        + to.type() + " & ^0, " + from.type() + " & ^1, $2, i1 false)";
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            self.observe(Promise.NO_OVERLAP, in[0][0] != in[1][0] || Math.abs(in[0][1] - in[1][1]) >= in[2][0]);
            reach(self, lane, in[0]).copy(in[0][1], reach(self, lane, in[1]), in[1][1], in[2][0]);
            return NOTHING;
        };
        return Expression.of(Type.VOID, text, meaning, to, from, length)
                .mayPromise(Promise.NO_OVERLAP)
                .offer(Promise.NO_OVERLAP);
    }

    public static Expression fill(Expression to, Expression value, Expression length) {
        String text = "call void @llvm.memset." + to.type().suffix() + "." + length.type() + "(" + to.type()
                + " & ^0, $1, $2, i1 false)";
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            reach(self, lane, in[0]).fill(in[0][1], in[2][0], (byte) in[1][0]);
            return NOTHING;
        };
        return Expression.of(Type.VOID, text, meaning, to, value, length);
    }

    /** Gives the old value. The ordering may start with a scope. */
    public static Expression atomic(String operation, Expression pointer, Expression value, String ordering) {
        Type type = value.type();
        return Expression.of(
                type,
                "atomicrmw " + operation + " $0, $1 " + ordering,
                (self, lane, in) -> update(operation, type, lane, in[0], in[1][0]),
                pointer,
                value);
    }

    /** Gives the old value, and whether it was the expected one. */
    public static Expression exchangeIfEqual(Expression pointer, Expression expected, Expression value) {
        Type type = value.type();
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            long old = update("or", type, lane, in[0], 0)[0];
            update("xchg", type, lane, in[0], old == in[1][0] ? in[2][0] : old);
            return new long[] {old, old == in[1][0] ? 1 : 0};
        };
        Type pair = Type.struct(List.of(type, Type.I1), false);
        return Expression.of(pair, "cmpxchg $0, $1, $2 seq_cst monotonic", meaning, pointer, expected, value);
    }

    /** Adds an {@code i32}, or the like, to a counter that all work-items share. */
    public static Expression count(String operation, Expression value) {
        int offset = 4 * COUNTING.indexOf(operation);
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            update(operation, Type.I32, lane, new long[] {lane.kernel.counters().number(), offset}, in[0][0]);
            return NOTHING;
        };
        String text = "%~at = getelementptr i8, ptr addrspace(1) %memory, i32 " + offset + "\n%~old = atomicrmw "
                + operation + " ptr addrspace(1) %~at, $0 syncscope(\"agent\") monotonic";
        return Expression.of(Type.VOID, text, meaning, value);
    }

    private static long[] update(String operation, Type type, Lane lane, long[] pointer, long b) {
        Undefined.unless(pointer[1] % type.size() == 0, "an atomic is misaligned");
        long[] old = lane.target(pointer).load(type, pointer[1]);
        lane.target(pointer).store(type, pointer[1], new long[] {combine(operation, type, old[0], b)});
        return old;
    }

    /** What an atomic operation leaves in memory. */
    static long combine(String operation, Type type, long a, long b) {
        int order = Long.compareUnsigned(a, b);
        long result = switch (operation) {
            case "xchg" -> b;
            case "add" -> a + b;
            case "sub" -> a - b;
            case "and" -> a & b;
            case "nand" -> ~(a & b);
            case "or" -> a | b;
            case "xor" -> a ^ b;
            case "max", "min" -> Integers.intrinsic("s" + operation, type, a, b, 0);
            case "uinc_wrap" -> order >= 0 ? 0 : a + 1;
            case "udec_wrap" -> a == 0 || order > 0 ? b : a - 1;
            case "usub_cond" -> order >= 0 ? a - b : a;
            case "usub_sat" -> order >= 0 ? a - b : 0;
            default -> Integers.intrinsic(operation, type, a, b, 0);
        };
        return type.unsigned(result);
    }
}
