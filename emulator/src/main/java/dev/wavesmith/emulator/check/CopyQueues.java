package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.check.InFlight.Queue;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one wave has {@link InFlight}. */
final class CopyQueues {
    /** An instruction stalls until its counter has room. */
    private static final int MOST_OUTSTANDING = 63;

    private final Ordering.Party party;
    private final long[] issued = new long[Queue.values().length];
    private final List<ArrayDeque<InFlight>> queues = new ArrayList<>();
    private @Nullable InFlight current;

    CopyQueues(Ordering.Party party) {
        this.party = party;
        while (queues.size() < issued.length) {
            queues.add(new ArrayDeque<>());
        }
    }

    /** What the step that the wave is executing puts in flight. */
    InFlight current(Wave wave, Queue queue) {
        if (current == null) {
            Position position = Position.of(wave, Fault.WHOLE_WAVE);
            current = new InFlight(queue, issued[queue.ordinal()] + 1, position, party, wave.group.waveCount);
            queues.get(queue.ordinal()).add(current);
        }
        return current;
    }

    /** What an arrival at an LDS barrier that joins this queue comes after. */
    List<InFlight> ahead(Queue queue) {
        List<InFlight> copies = new ArrayList<>(queues.get(Queue.TENSOR.ordinal()));
        if (queue != Queue.TENSOR) {
            copies.addAll(queues.get(queue.ordinal()));
        }
        return copies;
    }

    void passed(StepFacts facts) {
        current = null;
        if (facts.copies != null) {
            issue(facts.copies);
        } else if ((facts.counters.queues >> CounterUse.LDS & 1) != 0) {
            issue(Queue.LDS);
        } else if (facts.counters.isWait) {
            retire(Queue.LDS, facts.counters.waits[CounterUse.LDS]);
            int count = facts.instruction.get(Modifier.IMMEDIATE);
            switch (facts.instruction.opcode().key()) {
                case S_WAIT_ASYNCCNT -> retireAsync(count);
                case S_WAIT_TENSORCNT -> retire(Queue.TENSOR, count);
                case S_WAIT_IDLE, S_WAITCNT -> {
                    retireAsync(0);
                    retire(Queue.TENSOR, 0);
                }
                default -> {}
            }
        }
    }

    private void issue(Queue queue) {
        issued[queue.ordinal()]++;
        retire(queue, MOST_OUTSTANDING);
    }

    /** Loads and stores pass each other, so all that are left may be of either. */
    private void retireAsync(int left) {
        retire(Queue.ASYNC_LOAD, left);
        retire(Queue.ASYNC_STORE, left);
    }

    private void retire(Queue queue, int left) {
        ArrayDeque<InFlight> waiting = queues.get(queue.ordinal());
        while (!waiting.isEmpty() && waiting.getFirst().number <= issued[queue.ordinal()] - left) {
            waiting.remove().finishedFor(party);
        }
    }
}
