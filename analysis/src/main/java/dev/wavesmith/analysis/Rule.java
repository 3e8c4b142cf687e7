package dev.wavesmith.analysis;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A rule that code must keep to run correctly on a GPU. */
public enum Rule {
    READ_BEFORE_LOAD("a register is read while its load is outstanding"),
    WRITE_BEFORE_LOAD("a register is overwritten while its load is outstanding"),
    WRITE_BEFORE_SEND("a register is overwritten before a store or export has read it"),
    LDS_LOAD("LDS is read while a load straight into it is outstanding"),
    LOAD_OVER_LDS("a load straight into LDS may overtake an earlier access of the same bytes"),
    WRITE_BEFORE_COPY("LDS is overwritten while an asynchronous copy out of it is outstanding"),
    STORE_OVER_LOAD("a store may overtake a scalar load from the same base address"),
    SYSTEM_STORE("a store of system scope may overtake earlier accesses, unless it is atomic"),
    BARRIER_WAIT("a barrier is reached with memory operations outstanding, which this processor does not allow"),
    RETURN_WAIT("a function returns while a load is outstanding"),
    STALE_VCCZ("a branch tests VCCZ, which may not match VCC"),
    XNACK_REPLAY("a run of memory instructions cannot be replayed after a page fault"),
    WRITE_BEFORE_REPLAY("a register is overwritten while a page fault may still replay the access that reads it"),
    REPLAY_WAIT("an instruction that must not be replayed follows an access whose address may not be translated yet"),
    TENSOR_LIMIT("more than 11 tensor copies may be outstanding, which can hang the wave"),

    SETREG("a hardware register is used too soon after it is set"),
    M0_WRITE("M0 is used too soon after a scalar instruction writes it"),
    SGPR_TO_MEMORY("a memory instruction reads a scalar register too soon after it is written"),
    SGPR_TO_VALU("a vector instruction reads a scalar register too soon after a vector instruction writes it"),
    LANE_SELECT("a lane is selected too soon after a vector instruction writes the selector or EXEC"),
    LANE_READ("a register is read across lanes too soon after it is written"),
    DIV_FMAS("v_div_fmas reads VCC too soon after a vector instruction writes it"),
    DPP("a DPP instruction comes too soon after a write of its operand or of EXEC"),
    STORE_DATA("the data of a wide store is overwritten too soon"),
    TRANSCENDENTAL_USE("the result of a transcendental instruction is read too soon"),
    TRANSCENDENTAL_OVERWRITE("a source of a transcendental instruction is overwritten too soon"),
    PARTIAL_WRITE("a register is used too soon after a part of it is written"),
    DOT_RESULT("the result of a dot product is used too soon"),
    MATRIX_INPUT("a matrix instruction comes too soon after a write of its operand or of EXEC"),
    MATRIX_RESULT("the result of a matrix instruction is used too soon"),
    MATRIX_OVERWRITE("a register is overwritten while a matrix instruction still reads it"),
    MATRIX_REUSE("a product is told to reuse a matrix that the one before it did not have"),
    MATRIX_NEIGHBOR("a matrix or accumulator instruction keeps a result from being forwarded"),

    VMEM_SGPR_OVERWRITE("a scalar instruction overwrites a register that a memory instruction may not have read"),
    SMEM_SGPR_OVERWRITE("a vector instruction overwrites a register that a scalar load may not have read"),
    EXEC_OVERWRITE("a vector instruction overwrites EXEC, which another unit may not have read"),
    LDS_BRANCH_VMEM("only a branch separates an LDS access from a vector memory access"),
    CMPX_PERMLANE("a lane permutation is the first vector instruction after v_cmpx"),
    NSA_BUFFER("a buffer access with an unaligned offset follows a long image instruction"),
    ATOMIC_DENORM_MODE("the denormal mode changes too soon after a floating-point atomic"),
    PARTIAL_FORWARDING("an instruction reads two recent results that were written under different EXEC masks"),
    MASK_WRITE("a scalar register is read too soon after a write that follows its use as a lane mask"),
    SGPR_REWRITE("a scalar register is read too soon after a write that follows a vector instruction's read"),
    LDS_DIRECT_OVERWRITE("a parameter or direct load overwrites a register that may still be in use"),
    VGPR_BANK("the banks that s_set_vgpr_msb selects are not the right ones on every path"),
    GETREG_WAIT("a hardware register is read while earlier instructions may still change it"),
    SCRATCH_BASE("the scratch base is read soon after a write of s102 or s103, which is forwarded in its place"),
    BARRIER_ARRIVE("an asynchronous arrival at a barrier is not kept apart from other accesses"),
    LOOKUP_FOLLOWER("v_perm_pk16 is not followed at once by a quick vector instruction"),
    EXPERT_MODE("in the expert scheduling mode, a VGPR passes between arithmetic and memory with no wait"),

    DUAL_INTERLOCK("a VOPD pair may not wait for a recent result"),
    DUAL_OVERWRITE("the first half of a VOPD pair overwrites a source of the second"),
    EXPORT_PRIORITY("an export needs a raised priority before it, and a lowered one after it"),
    OPERAND_OVERLAP("a result overlaps a source, which this instruction does not allow"),
    FAULTY_FORM("this processor gets this form of the instruction wrong"),
    ILLEGAL_CLAUSE("a clause has a length or an instruction that the hardware does not allow"),
    REGISTER_COUNT("a register lies beyond those that the kernel descriptor allocates"),
    MISSING_END("a kernel runs off its end");

    private final String summary;

    Rule(String summary) {
        this.summary = summary;
    }

    /** The name that reports use, such as {@code read-before-load}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The rule with this {@link #id}, or null. */
    public static @Nullable Rule withId(String id) {
        for (Rule rule : values()) {
            if (rule.id().equals(id)) {
                return rule;
            }
        }
        return null;
    }

    /** What has gone wrong when the rule is broken. */
    public String summary() {
        return summary;
    }
}
