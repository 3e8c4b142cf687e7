package dev.wavesmith.isa;

/**
 * How long instructions take, in cycles, for one wave with a SIMD to itself. The figures are round numbers of the right
 * order, not measurements. A wave of GCN or CDNA issues every fourth cycle, which hides the latency of its arithmetic.
 */
public enum Timing {
    // Issue and latency on GCN and CDNA, then on RDNA in wave32.
    HINT(0, 0, 0, 0),
    SCALAR(4, 4, 1, 2),
    VECTOR(4, 4, 1, 5),
    QUARTER_RATE(16, 16, 4, 8),
    TRANSCENDENTAL(16, 16, 1, 10),
    DOUBLE(16, 16, 16, 20),
    /** On CDNA it has a pipeline of its own; see {@link #matrixCycles}. */
    MATRIX(4, 16, 32, 32),
    SCALAR_MEMORY(4, 40, 1, 40),
    LDS(4, 64, 1, 64),
    VECTOR_MEMORY(4, 320, 1, 320);

    private static final int CYCLES_PER_PASS = 4;

    private final int gcnIssue;
    private final int gcnLatency;
    private final int rdnaIssue;
    private final int rdnaLatency;

    Timing(int gcnIssue, int gcnLatency, int rdnaIssue, int rdnaLatency) {
        this.gcnIssue = gcnIssue;
        this.gcnLatency = gcnLatency;
        this.rdnaIssue = rdnaIssue;
        this.rdnaLatency = rdnaLatency;
    }

    public static Timing of(Opcode opcode) {
        return switch (opcode.unit()) {
            case SALU, EXPORT -> SCALAR;
            case CONTROL -> opcode.is(Key.S_DELAY_ALU) || opcode.is(Key.S_CLAUSE) ? HINT : SCALAR;
            case SMEM -> SCALAR_MEMORY;
            case LDS -> LDS;
            case VMEM -> VECTOR_MEMORY;
            case VALU -> ofArithmetic(opcode);
        };
    }

    private static Timing ofArithmetic(Opcode opcode) {
        if (opcode.is(Trait.MATRIX) || opcode.is(Trait.TRANSCENDENTAL)) {
            return opcode.is(Trait.MATRIX) ? MATRIX : TRANSCENDENTAL;
        }
        if (isDouble(opcode, Role.DST) || isDouble(opcode, Role.SRC0)) {
            return opcode.set().target().has(Feature.GFX90A_INSTS) ? VECTOR : DOUBLE;
        }
        return opcode.is(Trait.QUARTER_RATE) ? QUARTER_RATE : VECTOR;
    }

    private static boolean isDouble(Opcode opcode, Role role) {
        return opcode.has(role) && opcode.operand(role).type() == ValueType.F64;
    }

    /** The cycles until the wave can issue its next instruction. */
    public int issue(Target target) {
        if (target.generation().isBefore(Generation.GFX10)) {
            return gcnIssue;
        }
        return this == SCALAR || this == SCALAR_MEMORY ? rdnaIssue : rdnaIssue * target.waveSize() / 32;
    }

    /** The cycles from its issue until its result can be used. An MFMA takes its {@link #matrixCycles} on top. */
    public int latency(Target target) {
        return target.generation().isBefore(Generation.GFX10) ? gcnLatency : Math.max(rdnaLatency, issue(target));
    }

    /** The cycles for which an MFMA keeps the next one waiting, while other instructions go on; 0 for anything else. */
    public static int matrixCycles(Opcode opcode) {
        return CYCLES_PER_PASS * opcode.passes();
    }
}
