package dev.wavesmith.isa;

/**
 * A property that some processors have. Whether an instruction exists is no feature: ask {@link InstructionSet#find}.
 */
public enum Feature {
    /** Buffer instructions take a 64-bit address in a VGPR pair. */
    ADDR64,
    /** LDS instructions clamp their address to M0, which must be set first. */
    LDS_NEEDS_M0,
    FLAT,
    /** FLAT instructions take an immediate offset, and their global and scratch forms exist. */
    FLAT_OFFSETS,
    /** Scratch instructions may have no address register at all. */
    SCRATCH_ST_MODE,
    /** Scratch instructions may have both a VGPR and an SGPR address. */
    SCRATCH_SVS_MODE,
    /** The hardware sets up the scratch base. */
    ARCHITECTED_FLAT_SCRATCH,
    /** Workgroup ids arrive in TTMP registers. */
    ARCHITECTED_SGPRS,
    /** Work-item ids arrive packed in v0. */
    PACKED_WORKITEM_IDS,
    KERNARG_PRELOAD,
    /** The apertures of LDS and scratch can be read as operands. */
    APERTURE_REGISTERS,
    NULL_REGISTER,
    LDS_DIRECT,
    GDS,
    /** 16-bit buffer and image data take a whole register for each component. */
    UNPACKED_D16,
    /** 1/(2 pi) is an inline constant. */
    INV_2PI,
    INSTS_16_BIT,
    /** Packed 16-bit arithmetic and {@code op_sel}. */
    VOP3P,
    /** VOP3 and VOP3P take a literal, and the constant bus carries two values. */
    VOP3_LITERAL,
    LITERAL64,
    SDWA,
    /** SDWA takes scalar sources, an output modifier and any compare destination. */
    SDWA_SCALAR,
    DPP,
    DPP8,
    /** DPP applies to 64-bit operands too, with one kind of control. */
    DPP_64_BIT,
    VOPD,
    /** Pairs also have a long form, with three sources, and their halves may read the same VGPR. */
    VOPD3,
    /** A scalar source of a packed f32 instruction is one dword, which serves both elements. */
    ONE_SCALAR_FOR_PAIRS,
    /** Short encodings can name either half of the first 128 VGPRs. */
    HALF_REGISTERS,
    /** Half registers are written {@code v0.l} and {@code v0.h} unless {@code -real-true16} is given. */
    TRUE16_BY_DEFAULT,
    WAVE32,
    WAVE64,
    /** Workgroups may spread over a workgroup processor, unless {@code +cumode} is given. */
    WGP_MODE,
    /** Stores have a counter of their own. */
    STORE_COUNTER,
    /** Each kind of memory access has a counter and a wait instruction of its own. */
    SPLIT_COUNTERS,
    /** Several groups of vector accesses may await translation at once, if a wave asks for that in MODE. */
    REPLAY_MODE,
    /** Workgroups may form clusters. The TTMP registers then hold the cluster's id and the workgroup's place in it. */
    CLUSTERS,
    /** A flat address names one lane's scratch memory, whichever lane uses it. */
    GLOBALLY_ADDRESSABLE_SCRATCH,
    /** The VGPR beside a scalar base is a signed offset, and may count elements. Flat instructions take such a base too. */
    SIGNED_LANE_OFFSET,
    /** A buffer descriptor has 57 bits of address, 45 of size and no format. */
    WIDE_BUFFER_RECORDS,
    /** XNACK can be turned on. */
    XNACK,
    /** SRAM ECC can be turned on. */
    SRAMECC,
    FAST_FMA_F32,
    /** Matrix instructions and AGPRs. */
    MAI,
    /** VGPR tuples start at an even register. */
    ALIGNED_VGPRS,
    /** CDNA 2 and later: VGPRs and AGPRs share one file, and memory instructions take AGPRs. */
    GFX90A_INSTS,
    /** CDNA 3 and later. */
    GFX940_INSTS,
    /** CDNA 4. */
    GFX950_INSTS,
    /** RDNA 2 and later. */
    GFX10_3_INSTS,
    /** The VGPR file is half as large again. */
    LARGE_VGPR_FILE,
    /** A wave may have 1,024 VGPRs: see {@link VgprBanks}. */
    VGPR_BANKS,
    /** Other vector instructions run beside a matrix or transcendental one, and do not wait for it. */
    CO_EXECUTION,
    /** Matrix instructions take at least twice the passes, and every other cycle of those can start another instruction. */
    LOW_RATE_WMMA,
    /** A barrier need not be preceded by a wait for all memory accesses. */
    BACK_OFF_BARRIER,
    /** Erratum: a kernel must declare exactly 96 SGPRs. */
    SGPR_INIT_BUG,
    /** Erratum: a wave32 kernel must enable at least 16 user and system SGPRs. */
    USER_SGPR_INIT16_BUG,
    /** Errata of RDNA 1: its hazards, the branch offset 0x3f, and the ignored offset of FLAT. */
    GFX10_1_HAZARDS,
    /** Erratum: a transcendental's result is not interlocked. */
    TRANS_USE_HAZARD,
    /** Erratum: the destination of a 64-bit multiply-add must not overlap its sources. */
    MAD_64_FORWARDING_BUG,
    /** Erratum: an MFMA's accumulator must not be an inline constant. */
    MFMA_CONSTANT_BUG,
    /** Erratum: a 64-bit shift must not take its amount from the last VGPR that the wave has. */
    SHIFT_64_BUG,
    /** Erratum: the VOP1 form of a conversion from an 8-bit float is unreliable. */
    FP8_VOP1_BUG,
    /** The longer matrix latencies and the further wait states of CDNA 4. */
    GFX950_HAZARDS,
    /** Erratum: {@code v_pk_fma_f32} may drop its low product when that takes the high half of the second source. */
    PACKED_FMA_SELECT_BUG,
    /** Erratum: a scratch access with a scalar address faults on a negative offset. */
    NEGATIVE_SCRATCH_OFFSET_BUG,
    /** Erratum: a scratch access with a vector address misreads a negative offset that is no multiple of 4. */
    UNALIGNED_SCRATCH_OFFSET_BUG,
    /** Erratum: {@code s_trap 2} does nothing in a privileged wave. */
    TRAP_NOP_BUG,
    /** Erratum: a VOPD pair that reads two VGPRs of one parity through one port may miss the interlock on them. */
    VOPD_PARITY_HAZARD,
    /** Erratum: a VOPD pair may miss the interlock on the result of a DPP instruction. */
    VOPD_DPP_HAZARD,
    /** Erratum: a wave must export at a raised priority, and drop it afterwards. */
    EXPORT_PRIORITY_BUG,
    /** {@code s_getpc_b64} gives 48 bits, without their sign. */
    SHORT_PROGRAM_COUNTER,
    /** Erratum: a store of system scope may overtake earlier accesses. */
    SYSTEM_STORE_HAZARD,
    /** Erratum: misaligned multi-dword LDS accesses go wrong in WGP mode. */
    LDS_MISALIGNED_BUG,
    /** Erratum: a wave's first vector memory access must be in no clause, so an entry point opens with a prefetch. */
    FIRST_ACCESS_BUG,
    /** Erratum: more than 11 outstanding tensor copies of one wave can deadlock the unit. */
    TENSOR_LIMIT_BUG,
    /** Erratum: beside a double-precision X, the Y of a VOPD pair misreads the last VGPR that the wave has. */
    DUAL_DOUBLE_BUG,
    /** Erratum: any {@code s_setreg} of MODE sets the VGPR banks, and an {@code s_set_vgpr_msb} right after it is lost. */
    SETREG_BANKS_BUG
}
