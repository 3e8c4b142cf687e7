package dev.wavesmith.hip.graph;

import dev.wavesmith.hip.runtime.Event;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.hip.runtime.Stream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process's open captures, and the rules for what may be called meanwhile. */
public final class Captures {
    private record Point(Capture capture, List<Node> nodes) {}

    private final Stream nullStream;
    private final Map<Stream, Capture> byStream = new HashMap<>();
    private final Map<Event, Point> points = new HashMap<>();
    private long count;

    public Captures(Stream nullStream) {
        this.nullStream = nullStream;
    }

    /** The capture that a stream is in, or null. */
    public @Nullable Capture of(Stream stream) {
        return byStream.get(stream);
    }

    /** The same, for a stream that is to be given work. The null stream would have to wait for a capturing one. */
    public @Nullable Capture forWork(Stream stream) {
        if (stream == nullStream) {
            byStream.forEach((other, capture) -> {
                if (other.isBlocking()) {
                    throw capture.spoil(Status.CAPTURE_IMPLICIT);
                }
            });
        }
        return of(stream);
    }

    /** For a call that waits for a stream. */
    public void requireNone(Stream stream) {
        Capture capture = forWork(stream);
        if (capture != null) {
            throw capture.spoil(Status.CAPTURE_UNSUPPORTED);
        }
    }

    /** For a call that waits for an event. */
    public void requireNone(Event event) {
        Point point = points.get(event);
        if (point != null) {
            throw point.capture.spoil(Status.CAPTURED_EVENT);
        }
    }

    /** For a call that may wait for the whole device, from a thread in this mode. */
    public void requireSafe(int threadMode) {
        for (Capture capture : byStream.values()) {
            boolean own = capture.thread == Thread.currentThread() && capture.mode != Capture.RELAXED;
            if (threadMode != Capture.RELAXED
                    && (own || (threadMode == Capture.GLOBAL && capture.mode == Capture.GLOBAL))) {
                throw capture.spoil(Status.CAPTURE_UNSUPPORTED);
            }
        }
    }

    public void begin(Stream stream, int mode, Graph graph, List<Node> dependencies) {
        Status.CAPTURE_UNSUPPORTED.unless(stream != nullStream);
        Status.INVALID_VALUE.unless(mode >= Capture.GLOBAL && mode <= Capture.RELAXED);
        Status.ILLEGAL_STATE.unless(of(stream) == null);
        Capture capture = new Capture(graph, ++count, stream, mode);
        capture.frontier(stream).addAll(dependencies);
        byStream.put(stream, capture);
    }

    public Graph end(Stream stream) {
        Capture capture = Status.ILLEGAL_STATE.ifNull(of(stream));
        if (capture.first != stream) {
            throw capture.spoil(Status.CAPTURE_UNMATCHED);
        }
        Status.CAPTURE_WRONG_THREAD.unless(capture.mode == Capture.RELAXED || capture.thread == Thread.currentThread());
        abandon(stream);
        Status.CAPTURE_INVALIDATED.unless(!capture.isInvalid);
        Status.CAPTURE_UNJOINED.unless(capture.isJoined());
        return capture.graph;
    }

    /** Takes a stream out of its capture, which ends if it began there. */
    public void abandon(Stream stream) {
        Capture capture = byStream.remove(stream);
        if (capture != null && capture.first == stream) {
            byStream.values().removeIf(other -> other == capture);
            points.values().removeIf(point -> point.capture == capture);
        }
    }

    /** Returns false if the stream is in no capture, so that the event is to be recorded as usual. */
    public boolean record(Event event, Stream stream) {
        Capture capture = forWork(stream);
        if (capture == null) {
            points.remove(event);
        } else {
            points.put(event, new Point(capture, List.copyOf(capture.frontier(stream))));
        }
        return capture != null;
    }

    /** Returns false if neither is in a capture. */
    public boolean await(Event event, Stream stream) {
        Point point = points.get(event);
        Capture capture = of(stream);
        if (point == null) {
            if (capture != null && event.recorded != null && !event.recorded.isSettled()) {
                throw capture.spoil(Status.CAPTURE_ISOLATION);
            }
            return capture != null;
        }
        if (stream == nullStream || (capture != null && capture != point.capture)) {
            throw point.capture.spoil(capture == null ? Status.CAPTURE_IMPLICIT : Status.CAPTURE_MERGE);
        }
        byStream.put(stream, point.capture);
        point.capture.frontier(stream).addAll(point.nodes);
        return true;
    }
}
