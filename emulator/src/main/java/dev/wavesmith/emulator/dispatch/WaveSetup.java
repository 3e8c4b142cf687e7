package dev.wavesmith.emulator.dispatch;

import static dev.wavesmith.codeobject.KernelDescriptor.Field.DX10_CLAMP;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_DISPATCH_ID;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_DISPATCH_PTR;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_FLAT_SCRATCH_INIT;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_KERNARG_SEGMENT_PTR;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_PRIVATE_SEGMENT_SIZE;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_SGPR_QUEUE_PTR;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.ENABLE_VGPR_WORKITEM_ID;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.FLOAT_DENORM_MODE_16_64;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.FLOAT_DENORM_MODE_32;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.FLOAT_ROUND_MODE_16_64;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.FLOAT_ROUND_MODE_32;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.FP16_OVERFLOW;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.IEEE_MODE;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.KERNARG_PRELOAD_LENGTH;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.KERNARG_PRELOAD_OFFSET;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.USER_SGPR_COUNT;
import static dev.wavesmith.codeobject.KernelDescriptor.Field.USER_SGPR_COUNT_GFX125;

import dev.wavesmith.base.IntList;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Cluster;
import dev.wavesmith.emulator.machine.GlobalWaveSync;
import dev.wavesmith.emulator.machine.Junk;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.emulator.numeric.Mode;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Starts waves as the hardware does: what the descriptor asks for is set, and everything else is junk. */
final class WaveSetup {
    /** Before gfx1250, a kernel with preloaded arguments starts with this much code for firmware that cannot preload. */
    private static final int PRELOAD_PROLOGUE = 256;

    private static final int[] SCALAR_JUNK = new int[Operands.VGPR0];
    /** For 512 registers of 64 lanes, or twice as many of 32. */
    private static final int[] VECTOR_JUNK = new int[512 * 64];

    static {
        for (int i = 0; i < VECTOR_JUNK.length; i++) {
            VECTOR_JUNK[i] = Junk.word(~i);
        }
        for (int i = 0; i < SCALAR_JUNK.length; i++) {
            SCALAR_JUNK[i] = Junk.scalar(i);
        }
    }

    final int mode;
    final long entry;

    private final Dispatch dispatch;
    private final Target target;
    private final KernelDescriptor descriptor;
    private final int[] vectorRegisters;
    private final RegisterBudget budget;
    private final SystemSgprs systemSgprs;
    private final int[] memoryJunk;
    private final int[][] wholeGroupIds;
    private final int[] initialScalars = SCALAR_JUNK.clone();

    WaveSetup(Dispatch dispatch, RegisterBudget budget) {
        this.dispatch = dispatch;
        this.target = dispatch.target;
        this.descriptor = dispatch.descriptor;
        this.budget = budget;
        boolean isGfx125 = target.generation().atLeast(Generation.GFX12_5);
        int userSgprCount = descriptor.get(isGfx125 ? USER_SGPR_COUNT_GFX125 : USER_SGPR_COUNT);
        this.systemSgprs = new SystemSgprs(target, descriptor, userSgprCount);
        this.vectorRegisters = new int[budget.ownVgprs + budget.agprs];
        Arrays.setAll(
                vectorRegisters, i -> i < budget.ownVgprs ? Operands.vgpr(i) : Operands.agpr(i - budget.ownVgprs));

        this.memoryJunk = Junk.words(Math.max(dispatch.ldsSize, dispatch.privateSize * target.waveSize()) / 4 + 1);

        initialScalars[Operands.NULL] = 0;
        initialScalars[Operands.SCC] = 1;
        initialScalars[Operands.ttmp(6)] &= Junk.scalarBits(Operands.ttmp(6), target);
        // As the LDS limit, junk would nearly always do; this does not.
        initialScalars[Operands.M0] = target.has(Feature.LDS_NEEDS_M0) ? 3 : initialScalars[Operands.M0];
        int[] user = userSgprs();
        System.arraycopy(user, 0, initialScalars, 0, Math.min(user.length, userSgprCount));
        this.mode = initialMode();
        this.wholeGroupIds = workItemIds(dispatch.grid.local());
        this.entry = dispatch.image.region.base
                + dispatch.kernel.entryAddress()
                + (preloadedDwords() > 0 && !isGfx125 ? PRELOAD_PROLOGUE : 0);
    }

