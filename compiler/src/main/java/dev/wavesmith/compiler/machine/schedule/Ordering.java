package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** What may be moved across an instruction, from the most to the least. */
enum Ordering {
    /** Whatever does not depend on it through a register or through memory. */
    FREE,
    /** Arithmetic, but no access to memory. What writes or reads M0 is kept in order this way too. */
    MEMORY,
    /** Nothing. */
    TOTAL;

    static Ordering of(MachineInstruction instruction) {
        SchedulingHint hint = instruction.hint;
        if (hint != null) {
            return hint.kind() == SchedulingHint.Kind.BARRIER && hint.mask() == 0 ? TOTAL : FREE;
        }
        if (!instruction.isBarrier) {
            return instruction.kind == Kind.PLAIN && instruction.access == null && readsM0(instruction.hardware())
                    ? MEMORY
                    : FREE;
        }
        boolean isMark = instruction.kind == Kind.COPY && instruction.defs.length == 0;
        return isMark || instruction.kind == Kind.PLAIN && concernsOnlyMemory(instruction.hardware()) ? MEMORY : TOTAL;
    }

    private static boolean concernsOnlyMemory(Instruction instruction) {
        return switch (instruction.opcode().unit()) {
            case VMEM, LDS -> true;
            case VALU, EXPORT, SMEM -> false;
            case SALU, CONTROL ->
                switch (instruction.opcode().key()) {
                    case S_BARRIER,
                            S_BARRIER_SIGNAL,
                            S_BARRIER_WAIT,
                            S_WAITCNT,
                            S_WAITCNT_VSCNT,
                            S_WAIT_LOADCNT,
                            S_WAIT_STORECNT,
                            S_WAIT_DSCNT,
                            S_WAIT_KMCNT,
                            S_WAIT_ASYNCCNT,
                            S_WAIT_TENSORCNT,
                            S_WAIT_LOADCNT_DSCNT,
                            S_WAIT_STORECNT_DSCNT -> true;
                    default -> instruction.get(Role.DST) == Operands.M0;
                };
        };
    }

    private static boolean readsM0(Instruction instruction) {
        return instruction.opcode().readsImplicitly(Operands.M0) || instruction.get(Role.SRC1) == Operands.M0;
    }

    Ordering and(Ordering other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
