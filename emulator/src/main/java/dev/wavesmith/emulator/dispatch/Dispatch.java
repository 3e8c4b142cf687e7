package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.KernelMetadata;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.host.Heap;
import dev.wavesmith.emulator.host.Host;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Memory;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** One launch as the runtime prepares it: checked sizes, the kernarg segment, the dispatch packet and the queue. */
public final class Dispatch implements AutoCloseable {
    private static final int PACKET_SIZE = 64;
    private static final int QUEUE_SIZE = 256;
    private static final int QUEUE_LDS_APERTURE = 0x40;
    private static final int QUEUE_SCRATCH_APERTURE = 0x44;
    private static final int LARGEST_PRIVATE_SIZE = 1 << 18;

    final Memory memory;
    final LoadedKernel loaded;
    final Image image;
    final Target target;
    final CodeObject.Kernel kernel;
    final KernelDescriptor descriptor;
    final Request request;
    final Grid grid;
    final int ldsSize;
    final int privateSize;

    /** How many workgroups may have started and not ended. */
    final int residentWorkgroups;

    final Host host;
    final Region queue;
    final Region kernarg;
    final Region packet;

    public Dispatch(Memory memory, Heap heap, LoadedKernel loaded, Request request) {
        this.memory = memory;
        this.loaded = loaded;
        this.image = loaded.image;
        this.kernel = loaded.kernel;
        this.descriptor = loaded.descriptor;
        this.target = loaded.target;
        this.request = request;
        this.grid = new Grid(request.globalSize(), request.localSize(), request.rank(), Clusters.size(loaded, request));
        Clusters.check(grid);
        checkWorkgroupSize();
        this.privateSize = privateSize();
        this.residentWorkgroups = residentWorkgroups();
        this.host = new Host(memory, heap, image.object, residentWorkgroups * wavesIn(grid.local()));
        try {
            this.queue = host.addConstant("the queue", queue());
            KernargSegment arguments = new KernargSegment(loaded, request, grid, queue.base, host);
            this.ldsSize = checkedLdsSize(arguments.ldsBytes());
            this.kernarg = host.addConstant("the kernel arguments", arguments.bytes());
            this.packet = host.addConstant("the dispatch packet", packet(kernarg.base));
        } catch (LaunchException refusal) {
            host.close();
            throw refusal;
        }
    }

    private int residentWorkgroups() {
        long all = grid.workgroups().volume();
        if (!request.cooperative()) {
            return (int) Math.max(1, Math.min((long) request.threads() * grid.clusterVolume(), all));
        }
        int most = Launch.MOST_COOPERATIVE_WAVES / wavesIn(grid.local());
        if (all > most) {
            throw new LaunchException(
                    "a cooperative launch has at most " + most + " workgroups of this size, not " + all);
        }
        return (int) all;
    }

    private int checkedLdsSize(long bytes) {
        if (bytes < 0 || bytes > target.ldsBytes()) {
            throw new LaunchException(
                    "a workgroup needs " + bytes + " bytes of LDS, but " + target.name() + " has " + target.ldsBytes());
        }
        return (int) bytes;
    }

    @Override
    public void close() {

        host.close();
    }

    private void checkWorkgroupSize() {
        KernelMetadata metadata = kernel.metadata();
        if (metadata == null) {
            return;
        }
        Dimensions local = grid.local();
        List<Long> required = metadata.requiredWorkgroupSize();
        if (required.size() == 3
                && required.get(0) != 0
                && !required.equals(List.of(local.x(), local.y(), local.z()))) {
            Dimensions size = new Dimensions(required.get(0), required.get(1), required.get(2));
            throw new LaunchException(kernel.name() + " requires workgroups of " + size + ", not " + local);
        }
        if (grid.hasPartialWorkgroups() && LoadedKernel.needsWholeWorkgroups(kernel)) {
            throw new LaunchException(kernel.name() + " was compiled for uniform workgroups, so the global size "
                    + grid.global() + " must be a multiple of " + local);
        }
        long largest = metadata.maxFlatWorkgroupSize();
        if (largest > 0 && local.volume() > largest) {
            throw new LaunchException(kernel.name() + " was compiled for workgroups of at most " + largest
                    + " work-items, not " + local.volume());
        }
    }

    private int privateSize() {
        if (!descriptor.has(KernelDescriptor.Field.ENABLE_PRIVATE_SEGMENT)) {
            return 0;
        }
        long size = Integer.toUnsignedLong(descriptor.get(KernelDescriptor.Field.PRIVATE_SEGMENT_FIXED_SIZE));
        KernelMetadata metadata = kernel.metadata();
        if (descriptor.has(KernelDescriptor.Field.USES_DYNAMIC_STACK)
                || (metadata != null && metadata.usesDynamicStack())) {
            size += request.stackBytes();
        }
        if (size < 0 || size > LARGEST_PRIVATE_SIZE) {
            throw new LaunchException(
                    "a work-item needs " + size + " bytes of scratch, but can have " + LARGEST_PRIVATE_SIZE);
        }
        return (int) (size + 3) & -4;
    }

    private static byte[] queue() {
        byte[] bytes = new byte[QUEUE_SIZE];
        Bytes.put(bytes, QUEUE_LDS_APERTURE, 4, Memory.LDS_APERTURE >>> 32);
        Bytes.put(bytes, QUEUE_SCRATCH_APERTURE, 4, Memory.SCRATCH_APERTURE >>> 32);
        return bytes;
    }

    /** An HSA kernel dispatch packet. */
    private byte[] packet(long kernargAddress) {
        ByteBuffer bytes = ByteBuffer.allocate(PACKET_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putShort((short) 2).putShort((short) grid.rank());
        for (int axis = 0; axis < 3; axis++) {
            bytes.putShort(4 + 2 * axis, (short) grid.local().get(axis));
            bytes.putInt(12 + 4 * axis, (int) grid.global().get(axis));
        }
        bytes.position(24).putInt(privateSize).putInt(ldsSize);
        return bytes.putLong(image.region.base + kernel.descriptorAddress())
                .putLong(kernargAddress)
                .array();
    }

    public Target target() {
        return target;
    }

    /** What the addresses of a disassembly lie above. */
    public long codeBase() {
        return image.region.base;
    }

    public long kernargAddress() {
        return kernarg.base;
    }

    public boolean changedAllocations() {
        return host.changedAllocations();
    }

    /** The position of a workgroup, by its place in the order of dispatch. */
    public Dimensions workgroup(long index) {
        return grid.position(index);
    }

    public Dimensions sizeOf(Dimensions workgroup) {
        return grid.sizeOf(workgroup);
    }

    public Dimensions globalId(Dimensions workgroup, Dimensions workItem) {
        long[] id = new long[3];
        for (int axis = 0; axis < 3; axis++) {
            id[axis] = request.globalOffset().get(axis)
                    + workgroup.get(axis) * grid.local().get(axis)
                    + workItem.get(axis);
        }
        return new Dimensions(id[0], id[1], id[2]);
    }

    int wavesIn(Dimensions workgroupSize) {
        return (int) (workgroupSize.volume() + target.waveSize() - 1) / target.waveSize();
    }

    Finding.Site site(Position position) {
        Dimensions workgroup = grid.position(position.workgroup());
        Step step = position.step();
        return new Finding.Site(
                kernel.name(),
                step.address() - image.region.base,
                image.symbolAt(step.address()),
                step.text(),
                image.sourceLineAt(step.address()),
                workgroup,
                grid.sizeOf(workgroup).position(position.workItem()));
    }
}
