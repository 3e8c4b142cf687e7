package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import dev.wavesmith.isa.ValueType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the rules ask about an instruction, as the bits of one {@code long}. */
public final class Facts {
    public static final long VALU = 1L;
    public static final long SALU = 1L << 1;
    public static final long CONTROL = 1L << 2;
    public static final long SMEM = 1L << 3;
    public static final long DS = 1L << 4;
    /** LDSDIR: a parameter or direct load. */
    public static final long LDS_DIRECT = 1L << 5;

    public static final long BUFFER = 1L << 6;
    public static final long IMAGE = 1L << 7;
    /** FLAT proper, whose address may be in any segment. */
    public static final long FLAT = 1L << 8;
    /** Global and scratch. */
    public static final long SEGMENT = 1L << 9;

    public static final long EXPORT = 1L << 10;
    public static final long VMEM = BUFFER | IMAGE | FLAT | SEGMENT;

    public static final long LOAD = 1L << 11;
    public static final long STORE = 1L << 12;
    public static final long ATOMIC = 1L << 13;
    public static final long BRANCH = 1L << 14;
    public static final long VCCZ_BRANCH = 1L << 15;
    public static final long CALL = 1L << 16;
    public static final long SET_PC = 1L << 17;
    public static final long END_PROGRAM = 1L << 18;
    public static final long BARRIER = 1L << 19;
    public static final long COUNTER_WAIT = 1L << 20;
    /** {@code s_waitcnt_depctr}, later called {@code s_wait_alu}. */
    public static final long DEPENDENCY_WAIT = 1L << 21;

    public static final long NOP = 1L << 22;
    public static final long CLAUSE = 1L << 23;
    public static final long SETREG = 1L << 24;
    public static final long TRANSCENDENTAL = 1L << 25;
    public static final long MATRIX = 1L << 26;
    /** A matrix instruction that runs on the matrix core's dot-product units. */
    public static final long XDL = 1L << 27;
    /** A matrix instruction on doubles. */
    public static final long DGEMM = 1L << 28;

    public static final long DOT = 1L << 29;
    public static final long DPP = 1L << 30;
    /** {@code v_readlane} and {@code v_readfirstlane}. */
    public static final long READ_LANE = 1L << 31;
    /** {@code v_readlane} and {@code v_writelane}. */
    public static final long SELECTS_LANE = 1L << 32;

    public static final long PERMLANE = 1L << 33;
    public static final long DIV_FMAS = 1L << 34;
    /** Its third source is a lane mask. */
    public static final long TAKES_MASK = 1L << 35;

    public static final long ACCUMULATOR_READ = 1L << 36;
    public static final long ACCUMULATOR_WRITE = 1L << 37;
    /** Adds M0 to register numbers, or makes later instructions do so. */
    public static final long INDEXES_VGPRS = 1L << 38;
    /** Reads M0 before the scalar unit would have forwarded it. */
    public static final long EARLY_M0 = 1L << 39;
    /** May write less than a dword, or something other than its low bits. */
    public static final long SELECTS_RESULT = 1L << 40;
    /** Uses a counter without being a memory instruction, as a message does. */
    public static final long MESSAGE = 1L << 41;

    /** Writes a cache back, which counts as a store. */
    public static final long WRITE_BACK = 1L << 42;

    /** Arithmetic on two floats at once. */
    public static final long PACKED_FLOATS = 1L << 43;

    /** A DS instruction that only moves data between lanes. */
    public static final long SHUFFLE = 1L << 44;

    /** A VOPD pair. */
    public static final long DUAL = 1L << 45;

    /** A conversion to 8 bits or fewer, which numbers the byte that it writes with the last two bits of op_sel. */
    public static final long WRITES_BYTE = 1L << 46;

    /** An asynchronous or tensor copy, or the arrival at a barrier that follows those. */
    public static final long COPY = 1L << 47;

    public static final long PREFETCH = 1L << 58;

    // The rest depend on operands, and Code adds them.
    public static final long WRITES_VECTOR = 1L << 48;
    /** Writes a scalar register other than SCC. */
    public static final long WRITES_SCALAR = 1L << 49;

    public static final long WRITES_EXEC = 1L << 50;
    public static final long WRITES_M0 = 1L << 51;
    /** Reads a scalar register other than SCC and the EXEC that masks it. */
    public static final long READS_SCALAR = 1L << 52;
    /** A vector memory load whose data goes to LDS. */
    public static final long TO_LDS = 1L << 53;
    /** A FLAT access that is known not to reach LDS. */
    public static final long AVOIDS_LDS = 1L << 54;
    /** A return, a tail call, or the end of a shader that runs on into other code. */
    public static final long RETURN = 1L << 55;

    public static final long INSERTED = 1L << 56;
    /** Not an instruction, but the mark that closes each block. */
    public static final long BLOCK_END = 1L << 57;

    private static final Map<InstructionSet, Facts> TABLES = new ConcurrentHashMap<>();

    private final Target target;
    /** By opcode id, worked out on first use. Threads can share a box without a lock, and atomics are slow to start. */
    private final @Nullable Long[] known;

