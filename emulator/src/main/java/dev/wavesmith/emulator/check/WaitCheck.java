package dev.wavesmith.emulator.check;

import static dev.wavesmith.emulator.machine.CounterUse.LDS;
import static dev.wavesmith.emulator.machine.CounterUse.QUEUES;
import static dev.wavesmith.emulator.machine.CounterUse.SCALAR;
import static dev.wavesmith.emulator.machine.CounterUse.VECTOR;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is used before the load that writes it is known to have finished.
 *
 * <p>Each wave numbers its operations in three queues. Vector memory and LDS finish in order, so waiting for a count
 * retires all but that many of their newest; scalar memory does not, so only waiting for zero retires any.
 */
final class WaitCheck {
    static final long UNKNOWN_STATE = 0;

    /** As many as the hardware's counters hold. */
    private static final int REMEMBERED = 64;

    private static final int NONE = -1;

    private static final class Queues {
        /** The steps of each queue's last operations, by their numbers. */
        final int[][] recent = new int[QUEUES][REMEMBERED];

        final long[] issued = new long[QUEUES];
        final long[] retired = new long[QUEUES];
        /** For each queue and each half of each register, the number of the last operation that writes it. */
        final long[][] writers;
        /** The last load into each register, by its step's id, or NONE once that is known to have finished. */
        final int[] loads;

        Queues(int codes) {
            writers = new long[QUEUES][2 * codes];
            loads = new int[codes];
            Arrays.fill(loads, NONE);
        }
    }

    /** A direct load's claim on a dword of LDS. */
    private record Fill(Queues queues, long number, Position position) {}

    private final Target target;
    private final Reporter reporter;
    private Queues[] waves = {};
    private @Nullable Fill[] fills = {};
    /** The queues of the address spaces that the current step has touched. */
    private int touched;

    WaitCheck(Target target, Reporter reporter) {
        this.target = target;
        this.reporter = reporter;
    }

    void start(Workgroup group) {
        if (waves.length == 0) {
            waves = new Queues[group.waves.length];
            Arrays.setAll(waves, i -> new Queues(Operands.limit(target)));
        }
        for (Queues queues : waves) {
            System.arraycopy(queues.issued, 0, queues.retired, 0, QUEUES);
        }
    }

    /** How many operations the wave's place has put in the vector memory queue, over all workgroups. */
    long issued(Wave wave) {
        return waves[wave.index].issued[VECTOR];
    }

    long retired(Wave wave) {
        return waves[wave.index].retired[VECTOR];
    }

    /** Likewise in the queue of LDS. */
    long issuedToLds(Wave wave) {
        return waves[wave.index].issued[LDS];
    }

    long retiredFromLds(Wave wave) {
        return waves[wave.index].retired[LDS];
    }

    /** A digest of the operations that a wave has outstanding. */
    long state(Wave wave) {
        Queues queues = waves[wave.index];
        long digest = 1;
        for (int queue = 0; queue < QUEUES; queue++) {
            if (queues.issued[queue] - queues.retired[queue] > REMEMBERED) {
                return UNKNOWN_STATE;
            }
            for (long number = queues.issued[queue]; number > queues.retired[queue]; number--) {
                int step = queues.recent[queue][(int) number & (REMEMBERED - 1)];
                digest = Long.rotateLeft((digest + (long) step * QUEUES + queue + 1) * 0x9e3779b97f4a7c15L, 29);
            }
        }
        return digest;
    }

    void checkRegisters(Wave wave, StepFacts facts) {
        Queues queues = waves[wave.index];
        for (int entry : facts.registers) {
            int load = queues.loads[entry & Step.CODE_MASK];
            if (load != NONE) {
                checkRegister(wave, facts, queues, entry, load);
            }
        }
    }

    private void checkRegister(Wave wave, StepFacts facts, Queues queues, int entry, int load) {
        int code = entry & Step.CODE_MASK;
        int low = pendingQueues(queues, 2 * code);
        int high = pendingQueues(queues, 2 * code + 1);
        if ((low | high) == 0) {
            queues.loads[code] = NONE;
            return;
        }
        int pending = ((entry & Step.HIGH_HALF) == 0 ? low : 0) | ((entry & Step.LOW_HALF) == 0 ? high : 0);
        boolean reads = (entry & Step.READ) != 0;
        if (!reads) {
            // A load may follow another into the same register if they finish in order.
            pending &= ~(facts.counters.queues & ~(1 << SCALAR));
        }
        if (pending != 0) {
            // One finding for each missing wait is enough.
            queues.loads[code] = NONE;
            int workItem = wave.workItem(Fault.WHOLE_WAVE);
            reporter.report(new Report(
                    Finding.Kind.MISSING_WAIT,
                    Step.registerName(code) + (reads ? " is read" : " is overwritten")
                            + " before the load into it was waited for ("
                            + counterName(Integer.numberOfTrailingZeros(pending)) + ")",
                    new Position(facts.step, wave.group.index, workItem),
                    new Position(reporter.checks.facts(load).step, wave.group.index, workItem)));
        }
    }

