package dev.wavesmith.hip.calls;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Kernel;
import dev.wavesmith.hip.runtime.KernelLaunch;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The many ways to launch a kernel. */
final class LaunchCalls {
    // The keys in a list of extras.
    private static final long BUFFER_POINTER = 1;
    private static final long BUFFER_SIZE = 2;
    private static final long END = 3;

    private static final int LARGEST_ARGUMENTS = 1 << 16;
    private static final int ATTRIBUTE_SIZE = 72;
    private static final int COOPERATIVE_ATTRIBUTE = 2;

    /** How far apart a launch's arguments may lie, to be fetched in one read. No page between them can be missing. */
    private static final int NEAR = 4096;

    /** A launch that hipConfigureCall has begun. */
    record Configured(Dimensions grid, Dimensions block, long sharedBytes, Stream stream, byte[] arguments) {}

    /** A launch's sizes. Those of the grid count work-items. */
    record Shape(Dimensions workItems, Dimensions block, long sharedBytes) {
        static Shape ofBlocks(Dimensions grid, Dimensions block, long sharedBytes) {
            return new Shape(
                    new Dimensions(grid.x() * block.x(), grid.y() * block.y(), grid.z() * block.z()),
                    block,
                    sharedBytes);
        }
    }

    private LaunchCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipLaunchKernel" -> call.submit(call.stream(7), byHostFunction(call, call.word(6), false));
            case "hipLaunchCooperativeKernel" ->
                call.submit(call.stream(7), byHostFunction(call, call.unsigned(6), true));
            case "hipExtLaunchKernel" -> timed(call, call.stream(7), byHostFunction(call, call.word(6), false), 8);
            case "hipModuleLaunchKernel", "hipModuleLaunchCooperativeKernel" -> {
                boolean cooperative = call.name.contains("Cooperative");
                Shape shape = Shape.ofBlocks(call.three(1), call.three(4), call.unsigned(7));
                long extra = cooperative ? 0 : call.word(10);
                call.submit(call.stream(8), launch(call, call.word(0), shape, call.word(9), extra, cooperative));
            }
            case "hipExtModuleLaunchKernel", "hipHccModuleLaunchKernel" -> {
                Dimensions all = call.three(1);
                Dimensions block = call.three(4);
                block = new Dimensions(
                        Math.min(all.x(), block.x()), Math.min(all.y(), block.y()), Math.min(all.z(), block.z()));
                Shape shape = new Shape(all, block, call.word(7));
                timed(call, call.stream(8), launch(call, call.word(0), shape, call.word(9), call.word(10), false), 11);
            }
            case "hipLaunchKernelExC" -> byConfiguration(call, 0);
            case "hipDrvLaunchKernelEx" -> byConfiguration(call, call.word(3));
            case "hipConfigureCall" ->
                call.caller.configured.push(new Configured(
                        call.dim3(0), call.dim3(2), call.word(4), call.stream(5), new byte[LARGEST_ARGUMENTS]));
            case "hipSetupArgument" -> {
                byte[] block = Status.MISSING_CONFIGURATION.ifNull(call.caller.configured.peek()).arguments;
                Status.INVALID_VALUE.unless(
                        (call.word(1) | call.word(2)) >= 0 && call.word(1) <= LARGEST_ARGUMENTS - call.word(2));
                call.memory.read(call.word(0), ByteBuffer.wrap(block, call.integer(2), call.integer(1)));
            }
            case "hipLaunchByPtr" -> {
                Configured given = Status.MISSING_CONFIGURATION.ifNull(call.caller.configured.poll());
                Kernel kernel = kernel(call, call.word(0));
                Shape shape = Shape.ofBlocks(given.grid, given.block, given.sharedBytes);
                byte[] arguments = Arrays.copyOf(given.arguments, kernel.argumentBytes);
                call.submit(given.stream, launch(call, call.word(0), kernel, shape, arguments, false));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The kernel of a hipFunction_t, or of a host function. */
    static Kernel kernel(Call call, long function) {
        Kernel kernel = call.state.handles.find(function, Kernel.class);
        return kernel != null
                ? kernel
                : (call.name.contains("Module") ? Status.INVALID_HANDLE : Status.INVALID_DEVICE_FUNCTION)
                        .ifNull(call.gpu.modules.kernel(function, call.origin));
    }

    private static KernelLaunch byHostFunction(Call call, long sharedBytes, boolean cooperative) {
        Shape shape = Shape.ofBlocks(call.dim3(1), call.dim3(3), sharedBytes);
        return launch(call, call.word(0), shape, call.word(5), 0, cooperative);
    }

    /** From a hipLaunchConfig_t or a HIP_LAUNCH_CONFIG, which agree in all that is read here. */
    private static void byConfiguration(Call call, long extra) {
        ByteBuffer given = call.memory.read(call.word(0), 52);
        boolean cooperative = false;
        for (int i = 0; i < given.getInt(48); i++) {
            long attribute = given.getLong(40) + (long) ATTRIBUTE_SIZE * i;
            int id = call.memory.getInt(attribute);
            if (id != COOPERATIVE_ATTRIBUTE) {
                throw call.gpu.reporter.unsupported(call.name + " with attribute " + id);
            }
            cooperative = call.memory.getInt(attribute + 8) != 0;
        }
        Shape shape = Shape.ofBlocks(Call.dim3(given, 0), Call.dim3(given, 12), given.getInt(24));
        call.submit(
                call.streamOf(given.getLong(32)), launch(call, call.word(1), shape, call.word(2), extra, cooperative));
    }

    /** Two arguments from an index on are events, or null, to be recorded before and after. */
    private static void timed(Call call, Stream stream, KernelLaunch launch, int index) {
        Event stop = call.word(index + 1) == 0 ? null : call.handle(index + 1, Event.class);
        if (call.word(index) != 0) {
            StreamCalls.record(call, call.handle(index, Event.class), stream, 0);
        }
        call.submit(stream, launch);
        if (stop != null) {
            StreamCalls.record(call, stop, stream, 0);
        }
    }

    /** The arguments are either a list of pointers to each, or a block among the extras. */
    static KernelLaunch launch(Call call, long function, Shape shape, long pointers, long extra, boolean cooperative) {
        Kernel kernel = kernel(call, function);
        Status.INVALID_VALUE.unless(pointers == 0 || extra == 0);
        byte[] arguments = new byte[kernel.argumentBytes];
        if (extra != 0) {
            readBlock(call.memory, extra, arguments);
        } else if (kernel.offsets.length > 0) {
            gather(call.memory, kernel, call.memory.getLongs(pointers, kernel.offsets.length), arguments);
        }
        return launch(call, function, kernel, shape, arguments, cooperative);
    }

    private static KernelLaunch launch(
            Call call, long function, Kernel kernel, Shape shape, byte[] arguments, boolean cooperative) {
        return new KernelLaunch(
                call.gpu, function, kernel, shape.workItems, shape.block, shape.sharedBytes, arguments, cooperative);
    }

    private static void readBlock(HostMemory memory, long extra, byte[] arguments) {
        long block = 0;
        long size = arguments.length;
        for (long at = extra, key; (key = memory.getLong(at)) != END && key != 0; at += 16) {
            Status.INVALID_VALUE.unless(key == BUFFER_POINTER || key == BUFFER_SIZE);
            if (key == BUFFER_POINTER) {
                block = memory.getLong(at + 8);
            } else {
                size = memory.getLong(memory.getLong(at + 8));
            }
        }
        memory.read(
                block,
                ByteBuffer.wrap(arguments, 0, size >= 0 && size < arguments.length ? (int) size : arguments.length));
    }

    private static void gather(HostMemory memory, Kernel kernel, long[] pointers, byte[] arguments) {
        long first = Long.MAX_VALUE;
        long end = 0;
        for (int i = 0; i < pointers.length; i++) {
            Status.INVALID_VALUE.unless(pointers[i] > 0 && pointers[i] < 1L << 57);
            first = Math.min(first, pointers[i]);
            end = Math.max(end, pointers[i] + kernel.sizes[i]);
        }
        ByteBuffer all = end - first <= NEAR ? memory.read(first, (int) (end - first)) : null;
        for (int i = 0; i < pointers.length; i++) {
            if (all != null) {
                all.get((int) (pointers[i] - first), arguments, kernel.offsets[i], kernel.sizes[i]);
            } else {
                memory.read(pointers[i], ByteBuffer.wrap(arguments, kernel.offsets[i], kernel.sizes[i]));
            }
        }
    }
}
