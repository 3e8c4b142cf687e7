package dev.wavesmith.emulator.check;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.memory.MemoryInstructions;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;

/** What a step means to the {@link ReplayCheck}. */
final class ReplayFacts {
    /** The counters whose operations finish in order. What has finished has been translated. */
    enum Queue {
        LOADS,
        STORES,
        ASYNC_LOADS,
        NONE
    }

    /** Whether it has an address, and is issued again after a page fault. The tensor unit retries by itself. */
    final boolean isAccess;

    /** Whether the hardware waits for all translations before it. */
    final boolean drains;

    final Queue queue;

    /** The registers that a replay of it reads again, and those that it writes. */
    final int[] sources;

    final int[] results;

    ReplayFacts(StepFacts facts) {
        Instruction instruction = facts.instruction;
        Opcode opcode = instruction.opcode();
        boolean isVector = opcode.unit() == Unit.VMEM && opcode.encoding() != Encoding.MIMG;
        boolean prefetches = isVector && MemoryInstructions.prefetches(opcode);
        boolean moves = opcode.is(Trait.LOAD) || opcode.is(Trait.STORE) || opcode.is(Trait.ATOMIC);
        this.isAccess = (isVector || facts.isScalar) && (moves || prefetches);
        this.drains = drains(facts.step, opcode);
        if (!isVector || prefetches) {
            queue = Queue.NONE;
        } else if (facts.copies != null) {
            queue = facts.copies == InFlight.Queue.ASYNC_LOAD ? Queue.ASYNC_LOADS : Queue.NONE;
        } else {
            queue = facts.joinsStores ? Queue.STORES : instruction.uses(Counter.LOAD) ? Queue.LOADS : Queue.NONE;
        }
        IntList read = new IntList();
        IntList written = new IntList();
        for (int entry : facts.registers) {
            ((entry & Step.WRITTEN) != 0 ? written : read).add(entry & Step.CODE_MASK);
        }
        if (isVector) {
            read.add(Operands.EXEC);
        }
        if (opcode.writesImplicitly(Operands.EXEC)) {
            written.add(Operands.EXEC);
        }
        this.sources = read.toArray();
        this.results = written.toArray();
    }

    private static boolean drains(Step step, Opcode opcode) {
        return switch (opcode.key()) {
            case S_SET_VGPR_MSB,
                    S_GETREG_B32,
                    S_SETREG_B32,
                    S_SETREG_IMM32_B32,
                    S_SENDMSG,
                    S_SENDMSG_RTN_B32,
                    S_SENDMSG_RTN_B64,
                    S_BARRIER_SIGNAL,
                    S_BARRIER_SIGNAL_ISFIRST,
                    S_BARRIER_WAIT,
                    S_CALL_B64,
                    S_TRAP,
                    S_ENDPGM,
                    S_WAIT_IDLE -> true;
            default -> step.category() == Statistics.Category.BRANCH.ordinal();
        };
    }
}
