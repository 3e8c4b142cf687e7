package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Trait;
import org.jspecify.annotations.Nullable;

/** An asynchronous or tensor copy, or a store to LDS that one may read, and who knows that it has finished. */
final class InFlight {
    /** Each finishes in order. The first two share a counter. */
    enum Queue {
        ASYNC_LOAD("asynchronous load", "s_wait_asynccnt"),
        ASYNC_STORE("asynchronous store", "s_wait_asynccnt"),
        TENSOR("tensor copy", "s_wait_tensorcnt"),
        LDS("store", "s_wait_dscnt");

        final String noun;
        final String wait;

        Queue(String noun, String wait) {
            this.noun = noun;
            this.wait = wait;
        }

        /** The queue of a copy, or of the arrival that follows copies. Null for any other instruction. */
        static @Nullable Queue ofCopy(Instruction instruction) {
            if (instruction.uses(Counter.TENSOR)) {
                return TENSOR;
            }
            if (instruction.uses(Counter.ASYNC) || instruction.opcode().is(Key.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64)) {
                return instruction.opcode().is(Trait.STORE) ? ASYNC_STORE : ASYNC_LOAD;
            }
            return null;
        }
    }

    final Queue queue;
    final long number;
    final Position position;
    final int wave;

    /** Its wave's clock when it began. */
    final int time;

    /** For each wave that has waited for it, or seen its arrival at an LDS barrier, that wave's clock then; else zero. */
    private final int[] seen;

    InFlight(Queue queue, long number, Position position, Ordering.Party party, int waves) {
        this.queue = queue;
        this.number = number;
        this.position = position;
        this.wave = party.actor.wave();
        this.time = party.time + 1;
        this.seen = new int[waves];
    }

    void finishedFor(Ordering.Party party) {
        if (seen[party.actor.wave()] == 0) {
            seen[party.actor.wave()] = party.time + 1;
        }
    }

    /** Whether a wave of its workgroup knew at that time of its own clock, and with that knowledge, that it had finished. */
    boolean hadFinished(int knower, int now, Knowledge knowledge) {
        return (seen[knower] != 0 && seen[knower] <= now) || hadFinished(knowledge);
    }

    boolean hadFinished(Knowledge knowledge) {
        for (int other = 0; other < seen.length; other++) {
            if (seen[other] != 0 && seen[other] <= knowledge.get(other, Knowledge.TIME)) {
                return true;
            }
        }
        return false;
    }

    boolean hasFinishedFor(Ordering.Party party) {
        return hadFinished(party.actor.wave(), Integer.MAX_VALUE, party.outlook.ordered());
    }

    /** Whether its wave's later copies in that queue reach global memory after it. In LDS, only tensor copies do. */
    boolean precedesInMemory(@Nullable Queue later) {
        return later != null && (later == Queue.TENSOR) == (queue == Queue.TENSOR);
    }
}
