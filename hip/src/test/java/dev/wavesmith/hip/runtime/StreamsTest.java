package dev.wavesmith.hip.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.hip.Listener;
import dev.wavesmith.hip.Problem;
import dev.wavesmith.hip.process.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The order in which work runs, and what the host knows of it. */
class StreamsTest implements Listener {
    private static final Origin ORIGIN = new Origin("test", new long[1]);

    private final ReentrantLock lock = new ReentrantLock();
    private final Scheduler scheduler = new Scheduler(lock, this, false);
    private final Streams streams = new Streams(scheduler);
    private final Stream blocking = new Stream(0, 0);
    private final Stream apart = new Stream(Stream.NON_BLOCKING, 0);
    private final List<String> log = new ArrayList<>();

    @BeforeEach
    void takeTheLock() {
        lock.lock();
    }

    private Work issue(Stream stream, String name, Work... after) {
        Operation operation = work -> {
            log.add(name);
            return Footprint.NONE;
        };
        return streams.issue(stream, operation, ORIGIN, List.of(after));
    }

    @Test
    void onlyWhatIsAwaitedRuns() {
        Work producer = issue(blocking, "producer");
        Work consumer = issue(apart, "consumer");
        assertThat(log).isEmpty();
        scheduler.await(consumer);
        assertThat(log).containsExactly("consumer");
        assertThat(scheduler.query(producer)).isFalse();
    }

    @Test
    void theNullStreamTakesTurnsWithBlockingStreamsAlone() {
        issue(apart, "apart");
        issue(blocking, "first");
        issue(streams.nullStream, "second");
        scheduler.await(issue(blocking, "third"));
        assertThat(log).containsExactly("first", "second", "third");
    }

    @Test
    void aWaitSettlesAllThatCameBefore() {
        Work first = issue(blocking, "first");
        Work later = issue(blocking, "later");
        scheduler.await(issue(apart, "second", first));
        assertThat(first.isSettled()).isTrue();
        assertThat(later.isDone()).isFalse();
    }

    @Test
    void aLongQueueNeedsNoStack() {
        for (int i = 0; i < 100_000; i++) {
            issue(blocking, "work");
        }
        scheduler.await(streams.end(streams.nullStream, ORIGIN));
        assertThat(log).hasSize(100_000);
    }

    @Test
    void aFailureLetsLaterWorkRun() {
        Operation failing = work -> {
            throw new IllegalStateException("broken");
        };
        streams.issue(blocking, failing, ORIGIN);
        scheduler.await(issue(blocking, "next"));
        assertThat(log).containsExactly("failed: broken", "next");
    }

    @Override
    public void failed(Throwable cause) {
        log.add("failed: " + cause.getMessage());
    }

    @Override
    public void found(Problem problem) {
        log.add(problem.kind());
    }

    @Override
    public void warn(String message) {
        log.add(message);
    }

    @Override
    public void launched(String kernel, Dimensions workItems, Dimensions workgroupSize, Statistics statistics) {
        log.add(kernel);
    }
}
