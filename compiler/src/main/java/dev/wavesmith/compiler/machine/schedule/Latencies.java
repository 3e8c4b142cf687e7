package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Timing;
import dev.wavesmith.isa.Waitcnt;

/** How many cycles a processor takes for each kind of instruction, and between two that depend on each other. */
final class Latencies {
    /** The wait states that GCN and CDNA need before some readers of a vector instruction's result. */
    private static final int WAIT_STATES = 2;

    private final Target target;
    private final Registers registers;
    private final boolean isGcn;
    private final boolean isCdna3;
    private final boolean hasMatrixPipeline;
    private final boolean spillsToMemory;
    private final int[] issues = new int[Timing.values().length];
    private final int[] latencies = new int[issues.length];

    /** How long a matrix instruction keeps its SIMD from issuing for any wave. */
    final int matrixIssue;

    Latencies(Target target, Registers registers, boolean spillsToMemory) {
        this.target = target;
        this.registers = registers;
        this.spillsToMemory = spillsToMemory;
        matrixIssue = Timing.MATRIX.issue(target);
        isGcn = target.generation().isBefore(Generation.GFX10);
        hasMatrixPipeline = isGcn || target.has(Feature.CO_EXECUTION);
        isCdna3 = target.has(Feature.GFX940_INSTS);
        for (Timing each : Timing.values()) {
            // On RDNA a WMMA holds up every wave of its SIMD alike, so no order hides it, and it hides nothing for
            // certain.
            Timing counted = each == Timing.MATRIX && !hasMatrixPipeline ? Timing.VECTOR : each;
            issues[each.ordinal()] = counted.issue(target);
            latencies[each.ordinal()] = counted.latency(target);
        }
    }

    int of(Timing kind) {
        return latencies[kind.ordinal()];
    }

    int toIssue(Timing kind) {
        return issues[kind.ordinal()];
    }

    Timing timingOf(MachineInstruction instruction) {
        if (instruction.kind == Kind.PLAIN) {
            return Timing.of(instruction.hardware().opcode());
        }
        if (!instruction.isCopy() || instruction.defs.length == 0) {
            return Timing.HINT;
        }
        int def = instruction.defs[0];
        int use = instruction.uses[0];
        if (use >= 0 && registers.file(def) == registers.file(use) || use == MachineInstruction.UNDEFINED) {
            return Timing.HINT;
        }
        boolean isReload = use >= 0 && registers.isSpilled(use);
        return isReload && spillsToMemory ? Timing.VECTOR_MEMORY : Timing.VECTOR;
    }

    private static boolean readsOtherLanes(MachineInstruction instruction) {
        if (instruction.kind != Kind.PLAIN) {
            return false;
        }
        Opcode opcode = instruction.hardware().opcode();
        return switch (opcode.key()) {
            case V_PERMLANE16_SWAP_B32, V_PERMLANE32_SWAP_B32, V_READLANE_B32, V_READFIRSTLANE_B32 -> true;
            default -> opcode.has(Modifier.ROW_MASK);
        };
    }

    /** The kinds of {@link WaitRequest} that it waits for to the last one. */
    int drainedBy(Instruction wait) {
        if (WaitRequest.is(wait)) {
            return wait.literal();
        }
        int count = wait.get(Modifier.IMMEDIATE);
        Waitcnt fields = target.instructions().waitcnt();
        return switch (wait.opcode().key()) {
            case S_WAITCNT ->
                (fields.vm(count) == 0 ? WaitRequest.VECTOR_LOADS : 0)
                        | (fields.lgkm(count) == 0 ? WaitRequest.LDS : 0);
            case S_WAIT_LOADCNT -> count == 0 ? WaitRequest.VECTOR_LOADS : 0;
            case S_WAIT_DSCNT -> count == 0 ? WaitRequest.LDS : 0;
            default -> 0;
        };
    }

    /** Until any instruction can use the node's result. */
    int ofResult(TimedRegion timed, int node) {
        return of(timed.timing[node]) + timed.matrixCycles[node];
    }

    /** From the start of one node until the other can start. */
    int between(TimedRegion timed, int from, int to, int edgeKind) {
        if (edgeKind == Edges.ORDER) {
            return 0;
        }
        Timing producer = timed.timing[from];
        if (producer == Timing.MATRIX
                && edgeKind == Edges.ACCUMULATOR
                && timed.timing[to] == Timing.MATRIX
                && hasMatrixPipeline) {
            return timed.matrixCycles[from];
        }
        int slot = issues[Timing.VECTOR.ordinal()];
        if (isGcn && producer == Timing.VECTOR) {
            boolean isLate = timed.timing[to] == Timing.MATRIX
                    || isCdna3 && edgeKind == Edges.SCALAR_VALUE
                    || readsOtherLanes(timed.region.main(to));
            return isLate ? (1 + WAIT_STATES) * slot : slot;
        }
        return ofResult(timed, from) + (isCdna3 && producer == Timing.TRANSCENDENTAL ? slot : 0);
    }
}