    private int initialMode() {
        int fields = descriptor.get(FLOAT_ROUND_MODE_32)
                | descriptor.get(FLOAT_ROUND_MODE_16_64) << 2
                | descriptor.get(FLOAT_DENORM_MODE_32) << 4
                | descriptor.get(FLOAT_DENORM_MODE_16_64) << 6
                | (descriptor.has(FP16_OVERFLOW) ? Mode.HALF_OVERFLOW_SATURATES : 0);
        if (target.generation().atLeast(Generation.GFX12)) {
            return fields | Mode.DX10_CLAMP;
        }
        return fields
                | (descriptor.has(DX10_CLAMP) ? Mode.DX10_CLAMP : 0)
                | (descriptor.has(IEEE_MODE) ? Mode.IEEE : 0);
    }

    private int preloadedDwords() {
        return target.has(Feature.KERNARG_PRELOAD) ? descriptor.get(KERNARG_PRELOAD_LENGTH) : 0;
    }

    private int[] userSgprs() {
        IntList values = new IntList();
        if (descriptor.has(ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER)) {
            addScratchDescriptor(values);
        }
        addPair(values, ENABLE_SGPR_DISPATCH_PTR, dispatch.packet.base);
        addPair(values, ENABLE_SGPR_QUEUE_PTR, dispatch.queue.base);
        addPair(values, ENABLE_SGPR_KERNARG_SEGMENT_PTR, dispatch.kernarg.base);
        addPair(values, ENABLE_SGPR_DISPATCH_ID, 0);
        boolean offsetAndSize = target.generation().isBefore(Generation.GFX9);
        addPair(
                values,
                ENABLE_SGPR_FLAT_SCRATCH_INIT,
                offsetAndSize ? Wave.join(0, dispatch.privateSize) : Memory.SCRATCH_BACKING);
        if (descriptor.has(ENABLE_SGPR_PRIVATE_SEGMENT_SIZE)) {
            values.add(dispatch.privateSize);
        }
        for (int i = 0; i < preloadedDwords(); i++) {
            int offset = 4 * (descriptor.get(KERNARG_PRELOAD_OFFSET) + i);
            values.add(offset < dispatch.kernarg.size ? Bytes.getInt(dispatch.kernarg.data, offset) : Junk.word(i));
        }
        return values.toArray();
    }

    private void addPair(IntList values, KernelDescriptor.Field enable, long value) {
        if (descriptor.has(enable)) {
            values.add((int) value);
            values.add((int) (value >>> 32));
        }
    }

    /** A swizzled buffer of dwords, indexed by lane, with no limit. */
    private void addScratchDescriptor(IntList values) {
        Generation generation = target.generation();
        int swizzle = generation.isBefore(Generation.GFX11) ? 1 << 31 : 1 << 30;
        int elementSize = generation.isBefore(Generation.GFX9) ? 1 << 19 : 0;
        int indexStride = (target.waveSize() == 64 ? 3 : 2) << 21;
        int addLane = 1 << 23;
        int unchecked = generation.isBefore(Generation.GFX10) ? 0 : 2 << 28;
        values.add((int) Memory.SCRATCH_BACKING);
        values.add((int) (Memory.SCRATCH_BACKING >>> 32) | swizzle);
        values.add(-1);
        values.add(elementSize | indexStride | addLane | unchecked);
    }

