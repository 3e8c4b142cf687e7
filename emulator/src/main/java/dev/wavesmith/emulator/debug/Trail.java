package dev.wavesmith.emulator.debug;

import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one wave has begun and not finished: calls, and memory operations that it has not waited for. */
public final class Trail {
    /** The queue of stores that have a counter of their own, after those of {@link CounterUse}. */
    private static final int STORE = CounterUse.QUEUES;

    /** Then come the two of gfx1250's copies. */
    private static final int COPIES = STORE + 1;

    private static final int QUEUES = COPIES + 2;

    /** As many as the hardware's counters hold. */
    private static final int REMEMBERED = 64;

    /** What an instruction does to a trail. */
    static final class Effect {
        private final int queues;
        private final int[] waits;
        private final boolean calls;
        private final boolean jumps;
        private final boolean matters;

        Effect(Instruction instruction, Target target) {
            CounterUse use = new CounterUse(instruction, target);
            Key key = instruction.opcode().key();
            int count = instruction.get(Modifier.IMMEDIATE);
            boolean stores = target.has(Feature.STORE_COUNTER) && instruction.uses(Counter.STORE);
            queues = use.queues | (stores ? 1 << STORE : 0) | (use.copyQueue < 0 ? 0 : 1 << (COPIES + use.copyQueue));
            waits = Arrays.copyOf(use.waits, QUEUES);
            System.arraycopy(use.copyWaits, 0, waits, COPIES, use.copyWaits.length);
            waits[STORE] = switch (key) {
                case S_WAITCNT_VSCNT, S_WAIT_STORECNT -> count;
                case S_WAIT_STORECNT_DSCNT -> count >> 8 & 63;
                case S_WAIT_IDLE -> 0;
                case S_WAITCNT -> target.has(Feature.SPLIT_COUNTERS) ? 0 : CounterUse.NO_WAIT;
                default -> CounterUse.NO_WAIT;
            };
            calls = key == Key.S_SWAPPC_B64 || key == Key.S_CALL_B64;
            jumps = key == Key.S_SETPC_B64;
            matters = queues != 0 || use.isWait || calls || jumps;
        }
    }

    /** The innermost first. */
    public final ArrayDeque<Step> calls = new ArrayDeque<>();

    /** Whether the wave has executed anything. */
    public boolean begun;

    private final Step[][] recent = new Step[QUEUES][REMEMBERED];
    private final long[] issued = new long[QUEUES];
    private final long[] retired = new long[QUEUES];

    void clear() {
        calls.clear();
        begun = false;
        System.arraycopy(issued, 0, retired, 0, QUEUES);
    }

    /** Only a jump needs {@code next}, the address that the wave goes on to. */
    void follow(Step step, Effect effect, long next) {
        begun = true;
        if (!effect.matters) {
            return;
        }
        for (int queue = 0; queue < QUEUES; queue++) {
            if ((effect.queues >> queue & 1) != 0) {
                recent[queue][(int) (issued[queue]++ % REMEMBERED)] = step;
            }
            retired[queue] = Math.max(retired[queue], issued[queue] - Math.min(REMEMBERED, effect.waits[queue]));
        }
        Step call = calls.peek();
        if (effect.calls) {
            calls.push(step);
        } else if (effect.jumps && call != null && call.address() + call.size() == next) {
            calls.pop();
        }
    }

    /** The operations that each of the target's counters may still count, the oldest of a kind first. */
    public Map<String, List<Step>> outstanding(Target target) {
        String[] names = target.has(Feature.SPLIT_COUNTERS)
                ? new String[] {"loadcnt", "dscnt", "kmcnt", "storecnt", "asynccnt", "tensorcnt"}
                : new String[] {"vmcnt", "lgkmcnt", "lgkmcnt", "vscnt"};
        Map<String, List<Step>> counters = new LinkedHashMap<>();
        int count = target.generation().atLeast(Generation.GFX12_5)
                ? QUEUES
                : target.has(Feature.STORE_COUNTER) ? COPIES : STORE;
        for (int queue = 0; queue < count; queue++) {
            List<Step> steps = counters.computeIfAbsent(names[queue], unused -> new ArrayList<>());
            for (long number = retired[queue]; number < issued[queue]; number++) {
                steps.add(recent[queue][(int) (number % REMEMBERED)]);
            }
        }
        return counters;
    }
}
