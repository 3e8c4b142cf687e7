package dev.wavesmith.compiler.pipeline;

import java.util.List;
import java.util.Locale;

/**
 * The passes that each function goes through, in order. {@link FunctionPipeline} runs them. Each names the form that it
 * leaves, which has a verifier, and the passes whose results it needs. A constant can name only earlier ones, so an order
 * that breaks a need does not compile.
 */
public enum Pass {
    UNREACHABLE_BLOCKS(Form.IR),
    LOWER_PIXEL_LANES(Form.IR, UNREACHABLE_BLOCKS),
    SPLIT_STACK_BY_LANE(Form.IR, UNREACHABLE_BLOCKS),
    /** Pixel lanes are tracked in an alloca. */
    PROMOTE_ALLOCAS(Form.IR, LOWER_PIXEL_LANES),
    SHARE_SLOTS(Form.IR, PROMOTE_ALLOCAS),
    /** Promotion sees through a copy, but not through the loop that it becomes. */
    EXPAND_MEMORY_INTRINSICS(Form.IR, PROMOTE_ALLOCAS),
    PROMOTE_TO_LDS(Form.IR, EXPAND_MEMORY_INTRINSICS),
    INFER_ADDRESS_SPACES(Form.IR, EXPAND_MEMORY_INTRINSICS),
    /** Which atomics exist depends on the address space. */
    EXPAND_ATOMICS(Form.IR, INFER_ADDRESS_SPACES),
    EXPAND_INDIRECT_CALLS(Form.IR, UNREACHABLE_BLOCKS),
    LOWER_BUFFER_POINTERS(Form.IR, EXPAND_MEMORY_INTRINSICS, EXPAND_ATOMICS),
    BYPASS_DIVISIONS(Form.IR, UNREACHABLE_BLOCKS),
    LOWER_SWITCHES(Form.IR, UNREACHABLE_BLOCKS),
    SETTLE_FREEZES(Form.IR, PROMOTE_ALLOCAS),

    TRANSLATE(Form.GRAPH, EXPAND_INDIRECT_CALLS, LOWER_BUFFER_POINTERS, LOWER_SWITCHES, SETTLE_FREEZES),
    NARROW(Form.GRAPH, TRANSLATE),
    MAKE_REDUCIBLE(Form.GRAPH, TRANSLATE),
    /** Finds the loops and dominators, which every later pass keeps. */
    LAY_OUT(Form.GRAPH, MAKE_REDUCIBLE),
    HOIST(Form.GRAPH, LAY_OUT),
    /** Later passes say of each node that they make whether it is divergent. */
    FIND_DIVERGENCE(Form.GRAPH, LAY_OUT, HOIST),
    GUARD_LANE_WRITES(Form.GRAPH, FIND_DIVERGENCE),
    REDUCE_STRENGTH(Form.GRAPH, FIND_DIVERGENCE),
    MERGE_ACCESSES(Form.GRAPH, NARROW, REDUCE_STRENGTH),
    CHOOSE_ADDRESSING(Form.GRAPH, MERGE_ACCESSES),
    LOWER_INDEXED_ELEMENTS(Form.GRAPH, FIND_DIVERGENCE),
    /** Wide products are multiplied out only once addresses are chosen. */
    SHARE_PRODUCTS(Form.GRAPH, CHOOSE_ADDRESSING),
    TEST_STEPPED_COUNTERS(Form.GRAPH, REDUCE_STRENGTH),
    SCALE_INDICES(Form.GRAPH, CHOOSE_ADDRESSING),
    /** A load into one half has another input before its address. */
    PAIR_HALVES(Form.GRAPH, CHOOSE_ADDRESSING),
    /** It would take the sums that addresses can do for nothing. */
    FUSE(Form.GRAPH, CHOOSE_ADDRESSING, SCALE_INDICES, PAIR_HALVES),
    /** A packed instruction absorbs no conversion and no clamp. */
    PAIR_SINGLES(Form.GRAPH, FUSE),
    /** The nodes that it copies must not be shared again. */
    WIDEN_LANES(Form.GRAPH, FUSE),

    SELECT(Form.PROCEDURE, FIND_DIVERGENCE, CHOOSE_ADDRESSING, LOWER_INDEXED_ELEMENTS, WIDEN_LANES),
    SPILL_FAR_VALUES(Form.PROCEDURE, SELECT),
    /** Liveness is near-linear only without the far values. */
    RELIEVE_PRESSURE(Form.PROCEDURE, SPILL_FAR_VALUES),
    PLACE_ACCUMULATORS(Form.PROCEDURE, RELIEVE_PRESSURE),
    FIT_REGISTERS(Form.PROCEDURE, PLACE_ACCUMULATORS),
    SCHEDULE(Form.PROCEDURE, RELIEVE_PRESSURE, FIT_REGISTERS),
    ALLOCATE_SGPRS(Form.PROCEDURE, SCHEDULE),
    ALLOCATE_AGPRS(Form.PROCEDURE, PLACE_ACCUMULATORS, SCHEDULE),
    /** Both other banks set VGPRs aside. If the rest cost a wave, it repeats the passes from {@link #SCHEDULE} on. */
    ALLOCATE_VGPRS(Form.PROCEDURE, ALLOCATE_SGPRS, ALLOCATE_AGPRS),

    LEAVE_SSA(Form.LISTING, ALLOCATE_VGPRS),
    SHRINK(Form.LISTING, LEAVE_SSA),
    AVOID_ERRATA(Form.LISTING, SHRINK),
    PAIR(Form.LISTING, SHRINK, AVOID_ERRATA),
    WRITE_BRANCHES(Form.LISTING, PAIR),
    /** For counters and for hazards, and then the hints. */
    INSERT_WAITS(Form.LISTING, WRITE_BRANCHES),
    /** Always runs: an instruction that the hardware would misread must never be written. */
    CHECK_INSTRUCTIONS(Form.LISTING, INSERT_WAITS);

    /** What a pass leaves the function as. */
    enum Form {
        IR,
        GRAPH,
        PROCEDURE,
        LISTING
    }

    final Form form;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes an immutable list.
    final List<Pass> needs;

    Pass(Form form, Pass... needs) {
        this.form = form;
        this.needs = List.of(needs);
    }

    /** The name by which options refer to it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
