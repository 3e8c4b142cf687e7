package dev.wavesmith.cli.worker;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests, one a line, until its input ends. A request whose id is 0 runs on the reading thread, which spares
 * it two thread switches. Others are multiplexed: they run side by side and can be cancelled.
 */
public final class Worker {
    public static final String FLAG = "--persistent_worker";

    private final JsonFactory json = new JsonFactory();
    private final Context context;
    private final List<String> leadingArguments;
    private final ToIntBiFunction<List<String>, Context> commands;
    private final Responder responder;
    private final ExecutorService pool;
    private final Map<Integer, Job> unanswered = new ConcurrentHashMap<>();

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
        responder = new Responder(json, context.out());
        pool = Executors.newFixedThreadPool(Math.max(2, Runtime.getRuntime().availableProcessors()), threads);
    }

    /** Returns once the input has ended and every request has its answer. */
    public void serve() {
        BufferedReader lines = new BufferedReader(new InputStreamReader(context.in(), StandardCharsets.UTF_8));
        try {
            for (String line = lines.readLine(); line != null && outputFailure == null; line = lines.readLine()) {
                accept(line);
            }
            pool.shutdown();
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } catch (IOException | InterruptedException e) {
            throw new CommandException("cannot read requests: " + e.getMessage());
        } finally {
            pool.shutdownNow();
        }
        if (outputFailure != null) {
            throw outputFailure;
        }
    }

    private void accept(String line) throws IOException {
        try (JsonParser parser = json.createParser(line)) {
            while (parser.nextToken() != null) {
                accept(Request.read(parser));
            }
        } catch (JsonProcessingException e) {
            refuse(0, "malformed request: " + e.getOriginalMessage());
        }
    }

    private void accept(Request request) {
        if (request.cancel()) {
            // A request that already has its answer needs no other.
            Job job = unanswered.get(request.id());
            if (job != null) {
                job.cancel();
            }
        } else if (request.sandboxed()) {
            refuse(request.id(), "multiplex sandboxing (sandboxDir) is not supported");
        } else if (request.id() == 0) {
            new Job(request).perform();
        } else {
            Job job = new Job(request);
            unanswered.put(request.id(), job);
            pool.execute(job::performInPool);
        }
    }

    private void refuse(int id, String reason) {
        responder.send(id, 1, "wavesmith: error: " + reason + "\n", false);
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
            }
        }

        /** A cancelled job answers only once it has stopped, since Bazel may then reuse its files. */
        void perform() {
            int status = 1;
            String output = "";
            try {
                if (runOn(Thread.currentThread())) {
                    List<String> words = new ArrayList<>(leadingArguments);
                    words.addAll(request.arguments());
                    ByteArrayOutputStream captured = new ByteArrayOutputStream();
                    status = commands.applyAsInt(words, context.capturedIn(captured, request.id() == 0 ? pool : null));
                    output = captured.toString(StandardCharsets.UTF_8);
                }
            } catch (OutOfMemoryError e) {
                status = 1;
                output = "wavesmith: error: out of memory for the command's output; send it to a file\n";
            }
            boolean wanted = runOn(null);
            unanswered.remove(request.id(), this);
            responder.send(request.id(), status, wanted ? output : "", !wanted);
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
