package dev.wavesmith.cli.server;

import dev.wavesmith.cli.frame.Context;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntBiFunction;

/**
 * Runs the commands that clients send, side by side, until it has been idle for a while, is outdated or is stopped. It
 * may end at any moment without harm, since a client then runs its command itself.
 */
public final class Server {
    /** How the launcher is asked for a server. The folder and the stamp follow. */
    public static final String FLAG = "--serve";

    private static final int IDLE_SECONDS = 180;
    private static final int IDLE_SECONDS_BEFORE_SHRINKING = 15;
    private static final int MILLISECONDS_BETWEEN_LOOKS = 500;

    private final Home home;
    private final String stamp;
    private final ToIntBiFunction<List<String>, Context> commands;
    private final ExecutorService pool;
    private final Path jar;
    private final long idleSeconds;

    private int connections;
    private long served;
    private long lastBusy = System.nanoTime();
    private boolean retired;
    private boolean stuck;

    /**
     * Prepares to serve.
     *
     * @param stamp what clients with the same jar and JVM send
     * @param commands runs a command line and returns its exit status, without throwing
     */
    public Server(
            Path folder,
            String stamp,
            Context context,
            ToIntBiFunction<List<String>, Context> commands,
            ThreadFactory threads)
            throws IOException {
        this.stamp = stamp;
        this.commands = commands;
        home = new Home(folder);
        pool = Executors.newCachedThreadPool(threads);
        jar = Path.of(System.getProperty("java.class.path")).toRealPath();
        String stated = Objects.requireNonNullElse(context.environment("WAVESMITH_SERVER_IDLE"), "");
        idleSeconds = stated.matches("[1-9][0-9]{0,8}") ? Long.parseLong(stated) : IDLE_SECONDS;
    }

    /** Returns when the process should end. */
    public void serve() throws IOException, InterruptedException {
        Object jarVersion = jarVersion();
        try (ServerSocketChannel listener = home.listen()) {
            pool.execute(() -> acceptFrom(listener));
            long servedAtShrink = 0;
            while (awaitNextLook()) {
                if (secondsIdle() >= idleSeconds || !home.isReachable() || !jarVersion.equals(jarVersion())) {
                    retire();
                } else if (secondsIdle() >= IDLE_SECONDS_BEFORE_SHRINKING && servedAtShrink != served()) {
                    servedAtShrink = served();
                    // This also unmaps the files that commands have mapped.
                    System.gc();
                }
            }
        } finally {
            retire();
        }
    }

    private Object jarVersion() {
        try {
            return Files.readAttributes(jar, "unix:ino,ctime");
        } catch (IOException removed) {
            return Map.of();
        }
    }

    /** Returns whether to go on. */
    @SuppressWarnings("WaitNotInLoop") // The caller's loop does no harm by coming round early.
    private synchronized boolean awaitNextLook() throws InterruptedException {
        if (!isDone()) {
            wait(MILLISECONDS_BETWEEN_LOOKS);
        }
        return !isDone();
    }

    private synchronized boolean isDone() {
        return stuck || retired && connections == 0;
    }

    private synchronized long served() {
        return served;
    }

    private synchronized long secondsIdle() {
        return connections > 0 ? 0 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastBusy);
    }

    /** No more clients find this server, and it ends when those that it has are served. */
    private synchronized void retire() {
        if (!retired) {
            retired = true;
            home.leave();
        }
    }

    private synchronized void countConnections(int change) {
        connections += change;
        if (isDone()) {
            notifyAll();
        }
    }

    private void acceptFrom(ServerSocketChannel listener) {
        try {
            while (true) {
                SocketChannel channel = listener.accept();
                countConnections(1);
                pool.execute(() -> answer(channel));
            }
        } catch (IOException closedOrOutOfDescriptors) {
            // A new server can take over.
        } finally {
            retire();
        }
    }

    private void answer(SocketChannel channel) {
        try (channel) {
            Frame first = Frame.read(channel);
            if (first.kind() == Frame.REQUEST) {
                answerRequest(channel, first.strings());
            } else {
                if (first.kind() == Frame.STOP) {
                    retire();
                }
                new Frame(Frame.OUTPUT, describe().getBytes(StandardCharsets.UTF_8)).write(channel);
            }
        } catch (IOException | InterruptedException gone) {
            // Nobody is left to tell.
        } finally {
            countConnections(-1);
        }
    }

    private synchronized String describe() {
        Runtime runtime = Runtime.getRuntime();
        return "process " + ProcessHandle.current().pid() + ": " + served + " commands served, " + (connections - 1)
                + " running; heap " + (runtime.totalMemory() >> 20) + " of " + (runtime.maxMemory() >> 20)
                + " MiB; Java " + Runtime.version().feature() + ", " + jar;
    }

    private void answerRequest(SocketChannel channel, List<String> strings) throws IOException, InterruptedException {
        if (!strings.get(0).equals(stamp)) {
            retire();
            new Frame(Frame.OUTDATED).write(channel);
            return;
        }
        new Frame(Frame.ACCEPTED).write(channel);
        Client client = new Client(channel);
        Job job = new Job(client, strings, this::runCommand);
        pool.execute(job);
        client.listen();
        boolean stopped = job.cancel();
        synchronized (this) {
            stuck |= !stopped;
            lastBusy = System.nanoTime();
        }
    }

    private int runCommand(List<String> words, Context context) {
        int status = commands.applyAsInt(words, context);
        synchronized (this) {
            served += Thread.currentThread().isInterrupted() ? 0 : 1;
        }
        return status;
    }
}
