package dev.wavesmith.cli.server;

import dev.wavesmith.cli.frame.Context;
import java.io.BufferedOutputStream;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntBiFunction;

/** One client's command. */
final class Job implements Runnable {
    private static final int SECONDS_TO_CANCEL = 5;

    private final ToIntBiFunction<List<String>, Context> commands;
    private final Client client;
    private final String folder;
    private final List<String> words;
    private final Map<String, String> environment = new HashMap<>();
    private final CompletableFuture<Thread> started = new CompletableFuture<>();
    private boolean finished;

    /** The strings are those of a {@link Frame#REQUEST}. */
    Job(Client client, List<String> strings, ToIntBiFunction<List<String>, Context> commands) {
        this.commands = commands;
        this.client = client;
        folder = strings.get(1);
        int end = 3 + Integer.parseInt(strings.get(2));
        words = strings.subList(3, end);
        for (String variable : strings.subList(end, strings.size())) {
            int equals = variable.indexOf('=');
            if (equals > 0) {
                environment.putIfAbsent(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }
    }

    @Override
    public void run() {
        started.complete(Thread.currentThread());
        try {
            if (Client.isPersonal(folder)
                    || !new File(folder).isDirectory()
                    || words.stream().anyMatch(Client::isPersonal)) {
                throw client.decline();
            }
            BufferedOutputStream out = new BufferedOutputStream(client.output(Frame.OUTPUT), 1 << 16);
            Context context =
                    new Context(client.input(), out, client.output(Frame.ERROR), environment, folder, null, client);
            int status = commands.applyAsInt(words, context);
            client.send(new Frame(Frame.EXIT, new byte[] {(byte) status}));
        } catch (CancellationException declined) {
            // The client has gone, or runs the command itself.
        } finally {
            client.hangUp();
            finish();
        }
    }

    private synchronized void finish() {
        finished = true;
        Thread.interrupted();
        notifyAll();
    }

    /** Stops the command if it is still running, and tells whether it has stopped. */
    boolean cancel() throws InterruptedException {
        Thread runner = started.join();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_CANCEL);
        synchronized (this) {
            while (!finished && System.nanoTime() < deadline) {
                runner.interrupt();
                TimeUnit.SECONDS.timedWait(this, 1);
            }
            return finished;
        }
    }
}
