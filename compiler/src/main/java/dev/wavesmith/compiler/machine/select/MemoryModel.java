package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.Access.Ordering;
import dev.wavesmith.compiler.graph.Access.Scope;
import dev.wavesmith.compiler.graph.Access.Space;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;

/** The order of the waits, write-backs and invalidations that the AMDGPU memory model asks for around an access. */
final class MemoryModel {
    private static final int VECTOR_MEMORY = WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES;

    private final Selection selection;
    private final Caches caches;

    MemoryModel(Selection selection) {
        this.selection = selection;
        caches = new Caches(selection);
    }

    /** LDS is seen by one workgroup and scratch mostly by one lane, whatever the scope says. */
    private Scope scope(Access access) {
        if (access.space == Space.SCRATCH && !selection.machine.has(Feature.GLOBALLY_ADDRESSABLE_SCRATCH)) {
            return Scope.WAVE;
        }
        return access.space == Space.LDS && access.scope != Scope.WAVE ? Scope.WORKGROUP : access.scope;
    }

    /** Emits the instruction for a LOAD, STORE or ATOMIC, with all that must surround it. */
    void emit(Op op, Access access, Draft draft) {
        Scope scope = scope(access);
        boolean isVolatile = access.isVolatile && op != Op.ATOMIC && access.space != Space.LDS;
        if (access.space != Space.LDS) {
            Scope reach = access.isCooperative && scope != Scope.SYSTEM ? Scope.AGENT : scope;
            caches.setPolicy(draft, op, reach, isVolatile, access.nonTemporal && access.isPlain());
        }
        if (op != Op.LOAD && access.ordering.releases()) {
            release(scope);
        } else if (access.ordering == Ordering.SEQUENTIAL) {
            awaitAll(isVolatile ? Scope.SYSTEM : scope, 0);
        }
        boolean mustRunOnce = access.isVolatile || op == Op.STORE && access.ordering != Ordering.NOT_ATOMIC;
        boolean hasDrained = op != Op.LOAD && access.ordering.releases() && scope != Scope.WAVE;
        if (mustRunOnce && !hasDrained && access.space != Space.LDS && selection.machine.has(Feature.REPLAY_MODE)) {
            // A page fault replays every access that awaits translation.
            await(WaitRequest.TRANSLATIONS);
        }
        selection.emit(draft);
        if (op != Op.STORE && access.ordering.acquires()) {
            // Only the access itself must be complete, and one with a result counts as a load.
            acquire(scope, draft.instruction.defs.length > 0 ? WaitRequest.VECTOR_LOADS : VECTOR_MEMORY);
        }
        if (isVolatile) {
            await(VECTOR_MEMORY);
        }
    }

    void fence(Access fence) {
        // Even a fence that emits nothing keeps accesses on their side of it.
        selection.emit(Selector.orderingMark());
        if (fence.ordering.releases()) {
            release(fence.scope);
        }
        if (fence.ordering.acquires()) {
            acquire(fence.scope, VECTOR_MEMORY);
        }
    }

    private void release(Scope scope) {
        if (caches.passesMaintenance(scope)) {
            await(VECTOR_MEMORY);
        }
        caches.writeBack(scope);
        // Scalar loads and loads into LDS go through units of their own, which later accesses can pass.
        awaitAll(scope, WaitRequest.WRITABLE_SCALAR | WaitRequest.LOADS_TO_LDS);
    }

    private void acquire(Scope scope, int vectorKinds) {
        if (scope != Scope.WAVE) {
            await(WaitRequest.LDS | (caches.keepsOrderWithin(scope) ? 0 : vectorKinds));
        }
        caches.invalidate(scope);
        if (caches.passesMaintenance(scope)) {
            // No request would do, as the analyses do not count an invalidation.
            selection.emit(new Draft(selection.machine.opcode(Key.S_WAIT_LOADCNT)).barrier());
        }
    }

    private void awaitAll(Scope scope, int otherKinds) {
        if (scope != Scope.WAVE) {
            await(WaitRequest.LDS | otherKinds | (caches.keepsOrderWithin(scope) ? 0 : VECTOR_MEMORY));
        } else if (otherKinds != 0) {
            await(WaitRequest.LDS_IF_PASSED | otherKinds);
        }
    }

    private void await(int kinds) {
        selection.emit(new Draft(WaitRequest.of(selection.machine.target(), kinds)).barrier());
    }
}
