package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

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
    /** By opcode id, worked out on first use. Every opcode has a unit, so 0 means not yet. */
    private final AtomicLongArray known;

    private Facts(InstructionSet set) {
        target = set.target();
        known = new AtomicLongArray(set.size());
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
        long facts = known.get(opcode.id());
        if (facts == 0) {
            facts = ofEncoding(opcode)
                    | ofTraits(opcode)
                    | ofKey(opcode.key().text())
                    | ofKeyFamily(opcode.key().text());
            if (readsM0Early(opcode)) {
                facts |= EARLY_M0;
            }
            known.set(opcode.id(), facts);
        }
        return facts;
    }

    private static long ofEncoding(Opcode opcode) {
        Encoding encoding = opcode.encoding();
        if (encoding.isVectorAlu()) {
            boolean selects = encoding.isSdwa() || encoding == Encoding.VOP3;
            return VALU | (encoding.isDpp() || encoding.isDpp8() ? DPP : 0) | (selects ? SELECTS_RESULT : 0);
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
                | (opcode.is(Trait.BRANCH) && !opcode.key().text().equals("s_call_b64") ? BRANCH : 0)
                | (opcode.is(Trait.TRANSCENDENTAL) ? TRANSCENDENTAL : 0);
        if (!opcode.is(Trait.MATRIX)) {
            return facts | (opcode.is(Trait.DOT) ? DOT : 0);
        }
        if (opcode.key().text().endsWith("f64")) {
            return facts | MATRIX | DGEMM;
        }
        boolean singlePrecision =
                target.has(Feature.GFX940_INSTS) && opcode.key().text().endsWith("_f32");
        return facts | MATRIX | (singlePrecision ? 0 : XDL);
    }

    private static long ofKey(String key) {
        return switch (key) {
            case "s_cbranch_vccz", "s_cbranch_vccnz" -> VCCZ_BRANCH;
            case "s_swappc_b64", "s_call_b64" -> CALL;
            case "s_setpc_b64" -> SET_PC;
            case "s_barrier", "s_barrier_signal" -> BARRIER;
            case "s_barrier_signal_isfirst" -> BARRIER | MESSAGE;
            case "s_get_barrier_state" -> MESSAGE;
            case "s_waitcnt_depctr" -> DEPENDENCY_WAIT;
            case "s_wait_idle" -> COUNTER_WAIT;
            case "s_nop" -> NOP;
            case "s_clause" -> CLAUSE;
            case "s_setreg_b32", "s_setreg_imm32_b32", "s_setvskip" -> SETREG;
            case "v_readlane_b32" -> READ_LANE | SELECTS_LANE;
            case "v_readfirstlane_b32" -> READ_LANE;
            case "v_writelane_b32" -> SELECTS_LANE;
            case "v_div_fmas_f32", "v_div_fmas_f64" -> DIV_FMAS;
            case "v_cndmask_b32", "v_cndmask_b16", "v_add_co_ci_u32", "v_sub_co_ci_u32", "v_subrev_co_ci_u32" ->
                TAKES_MASK;
            case "v_accvgpr_read_b32" -> ACCUMULATOR_READ;
            case "v_accvgpr_write_b32" -> ACCUMULATOR_WRITE;
            case "s_set_gpr_idx_on", "v_swaprel_b32" -> INDEXES_VGPRS;
            case "v_fma_mixhi_f16", "v_mad_mixhi_f16" -> SELECTS_RESULT;
            default -> 0;
        };
    }

    private static long ofKeyFamily(String key) {
        if (key.startsWith("v_")) {
            return (key.startsWith("v_permlane") ? PERMLANE : 0) | (key.startsWith("v_movrel") ? INDEXES_VGPRS : 0);
        }
        if (key.startsWith("s_wait") && key.endsWith("cnt")) {
            return COUNTER_WAIT;
        }
        return (key.startsWith("s_endpgm") ? END_PROGRAM : 0)
                | (key.startsWith("s_sendmsg") ? MESSAGE : 0)
                | (key.contains("_load_lds_") || key.startsWith("buffer_load_lds") ? TO_LDS : 0);
    }

    private boolean readsM0Early(Opcode opcode) {
        String key = opcode.key().text();
        if (key.startsWith("s_sendmsg") || key.equals("s_ttracedata")) {
            return true;
        }
        return target.generation() == Generation.GFX9
                && (key.startsWith("s_movrel")
                        || key.startsWith("v_interp")
                        || key.contains("_addtid_")
                        || key.equals("buffer_store_lds_dword"));
    }
}