    private Facts(InstructionSet set) {
        target = set.target();
        known = new Long[set.size()];
    }

    public static Facts of(InstructionSet set) {
        Facts table = TABLES.get(set);
        if (table == null) {
            table = new Facts(set);
            TABLES.putIfAbsent(set, table);
        }
        return table;
    }

    public long get(Opcode opcode) {
        Long facts = known[opcode.id()];
        if (facts == null) {
            facts = ofEncoding(opcode)
                    | ofTraits(opcode)
                    | ofScalarKey(opcode.key())
                    | ofVectorKey(opcode.key())
                    | (readsM0Early(opcode) ? EARLY_M0 : 0);
            known[opcode.id()] = facts;
        }
        return facts;
    }

    private static long ofEncoding(Opcode opcode) {
        Encoding encoding = opcode.encoding();
        if (encoding.isVectorAlu()) {
            boolean selects = encoding.isSdwa() || encoding == Encoding.VOP3;
            return VALU
                    | (encoding.isDpp() || encoding.isDpp8() ? DPP : 0)
                    | (selects ? SELECTS_RESULT : 0)
                    | (encoding == Encoding.VOPD_X ? DUAL : 0);
        }
        return switch (encoding) {
            case SMEM -> SMEM;
            case DS -> DS;
            case LDSDIR -> LDS_DIRECT;
            case MUBUF, MTBUF -> BUFFER;
            case MIMG -> IMAGE;
            case FLAT -> FLAT;
            case GLOBAL, SCRATCH -> SEGMENT;
            case EXP -> EXPORT;
            default -> opcode.unit() == Unit.CONTROL ? CONTROL : SALU;
        };
    }

    private long ofTraits(Opcode opcode) {
        long facts = (opcode.is(Trait.LOAD) ? LOAD : 0)
                | (opcode.is(Trait.STORE) ? STORE : 0)
                | (opcode.is(Trait.ATOMIC) ? ATOMIC : 0)
                | (opcode.is(Trait.BRANCH) && !opcode.is(Key.S_CALL_B64) ? BRANCH : 0)
                | (opcode.is(Trait.TRANSCENDENTAL) ? TRANSCENDENTAL : 0);
        facts |= opcode.uses(Counter.ASYNC) || opcode.uses(Counter.TENSOR) ? COPY : 0;
        if (!opcode.is(Trait.MATRIX)) {
            return facts | (opcode.is(Trait.DOT) ? DOT : 0);
        }
        ValueType factors = opcode.operand(Role.SRC0).type();
        if (factors == ValueType.F64) {
            return facts | MATRIX | DGEMM;
        }
        // The XF32 instructions take two floats in a lane, and run on the dot-product units.
        boolean singlePrecision = factors == ValueType.F32
                && (target.has(Feature.CO_EXECUTION)
                        || (target.has(Feature.GFX940_INSTS)
                                && opcode.operand(Role.SRC0).dwords() == 1));
        return facts | MATRIX | (singlePrecision ? 0 : XDL);
    }

    private static long ofScalarKey(Key key) {
        return switch (key) {
            case S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ -> VCCZ_BRANCH;
            case S_SWAPPC_B64, S_CALL_B64 -> CALL;
            case S_SETPC_B64, S_ADD_PC_I64 -> SET_PC;
            case S_ENDPGM, S_ENDPGM_SAVED, S_ENDPGM_ORDERED_PS_DONE -> END_PROGRAM;
            case S_BARRIER, S_BARRIER_SIGNAL -> BARRIER;
            case S_BARRIER_SIGNAL_ISFIRST -> BARRIER | MESSAGE;
            case S_GET_BARRIER_STATE, S_BARRIER_LEAVE, S_SENDMSG, S_SENDMSGHALT, S_SENDMSG_RTN_B32, S_SENDMSG_RTN_B64 ->
                MESSAGE;
            case S_WAITCNT_DEPCTR -> DEPENDENCY_WAIT;
            case S_WAITCNT,
                    S_WAITCNT_VMCNT,
                    S_WAITCNT_VSCNT,
                    S_WAITCNT_LGKMCNT,
                    S_WAITCNT_EXPCNT,
                    S_WAIT_IDLE,
                    S_WAIT_LOADCNT,
                    S_WAIT_STORECNT,
                    S_WAIT_SAMPLECNT,
                    S_WAIT_BVHCNT,
                    S_WAIT_DSCNT,
                    S_WAIT_KMCNT,
                    S_WAIT_EXPCNT,
                    S_WAIT_XCNT,
                    S_WAIT_ASYNCCNT,
                    S_WAIT_TENSORCNT,
                    S_WAIT_LOADCNT_DSCNT,
                    S_WAIT_STORECNT_DSCNT -> COUNTER_WAIT;
            case S_PREFETCH_DATA,
                    S_PREFETCH_DATA_PC_REL,
                    S_PREFETCH_INST,
                    S_PREFETCH_INST_PC_REL,
                    S_BUFFER_PREFETCH_DATA -> PREFETCH;
            case S_NOP -> NOP;
            case S_CLAUSE -> CLAUSE;
            case S_SETREG_B32, S_SETREG_IMM32_B32, S_SETVSKIP -> SETREG;
            case S_SET_GPR_IDX_ON -> INDEXES_VGPRS;
            default -> 0;
        };
    }

