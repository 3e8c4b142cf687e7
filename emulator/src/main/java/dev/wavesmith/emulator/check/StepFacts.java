package dev.wavesmith.emulator.check;

import dev.wavesmith.base.IntList;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.memory.LdsBarrier;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the checks need to know about a step that has an instruction. */
final class StepFacts {
    final Step step;
    final Instruction instruction;

    /** As {@link Step#registers}, but a register that has two names always goes by the AGPR's. */
    final int[] registers;

    /** The halves of registers that it writes, each as twice the register's code, plus one for the high half. */
    final int[] writtenHalves;

    final int destination;
    final CounterUse counters;

    /** Whether it joins the queue that stores have to themselves from gfx10 on. */
    final boolean joinsStores;

    /** How many operations of that queue may still be outstanding afterwards. */
    final int storeWait;

    /** What it does to caches, in the bits of {@link Caches}. */
    final int control;

    /** The queue that it joins as an asynchronous or tensor instruction, if it is one. */
    final InFlight.@Nullable Queue copies;

    /** Whether an atomic that it makes is an arrival at a barrier in LDS. */
    final boolean arrives;

    /** Whether it joins a queue, waits, or controls a cache. */
    final boolean isCounted;

    final boolean isScalar;
    final boolean isAtomic;
    final boolean compares;

    /** Whether it is an exchange or a compare-and-swap, as takes a lock. */
    final boolean swaps;

    final boolean isMarked;
    final Caches.Scope reach;

    private final Subject subject;
    private volatile @Nullable Boolean polls;
    private @Nullable Flow flow;
    private @Nullable ReplayFacts replay;

    StepFacts(Step step, Subject subject, Caches caches) {
        this.step = step;
        this.subject = subject;
        this.instruction = Objects.requireNonNull(step.instruction());
        Target target = subject.target();
        Opcode opcode = instruction.opcode();
        this.registers = step.registers().clone();
        for (int i = 0; i < registers.length; i++) {
            registers[i] = (registers[i] & ~Step.CODE_MASK) | subject.canonical(registers[i] & Step.CODE_MASK);
        }
        IntList halves = new IntList();
        for (int entry : registers) {
            for (int half = 0; half < 2 && (entry & Step.WRITTEN) != 0; half++) {
                if ((entry & (half == 0 ? Step.HIGH_HALF : Step.LOW_HALF)) == 0) {
                    halves.add(2 * (entry & Step.CODE_MASK) + half);
                }
            }
        }
        this.writtenHalves = halves.toArray();
        this.destination = instruction.get(Role.DST);
        this.counters = new CounterUse(instruction, target);
        this.control = caches.control(instruction);
        this.joinsStores = target.has(Feature.STORE_COUNTER)
                && (instruction.uses(Counter.STORE) || (control & Caches.WRITE_BACK) != 0);
        this.storeWait = storeWait(instruction, target);
        this.copies = subject.hasCopies() ? InFlight.Queue.ofCopy(instruction) : null;
        this.arrives = copies == InFlight.Queue.TENSOR || LdsBarrier.isArrival(opcode);
        this.isCounted = copies != null
                || counters.queues != 0
                || counters.isWait
                || joinsStores
                || control != 0
                || opcode.is(Key.BUFFER_WBL2);
        this.isScalar = opcode.unit() == Unit.SMEM;
        this.isAtomic = opcode.is(Trait.ATOMIC);
        String key = isAtomic ? opcode.key().text() : "";
        this.compares = key.contains("cmpswap") || key.contains("cmpst");
        this.swaps = compares || key.contains("swap") || key.contains("xchg");
        boolean isGlobal = isScalar || opcode.unit() == Unit.VMEM;
        this.isMarked = isAtomic || (isGlobal && caches.isMarked(instruction));
        this.reach = isGlobal ? caches.reach(instruction) : Caches.Scope.UNIT;
    }

    private static int storeWait(Instruction instruction, Target target) {
        return switch (instruction.opcode().key()) {
            case S_WAITCNT_VSCNT, S_WAIT_STORECNT -> instruction.get(Modifier.IMMEDIATE);
            case S_WAIT_STORECNT_DSCNT -> instruction.get(Modifier.IMMEDIATE) >> 8 & 63;
            case S_WAIT_IDLE -> 0;
            case S_WAITCNT -> target.has(Feature.SPLIT_COUNTERS) ? 0 : CounterUse.NO_WAIT;
            default -> CounterUse.NO_WAIT;
        };
    }

    /** Whether it is the load of a loop that waits for memory to change. Working that out decodes ahead. */
    boolean polls() {
        Boolean known = polls;
        if (known == null) {
            known = instruction.opcode().is(Trait.LOAD) && PollingLoop.holds(step, subject);
            polls = known;
        }
        return known;
    }

    ReplayFacts replay() {
        if (replay == null) {
            replay = new ReplayFacts(this);
        }
        return replay;
    }

    Flow flow() {
        if (flow == null) {
            flow = new Flow(instruction, subject);
        }
        return flow;
    }
}
