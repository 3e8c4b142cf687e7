package dev.wavesmith.compiler.pipeline;

import java.util.Locale;

/** The passes that each function goes through, in order. {@link FunctionPipeline} runs them. */
public enum Pass {
    UNREACHABLE_BLOCKS(Form.IR),
    LOWER_PIXEL_LANES(Form.IR),
    SPLIT_STACK_BY_LANE(Form.IR),
    PROMOTE_ALLOCAS(Form.IR),
    SHARE_SLOTS(Form.IR),
    EXPAND_MEMORY_INTRINSICS(Form.IR),
    INFER_ADDRESS_SPACES(Form.IR),

    EXPAND_ATOMICS(Form.IR),
    EXPAND_INDIRECT_CALLS(Form.IR),
    LOWER_BUFFER_POINTERS(Form.IR),
    BYPASS_DIVISIONS(Form.IR),
    LOWER_SWITCHES(Form.IR),
    SETTLE_FREEZES(Form.IR),
    TRANSLATE(Form.GRAPH),
    NARROW(Form.GRAPH),
    MAKE_REDUCIBLE(Form.GRAPH),
    LAY_OUT(Form.GRAPH),
    HOIST(Form.GRAPH),
    FIND_DIVERGENCE(Form.GRAPH),
    GUARD_LANE_WRITES(Form.GRAPH),
    REDUCE_STRENGTH(Form.GRAPH),
    MERGE_ACCESSES(Form.GRAPH),
    CHOOSE_ADDRESSING(Form.GRAPH),
    FUSE(Form.GRAPH),
    WIDEN_LANES(Form.GRAPH),
    SELECT(Form.PROCEDURE),
    SPILL_FAR_VALUES(Form.PROCEDURE),
    RELIEVE_PRESSURE(Form.PROCEDURE),
    PLACE_ACCUMULATORS(Form.PROCEDURE),
    FIT_REGISTERS(Form.PROCEDURE),
    SCHEDULE(Form.PROCEDURE),
    ALLOCATE_SGPRS(Form.PROCEDURE),
    ALLOCATE_AGPRS(Form.PROCEDURE),
    ALLOCATE_VGPRS(Form.PROCEDURE),
    LEAVE_SSA(Form.LISTING),
    SHRINK(Form.LISTING),
    AVOID_ERRATA(Form.LISTING),
    PAIR(Form.LISTING),
    WRITE_BRANCHES(Form.LISTING),
    /** For counters and for hazards, and then the hints. */
    INSERT_WAITS(Form.LISTING),
    /** Always runs: an instruction that the hardware would misread must never be written. */
    CHECK_INSTRUCTIONS(Form.LISTING);

    /** What a pass leaves the function as. */
    enum Form {
        IR,
        GRAPH,
        PROCEDURE,
        LISTING
    }

    final Form form;

    Pass(Form form) {
        this.form = form;
    }

    /** The name by which options refer to it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
