package dev.wavesmith.emulator.check;

import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.List;

/**
 * What lies between two waves according to the AMDGPU memory model, and which instructions get past it.
 *
 * <p>A wave reads through a near cache, which is its compute unit's, or through the scalar cache. Some families have a
 * far one behind those, which a workgroup shares and other workgroups may not.
 */
final class Caches {
    // What an instruction can invalidate or write back.
    static final int NEAR = 1;
    static final int FAR = 2;
    static final int SCALAR = 4;
    static final int WRITE_BACK = 8;

    /** How far apart two waves are, or how far an access is coherent. Instructions number scopes in this order. */
    enum Scope {
        UNIT,
        WORKGROUP,
        AGENT,
        SYSTEM;

        boolean covers(Scope other) {
            return compareTo(other) >= 0;
        }
    }

    private enum Family {
        /** No far cache. */
        GCN,
        /** L2 is far between agents. */
        CDNA2,
        /** L2 is far, and holds stores back, even within an agent. */
        CDNA3,
        /** GL1 is far, and DLC gets past it. */
        RDNA,
        /** GL1 is far, and GLC gets past both. */
        RDNA3,
        /** Instructions state their scope. */
        RDNA4,
        /** They state it too. A workgroup's cache has two queues, and L2 holds stores back even within an agent. */
        CDNA5
    }

    private static final List<Scope> SCOPES = List.of(Scope.values());

    /** Between two waves of a workgroup. */
    final Scope within;

    /** Between two workgroups. */
    final Scope across;

    private final Family family;
    private final Target target;

    Caches(Target target, KernelDescriptor descriptor, boolean acrossAgents) {
        this.target = target;
        this.family = familyOf(target);
        boolean spansUnits = target.generation().atLeast(Generation.GFX10)
                ? !target.cuMode()
                : target.has(Feature.GFX90A_INSTS) && descriptor.has(KernelDescriptor.Field.TG_SPLIT);
        this.within = spansUnits ? Scope.WORKGROUP : Scope.UNIT;
        this.across = acrossAgents ? Scope.SYSTEM : Scope.AGENT;
    }

    private static Family familyOf(Target target) {
        if (target.has(Feature.SPLIT_COUNTERS)) {
            return target.generation().atLeast(Generation.GFX12_5) ? Family.CDNA5 : Family.RDNA4;
        }
        if (target.generation().atLeast(Generation.GFX10)) {
            return target.generation().atLeast(Generation.GFX11) ? Family.RDNA3 : Family.RDNA;
        }
        return target.has(Feature.GFX940_INSTS)
                ? Family.CDNA3
                : target.has(Feature.GFX90A_INSTS) ? Family.CDNA2 : Family.GCN;
    }

    private boolean statesScopes() {
        return family == Family.RDNA4 || family == Family.CDNA5;
    }

    /** Whether the waves of a workgroup reach their cache in the order in which they issue their accesses. */
    boolean keepsWavesInOrder() {
        return within == Scope.UNIT && !hasTwoQueues();
    }

    /** Whether each pair of SIMDs has a queue of its own to the cache and LDS. */
    boolean hasTwoQueues() {
        return family == Family.CDNA5;
    }

    /** Whether an atomic store that is meant for this scope is encoded as a plain one. */
    boolean hidesAtomicStores(Scope scope) {
        return scope == Scope.UNIT || (family != Family.CDNA3 && !statesScopes());
    }

    /** Whether a load or store has bits that only an atomic, volatile or streaming one is given. */
    boolean isMarked(Instruction access) {
        return statesScopes()
                ? access.get(Modifier.SCOPE) != 0
                : access.get(Modifier.GLC) != 0 || (family == Family.CDNA3 && access.get(Modifier.SC1) != 0);
    }

    Scope reach(Instruction access) {
        boolean isLoad = access.opcode().is(Trait.LOAD);
        if (statesScopes()) {
            return stated(access);
        }
        if (family == Family.CDNA3 && access.opcode().unit() != Unit.SMEM) {
            if (access.opcode().is(Trait.ATOMIC)) {
                return access.get(Modifier.SC1) != 0 ? Scope.SYSTEM : Scope.AGENT;
            }
            return stated(access) == Scope.WORKGROUP ? within : stated(access);
        }
        if (isLoad && access.get(Modifier.GLC) == 0) {
            return Scope.UNIT;
        }
        return isLoad && family == Family.RDNA && access.get(Modifier.DLC) == 0 ? Scope.WORKGROUP : Scope.SYSTEM;
    }