    private static int pendingQueues(Queues queues, int half) {
        int pending = 0;
        for (int queue = 0; queue < QUEUES; queue++) {
            pending |= queues.writers[queue][half] > queues.retired[queue] ? 1 << queue : 0;
        }
        return pending;
    }

    private String counterName(int queue) {
        if (target.has(Feature.SPLIT_COUNTERS)) {
            return List.of("loadcnt", "dscnt", "kmcnt").get(queue);
        }
        return queue == VECTOR ? "vmcnt" : "lgkmcnt";
    }

    void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        boolean inLds = region.space == Region.Space.LDS;
        boolean isFill = access.kind() == Access.Kind.DIRECT_FILL;
        touched |= 1 << (inLds ? LDS : VECTOR);
        if (!inLds || (fills.length == 0 && !isFill)) {
            return;
        }
        if (fills.length == 0) {
            fills = new Fill[region.size / 4 + 1];
        }
        Queues queues = waves[wave.index];
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            Fill mine = isFill ? new Fill(queues, queues.issued[VECTOR] + 1, Position.of(wave, lane)) : null;
            for (int dword = offsets[lane] / 4; dword <= (offsets[lane] + access.size() - 1) / 4; dword++) {
                Fill fill = fills[dword];
                if (isFill) {
                    fills[dword] = mine;
                } else if (fill != null && fill.number > fill.queues.retired[VECTOR]) {
                    String detail = "LDS address " + 4 * dword + " is " + (access.reads() ? "read" : "overwritten")
                            + " before the direct load into it was waited for (" + counterName(VECTOR) + ")";
                    reporter.report(Finding.Kind.MISSING_WAIT, wave, lane, detail, fill.position);
                }
            }
        }
    }

    void passed(Wave wave, StepFacts facts) {
        CounterUse effect = facts.counters;
        if (effect.queues != 0) {
            issue(wave, facts);
        } else if (facts.instruction.opcode().is(Key.BUFFER_WBL2)) {
            // The memory model waits for it with vmcnt.
            join(waves[wave.index], VECTOR, facts);
        } else if (effect.isWait) {
            Queues queues = waves[wave.index];
            for (int queue = 0; queue < QUEUES; queue++) {
                queues.retired[queue] = Math.max(queues.retired[queue], queues.issued[queue] - effect.waits[queue]);
            }
        }
        endStep();
    }

    /** The answer to {@code s_barrier_signal_isfirst} comes before the barrier's completion, and llc counts on that. */
    void passedBarrier(Wave wave) {
        int[] loads = waves[wave.index].loads;
        int writer = loads[Operands.SCC];
        if (writer != NONE && reporter.checks.facts(writer).instruction.opcode().is(Key.S_BARRIER_SIGNAL_ISFIRST)) {
            loads[Operands.SCC] = NONE;
        }
    }

    void endStep() {
        touched = 0;
    }

    boolean isLdsIdle(Wave wave) {
        return waves[wave.index].issued[LDS] == waves[wave.index].retired[LDS];
    }

    boolean hasSeenDirectLoads() {
        return fills.length > 0;
    }

    private static void join(Queues queues, int queue, StepFacts facts) {
        queues.recent[queue][(int) ++queues.issued[queue] & (REMEMBERED - 1)] = facts.step.id();
    }

    private void issue(Wave wave, StepFacts facts) {
        CounterUse effect = facts.counters;
        Queues queues = waves[wave.index];
        // A FLAT access writes its registers only through the address spaces that it reached. Before gfx10 its idle
        // half may also finish early, so it cannot be counted on.
        int writing = effect.isFlat ? effect.queues & touched : effect.queues;
        int joined = target.generation().isBefore(Generation.GFX10) && touched != 0 ? writing : effect.queues;
        for (int queue = 0; queue < QUEUES; queue++) {
            if ((joined >> queue & 1) != 0) {
                join(queues, queue, facts);
            }
            if ((writing >> queue & 1) == 0) {
                continue;
            }
            long[] writers = queues.writers[queue];
            for (int half : facts.writtenHalves) {
                queues.loads[half / 2] = facts.step.id();
                writers[half] = queues.issued[queue];
            }
        }
    }
}
