package dev.wavesmith.compiler.ssa;

import org.jspecify.annotations.Nullable;

/**
 * What a LOAD, STORE, ATOMIC or FENCE does to memory. An address is one input until addressing modes are chosen; a
 * global one may then be two: a uniform base or buffer descriptor, and a part for each lane.
 */
public final class Access {
    /** Where an address points. */
    public enum Space {
        FLAT,
        GLOBAL,
        LDS,
        SCRATCH;

        public boolean mayOverlap(Space other) {
            return this == other || this == FLAT || other == FLAT;
        }
    }

    /** What an atomic access or a fence orders. */
    public enum Ordering {
        NOT_ATOMIC,
        RELAXED,
        ACQUIRE,
        RELEASE,
        ACQUIRE_RELEASE,
        SEQUENTIAL;

        public boolean acquires() {
            return this == ACQUIRE || this == ACQUIRE_RELEASE || this == SEQUENTIAL;
        }

        public boolean releases() {
            return this == RELEASE || this == ACQUIRE_RELEASE || this == SEQUENTIAL;
        }
    }

    /** Which work-items an atomic access or a fence synchronises with. */
    public enum Scope {
        WAVE,
        WORKGROUP,
        AGENT,
        SYSTEM
    }

    public final Space space;
    public final int bytes;
    public final int alignment;
    public Ordering ordering = Ordering.NOT_ATOMIC;
    public Scope scope = Scope.WAVE;
    public boolean isVolatile;
    public boolean nonTemporal;

    /** Whether a load of one or two bytes sign-extends them. */
    public boolean signed;

    /** Whether nothing writes the memory while the kernel runs. */
    public boolean invariant;

    /** Whether the scalar cache, which does not see vector stores, may serve this load. */
    public boolean scalarSafe;

    /** The object that is accessed, when no access to another such object can overlap it. */
    public @Nullable Object distinctObject;

    /** For an ATOMIC: the end of its instruction's key, such as {@code add_u32}. */
    public String operation = "";

    /** For an LDS access in two equal halves: how far the second is from the first. Otherwise 0. */
    public int pairDistance;

    public Access(Space space, int bytes, int alignment) {
        this.space = space;
        this.bytes = bytes;
        this.alignment = alignment;
    }

    /** How many elements each step of an LDS pair's offsets is: 64 where single ones do not reach. */
    public static int pairStride(long distance, int elementBytes) {
        return distance >= 256L * elementBytes && distance % (64L * elementBytes) == 0 ? 64 : 1;
    }

    /** The bytes that each step of this pair's offsets is. */
    public int pairUnit() {
        return bytes / 2 * pairStride(pairDistance, bytes / 2);
    }

    /** The same kind of access to other bytes. */
    public Access resized(int newBytes, int newAlignment) {
        Access copy = new Access(space, newBytes, newAlignment);
        copy.ordering = ordering;
        copy.scope = scope;
        copy.isVolatile = isVolatile;
        copy.nonTemporal = nonTemporal;
        copy.invariant = invariant;
        copy.scalarSafe = scalarSafe && newBytes % 4 == 0 && newAlignment >= 4;
        copy.distinctObject = distinctObject;
        return copy;
    }

    /** Whether the access may be moved, merged with another, or dropped when its result is unused. */
    public boolean isPlain() {
        return ordering == Ordering.NOT_ATOMIC && !isVolatile;
    }

    /** Whether one address can name a different place for each lane. */
    public boolean mayDifferByLane() {
        return space == Space.SCRATCH || space == Space.FLAT;
    }

    /** Whether the two can touch the same bytes, judged without their addresses. */
    public boolean mayOverlap(Access other) {
        boolean distinct =
                distinctObject != null && other.distinctObject != null && distinctObject != other.distinctObject;
        return space.mayOverlap(other.space) && !invariant && !other.invariant && !distinct;
    }
}
