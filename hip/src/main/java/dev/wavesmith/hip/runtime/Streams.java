package dev.wavesmith.hip.runtime;

import dev.wavesmith.hip.process.Origin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The order that streams give to work. */
public final class Streams {
    public final Stream nullStream = new Stream(0, 0);

    private final Scheduler scheduler;

    /** Those whose last work may not be settled. A stream that is destroyed stays until it is. */
    private final Set<Stream> active = new LinkedHashSet<>();

    Streams(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public Work issue(Stream stream, Operation operation, Origin origin) {
        return issue(stream, operation, origin, List.of());
    }

    /** The work comes after the stream's, and after {@code others}. */
    public Work issue(Stream stream, Operation operation, Origin origin, List<Work> others) {
        List<Work> after = new ArrayList<>(others);
        if (stream == nullStream) {
            active.removeIf(each -> each.last == null || each.last.isSettled());
            for (Stream each : active) {
                addLast(each, each.isBlocking(), after);
            }
        } else {
            addLast(stream, true, after);
            addLast(nullStream, stream.isBlocking(), after);
        }
        Work work = scheduler.issue(operation, origin, stream, after);
        stream.last = work;
        active.add(stream);
        return work;
    }

    private static void addLast(Stream stream, boolean counts, List<Work> after) {
        if (counts && stream.last != null) {
            after.add(stream.last);
        }
    }

    /** What to wait for, to know that a stream is idle. */
    public @Nullable Work end(Stream stream, Origin origin) {
        boolean hasOthers = stream == nullStream && active.size() > (active.contains(stream) ? 1 : 0);
        return hasOthers ? issue(stream, Operation.MARKER, origin) : stream.last;
    }

    /** The end of each stream, the newest first: a consumer that lacks an event then runs before its producer. */
    List<Work> lastWork() {
        active.removeIf(each -> each.last == null || each.last.isSettled());
        List<Work> ends = new ArrayList<>();
        active.forEach(each -> addLast(each, true, ends));
        ends.sort((one, other) -> Long.compare(other.issued, one.issued));
        return ends;
    }
}
