package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.graph.Capture;
import dev.wavesmith.hip.graph.Task;
import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Extent;
import dev.wavesmith.hip.runtime.Fill;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.HostFunction;
import dev.wavesmith.hip.runtime.Operation;
import dev.wavesmith.hip.runtime.Side;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import dev.wavesmith.hip.runtime.ValueWait;
import dev.wavesmith.hip.runtime.ValueWrite;
import dev.wavesmith.hip.runtime.Work;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Streams, events and callbacks. */
final class StreamCalls {
    private static final int HIGHEST_PRIORITY = -1;
    private static final int LOWEST_PRIORITY = 1;
    private static final int WITHOUT_TIME = 2;
    private static final int INTERPROCESS = 4;
    private static final int EVENT_FLAGS = 0xe000_0007;
    private static final int EXTERNAL = 1;

    private StreamCalls() {}

    static boolean serve(Call call) {
        Gpu gpu = call.gpu;
        switch (call.name) {
            case "hipStreamCreate" -> create(call, 0, 0);
            case "hipStreamCreateWithFlags" -> create(call, call.integer(1), 0);
            case "hipStreamCreateWithPriority" -> create(call, call.integer(1), call.integer(2));
            case "hipDeviceGetStreamPriorityRange" -> {
                for (int end = 0; end < 2; end++) {
                    if (call.word(end) != 0) {
                        call.putInt(end, end == 0 ? LOWEST_PRIORITY : HIGHEST_PRIORITY);
                    }
                }
            }
            case "hipStreamDestroy" -> destroy(call);
            case "hipStreamGetFlags" -> call.putInt(1, call.stream(0).flags);
            case "hipStreamGetPriority" -> call.putInt(1, call.stream(0).priority);
            case "hipStreamGetId" -> call.putHandle(1, call.stream(0));
            case "hipStreamGetDevice" -> {
                call.stream(0);
                call.putInt(1, 0);
            }
            case "hipGetStreamDeviceId" ->
                call.value = call.word(0) >>> 2 == 0 || call.state.handles.find(call.word(0), Stream.class) != null
                        ? 0L
                        : -1L;
            case "hipStreamSynchronize" -> gpu.synchronise(end(call));
            case "hipStreamQuery" -> query(gpu, end(call));
            case "hipStreamWaitEvent" -> await(call, call.stream(0), call.handle(1, Event.class), call.integer(2));
            case "hipStreamAddCallback" -> {
                Status.INVALID_VALUE.unless(call.integer(3) == 0);
                call.state.captures.requireNone(call.stream(0));
                call.submit(
                        call.stream(0), new HostFunction(gpu.process, call.pointer(1), call.word(0), 0, call.word(2)));
            }
            case "hipLaunchHostFunc" ->
                call.submit(call.stream(0), new HostFunction(gpu.process, call.pointer(1), call.word(2), 0, 0));
            case "hipStreamWriteValue32" -> writeValue(call, 4);
            case "hipStreamWriteValue64" -> writeValue(call, 8);
            case "hipStreamWaitValue32" -> awaitValue(call, 4);
            case "hipStreamWaitValue64" -> awaitValue(call, 8);
            case "hipEventCreate" -> call.putHandle(0, new Event(true));
            case "hipEventCreateWithFlags" -> {
                int flags = call.integer(1);
                Status.INVALID_VALUE.unless(
                        (flags & ~EVENT_FLAGS) == 0 && (flags & (INTERPROCESS | WITHOUT_TIME)) != INTERPROCESS);
                call.putHandle(0, new Event((flags & WITHOUT_TIME) == 0));
            }
            case "hipEventDestroy" -> call.state.handles.remove(call.handle(0, Event.class));
            case "hipEventRecord" -> record(call, call.handle(0, Event.class), call.stream(1), 0);
            case "hipEventRecordWithFlags" ->
                record(call, call.handle(0, Event.class), call.stream(1), call.integer(2));
            case "hipEventSynchronize" -> gpu.synchronise(recorded(call, 0));
            case "hipEventQuery" -> query(gpu, recorded(call, 0));
            case "hipEventElapsedTime" -> measure(call);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static void create(Call call, int flags, int priority) {
        Status.INVALID_VALUE.unless((flags & ~Stream.NON_BLOCKING) == 0);
        call.putHandle(0, new Stream(flags, Math.max(HIGHEST_PRIORITY, Math.min(LOWEST_PRIORITY, priority))));
    }

    /** AMD's runtime waits for the stream's work here, and programs rely on that. */
    private static void destroy(Call call) {
        Stream stream = Status.INVALID_HANDLE.ifNull(call.state.handles.find(call.word(0), Stream.class));
        Status.INVALID_HANDLE.unless(stream != call.gpu.streams.nullStream);
        call.state.handles.remove(stream);
        call.state.captures.abandon(stream);
        call.gpu.scheduler.await(call.gpu.streams.end(stream, call.origin));
    }

    private static @Nullable Work end(Call call) {
        Stream stream = call.stream(0);
        call.state.captures.requireNone(stream);
        return call.gpu.streams.end(stream, call.origin);
    }

    private static void query(Gpu gpu, @Nullable Work work) {
        Status.NOT_READY.unless(gpu.scheduler.query(work));
        gpu.synchronise(null);
    }

    private static @Nullable Work recorded(Call call, int index) {
        Event event = call.handle(index, Event.class);
        call.state.captures.requireNone(event);
        return event.recorded;
    }

    static void record(Call call, Event event, Stream stream, int flags) {
        Capture capture = call.state.captures.of(stream);
        if (capture != null && flags == EXTERNAL) {
            capture.add(stream, new Task.Signal(event), call.origin);
        } else if (!call.state.captures.record(event, stream)) {
            event.recorded = call.gpu.streams.issue(stream, Operation.MARKER, call.origin);
        }
    }

    private static void await(Call call, Stream stream, Event event, int flags) {
        Status.INVALID_VALUE.unless(flags == 0 || flags == EXTERNAL);
        Capture capture = call.state.captures.of(stream);
        if (capture != null && flags == EXTERNAL) {
            capture.add(stream, new Task.WaitFor(event), call.origin);
        } else if (!call.state.captures.await(event, stream) && event.recorded != null) {
            call.gpu.streams.issue(stream, Operation.MARKER, call.origin, List.of(event.recorded));
        }
    }

    private static void measure(Call call) {
        call.pointer(0);
        Work start = Status.INVALID_HANDLE.ifNull(recorded(call, 1));
        Work stop = Status.INVALID_HANDLE.ifNull(recorded(call, 2));
        Status.INVALID_HANDLE.unless(call.handle(1, Event.class).hasTime && call.handle(2, Event.class).hasTime);
        Status.NOT_READY.unless(call.gpu.scheduler.query(stop) && call.gpu.scheduler.query(start));
        call.putInt(0, Float.floatToIntBits((stop.endNanos - start.endNanos) / 1e6f));
    }

    private static Side word(Call call, int size, String verb) {
        Side side = new Transfers(call).side(Transfers.Rows.at(call.word(1)), Extent.of(size), verb);
        Status.INVALID_VALUE.unless(!side.isPageable());
        call.state.captures.requireNone(call.stream(0));
        return side;
    }

    private static void writeValue(Call call, int size) {
        call.submit(
                call.stream(0),
                new ValueWrite(new Fill(word(call, size, "writes"), call.word(2), size, Extent.of(size))));
    }

    private static void awaitValue(Call call, int size) {
        long wanted = size == 4 ? call.unsigned(2) : call.word(2);
        long mask = size == 4 ? call.unsigned(4) : call.word(4);
        LongPredicate condition = switch (call.integer(3)) {
            case 0 -> value -> Long.compareUnsigned(value & mask, wanted) >= 0;
            case 1 -> value -> (value & mask) == wanted;
            case 2 -> value -> (value & mask & wanted) != 0;
            case 3 -> value -> (~(value | wanted) & mask) != 0;
            default -> throw Status.INVALID_VALUE.refusal();
        };
        call.submit(call.stream(0), new ValueWait(word(call, size, "reads"), size, condition));
    }
}
