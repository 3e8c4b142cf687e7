package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Trait;

/** How long results take, in issue slots. Only the order of magnitude matters. */
final class Latencies {
    private static final int VECTOR_MEMORY = 200;
    private static final int LDS_OR_SCALAR_MEMORY = 30;
    private static final int MATRIX = 16;

    private final int vector;
    private final int transcendental;
    private final int mask;

    Latencies(Machine machine) {
        // GCN issues so slowly that arithmetic never waits, except where CDNA 3 asks for wait states.
        boolean isRdna = machine.isAtLeast(Generation.GFX10);
        vector = !isRdna ? 1 : machine.target().waveSize() == 32 ? 5 : 3;
        transcendental = isRdna ? 10 : machine.has(Feature.GFX940_INSTS) ? 2 : 1;
        mask = machine.has(Feature.GFX940_INSTS) ? 3 : vector;
    }

    boolean arithmeticWaits() {
        return vector > 1;
    }

    int of(MachineInstruction instruction, boolean isScalarResult) {
        if (instruction.kind != MachineInstruction.Kind.PLAIN) {
            return 1;
        }
        Opcode opcode = instruction.hardware().opcode();
        return switch (opcode.unit()) {
            case VMEM -> VECTOR_MEMORY;
            case LDS, SMEM -> LDS_OR_SCALAR_MEMORY;
            case VALU -> {
                if (opcode.is(Trait.MATRIX) || opcode.is(Trait.TRANSCENDENTAL)) {
                    yield opcode.is(Trait.MATRIX) ? MATRIX : transcendental;
                }
                yield isScalarResult ? mask : vector;
            }
            default -> 1;
        };
    }
}
