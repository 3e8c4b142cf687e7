package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.graph.Capture;
import dev.wavesmith.hip.graph.Captures;
import dev.wavesmith.hip.graph.Executable;
import dev.wavesmith.hip.graph.Graph;
import dev.wavesmith.hip.graph.Node;
import dev.wavesmith.hip.graph.Shared;
import dev.wavesmith.hip.graph.Task;
import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.process.HostProcess;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whole graphs: their capture, edges, instantiation and launch. */
final class GraphCalls {
    private static final int MOVE_REFERENCES = 1;

    private GraphCalls() {}

    static boolean serve(Call call) {
        Captures captures = call.state.captures;
        switch (call.name) {
            case "hipStreamBeginCapture" -> captures.begin(call.stream(0), call.integer(1), new Graph(), List.of());
            case "hipStreamBeginCaptureToGraph" -> {
                if (call.word(3) != 0) {
                    throw call.gpu.reporter.unsupported(call.name + " with data on its edges");
                }
                captures.begin(call.stream(0), call.integer(5), graph(call, 1), nodes(call, 2, 4));
            }
            case "hipStreamEndCapture" -> {
                call.putLong(1, 0);
                call.putHandle(1, captures.end(call.stream(0)));
            }
            case "hipStreamIsCapturing" -> putStatus(call);
            case "hipStreamGetCaptureInfo", "hipStreamGetCaptureInfo_v2" -> describeCapture(call);
            case "hipStreamUpdateCaptureDependencies" -> {
                Set<Node> frontier =
                        Status.ILLEGAL_STATE.ifNull(captures.of(call.stream(0))).frontier(call.stream(0));
                List<Node> nodes = nodes(call, 1, 2);
                Status.INVALID_VALUE.unless(call.unsigned(3) <= 1);
                if (call.integer(3) == 1) {
                    frontier.clear();
                }
                frontier.addAll(nodes);
            }
            case "hipThreadExchangeStreamCaptureMode" -> {
                int mode = call.memory.getInt(call.word(0));
                Status.INVALID_VALUE.unless(mode >= Capture.GLOBAL && mode <= Capture.RELAXED);
                call.putInt(0, call.caller.captureMode);
                call.caller.captureMode = mode;
            }
            case "hipGraphCreate" -> {
                Status.INVALID_VALUE.unless(call.integer(1) == 0);
                call.putHandle(0, new Graph());
            }
            case "hipGraphClone" -> call.putHandle(0, graph(call, 1).copy());
            case "hipGraphNodeFindInClone" -> call.putHandle(0, graph(call, 2).copyOf(node(call, 1)));
            case "hipGraphDestroy" -> {
                Graph graph = graph(call, 0);
                graph.nodes.forEach(call.state.handles::remove);
                call.state.handles.remove(graph);
                graph.destroy();
            }
            case "hipGraphDestroyNode" -> {
                Node node = node(call, 0);
                node.graph.remove(node);
                call.state.handles.remove(node);
            }
            case "hipGraphAddDependencies", "hipGraphRemoveDependencies" -> changeEdges(call);
            case "hipGraphGetNodes" -> putNodes(call, 1, 2, graph(call, 0).nodes);
            case "hipGraphGetRootNodes" ->
                putNodes(
                        call,
                        1,
                        2,
                        graph(call, 0).nodes.stream()
                                .filter(node -> node.dependencies.isEmpty())
                                .toList());
            case "hipGraphNodeGetDependencies" -> putNodes(call, 1, 2, node(call, 0).dependencies);
            case "hipGraphNodeGetDependentNodes" ->
                putNodes(call, 1, 2, node(call, 0).dependents());
            case "hipGraphGetEdges" -> putEdges(call);
            case "hipGraphInstantiate" -> call.putHandle(0, new Executable(graph(call, 1), 0));
            case "hipGraphInstantiateWithFlags" -> call.putHandle(0, new Executable(graph(call, 1), call.word(2)));
            case "hipGraphInstantiateWithParams" -> {
                call.putHandle(0, new Executable(graph(call, 1), call.memory.getLong(call.pointer(2) + 8)));
                call.memory.putLong(call.word(2), 0);
                call.memory.putInt(call.word(2) + 16, 0);
            }
            case "hipGraphExecGetFlags" -> call.putLong(1, executable(call).flags);
            case "hipGraphUpload" -> {
                executable(call);
                call.stream(1);
            }
            case "hipGraphLaunch" -> launch(call, executable(call), call.stream(1));
            case "hipGraphExecUpdate" -> {
                Executable.Update update = executable(call).update(graph(call, 1));
                call.putLong(2, update.culprit() == null ? 0 : call.state.handles.of(update.culprit()));
                call.putInt(3, update.result());
                Status.GRAPH_UPDATE_FAILURE.unless(update.result() == 0);
            }
            case "hipGraphExecDestroy" -> destroy(call, executable(call));
            case "hipUserObjectCreate" -> createUserObject(call);
            case "hipUserObjectRetain" -> call.handle(0, Shared.class).hold(count(call, 1));
            case "hipUserObjectRelease" -> call.handle(0, Shared.class).drop(count(call, 1));
            case "hipGraphRetainUserObject" -> {
                for (long left = count(call, 2); left > 0; left--) {
                    graph(call, 0).hold(call.handle(1, Shared.class));
                }
                if (call.integer(3) == MOVE_REFERENCES) {
                    call.handle(1, Shared.class).drop(count(call, 2));
                }
            }
            case "hipGraphReleaseUserObject" -> {
                Shared object = call.handle(1, Shared.class);
                for (long left = count(call, 2); left > 0 && graph(call, 0).held.remove(object); left--) {
                    object.drop(1);
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    static Graph graph(Call call, int index) {
        return call.handle(index, Graph.class);
    }

    static Node node(Call call, int index) {
        return call.handle(index, Node.class);
    }

    static Executable executable(Call call) {
        return call.handle(0, Executable.class);
    }

    /** From an array of handles and its length. */
    static List<Node> nodes(Call call, int arrayIndex, int countIndex) {
        List<Node> nodes = new ArrayList<>();
        for (long handle : call.memory.getLongs(call.word(arrayIndex), call.word(countIndex))) {
            nodes.add(Status.INVALID_VALUE.ifNull(call.state.handles.find(handle, Node.class)));
        }
        return nodes;
    }

    private static long count(Call call, int index) {
        Status.INVALID_VALUE.unless(call.integer(index) > 0 && call.integer(index) <= 1 << 20);
        return call.integer(index);
    }

    private static @Nullable Capture putStatus(Call call) {
        Capture capture = call.state.captures.of(call.stream(0));
        call.putInt(1, capture == null ? 0 : capture.isInvalid() ? 2 : 1);
        return capture;
    }

    private static void describeCapture(Call call) {
        Capture capture = putStatus(call);
        if (capture == null) {
            return;
        }
        call.putLongIfWanted(2, capture.id);
        if (call.name.endsWith("_v2")) {
            List<Node> frontier = List.copyOf(capture.frontier(call.stream(0)));
            call.putLongIfWanted(3, call.state.handles.of(capture.graph));
            if (call.word(4) != 0) {
                call.putLong(4, lend(call, capture.graph, handles(call, frontier, frontier.size())));
            }
            call.putLongIfWanted(5, frontier.size());
        }
    }

    /** Puts bytes where the program can read them, for as long as a graph lasts. */
    static long lend(Call call, Graph graph, ByteBuffer bytes) {
        HostProcess process = call.gpu.process;
        int size = bytes.remaining();
        long address = process.place(bytes);
        graph.hold(new Shared(0, () -> process.release(address, size)));
        return address;
    }

    private static ByteBuffer handles(Call call, List<Node> nodes, long room) {
        Status.INVALID_VALUE.unless(room >= 0 && room <= 1 << 24);
        ByteBuffer handles = HostMemory.structure(8 * (int) room);
        nodes.stream().limit(room).forEach(node -> handles.putLong(call.state.handles.of(node)));
        return handles.clear();
    }

    /** Without an array, only the count. With one, the count says how much room it has, and then how much is used. */
    private static void putNodes(Call call, int arrayIndex, int countIndex, List<Node> nodes) {
        long room = call.word(arrayIndex) == 0 ? nodes.size() : call.memory.getLong(call.word(countIndex));
        if (call.word(arrayIndex) != 0) {
            call.memory.write(call.word(arrayIndex), handles(call, nodes, room));
        }
        call.putLong(countIndex, Math.min(room, nodes.size()));
    }

    private static void putEdges(Call call) {
        Status.INVALID_VALUE.unless((call.word(1) == 0) == (call.word(2) == 0));
        List<Node> from = new ArrayList<>();
        List<Node> to = new ArrayList<>();
        for (Node node : graph(call, 0).nodes) {
            from.addAll(node.dependencies);
            to.addAll(Collections.nCopies(node.dependencies.size(), node));
        }
        putNodes(call, 1, 3, from);
        putNodes(call, 2, 3, to);
    }

    private static void changeEdges(Call call) {
        Graph graph = graph(call, 0);
        List<Node> from = nodes(call, 1, 3);
        List<Node> to = nodes(call, 2, 3);
        boolean adds = call.name.contains("Add");
        for (int i = 0; i < from.size(); i++) {
            Node first = from.get(i);
            Node second = to.get(i);
            Status.INVALID_VALUE.unless(first.graph == graph
                    && second.graph == graph
                    && first != second
                    && second.dependencies.contains(first) != adds);
            if (adds) {
                second.dependencies.add(first);
            } else {
                second.dependencies.remove(first);
            }
        }
    }

    private static void launch(Call call, Executable executable, Stream stream) {
        Capture capture = call.state.captures.forWork(stream);
        if (capture != null) {
            capture.add(stream, new Task.Child(executable.graph.copy()), call.origin);
        } else {
            executable.launch(call.gpu, stream, call.origin);
        }
    }

    /** What the graph holds stays until its last launch has ended. */
    private static void destroy(Call call, Executable executable) {
        call.state.handles.remove(executable);
        if (!executable.graph.held.isEmpty()) {
            call.gpu.scheduler.await(executable.last);
        }
        executable.graph.destroy();
    }

    /** Its destructor may not call HIP, and so can run while the device is locked. */
    private static void createUserObject(Call call) {
        long destructor = call.pointer(2);
        long object = call.word(1);
        HostProcess process = call.gpu.process;
        call.putHandle(0, new Shared(count(call, 3), () -> process.callBack(destructor, object, 0, 0)));
    }
}
