package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;

/** The cache-policy argument of the intrinsics that access memory. */
final class CachePolicy {
    private static final long VOLATILE = 1L << 31;
    private static final int NON_VOLATILE = 1 << 5;
    private static final int SYSTEM_SCOPE = 3;

    private final Translation in;
    private final long bits;

    CachePolicy(Translation in, long bits) {
        this.in = in;
        this.bits = bits;
    }

    boolean isVolatile() {
        return (bits & VOLATILE) != 0;
    }

    /** Before gfx8 a scalar load cannot bypass the cache. */
    boolean suitsScalarLoads() {
        return in.machine.isAtLeast(Generation.GFX8) || (bits & 1) == 0 && !isVolatile();
    }

    /** An atomic's lowest bit asks for its old value, which is decided later, by whether that is used. */
    Emission apply(Emission access) {
        Opcode opcode = access.instruction().opcode();
        boolean isAtomic = opcode.is(Trait.ATOMIC);
        boolean bypasses = isVolatile() && !isAtomic;
        if (opcode.has(Modifier.TH)) {
            setIfPresent(access, Modifier.NV, (bits & NON_VOLATILE) != 0);
            int hintBits = isAtomic ? 6 : opcode.unit() == Unit.SMEM ? 3 : 7;
            return access.set(Modifier.TH, bits & hintBits)
                    .set(Modifier.SCOPE, bypasses ? SYSTEM_SCOPE : bits >> 3 & 3);
        }
        boolean isCdna3 = in.machine.has(Feature.GFX940_INSTS);
        boolean isLoad = opcode.is(Trait.LOAD);
        boolean isGfx11 = in.machine.target().generation() == Generation.GFX11;
        setIfPresent(access, Modifier.GLC, !isAtomic && (bits & 1) != 0 || bypasses && (isLoad || isCdna3));
        setIfPresent(access, Modifier.SLC, (bits & 2) != 0);
        setIfPresent(access, Modifier.DLC, (bits & 4) != 0 || bypasses && (isLoad || isGfx11));
        setIfPresent(access, Modifier.SC1, (bits & 16) != 0 || bypasses && isCdna3);
        return access;
    }

    private static void setIfPresent(Emission access, Modifier modifier, boolean value) {
        access.set(modifier, value && access.instruction().opcode().has(modifier));
    }

    /** Whether the descriptor may interleave the lanes' dwords, so that neighbouring offsets are not neighbours. */
    boolean maySwizzle() {
        return (bits & (in.machine.isAtLeast(Generation.GFX12) ? 1 << 6 : 1 << 3)) != 0;
    }

    Node finishStore(Emission access, int bytes) {
        return isVolatile() ? finish(access, 0, false) : apply(access).store(bytes);
    }

    /** Makes the node. A volatile access completes before anything that follows it starts. */
    Node finish(Emission access, int dwords, boolean mayMove) {
        apply(access);
        if (!isVolatile()) {
            return mayMove ? access.load(dwords) : access.effect(dwords);
        }
        Node result = access.effect(dwords);
        int awaited = WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES;
        new Emission(in.build, WaitRequest.of(in.machine.target(), awaited)).effect(0);
        return result;
    }
}
