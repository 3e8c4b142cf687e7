package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.VgprBanks;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The registers of one wave. Both files are indexed by operand code. */
public final class Wave {
    /** The rows of {@link #vector} below this hold an instruction's intermediate values. */
    public static final int TEMPORARIES = 40;
    /** A row that is always zero. */
    public static final int ZEROS = TEMPORARIES;

    /** Whether a wave can take its next step. */
    public enum State {
        RUNNING,
        /** It lets the others run first, or its MODE register has changed. */
        YIELDING,
        AT_BARRIER,
        AT_NAMED_BARRIER,
        AT_CLUSTER_BARRIER,
        /** It waits for other workgroups, in {@link GlobalWaveSync}. */
        AT_GLOBAL_SYNC,
        ENDED
    }

    public final Workgroup group;
    /** Its number within the workgroup. */
    public final int index;

    public final int lanes;
    public final long allLanes;
    public final int[] scalar = new int[Operands.VGPR0];
    /** Only the registers that the descriptor declares have a row. */
    public final int[][] vector = new int[Operands.LIMIT][];

    public final Region scratch;
    /** Working space for memory instructions. */
    public final long[] addresses;

    public final int[] offsets;

    /** The address after the instruction that is executing. */
    public long pc;
    /** The address of the instruction that is executing, or that last did. */
    public long stepAddress;

    /** The MODE register, less its {@link #banks}. */
    public int mode;

    /** The setting of {@link VgprBanks}. */
    public int banks;

    /** The SCHED_MODE register, which changes no result. */
    public int schedulingMode;

    public boolean indexesVgprs;
    public State state = State.ENDED;
    public boolean signalledBarrier;
    boolean barrierOpen;

    /** The instruction that is executing. It is kept up only while there are observers. */
    private @Nullable Step step;

    private @Nullable Fault deferred;
    private int deferredDistance;

    Wave(Workgroup group, int index, int lanes, Region scratch) {
        this.group = group;
        this.index = index;
        this.lanes = lanes;
        this.allLanes = -1L >>> -lanes;
        this.scratch = scratch;
        this.addresses = new long[lanes];
        this.offsets = new int[lanes];
        for (int row = 0; row <= ZEROS; row++) {
            vector[row] = new int[lanes];
        }
    }

    public Step step() {
        return Objects.requireNonNull(step);
    }

    public void setStep(Step step) {
        this.step = step;
    }

    /**
     * Where several steps run lane by lane, keeps the fault that running step by step would have met first.
     *
     * @param distance from {@link #stepAddress} to the step at fault
     */
    public void defer(Fault fault, int distance) {
        if (deferred == null || distance < deferredDistance) {
            deferred = fault;
            deferredDistance = distance;
        }
    }

    public void throwDeferred() {
        Fault fault = deferred;
        if (fault != null) {
            deferred = null;
            stepAddress += deferredDistance;
            throw fault;
        }
    }

    public long exec() {
        return mask(Operands.EXEC);
    }

    /** A lane mask: one register in wave32, two in wave64. */
    public long mask(int register) {
        return pair(register) & allLanes;
    }

    public void setMask(int register, long mask) {
        scalar[register] = (int) mask;
        if (lanes == 64) {
            scalar[register + 1] = (int) (mask >>> 32);
        }
    }

    public long pair(int register) {
        return join(scalar[register], scalar[register + 1]);
    }

    public void setPair(int register, long value) {
        scalar[register] = (int) value;
        scalar[register + 1] = (int) (value >>> 32);
    }

    public boolean scc() {
        return scalar[Operands.SCC] != 0;
    }

    public void setScc(boolean value) {
        scalar[Operands.SCC] = value ? 1 : 0;
    }

    /** A VGPR whose number is only known at run time. */
    public int[] indexedVgpr(int base, long offset) {
        long register = base + offset;
        if (register >= Operands.AGPR0 || vector[(int) register] == null) {
            throw new Fault(
                    Finding.Kind.REGISTER_OUT_OF_RANGE,
                    Fault.WHOLE_WAVE,
                    "the index selects v" + (register - Operands.VGPR0) + ", which the descriptor does not declare");
        }
        return vector[(int) register];
    }

    /** The first active lane, or lane 0 if there is none. */
    public int firstLane() {
        return Long.numberOfTrailingZeros(exec()) & 63;
    }

    /** A lane's work-item, as an index within the workgroup. */
    public int workItem(int lane) {
        return index * lanes + (lane == Fault.WHOLE_WAVE ? firstLane() : lane);
    }

    public static long join(int low, int high) {
        return (low & 0xffffffffL) | (long) high << 32;
    }
}
