package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.graph.Executable;
import dev.wavesmith.hip.graph.Graph;
import dev.wavesmith.hip.graph.Node;
import dev.wavesmith.hip.graph.Task;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Copy;
import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Extent;
import dev.wavesmith.hip.runtime.Fill;
import dev.wavesmith.hip.runtime.HostFunction;
import dev.wavesmith.hip.runtime.KernelLaunch;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Side;
import dev.wavesmith.hip.runtime.Status;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The tasks of nodes. Each kind is described by the same arguments in three functions: one that adds a node, one that
 * changes it, and one that changes its copy in an executable graph.
 */
final class NodeCalls {
    /** How a task is described. */
    private enum Form {
        KERNEL,
        COPY_3D,
        DRIVER_COPY,
        COPY_1D,
        TO_SYMBOL,
        FROM_SYMBOL,
        FILL,
        HOST,
        CHILD,
        SIGNAL,
        WAIT,
        EMPTY
    }

    private NodeCalls() {}

    static boolean serve(Call call) {
        switch (call.name) {
            case "hipGraphAddKernelNode" -> add(call, Form.KERNEL);
            case "hipGraphAddMemcpyNode" -> add(call, Form.COPY_3D);
            case "hipDrvGraphAddMemcpyNode" -> add(call, Form.DRIVER_COPY);
            case "hipGraphAddMemcpyNode1D" -> add(call, Form.COPY_1D);
            case "hipGraphAddMemcpyNodeToSymbol" -> add(call, Form.TO_SYMBOL);
            case "hipGraphAddMemcpyNodeFromSymbol" -> add(call, Form.FROM_SYMBOL);
            case "hipGraphAddMemsetNode" -> add(call, Form.FILL);
            case "hipGraphAddHostNode" -> add(call, Form.HOST);
            case "hipGraphAddChildGraphNode" -> add(call, Form.CHILD);
            case "hipGraphAddEventRecordNode" -> add(call, Form.SIGNAL);
            case "hipGraphAddEventWaitNode" -> add(call, Form.WAIT);
            case "hipGraphAddEmptyNode" -> add(call, Form.EMPTY);
            case "hipGraphAddMemAllocNode" -> {
                long size = call.memory.getLong(call.pointer(4) + 104);
                Block block = call.gpu.blocks.allocateOnDevice(size, call.card(), call.origin);
                call.memory.putLong(call.word(4) + 112, block.address);
                add(call, new Task.Allocate(block));
            }
            case "hipGraphAddMemFreeNode", "hipDrvGraphAddMemFreeNode" ->
                add(call, MemoryCalls.freeInGraph(call, GraphCalls.graph(call, 1), call.word(4)));

            case "hipGraphKernelNodeSetParams", "hipGraphExecKernelNodeSetParams" -> set(call, Form.KERNEL);
            case "hipGraphMemcpyNodeSetParams", "hipGraphExecMemcpyNodeSetParams" -> set(call, Form.COPY_3D);
            case "hipDrvGraphMemcpyNodeSetParams", "hipDrvGraphExecMemcpyNodeSetParams" -> set(call, Form.DRIVER_COPY);
            case "hipGraphMemcpyNodeSetParams1D", "hipGraphExecMemcpyNodeSetParams1D" -> set(call, Form.COPY_1D);
            case "hipGraphMemcpyNodeSetParamsToSymbol", "hipGraphExecMemcpyNodeSetParamsToSymbol" ->
                set(call, Form.TO_SYMBOL);
            case "hipGraphMemcpyNodeSetParamsFromSymbol", "hipGraphExecMemcpyNodeSetParamsFromSymbol" ->
                set(call, Form.FROM_SYMBOL);
            case "hipGraphMemsetNodeSetParams", "hipGraphExecMemsetNodeSetParams" -> set(call, Form.FILL);
            case "hipGraphHostNodeSetParams", "hipGraphExecHostNodeSetParams" -> set(call, Form.HOST);
            case "hipGraphEventRecordNodeSetEvent", "hipGraphExecEventRecordNodeSetEvent" -> set(call, Form.SIGNAL);
            case "hipGraphEventWaitNodeSetEvent", "hipGraphExecEventWaitNodeSetEvent" -> set(call, Form.WAIT);
            case "hipGraphExecChildGraphNodeSetParams" -> {
                Graph own = as(inExecutable(call).task, Task.Child.class).graph();
                Status.INVALID_VALUE.unless(
                        Executable.compare(own, GraphCalls.graph(call, 2)).result() == 0);
                Executable.adopt(own, GraphCalls.graph(call, 2));
            }
            case "hipGraphNodeSetEnabled" -> inExecutable(call).isEnabled = call.integer(2) != 0;
            case "hipGraphNodeGetEnabled" -> call.putInt(2, inExecutable(call).isEnabled ? 1 : 0);

            case "hipGraphNodeGetType" ->
                call.putInt(1, GraphCalls.node(call, 0).task.type());
            case "hipGraphKernelNodeGetParams" -> describe(call, operation(call, KernelLaunch.class));
            case "hipGraphMemcpyNodeGetParams" -> describe(call, operation(call, Copy.class));
            case "hipGraphMemsetNodeGetParams" -> describe(call, operation(call, Fill.class));
            case "hipGraphHostNodeGetParams" -> {
                HostFunction function = operation(call, HostFunction.class);
                call.putLong(1, function.function());
                call.memory.putLong(call.word(1) + 8, function.first());
            }
            case "hipGraphChildGraphNodeGetGraph" ->
                call.putHandle(1, task(call, Task.Child.class).graph());
            case "hipGraphEventRecordNodeGetEvent" ->
                call.putHandle(1, task(call, Task.Signal.class).event());
            case "hipGraphEventWaitNodeGetEvent" ->
                call.putHandle(1, task(call, Task.WaitFor.class).event());
            case "hipGraphMemFreeNodeGetParams" ->
                call.putLong(1, task(call, Task.Free.class).block().address);
            case "hipGraphMemAllocNodeGetParams" -> {
                Block block = task(call, Task.Allocate.class).block();
                ByteBuffer parameters = HostMemory.structure(120).putInt(0, 1).putInt(8, 1);
                call.memory.write(
                        call.word(1), parameters.putLong(104, block.size).putLong(112, block.address));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private static <T> T as(Object object, Class<T> type) {
        Status.INVALID_VALUE.unless(type.isInstance(object));
        return type.cast(object);
    }

    private static <T> T task(Call call, Class<T> type) {
        return as(GraphCalls.node(call, 0).task, type);
    }

    private static <T> T operation(Call call, Class<T> type) {
        return as(task(call, Task.Run.class).operation(), type);
    }

    private static Node inExecutable(Call call) {
        return GraphCalls.executable(call).graph.copyOf(GraphCalls.node(call, 1));
    }

    private static void add(Call call, Form form) {
        add(call, read(call, form, 4));
    }

    private static void add(Call call, Task task) {
        call.putLong(0, 0);
        call.putHandle(0, GraphCalls.graph(call, 1).add(task, call.origin, GraphCalls.nodes(call, 2, 3)));
    }

    private static void set(Call call, Form form) {
        boolean isExecutable = call.name.contains("GraphExec");
        Node node = isExecutable ? inExecutable(call) : GraphCalls.node(call, 0);
        Task task = read(call, form, isExecutable ? 2 : 1);
        Status.INVALID_VALUE.unless(task.type() == node.task.type());
        node.task = task;
        node.origin = call.origin;
    }

    /** From the arguments at an index on. */
    private static Task read(Call call, Form form, int at) {
        Transfers make = new Transfers(call);
        long first = call.word(at);
        return switch (form) {
            case KERNEL -> new Task.Run(kernel(call, call.memory.read(first, 60)));
            case COPY_3D -> new Task.Run(make.copy3D(first));
            case DRIVER_COPY -> new Task.Run(make.driverCopy3D(first));
            case COPY_1D -> new Task.Run(make.copy(first, call.word(at + 1), call.word(at + 2), call.integer(at + 3)));
            case TO_SYMBOL -> new Task.Run(make.toSymbol(at));
            case FROM_SYMBOL -> new Task.Run(make.fromSymbol(at));
            case FILL -> new Task.Run(fill(make, call.memory.getLongs(first, 6)));
            case HOST -> {
                long[] parameters = call.memory.getLongs(first, 2);
                Status.INVALID_VALUE.unless(parameters[0] != 0);
                yield new Task.Run(new HostFunction(call.gpu.process, parameters[0], parameters[1], 0, 0));
            }
            case CHILD -> new Task.Child(GraphCalls.graph(call, at).copy());
            case SIGNAL -> new Task.Signal(call.handle(at, Event.class));
            case WAIT -> new Task.WaitFor(call.handle(at, Event.class));
            case EMPTY -> new Task.Run(Operation.MARKER);
        };
    }

    /** From a hipKernelNodeParams. */
    private static KernelLaunch kernel(Call call, ByteBuffer given) {
        LaunchCalls.Shape shape =
                LaunchCalls.Shape.ofBlocks(Call.dim3(given, 32), Call.dim3(given, 0), given.getInt(56));
        return LaunchCalls.launch(call, given.getLong(24), shape, given.getLong(48), given.getLong(16), false);
    }

    /** From a hipMemsetParams: the address, the element's size, the height, the pitch, the value and the width. */
    private static Operation fill(Transfers make, long[] given) {
        int size = (int) given[1];
        Status.INVALID_VALUE.unless((size == 1 || size == 2 || size == 4) && given[2] != 0 && given[5] != 0);
        return make.fill(new Transfers.Rows(given[0], given[3], 0), given[4], size, new Extent(given[5], given[2], 1));
    }

    /** The node's own copy of the arguments is lent to the program, with a list of pointers to them. */
    private static void describe(Call call, KernelLaunch launch) {
        Graph graph = GraphCalls.node(call, 0).graph;
        long arguments = GraphCalls.lend(call, graph, ByteBuffer.wrap(launch.arguments()));
        ByteBuffer pointers = HostMemory.structure(8 * launch.kernel().offsets.length);
        for (int offset : launch.kernel().offsets) {
            pointers.putLong(arguments + offset);
        }
        ByteBuffer parameters = HostMemory.structure(60).putLong(24, launch.function());
        for (int axis = 0; axis < 3; axis++) {
            long block = launch.workgroup().get(axis);
            parameters.putInt(4 * axis, (int) block);
            parameters.putInt(32 + 4 * axis, (int) (launch.workItems().get(axis) / block));
        }
        parameters.putLong(48, GraphCalls.lend(call, graph, pointers.clear()));
        call.memory.write(call.word(1), parameters.putInt(56, (int) launch.dynamicLdsBytes()));
    }

    /** A position has become a part of its pointer. */
    private static void describe(Call call, Copy copy) {
        Extent extent = copy.extent();
        ByteBuffer parameters = HostMemory.structure(Transfers.PARAMETERS_SIZE);
        for (Side side : List.of(copy.from(), copy.to())) {
            long pitch = side.pitch() != 0 ? side.pitch() : extent.width();
            parameters
                    .position(parameters.position() + 32)
                    .putLong(side.address())
                    .putLong(pitch)
                    .putLong(extent.width());
            parameters.putLong(Math.max(extent.height(), side.slicePitch() / pitch));
        }
        parameters.putLong(extent.width()).putLong(extent.height()).putLong(extent.depth());
        parameters.putInt((copy.to().isOnDevice() ? Transfers.TO_DEVICE : 0)
                | (copy.from().isOnDevice() ? Transfers.TO_HOST : 0));
        call.memory.write(call.word(1), parameters.clear());
    }

    private static void describe(Call call, Fill fill) {
        ByteBuffer parameters =
                HostMemory.structure(48).putLong(fill.to().address()).putLong(fill.elementSize());
        parameters.putLong(fill.extent().height()).putLong(fill.to().pitch()).putLong(fill.value() & 0xffff_ffffL);
        call.memory.write(
                call.word(1),
                parameters.putLong(fill.extent().width() / fill.elementSize()).clear());
    }
}