    private Scope stated(Instruction instruction) {
        return SCOPES.get(
                statesScopes()
                        ? instruction.get(Modifier.SCOPE)
                        : instruction.get(Modifier.GLC) + 2 * instruction.get(Modifier.SC1));
    }

    /** The caches that an instruction invalidates, and whether it writes back far enough for other workgroups. */
    int control(Instruction instruction) {
        return switch (instruction.opcode().key()) {
            case BUFFER_WBINVL1, BUFFER_WBINVL1_VOL, BUFFER_WBINVL1_SC, BUFFER_GL0_INV -> NEAR;
            case BUFFER_GL1_INV, S_GL1_INV, BUFFER_INVL2 -> FAR;
            case S_DCACHE_INV, S_DCACHE_INV_VOL -> SCALAR;
            case BUFFER_INV, GLOBAL_INV -> invalidatedBy(instruction);
            case BUFFER_WBL2, GLOBAL_WB -> writtenBackBy(instruction);
            case GLOBAL_WBINV -> invalidatedBy(instruction) | writtenBackBy(instruction);
            default -> 0;
        };
    }

    private int invalidatedBy(Instruction instruction) {
        Scope scope = stated(instruction);
        return (scope.covers(Scope.WORKGROUP) ? NEAR : 0) | (scope.covers(across) ? FAR : 0);
    }

    private int writtenBackBy(Instruction instruction) {
        return family == Family.CDNA2 || stated(instruction).covers(across) ? WRITE_BACK : 0;
    }

    /** Whether a finished write may still be held in a cache that a wave this far away does not see. */
    boolean holdsBack(StepFacts write, Scope distance) {
        if (write.isScalar || !distance.covers(Scope.AGENT)) {
            return false;
        }
        return switch (family) {
            case CDNA2 -> distance == Scope.SYSTEM && !write.isAtomic;
            case CDNA3, CDNA5 -> !write.reach.covers(distance);
            case RDNA4 -> distance == Scope.SYSTEM && write.reach != Scope.SYSTEM;
            default -> false;
        };
    }

    /** The caches in which a read may find what was there before a write from this far away. */
    int mayBeStale(StepFacts read, Scope distance) {
        int first = read.reach != Scope.UNIT ? 0 : read.isScalar ? SCALAR : distance == Scope.UNIT ? 0 : NEAR;
        boolean hitsFar = switch (family) {
            case GCN -> false;
            case CDNA2 -> distance == Scope.SYSTEM && read.reach == Scope.UNIT;
            default -> distance.covers(Scope.AGENT) && !read.reach.covers(distance);
        };
        return first | (hitsFar ? FAR : 0);
    }

    String invalidation(int cache, Scope distance) {
        if (cache == SCALAR) {
            return "s_dcache_inv";
        }
        return switch (family) {
            case GCN, CDNA2 ->
                cache == FAR
                        ? "buffer_invl2"
                        : target.generation().isBefore(Generation.GFX7) ? "buffer_wbinvl1" : "buffer_wbinvl1_vol";
            case RDNA, RDNA3 -> cache == FAR ? "buffer_gl1_inv" : "buffer_gl0_inv";
            case CDNA3 -> "buffer_inv " + bits(distance);
            case RDNA4, CDNA5 -> "global_inv " + bits(distance);
        };
    }

    String writeBack() {
        return family == Family.CDNA2
                ? "buffer_wbl2"
                : (family == Family.CDNA3 ? "buffer_wbl2 " : "global_wb ") + bits(across);
    }

    /** The wait for a vector memory operation. */
    String waitFor(boolean storeCounter) {
        if (statesScopes()) {
            return storeCounter ? "s_wait_storecnt" : "s_wait_loadcnt";
        }
        return storeCounter ? "s_waitcnt_vscnt" : "s_waitcnt vmcnt";
    }

    /** What makes an access coherent this far. */
    String bits(Scope scope) {
        return switch (family) {
            case CDNA3 -> List.of("sc0", "sc0", "sc1", "sc0 sc1").get(scope.ordinal());
            case RDNA4, CDNA5 ->
                "scope:SCOPE_" + List.of("CU", "SE", "DEV", "SYS").get(scope.ordinal());
            default -> family == Family.RDNA && scope.covers(Scope.AGENT) ? "glc dlc" : "glc";
        };
    }
}
