package dev.wavesmith.compiler.graph;

import dev.wavesmith.compiler.target.AtomicOp;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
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
        /** Only where there are clusters. */
        CLUSTER,
        AGENT,
        SYSTEM
    }

    /** The half of its register that a load writes, keeping the other. */
    public enum Half {
        NONE,
        LOW,
        HIGH
    }

    public static final int LONG_STRIDE = 64;

    public final Space space;
    public final int bytes;
    public final int alignment;
    public Ordering ordering = Ordering.NOT_ATOMIC;
    public Scope scope = Scope.WAVE;
    public boolean isVolatile;
    public boolean nonTemporal;

    /** Whether the lanes' accesses are one atomic access together, which only the agent's cache can do. */
    public boolean isCooperative;

    /** Whether the lane's part of the address counts in units of {@link #bytes}. */
    public boolean scalesOffset;

    /** Whether a load of one or two bytes sign-extends them. */
    public boolean signed;

    public Half half = Half.NONE;

    /** The instruction of a load whose lanes then exchange elements. */
    public @Nullable Key transposition;

    /** The instruction of a NAMED_ACCESS. */
    public @Nullable Template template;

    /** Whether nothing writes the memory while the kernel runs. */
    public boolean invariant;

    /** Whether the scalar cache, which does not see vector stores, may serve this load. */
    public boolean scalarSafe;

    /** The object that is accessed, when no access to another such object can overlap it. */
    public @Nullable Object distinctObject;

    public Aliasing aliasing = Aliasing.UNKNOWN;

    /** What an ATOMIC does. */
    public AtomicOp operation = AtomicOp.SWAP;

    /** For an LDS access in two equal halves: how far the second is from the first. Otherwise 0. */
    public int pairDistance;

    /** How many elements each step of such a pair's offsets is: 1 or {@link #LONG_STRIDE}. */
    public int pairStride = 1;

    /** Once its instruction is selected: a number for the address's registers, or 0; and the offset from them. */
    public long base;

    public long offset;

    public Access(Space space, int bytes, int alignment) {
        this.space = space;
        this.bytes = bytes;
        this.alignment = alignment;
    }

    /** The same kind of access to other bytes. */
    public Access resized(int newBytes, int newAlignment) {
        Access copy = new Access(space, newBytes, newAlignment);
        copy.ordering = ordering;
        copy.scope = scope;
        copy.isVolatile = isVolatile;
        copy.nonTemporal = nonTemporal;
        copy.isCooperative = isCooperative;
        copy.invariant = invariant;
        copy.scalarSafe = scalarSafe && newBytes % 4 == 0 && newAlignment >= 4;
        copy.distinctObject = distinctObject;
        copy.aliasing = aliasing;
        return copy;
    }

    /** What {@link #scalesOffset} would multiply by; 0 if the access cannot scale. */
    public int offsetUnit() {
        boolean scales = transposition == null
                && (template == null || template.prototype.opcode().has(Modifier.SCALE_OFFSET));
        return scales && bytes > 1 ? bytes : 0;
    }

    /** Whether the access may be moved, merged with another, or dropped when its result is unused. */
    public boolean isPlain() {
        return ordering == Ordering.NOT_ATOMIC && !isVolatile;
    }

    /** Whether one address can name a different place for each lane. */
    public boolean mayDifferByLane() {
        return space == Space.SCRATCH || space == Space.FLAT;
    }

    /** Whether the two can touch the same bytes of one lane. */
    public boolean mayOverlap(Access other) {
        if (base != 0
                && base == other.base
                && space == other.space
                && (end() <= other.offset || other.end() <= offset)) {
            return false;
        }
        boolean distinct =
                distinctObject != null && other.distinctObject != null && distinctObject != other.distinctObject;
        return space.mayOverlap(other.space) && !invariant && !other.invariant && !distinct;
    }

    /** The distance from its first byte to beyond its last; a pair has a gap between them. */
    public int extent() {
        return pairDistance == 0 ? bytes : pairDistance + bytes / 2;
    }

    private long end() {
        return offset + extent();
    }
}
