package dev.wavesmith.compiler.target;

import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;

/** Which instructions reach each kind of memory, and the sizes, alignments and offsets that they take. */
public final class MemoryLimits {
    /** The family of instructions that serves an address space. */
    public enum Route {
        GLOBAL,
        FLAT,
        SCRATCH,
        BUFFER,
        LDS
    }

    private final Target target;
    private final Generation generation;

    /** Only HSA promises flat access to global memory on gfx7. */
    private final boolean isHsa;

    /** Whether the mode that allows misaligned accesses is on. */
    private final boolean mayMisalign;

    MemoryLimits(Target target, boolean isHsa, boolean mayMisalign) {
        this.mayMisalign = mayMisalign;
        this.isHsa = isHsa;
        this.target = target;
        generation = target.generation();
    }

    public Route route(Space space) {
        return switch (space) {
            case FLAT -> Route.FLAT;
            case LDS -> Route.LDS;
            case SCRATCH -> target.has(Feature.ARCHITECTED_FLAT_SCRATCH) ? Route.SCRATCH : Route.BUFFER;
            case GLOBAL ->
                target.has(Feature.FLAT_OFFSETS)
                        ? Route.GLOBAL
                        : target.has(Feature.FLAT) && (isHsa || !target.has(Feature.ADDR64))
                                ? Route.FLAT
                                : Route.BUFFER;
        };
    }

    /** The last dword of a buffer descriptor for raw dwords; HSA's addresses need translating besides. */
    public int bufferFormat() {
        return isHsa ? 0x100f000 : 0xf000;
    }

    /** Whether an access of up to a dword may have any alignment. */
    public boolean allowsMisalignment(Space space) {
        return mayMisalign && generation.atLeast(space == Space.GLOBAL ? Generation.GFX7 : Generation.GFX9);
    }

    /** Whether one vector instruction moves this many bytes at this alignment, at full speed. */
    public boolean allows(Space space, int bytes, int alignment) {
        if (bytes <= 4) {
            return bytes != 3 && (alignment >= bytes || allowsMisalignment(space));
        }
        if (bytes > 16 || bytes % 4 != 0 || bytes == 12 && generation == Generation.GFX6) {
            return false;
        }
        boolean isNatural = alignment >= (bytes > 8 ? 16 : 8);
        // A buffer interleaves the lanes' scratch dword by dword, and older flat instructions do not follow that.
        return switch (space) {
            case GLOBAL -> alignment >= 4 || allowsMisalignment(space);
            case SCRATCH -> route(space) == Route.SCRATCH && alignment >= 4;
            case FLAT ->
                generation.atLeast(Generation.GFX9)
                        && (isNatural || alignment >= 4 && mayMisalign && !target.has(Feature.LDS_MISALIGNED_BUG));
            case LDS -> isNatural && (bytes == 8 || generation != Generation.GFX6);
        };
    }

    public boolean allowsScalar(int bytes) {
        return Integer.bitCount(bytes) == 1
                || bytes == 12 && target.instructions().find(Key.S_LOAD_B96) != null;
    }

    /** A power of two; offsets from zero up to it fit in a scalar load. */
    public int scalarReach() {
        return generation == Generation.GFX6 ? 1 << 10 : 1 << 20;
    }

    /** Likewise for a vector instruction. Global ones reach as far below zero. */
    public int reach(Space space) {
        if (route(space) == Route.FLAT && !hasFlatOffsets()) {
            return 1;
        }
        return switch (route(space)) {
            case LDS -> 1 << 16;
            case BUFFER -> 1 << 12;
            case GLOBAL, SCRATCH, FLAT ->
                generation.atLeast(Generation.GFX12) ? 1 << 23 : generation == Generation.GFX10 ? 1 << 11 : 1 << 12;
        };
    }

    /** Whether an address may be a scalar base plus a dword for each lane. */
    public boolean takesScalarBase(Space space) {
        return route(space) == Route.GLOBAL || space == Space.FLAT && hasSignedLaneOffsets();
    }

    /** Whether that dword is signed. It may then count in units of the access's size, as may a scratch address. */
    public boolean hasSignedLaneOffsets() {
        return target.has(Feature.SIGNED_LANE_OFFSET);
    }

    /** On gfx10.1 a flat instruction ignores its offset when the address is global. */
    public boolean hasFlatOffsets() {
        return target.has(Feature.FLAT_OFFSETS) && !target.has(Feature.GFX10_1_HAZARDS);
    }

    /** Whether a base is range-checked before the offset is added, and so must not be negative. */
    public boolean checksBase(Space space) {
        return space == Space.SCRATCH && generation.isBefore(Generation.GFX12)
                || space == Space.LDS && generation == Generation.GFX6;
    }

    /** What the stack pointer counts for each byte of a lane: with buffer instructions, the whole wave's bytes. */
    public int stackScale() {
        return route(Space.SCRATCH) == Route.BUFFER ? target.waveSize() : 1;
    }
}
