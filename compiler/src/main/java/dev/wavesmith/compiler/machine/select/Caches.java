package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Access.Scope;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;

/** How each family's vector caches are bypassed, written back and invalidated for a scope. */
final class Caches {
    private enum Family {
        /** One cache for each compute unit, in front of a coherent L2. */
        GCN,
        /** Likewise, but L2 is not coherent with other agents. */
        CDNA2,
        /** Instructions state their scope, and an agent has several L2 caches. */
        CDNA3,
        /** Two levels in front of L2, and a workgroup may span two caches of the nearest. */
        RDNA,
        /** Likewise, but DLC steers the last-level cache and no longer the second. */
        RDNA3,
        /** Instructions state their scope. */
        RDNA4,
        /** Likewise, but an agent has several L2 caches, and loads and stores can pass a write-back or an invalidation. */
        CDNA5
    }

    private static final int NON_TEMPORAL_HINT = 1;

    private final Selection selection;
    private final Machine machine;
    private final Family family;

    Caches(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        if (machine.isAtLeast(Generation.GFX12_5)) {
            family = Family.CDNA5;
        } else if (machine.isAtLeast(Generation.GFX10)) {
            family = machine.isAtLeast(Generation.GFX12)
                    ? Family.RDNA4
                    : machine.isAtLeast(Generation.GFX11) ? Family.RDNA3 : Family.RDNA;
        } else {
            family = machine.has(Feature.GFX940_INSTS)
                    ? Family.CDNA3
                    : machine.has(Feature.GFX90A_INSTS) ? Family.CDNA2 : Family.GCN;
        }
    }

    private boolean sharesNearestCache(Scope scope) {
        return scope == Scope.WAVE
                || scope == Scope.WORKGROUP
                        && (!machine.has(Feature.WGP_MODE) || machine.target().cuMode());
    }

    /** Whether the scope's work-items see each other's vector accesses in order without any wait. */
    boolean keepsOrderWithin(Scope scope) {
        return sharesNearestCache(scope) && !machine.isAtLeast(Generation.GFX10);
    }

    /** Whether a write-back must wait for earlier accesses, and later loads for an invalidation. */
    boolean passesMaintenance(Scope scope) {
        return family == Family.CDNA5 && scope.compareTo(Scope.AGENT) >= 0;
    }

    private boolean hasScopeField() {
        return family == Family.RDNA4 || family == Family.CDNA5;
    }

    void setPolicy(Draft access, Op op, Scope scope, boolean isVolatile, boolean streams) {
        Scope reach = isVolatile ? Scope.SYSTEM : scope;
        if (hasScopeField()) {
            stateScope(access, reach);
            if (streams) {
                access.set(Modifier.TH, NON_TEMPORAL_HINT);
            }
        } else if (op == Op.ATOMIC) {
            access.set(Modifier.SC1, bit(family == Family.CDNA3 && reach == Scope.SYSTEM));
        } else if (family == Family.CDNA3) {
            stateScope(access, reach).set(Modifier.SLC, bit(streams));
        } else {
            boolean bypasses = op == Op.LOAD && !sharesNearestCache(reach);
            access.set(Modifier.GLC, bit(bypasses || streams && (op == Op.STORE || !machine.has(Feature.WGP_MODE))));
            access.set(Modifier.SLC, bit(streams));
            boolean bypassesSecond = family == Family.RDNA && bypasses && reach != Scope.WORKGROUP;
            access.set(Modifier.DLC, bit(bypassesSecond || family == Family.RDNA3 && (isVolatile || streams)));
        }
    }

    void writeBack(Scope scope) {
        if (family == Family.CDNA3 && !sharesNearestCache(scope)) {
            selection.emit(stateScope(control(Key.BUFFER_WBL2), scope));
        } else if (family == Family.CDNA2 && scope == Scope.SYSTEM) {
            selection.emit(control(Key.BUFFER_WBL2));
        } else if (family == Family.RDNA4 && scope == Scope.SYSTEM || passesMaintenance(scope)) {
            selection.emit(stateScope(control(Key.GLOBAL_WB), scope));
        }
    }

    void invalidate(Scope scope) {
        if (sharesNearestCache(scope)) {
            return;
        }
        switch (family) {
            case GCN, CDNA2 -> {
                if (family == Family.CDNA2 && scope == Scope.SYSTEM) {
                    selection.emit(control(Key.BUFFER_INVL2));
                }
                selection.emit(
                        control(machine.has(Key.BUFFER_WBINVL1_VOL) ? Key.BUFFER_WBINVL1_VOL : Key.BUFFER_WBINVL1));
            }
            case RDNA, RDNA3 -> {
                if (scope != Scope.WORKGROUP) {
                    selection.emit(control(Key.BUFFER_GL1_INV));
                }
                selection.emit(control(Key.BUFFER_GL0_INV));
            }
            case CDNA3 -> selection.emit(stateScope(control(Key.BUFFER_INV), scope));
            case RDNA4, CDNA5 -> selection.emit(stateScope(control(Key.GLOBAL_INV), scope));
        }
    }

    private Draft control(Key key) {
        return new Draft(machine.opcode(key)).barrier();
    }

    private Draft stateScope(Draft draft, Scope scope) {
        int level = switch (scope) {
            case WAVE -> 0;
            case WORKGROUP, CLUSTER -> 1;
            case AGENT -> 2;
            case SYSTEM -> 3;
        };
        if (hasScopeField()) {
            return draft.set(Modifier.SCOPE, sharesNearestCache(scope) ? 0 : level);
        }
        return draft.set(Modifier.GLC, level & 1).set(Modifier.SC1, level >> 1);
    }

    private static int bit(boolean value) {
        return value ? 1 : 0;
    }
}
