package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Waitcnt;
import java.util.Arrays;

/** What an instruction does to the three queues of outstanding memory operations. */
public final class CounterUse {
    public static final int VECTOR = 0;
    public static final int LDS = 1;
    /** Unlike the others it is not in order, so only a wait for zero counts. */
    public static final int SCALAR = 2;

    public static final int QUEUES = 3;
    public static final int NO_WAIT = Integer.MAX_VALUE;

    /** One bit for each queue that it joins. */
    public final int queues;

    public final boolean isFlat;
    public final boolean isWait;
    /** For each queue, how many operations may still be outstanding afterwards. */
    public final int[] waits = {NO_WAIT, NO_WAIT, NO_WAIT};

    /** The counter of gfx1250's copies that it joins: 0 or 1, for ASYNCcnt or TENSORcnt, or else -1. */
    public final int copyQueue;

    /** For those two, how many copies may still be outstanding afterwards. */
    public final int[] copyWaits = {NO_WAIT, NO_WAIT};

    public CounterUse(Instruction instruction, Target target) {
        boolean countsStores = !target.has(Feature.STORE_COUNTER);
        boolean vector = instruction.uses(Counter.LOAD) || (countsStores && instruction.uses(Counter.STORE));
        queues = (vector ? 1 << VECTOR : 0)
                | (instruction.uses(Counter.LDS) ? 1 << LDS : 0)
                | (instruction.uses(Counter.SCALAR) ? 1 << SCALAR : 0);
        copyQueue = instruction.uses(Counter.ASYNC) ? 0 : instruction.uses(Counter.TENSOR) ? 1 : -1;
        isFlat = instruction.opcode().encoding() == Encoding.FLAT;
        String key = instruction.opcode().key().text();
        int count = instruction.get(Modifier.IMMEDIATE);
        switch (key) {
            case "s_waitcnt" -> {
                Waitcnt fields = target.instructions().waitcnt();
                // On gfx12 it waits for everything, whatever its operand is.
                boolean idle = target.has(Feature.SPLIT_COUNTERS);
                waits[VECTOR] = idle ? 0 : fields.vm(count);
                waits[LDS] = idle ? 0 : fields.lgkm(count);
                waits[SCALAR] = waits[LDS];
            }
            case "s_waitcnt_vmcnt", "s_wait_loadcnt" -> waits[VECTOR] = count;
            case "s_waitcnt_lgkmcnt" -> {
                waits[LDS] = count;
                waits[SCALAR] = count;
            }
            case "s_wait_dscnt" -> waits[LDS] = count;
            case "s_wait_kmcnt" -> waits[SCALAR] = count;
            case "s_wait_storecnt_dscnt" -> waits[LDS] = count & 63;
            case "s_wait_loadcnt_dscnt" -> {
                waits[VECTOR] = count >> 8 & 63;
                waits[LDS] = count & 63;
            }
            case "s_wait_asynccnt" -> copyWaits[0] = count;
            case "s_wait_tensorcnt" -> copyWaits[1] = count;
            case "s_wait_idle" -> {
                Arrays.fill(waits, 0);
                Arrays.fill(copyWaits, 0);
            }
            default -> {}
        }
        waits[SCALAR] = waits[SCALAR] == 0 ? 0 : NO_WAIT;
        isWait = key.startsWith("s_wait");
    }
}
