package dev.wavesmith.isa;

/**
 * How long instructions take, in cycles, for one wave with a SIMD to itself. The figures are round numbers of the right
 * order, not measurements. A wave of GCN or of CDNA 1 to 4 issues every fourth cycle, which hides the latency of its arithmetic.
 */
public enum Timing {
    // Issue and latency on GCN and CDNA 1 to 4, on RDNA in wave32, and on CDNA 5.
    HINT(0, 0, 0, 0, 0, 0),
    SCALAR(4, 4, 1, 2, 1, 2),
    VECTOR(4, 4, 1, 5, 1, 5),
    QUARTER_RATE(16, 16, 4, 8, 4, 8),
    TRANSCENDENTAL(16, 16, 1, 10, 1, 8),
    DOUBLE(16, 16, 16, 20, 32, 37),
    /** On CDNA it has a pipeline of its own; see {@link #matrixCycles}. */
    MATRIX(4, 16, 32, 32, 1, 2),
    SCALAR_MEMORY(4, 40, 1, 40, 1, 40),
    LDS(4, 64, 1, 64, 1, 64),
    VECTOR_MEMORY(4, 320, 1, 320, 1, 320);

    private static final int CYCLES_PER_PASS = 4;

    private final int gcnIssue;
    private final int gcnLatency;
    private final int rdnaIssue;
    private final int rdnaLatency;
    private final int cdna5Issue;
    private final int cdna5Latency;

    Timing(int gcnIssue, int gcnLatency, int rdnaIssue, int rdnaLatency, int cdna5Issue, int cdna5Latency) {
        this.gcnIssue = gcnIssue;
        this.gcnLatency = gcnLatency;
        this.rdnaIssue = rdnaIssue;
        this.rdnaLatency = rdnaLatency;
        this.cdna5Issue = cdna5Issue;
        this.cdna5Latency = cdna5Latency;
    }

    public static Timing of(Opcode opcode) {
        Timing known = opcode.timing;
        if (known == null) {
            known = ofUnit(opcode);
            opcode.timing = known;
        }
        return known;
    }

    private static Timing ofUnit(Opcode opcode) {
        return switch (opcode.unit()) {
            case SALU, EXPORT -> SCALAR;
            case CONTROL ->
                opcode.is(Key.S_DELAY_ALU) || opcode.is(Key.S_CLAUSE) || opcode.is(Key.S_SET_VGPR_MSB) ? HINT : SCALAR;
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
        if (target.generation() == Generation.GFX12_5) {
            return cdna5Issue;
        }
        return this == SCALAR || this == SCALAR_MEMORY ? rdnaIssue : rdnaIssue * target.waveSize() / 32;
    }

    /** The cycles from its issue until its result can be used. A matrix instruction takes its {@link #matrixCycles} on top. */
    public int latency(Target target) {
        if (target.generation() == Generation.GFX12_5) {
            return cdna5Latency;
        }
        return target.generation().isBefore(Generation.GFX10) ? gcnLatency : Math.max(rdnaLatency, issue(target));
    }

    /** The cycles for which a matrix instruction of CDNA keeps the next one waiting, while other instructions go on; 0 for anything else. */
    public static int matrixCycles(Opcode opcode) {
        return CYCLES_PER_PASS * opcode.passes();
    }
}
