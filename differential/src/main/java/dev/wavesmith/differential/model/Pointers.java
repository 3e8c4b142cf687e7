package dev.wavesmith.differential.model;

/** Operations on addresses. A pointer may leave its area and come back; one of 32 bits wraps. */
public final class Pointers {
    private Pointers() {}

    /** Steps over so many of a type. */
    public static Expression step(Expression base, Type element, Expression index) {
        return offset("getelementptr ?" + element + ", $0, $1", base, index, element.size());
    }

    public static Expression step(Expression base, long bytes) {
        Type width = Type.integer(bytes == (int) bytes ? 32 : base.type().bits());
        return bytes == 0 ? base : step(base, Type.I8, Constants.of(width, bytes));
    }

    /** To an element of an array or a vector. */
    public static Expression element(Expression base, Type sequence, Expression index) {
        int stride = sequence.isAggregate() ? sequence.members().get(0).size() : sequence.bits() / 8;
        return offset("getelementptr ?" + sequence + ", $0, i32 0, $1", base, index, stride);
    }

    public static Expression field(Expression base, Type struct, int index) {
        return Expression.of(
                        base.type(),
                        "getelementptr ?" + struct + ", $0, i32 0, i32 " + index,
                        (self, lane, in) -> moved(self, lane, in[0], struct.offsetOf(index), 1),
                        base)
                .mayPromise(Promise.INBOUNDS, Promise.NUW);
    }

    private static Expression offset(String text, Expression base, Expression index, int stride) {
        return Expression.of(
                        base.type(),
                        text,
                        (self, lane, in) ->
                                moved(self, lane, in[0], index.type().signed(in[1][0]), stride),
                        base,
                        index)
                .mayPromise(Promise.INBOUNDS, Promise.NUW);
    }

    private static long[] moved(Expression self, Lane lane, long[] pointer, long count, int stride) {
        int size = lane.target(pointer).bytes().length;
        long offset = pointer[1] + count * stride;
        boolean staysInside =
                count == (short) count && Math.min(pointer[1], offset) >= 0 && Math.max(pointer[1], offset) <= size;
        self.observe(Promise.INBOUNDS, staysInside);
        self.observe(Promise.NUW, staysInside && count >= 0);
        return new long[] {pointer[0], self.type().signed(offset)};
    }

    /** Adds an integer as wide as the pointer, by way of integers. */
    public static Expression addAsInteger(Expression base, Expression bytes) {
        Type type = base.type();
        Type number = bytes.type();
        return Expression.of(
                type,
                "%~from = ptrtoint $0 to " + number + "\n%~to = add $1, %~from\ninttoptr " + number + " %~to to "
                        + type,
                (self, lane, in) -> moved(self, lane, in[0], in[1][0], 1),
                base,
                bytes);
    }

    /** To or from the flat address space. */
    public static Expression cast(Expression pointer, int space) {
        Type to = Type.pointer(space);
        if (to.equals(pointer.type())) {
            return pointer;
        }
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            if (in[0][0] != 0) {
                Contents target = lane.target(in[0]);
                target.checked(in[0][1], 0);
                Undefined.unless(space == Type.FLAT || space == target.space, "a pointer is cast to another space");
            }
            return in[0];
        };
        return Expression.of(to, "addrspacecast $0 to " + to, meaning, pointer);
    }

    /** Null is not address 0 in LDS and private memory. */
    public static Expression nullIn(int space) {
        Type type = Type.pointer(space);
        String text = space == Type.FLAT ? "null" : "addrspacecast (ptr null to " + type + ")";
        return Expression.atom(type, text, (self, lane, in) -> new long[2]);
    }

    public static Expression isNull(Expression pointer) {
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            if (in[0][0] != 0) {
                lane.target(in[0]).checked(in[0][1], 0);
            }
            return new long[] {in[0][0] == 0 ? 1 : 0};
        };
        return Expression.of(Type.I1, "icmp eq $0, " + nullIn(pointer.type().space()).text, meaning, pointer);
    }

    /** Whether a flat pointer leads to LDS, or to private memory. */
    public static Expression isIn(Expression pointer, int space) {
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            lane.target(in[0]).checked(in[0][1], 0);
            return new long[] {lane.target(in[0]).space == space ? 1 : 0};
        };
        String name = space == Type.LOCAL ? "shared" : "private";
        return Expression.of(Type.I1, "call i1 @llvm.amdgcn.is." + name + "($0)", meaning, pointer);
    }

    /** By an unsigned relation, within one area. */
    public static Expression compare(String relation, Expression left, Expression right) {
        Expression.LaneMeaning meaning = (self, lane, in) -> {
            Undefined.unless(in[0][0] == in[1][0], "pointers to two areas are compared");
            Contents area = lane.target(in[0]);
            int order = Integer.compare(area.checked(in[0][1], 0), area.checked(in[1][1], 0));
            return new long[] {Integers.holds(relation, order) ? 1 : 0};
        };
        return Expression.of(Type.I1, "icmp " + relation + " $0, ^1", meaning, left, right);
    }
}
