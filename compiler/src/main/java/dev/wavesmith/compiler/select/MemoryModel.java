package dev.wavesmith.compiler.select;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.ssa.Access;
import dev.wavesmith.compiler.ssa.Access.Ordering;
import dev.wavesmith.compiler.ssa.Access.Scope;
import dev.wavesmith.compiler.ssa.Access.Space;
import dev.wavesmith.compiler.ssa.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Modifier;

/**
 * The cache controls, waits, write-backs and invalidations that the AMDGPU memory model asks of atomic, volatile and
 * non-temporal accesses. CDNA 3 states the scope on each instruction and has an L2 that may need writing back; RDNA has
 * two levels of cache in front of a coherent L2, and a workgroup may span two of the nearest.
 */
final class MemoryModel {
    private static final int VECTOR_MEMORY = WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES;

    private final Selection selection;
    private final Machine machine;
    private final boolean statesScope;

    MemoryModel(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        statesScope = machine.has(Feature.GFX940_INSTS);
    }

    /** LDS is seen by one workgroup and scratch by one lane, whatever the scope says. */
    private static Scope scope(Access access) {
        if (access.space == Space.SCRATCH) {
            return Scope.WAVE;
        }
        return access.space == Space.LDS && access.scope != Scope.WAVE ? Scope.WORKGROUP : access.scope;
    }

    private boolean sharesNearestCache(Scope scope) {
        return scope == Scope.WAVE
                || scope == Scope.WORKGROUP && (statesScope || machine.target().cuMode());
    }

    /** Emits the instruction for a LOAD, STORE or ATOMIC, with all that must surround it. */
    void emit(Op op, Access access, Draft draft) {
        Scope scope = scope(access);
        if (access.space != Space.LDS) {
            setCacheControls(op, access, scope, draft);
        }
        if (op == Op.LOAD ? access.ordering == Ordering.SEQUENTIAL : access.ordering.releases()) {
            release(scope, op != Op.LOAD);
        }
        selection.emit(draft);
        if (op != Op.STORE && access.ordering.acquires()) {
            acquire(scope);
        } else if (access.isVolatile && op != Op.ATOMIC && access.space != Space.LDS) {
            await(VECTOR_MEMORY);
        }
    }

    void fence(Access fence) {
        // Even a fence that emits nothing keeps accesses on their side of it.
        selection.emit(Selector.orderingMark());
        if (fence.ordering.releases()) {
            release(fence.scope, true);
        }
        if (fence.ordering.acquires()) {
            acquire(fence.scope);
        }
    }

    private void setCacheControls(Op op, Access access, Scope scope, Draft draft) {
        boolean isVolatile = access.isVolatile && op != Op.ATOMIC;
        boolean streams = access.nonTemporal && access.isPlain();
        if (statesScope) {
            Scope reach = isVolatile ? Scope.SYSTEM : scope;
            if (op == Op.ATOMIC) {
                draft.set(Modifier.SC1, reach == Scope.SYSTEM ? 1 : 0);
            } else {
                stateScope(draft, reach).set(Modifier.SLC, streams ? 1 : 0);
            }
        } else if (op != Op.ATOMIC) {
            boolean missesNearCaches = op == Op.LOAD ? isVolatile || !sharesNearestCache(scope) : streams;
            draft.set(Modifier.GLC, missesNearCaches ? 1 : 0).set(Modifier.SLC, streams ? 1 : 0);
            draft.set(Modifier.DLC, isVolatile || streams ? 1 : 0);
        }
    }

    private static Draft stateScope(Draft draft, Scope scope) {
        return draft.set(Modifier.GLC, scope.ordinal() & 1).set(Modifier.SC1, scope.ordinal() >> 1);
    }

    private void release(Scope scope, boolean writesBack) {
        if (statesScope && writesBack && !sharesNearestCache(scope)) {
            selection.emit(
                    stateScope(new Draft(machine.opcode("buffer_wbl2")), scope).barrier());
        }
        awaitAll(scope);
    }

    private void acquire(Scope scope) {
        awaitAll(scope);
        if (sharesNearestCache(scope)) {
            return;
        }
        if (statesScope) {
            selection.emit(
                    stateScope(new Draft(machine.opcode("buffer_inv")), scope).barrier());
            return;
        }
        if (scope != Scope.WORKGROUP) {
            selection.emit(new Draft(machine.opcode("buffer_gl1_inv")).barrier());
        }
        selection.emit(new Draft(machine.opcode("buffer_gl0_inv")).barrier());
    }

    /** CDNA keeps the vector accesses of one compute unit in order, so a workgroup need not wait for them. */
    private void awaitAll(Scope scope) {
        if (scope != Scope.WAVE) {
            await(WaitRequest.LDS | (statesScope && scope == Scope.WORKGROUP ? 0 : VECTOR_MEMORY));
        }
    }

    private void await(int kinds) {
        selection.emit(new Draft(WaitRequest.of(machine.target(), kinds)).barrier());
    }
}
