package dev.wavesmith.compiler.machine.schedule;

import static dev.wavesmith.compiler.graph.SchedulingHint.ANY_ARITHMETIC;

import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;

/** The kinds of instruction that a {@link SchedulingHint} tells apart, each with the bits of a mask that name it. */
enum Work {
    VECTOR(ANY_ARITHMETIC | SchedulingHint.VECTOR_ARITHMETIC),
    SCALAR(ANY_ARITHMETIC | SchedulingHint.SCALAR_ARITHMETIC),
    MATRIX(ANY_ARITHMETIC | SchedulingHint.MATRIX),
    TRANSCENDENTAL(ANY_ARITHMETIC | SchedulingHint.TRANSCENDENTAL),
    VECTOR_READ(SchedulingHint.VECTOR_MEMORY | SchedulingHint.VECTOR_READ),
    VECTOR_WRITE(SchedulingHint.VECTOR_MEMORY | SchedulingHint.VECTOR_WRITE),
    LDS_READ(SchedulingHint.LDS | SchedulingHint.LDS_READ),
    LDS_WRITE(SchedulingHint.LDS | SchedulingHint.LDS_WRITE),
    /** It crosses every hint, and joins no group. */
    COPY(0),
    OTHER(0);

    static final Work[] ALL = values();

    private final int bits;

    Work(int bits) {
        this.bits = bits;
    }

    static Work of(MachineInstruction instruction) {
        if (instruction.kind != MachineInstruction.Kind.PLAIN) {
            return instruction.isCopy() && !instruction.isBarrier ? COPY : OTHER;
        }
        Opcode opcode = instruction.hardware().opcode();
        boolean writes = opcode.is(Trait.STORE) || opcode.is(Trait.ATOMIC);
        return switch (opcode.unit()) {
            case VALU -> opcode.is(Trait.MATRIX) ? MATRIX : opcode.is(Trait.TRANSCENDENTAL) ? TRANSCENDENTAL : VECTOR;
            case SALU -> instruction.isBarrier ? OTHER : SCALAR;
            case VMEM -> writes ? VECTOR_WRITE : opcode.is(Trait.LOAD) ? VECTOR_READ : OTHER;
            case LDS -> writes ? LDS_WRITE : LDS_READ;
            default -> OTHER;
        };
    }

    boolean isIn(int mask) {
        return (bits & mask) != 0;
    }
}