    private static long ofVectorKey(Key key) {
        return switch (key) {
            case V_READLANE_B32 -> READ_LANE | SELECTS_LANE;
            case V_READFIRSTLANE_B32 -> READ_LANE;
            case V_WRITELANE_B32 -> SELECTS_LANE;
            case V_DIV_FMAS_F32, V_DIV_FMAS_F64 -> DIV_FMAS;
            case V_CNDMASK_B32, V_CNDMASK_B16, V_ADD_CO_CI_U32, V_SUB_CO_CI_U32, V_SUBREV_CO_CI_U32 -> TAKES_MASK;
            case V_ACCVGPR_READ_B32 -> ACCUMULATOR_READ;
            case V_ACCVGPR_WRITE_B32 -> ACCUMULATOR_WRITE;
            case V_SWAPREL_B32, V_MOVRELD_B32, V_MOVRELS_B32, V_MOVRELSD_B32, V_MOVRELSD_2_B32 -> INDEXES_VGPRS;
            case V_FMA_MIXHI_F16, V_MAD_MIXHI_F16 -> SELECTS_RESULT;
            case V_PERMLANE16_B32,
                    V_PERMLANEX16_B32,
                    V_PERMLANE16_VAR_B32,
                    V_PERMLANEX16_VAR_B32,
                    V_PERMLANE64_B32,
                    V_PERMLANE_BCAST_B32,
                    V_PERMLANE_UP_B32,
                    V_PERMLANE_DOWN_B32,
                    V_PERMLANE_XOR_B32,
                    V_PERMLANE_IDX_GEN_B32,
                    V_PERMLANE16_SWAP_B32,
                    V_PERMLANE32_SWAP_B32 -> PERMLANE;
            case V_PK_ADD_F32, V_PK_MUL_F32, V_PK_FMA_F32 -> PACKED_FLOATS;
            case V_CVT_SR_FP8_F32,
                    V_CVT_SR_BF8_F32,
                    V_CVT_SCALEF32_PK_FP4_F32,
                    V_CVT_SCALEF32_PK_FP4_F16,
                    V_CVT_SCALEF32_PK_FP4_BF16,
                    V_CVT_SCALEF32_SR_FP8_F32,
                    V_CVT_SCALEF32_SR_FP8_F16,
                    V_CVT_SCALEF32_SR_FP8_BF16,
                    V_CVT_SCALEF32_SR_BF8_F32,
                    V_CVT_SCALEF32_SR_BF8_F16,
                    V_CVT_SCALEF32_SR_BF8_BF16,
                    V_CVT_SCALEF32_SR_PK_FP4_F32,
                    V_CVT_SCALEF32_SR_PK_FP4_F16,
                    V_CVT_SCALEF32_SR_PK_FP4_BF16 -> WRITES_BYTE;
            case GLOBAL_LOAD_LDS_UBYTE,
                    GLOBAL_LOAD_LDS_SBYTE,
                    GLOBAL_LOAD_LDS_USHORT,
                    GLOBAL_LOAD_LDS_SSHORT,
                    GLOBAL_LOAD_LDS_DWORD,
                    GLOBAL_LOAD_LDS_DWORDX3,
                    GLOBAL_LOAD_LDS_DWORDX4,
                    SCRATCH_LOAD_LDS_UBYTE,
                    SCRATCH_LOAD_LDS_SBYTE,
                    SCRATCH_LOAD_LDS_USHORT,
                    SCRATCH_LOAD_LDS_SSHORT,
                    SCRATCH_LOAD_LDS_DWORD -> TO_LDS;
            case GLOBAL_PREFETCH_B8, FLAT_PREFETCH_B8 -> PREFETCH;
            case BUFFER_WBL2, GLOBAL_WB, GLOBAL_WBINV -> WRITE_BACK;
            case DS_SWIZZLE_B32, DS_PERMUTE_B32, DS_BPERMUTE_B32, DS_BPERMUTE_FI_B32, DS_NOP -> SHUFFLE;
            default -> 0;
        };
    }

    private boolean readsM0Early(Opcode opcode) {
        boolean gfx9 = target.generation() == Generation.GFX9;
        return switch (opcode.key()) {
            case S_SENDMSG,
                    S_SENDMSGHALT,
                    S_TTRACEDATA,
                    DS_GWS_INIT,
                    DS_GWS_BARRIER,
                    DS_GWS_SEMA_BR,
                    DS_GWS_SEMA_P,
                    DS_GWS_SEMA_V,
                    DS_GWS_SEMA_RELEASE_ALL -> true;
            case S_MOVRELS_B32,
                    S_MOVRELS_B64,
                    S_MOVRELD_B32,
                    S_MOVRELD_B64,
                    DS_LOAD_ADDTID_B32,
                    DS_STORE_ADDTID_B32,
                    BUFFER_STORE_LDS_DWORD -> gfx9;
            default -> gfx9 && opcode.has(Modifier.ATTRIBUTE);
        };
    }
}