    Workgroup newWorkgroup(@Nullable GlobalWaveSync waveSync, Observer[] observers) {
        Workgroup group = new Workgroup(
                dispatch.memory,
                dispatch.host::interrupt,
                waveSync,
                target.waveSize(),
                dispatch.wavesIn(dispatch.grid.local()),
                dispatch.ldsSize,
                dispatch.privateSize,
                observers);
        group.namedBarrierCount = descriptor.namedBarriers(target);
        for (Wave wave : group.waves) {
            for (int register : vectorRegisters) {
                wave.vector[register] = new int[wave.lanes];
            }
            for (int number = budget.ownVgprs; number < budget.vgprs; number++) {
                wave.vector[Operands.vgpr(number)] = wave.vector[Operands.agpr(number - budget.ownVgprs)];
            }
        }
        return group;
    }

    /** Starts the workgroups of the cluster with this index, or the one workgroup in a launch without clusters. */
    void start(Workgroup[] members, long index) {
        Cluster cluster = dispatch.grid.cluster() == null ? null : new Cluster(members.length, members[0].waves.length);
        for (int i = 0; i < members.length; i++) {
            members[i].cluster = cluster;
            start(members[i], index * members.length + i);
        }
    }

    private void start(Workgroup group, long index) {
        Dimensions position = dispatch.grid.position(index);
        Dimensions cluster = dispatch.grid.cluster();
        Dimensions size = dispatch.grid.sizeOf(position);
        int[][] ids = size.equals(dispatch.grid.local()) ? wholeGroupIds : workItemIds(size);
        group.start(index, dispatch.wavesIn(size));
        System.arraycopy(memoryJunk, 0, group.lds.words, 0, (group.lds.size + 3) / 4);
        for (int i = 0; i < group.waveCount; i++) {
            Wave wave = group.waves[i];
            System.arraycopy(memoryJunk, 0, wave.scratch.words, 0, wave.scratch.size / 4);
            System.arraycopy(initialScalars, 0, wave.scalar, 0, initialScalars.length);
            for (int row = 0; row < vectorRegisters.length; row++) {
                System.arraycopy(VECTOR_JUNK, row * wave.lanes, wave.vector[vectorRegisters[row]], 0, wave.lanes);
            }
            systemSgprs.set(wave, cluster == null ? position : position.dividedBy(cluster));
            if (cluster != null) {
                wave.scalar[Operands.ttmp(6)] = Clusters.ids(cluster, position.modulo(cluster));
            }
            setWorkItems(wave, ids);
            wave.pc = entry;
            wave.stepAddress = entry;
            wave.mode = mode;
            wave.banks = 0;
            wave.schedulingMode = 0;
            wave.indexesVgprs = false;
        }
    }

    private static void setWorkItems(Wave wave, int[][] ids) {
        int first = wave.index * wave.lanes;
        int count = Math.min(wave.lanes, ids[0].length - first);
        wave.setPair(Operands.EXEC, -1L >>> -count);
        for (int i = 0; i < ids.length; i++) {
            System.arraycopy(ids[i], first, wave.vector[Operands.VGPR0 + i], 0, count);
        }
    }

    /** What the first VGPRs start with, by register and work-item. */
    private int[][] workItemIds(Dimensions size) {
        int axes = descriptor.get(ENABLE_VGPR_WORKITEM_ID);
        boolean packed = target.has(Feature.PACKED_WORKITEM_IDS);
        int[][] ids = new int[packed ? 1 : Math.min(axes, 2) + 1][(int) size.volume()];
        int x = 0;
        int y = 0;
        int z = 0;
        for (int item = 0; item < ids[0].length; item++) {
            ids[0][item] = packed ? x | (axes > 0 ? y << 10 : 0) | (axes > 1 ? z << 20 : 0) : x;
            if (ids.length > 1) {
                ids[1][item] = y;
            }
            if (ids.length > 2) {
                ids[2][item] = z;
            }
            x = x + 1 == size.x() ? 0 : x + 1;
            if (x == 0 && ++y == size.y()) {
                y = 0;
                z++;
            }
        }
        return ids;
    }
}
