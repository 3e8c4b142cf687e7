package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests until its input ends. A request whose id is 0 runs on the reading thread, which spares it two thread
 * switches, while another thread looks now and then for its cancellation. Others are multiplexed: they run side by side.
 */
public final class Worker {
    public static final String FLAG = "--persistent_worker";

    /** With this many requests unanswered, reading waits, so that a flood of them cannot fill the heap. */
    private static final int MOST_IN_FLIGHT = 4096;

    private static final int MILLISECONDS_BETWEEN_LOOKS = 50;

    private final Context context;
    private final List<String> leadingArguments;
    private final ToIntBiFunction<List<String>, Context> commands;
    private final RequestReader requests;
    private final Responder responder;
    private final ExecutorService pool;
    private final Thread lookout;
    private final Map<Integer, Job> unanswered = new ConcurrentHashMap<>();
    private final Semaphore room = new Semaphore(MOST_IN_FLIGHT);

    /** A request that the lookout read, and that was no cancellation. */
    private @Nullable Request readAhead;

    /** Why a multiplexed answer could not be sent. */
    private volatile @Nullable RuntimeException outputFailure;

    /**
     * Prepares to serve on the context's standard input and output.
     *
     * @param leadingArguments what goes before each request's arguments: Bazel passes the command's name at start-up
     * @param commands runs a command line and returns its exit status, without throwing
     */
    public Worker(
            Context context,
            List<String> leadingArguments,
            ToIntBiFunction<List<String>, Context> commands,
            ThreadFactory threads) {
        this.context = context;
        this.leadingArguments = leadingArguments;
        this.commands = commands;
        JsonFactory json = new JsonFactory();
        requests = new RequestReader(json, context.in());
        responder = new Responder(json, context);
        pool = Executors.newFixedThreadPool(Math.max(2, Runtime.getRuntime().availableProcessors()), threads);
        lookout = threads.newThread(this::keepLookout);
    }

    /** Returns once the input has ended and every request has its answer. */
    public void serve() {
        lookout.start();
        try {
            for (Request request = next(); request != null && outputFailure == null; request = next()) {
                accept(request);
            }
            pool.shutdown();
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } catch (IOException | InterruptedException e) {
            throw new CommandException("cannot read requests: " + e.getMessage());
        } finally {
            lookout.interrupt();
            pool.shutdownNow();
        }
        if (outputFailure != null) {
            throw outputFailure;
        }
    }

    private synchronized @Nullable Request next() throws IOException {
        Request request = readAhead != null ? readAhead : requests.read();
        readAhead = null;
        return request;
    }

    private void keepLookout() {
        try {
            while (true) {
                Thread.sleep(MILLISECONDS_BETWEEN_LOOKS);
                lookForCancellation();
            }
        } catch (InterruptedException | IOException ended) {
            // The worker is done, or its reading thread will meet the same failure and report it.
        }
    }

    private synchronized void lookForCancellation() throws IOException {
        while (unanswered.containsKey(0) && readAhead == null && requests.isReady()) {
            Request request = requests.read();
            if (request != null && request.cancel && request.fault == null) {
                cancel(request.id);
            } else {
                readAhead = request;
            }
        }
    }

    private void accept(Request request) throws InterruptedException {
        if (request.fault != null) {
            responder.send(request.id, 1, "wavesmith: error: malformed request: " + request.fault + "\n", false);
        } else if (request.cancel) {
            cancel(request.id);
        } else {
            Job job = new Job(request);
            unanswered.put(request.id, job);
            if (request.id == 0) {
                job.perform();
            } else {
                room.acquire();
                pool.execute(job::performInPool);
            }
        }
    }

    /** A request that already has its answer needs no other. */
    private void cancel(int id) {
        Job job = unanswered.get(id);
        if (job != null) {
            job.cancel();
        }
    }

    private final class Job {
        private final Request request;
        private @Nullable Thread runner;
        private boolean cancelled;

        Job(Request request) {
            this.request = request;
        }

        void performInPool() {
            try {
                perform();
            } catch (RuntimeException failure) {
                outputFailure = failure;
            } finally {
                room.release();
            }
        }

        /** A cancelled job answers only once it has stopped, since Bazel may then reuse its files. */
        void perform() {
            long start = System.nanoTime();
            int status = 1;
            String output = "";
            try {
                if (runOn(Thread.currentThread())) {
                    List<String> words = new ArrayList<>(leadingArguments);
                    words.addAll(request.arguments);
                    ByteArrayOutputStream captured = new ByteArrayOutputStream();
                    status = commands.applyAsInt(
                            words, context.forRequest(request.sandbox, captured, request.id == 0 ? pool : null));
                    output = captured.toString(StandardCharsets.UTF_8);
                }
            } catch (OutOfMemoryError e) {
                status = 1;
                output = "wavesmith: error: out of memory for the command's output; send it to a file\n";
            }
            boolean wanted = runOn(null);
            // The cancellation must not reach this thread's next request.
            Thread.interrupted();
            unanswered.remove(request.id, this);
            if (request.verbosity > 0) {
                responder.log(
                        "request " + request.id + ": " + (wanted ? "exit code " + status : "cancelled") + " after "
                                + (System.nanoTime() - start) / 1_000_000 + " ms: "
                                + String.join(" ", request.arguments));
            }
            responder.send(request.id, status, wanted ? output : "", !wanted);
        }

        /** Says which thread a cancellation should interrupt from now on, and tells whether the job is still wanted. */
        private synchronized boolean runOn(@Nullable Thread thread) {
            runner = thread;
            return !cancelled;
        }

        synchronized void cancel() {
            cancelled = true;
            if (runner != null) {
                runner.interrupt();
            }
        }
    }
}
